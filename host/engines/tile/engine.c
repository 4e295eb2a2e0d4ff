/* cpu-tile and cl-tile: one engine with two homes. cl-tile brings its tiles to the host to take or give coordinates.
 */
#include "base/memory.h"
#include "engines/tile/cargo.h"

struct tile_engine {
    struct engine engine;
    struct tile_store store;
    bool population_is_known;
    uint64_t population;
};

static struct tile_store *store_of(struct engine *engine) {
    return &((struct tile_engine *)engine)->store;
}

static struct tile_store *store_to_change(struct engine *engine) {
    ((struct tile_engine *)engine)->population_is_known = false;
    return store_of(engine);
}

static void destroy(struct engine *engine) {
    tile_store_free(store_of(engine));
    memory_free(engine->context, engine);
}

static ndlife_status create(const struct engine_type *type, ndlife_context *context, const struct rule *rule,
                            struct engine **engine) {
    struct tile_engine *self = memory_new(context, 1, sizeof *self);
    if (!self) return NDLIFE_OUT_OF_MEMORY;
    self->engine = (struct engine){.type = type, .context = context, .rule = rule, .stride = rule->dims == 2 ? RIM : 1};
    ndlife_status status = tile_store_init(&self->store, context, rule);
    if (status)
        destroy(&self->engine);
    else
        *engine = &self->engine;
    return status;
}

static ndlife_status create_native(ndlife_context *context, const struct rule *rule, struct engine **engine) {
    return create(&cpu_tile_engine, context, rule, engine);
}

static ndlife_status create_opencl(ndlife_context *context, const struct rule *rule, struct engine **engine) {
    return create(&cl_tile_engine, context, rule, engine);
}

static ndlife_status add(struct engine *engine, const int64_t *cells, size_t count) {
    TRY(tile_move_to_host(store_of(engine)));
    TRY(tile_mend(store_of(engine)));
    return tile_add(store_to_change(engine), cells, count);
}

/* Remote tiles are worked on where they are. Any others come to the host without a copy. */
static ndlife_status reach_tiles(struct engine *engine) {
    return tile_is_remote(store_of(engine)) ? NDLIFE_OK : tile_move_to_host(store_of(engine));
}

static ndlife_status add_strips(struct engine *engine, const int64_t *strips, size_t count) {
    TRY(reach_tiles(engine));
    TRY(tile_mend(store_of(engine)));
    return tile_add_strips(store_to_change(engine), strips, count);
}

static ndlife_status clear(struct engine *engine, const struct box *box) {
    TRY(reach_tiles(engine));
    TRY(cargo_flush(store_of(engine)));
    return tile_clear(store_to_change(engine), box);
}

static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    struct tile_store *store = store_of(engine);
    TRY(tile_mend(store));
    TRY(store->on_device ? cargo_flush(store) : tile_link_added(store));
    if (!horizon || !engine->type->uses_opencl) return NDLIFE_OK;
    TRY(tile_move_to_device(store, horizon));
    engine->stride = MAX(engine->stride, store->generations_a_wait); // each step ends on a wait
    return NDLIFE_OK;
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    *done = 0;
    TRY(prepare(engine, generations));
    return tile_advance(store_to_change(engine), generations, done);
}

static ndlife_status population(struct engine *engine, uint64_t *count) {
    struct tile_engine *self = (struct tile_engine *)engine;
    if (!self->population_is_known) TRY(tile_population(&self->store, &self->population));
    self->population_is_known = true;
    *count = self->population;
    return NDLIFE_OK;
}

static ndlife_status summarise(struct engine *engine, struct summary *summary) {
    TRY(tile_move_to_host(store_of(engine)));
    return tile_summarise(store_of(engine), summary);
}

static ndlife_status read_box(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    TRY(tile_move_to_host(store_of(engine)));
    return tile_read(store_of(engine), box, cursor);
}

static ndlife_status visit_strips(struct engine *engine, const struct box *box, batch_fn *visit, void *user) {
    TRY(reach_tiles(engine));
    return tile_visit_strips(store_of(engine), box, visit, user);
}

#define TILE_FUNCTIONS                                                                                                 \
    .refusal = tile_refusal, .destroy = destroy, .add = add, .clear = clear, .prepare = prepare, .step = step,         \
    .population = population, .summarise = summarise, .read = read_box, .add_strips = add_strips,                      \
    .visit_strips = visit_strips

const struct engine_type cpu_tile_engine = {.name = "cpu-tile", .create = create_native, TILE_FUNCTIONS};
const struct engine_type cl_tile_engine = {
    .name = "cl-tile", .uses_opencl = true, .native_twin = &cpu_tile_engine, .create = create_opencl, TILE_FUNCTIONS};
