/* cpu-tile and cl-tile: one engine with two back ends. cl-tile loads files on the host, and moves its tiles to the
 * device when it first has work for kernels. They then stay there. */
#include "engines/tile/cpu/backend.h"
#include "engines/tile/opencl/backend.h"
#include "engines/tile/opencl/launch.h"

struct tile_engine {
    struct tile_store store;
    double most_filled;               /* the most tiles that were counted with cells, since the store was made */
    uint64_t generations, tile_steps; /* since the activity was last updated */
};

static struct tile_store *store_of(struct engine *engine) {
    struct tile_engine *self = engine->state;
    return &self->store;
}

/* A generation spreads scattered cells into the tiles around them, which are many in high dimensions. */
static double tiles_after_spreading(const struct job *job, double tiles) {
    enum { DENSE = 16 }; /* from this many cells per tile on, the tiles are assumed to be adjacent */
    if (job->population >= DENSE * tiles) return tiles;
    int64_t sides[MAX_AXES];
    tile_sides(job->rule->dims, sides);
    for (unsigned axis = 0; axis < job->rule->dims; axis++) tiles *= 1 + 2 / (double)sides[axis];
    return MIN(tiles, job_blocks_in_reach(job, sides));
}

/* For one generation. */
static double seconds_a_tile(const struct rule *rule, const struct tile_params *params) {
    const double countdown_plane = 0.5, pass_of_one = 3; /* as multiples of the time without them */
    double seconds = tile_variant_for(rule)->nanoseconds * 1e-9, states = countdown_plane * params->countdown_planes;
    if (rule->dims > 4) return seconds * (rule->dims + states);
    return seconds * (1 + states) * (rule->dims == 2 && tile_longest_pass(rule) == 1 ? pass_of_one : 1);
}

static struct cost estimate_native(const struct job *job, double filled) {
    enum { NEGLIGIBLE_BYTES = 4 << 20 };
    int64_t sides[MAX_AXES];
    tile_sides(job->rule->dims, sides);
    struct tile_params params = tile_params_of(job->rule);
    double tiles = MIN(tiles_after_spreading(job, filled), tiles_in_grid(job->rule));
    double bytes = tiles * (double)tile_bytes(&params);
    return (struct cost){
        .setup_seconds = bytes <= NEGLIGIBLE_BYTES ? 0 : bytes * SECONDS_A_NEW_BYTE,
        .generation_seconds = tiles * (params.dims <= 3 ? job->activity : 1) * seconds_a_tile(job->rule, &params),
        .bytes = bytes,
        .full_bytes = MIN(job_blocks_in_reach(job, sides), tiles_in_grid(job->rule)) * (double)tile_bytes(&params)};
}

static struct cost estimate_opencl(const struct job *job, double tiles) {
    return cost_on_device(job, estimate_native(job, tiles));
}

static ndlife_status create(struct engine *engine) {
    engine->stride = tile_longest_pass(engine->rule);
    return tile_start_on_host(store_of(engine), engine->context, engine->rule);
}

static void destroy(struct engine *engine) {
    tile_store_free(store_of(engine));
}

static ndlife_status add(struct engine *engine, const struct strips *strips) {
    return tile_add_strips(store_of(engine), strips);
}

/* Making a few tiles on the host is quicker than building the kernels for it. */
static ndlife_status expect_tiles(const struct engine *engine, struct tile_store *store, double tiles) {
    enum { FEW_TILES = 256 };
    return engine->type->kind == ENGINE_OPENCL && tiles > FEW_TILES ? tile_move_to_device(store) : NDLIFE_OK;
}

static ndlife_status add_soup(struct engine *engine, const struct soup *soup) {
    if (soup_is_swarm(soup)) return soup_visit(engine->context, soup, engine_add, engine);
    int64_t sides[MAX_AXES];
    tile_sides(soup->dims, sides);
    double drawn_tiles = (double)soup_volume(soup) * (double)soup->copies / (64 * TILE_WORDS);
    TRY(expect_tiles(engine, store_of(engine), MAX(soup_blocks(soup, sides), drawn_tiles)));
    return tile_add_soup(store_of(engine), soup);
}

static ndlife_status clear(struct engine *engine, const struct box *box) {
    return tile_clear(store_of(engine), box);
}

static ndlife_status copy_store(struct engine *from, const struct engine *owner, struct tile_store *empty) {
    TRY(expect_tiles(owner, empty, from->blocks));
    TRY(tile_reserve(empty, from->blocks));
    TRY(tile_visit(store_of(from), &whole_lattice, tile_add_tile, empty));
    return tile_flush(empty);
}

static ndlife_status copy(struct engine *engine, struct engine *empty) {
    return copy_store(engine, empty, store_of(empty));
}

/* Queries and collections go through a store's whole capacity. So a world that has dwindled moves to a smaller store,
 * which also gives the memory back. */
static ndlife_status shrink_if_sparse(struct engine *engine) {
    enum { SMALL_CAPACITY = 4096, SPARSE = 16, DWINDLED = 4 };
    struct tile_engine *self = engine->state;
    double capacity = self->store.params.capacity;
    if (capacity <= SMALL_CAPACITY || SPARSE * engine->blocks >= capacity ||
        DWINDLED * engine->blocks >= self->most_filled)
        return NDLIFE_OK;
    self->most_filled = engine->blocks;
    struct tile_store smaller;
    ndlife_status status = tile_start_on_host(&smaller, engine->context, engine->rule);
    if (!status) status = copy_store(engine, engine, &smaller);
    tile_store_free(status ? &smaller : &self->store);
    if (!status) self->store = smaller;
    return status == NDLIFE_OUT_OF_MEMORY ? NDLIFE_OK : status;
}

static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    struct tile_store *store = store_of(engine);
    TRY(tile_flush(store));
    if (!horizon) return NDLIFE_OK;
    TRY(shrink_if_sparse(engine));
    if (engine->type->kind != ENGINE_OPENCL) return NDLIFE_OK;
    TRY(tile_move_to_device(store));
    engine->stride = MAX(engine->stride, store->generations_per_wait); // each step ends on a wait
    return tile_build_step(store, horizon);
}

/* A mean over many generations, since all tiles are awake for some cycles after an edit or a change of pace. */
static void update_activity(struct engine *engine, uint64_t generations, u32 stepped) {
    enum { FEWEST_GENERATIONS = 128 };
    struct tile_engine *self = engine->state;
    self->generations += generations;
    self->tile_steps += (uint64_t)stepped * self->store.longest_pass;
    if (self->generations < FEWEST_GENERATIONS) return;
    engine->activity = MIN(((double)self->tile_steps + 1) / ((double)self->generations * (engine->blocks + 1)), 1);
    self->generations = self->tile_steps = 0;
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    struct tile_store *store = store_of(engine);
    *done = 0;
    TRY(prepare(engine, generations));
    u32 stepped_before = store->counters[STEPPED];
    TRY(tile_advance(store, generations, done));
    update_activity(engine, generations, store->counters[STEPPED] - stepped_before);
    return NDLIFE_OK;
}

static ndlife_status count(struct engine *engine, const struct box *box, struct big *cells) {
    struct tile_engine *self = engine->state;
    uint64_t filled;
    *cells = (struct big){0};
    TRY(tile_count(&self->store, box, cells->limbs, &filled));
    if (self->store.request.is_boxed) return NDLIFE_OK;
    engine->blocks = (double)filled;
    self->most_filled = MAX(self->most_filled, engine->blocks);
    return NDLIFE_OK;
}

static ndlife_status bounds(struct engine *engine, const struct box *box, struct box *found) {
    return tile_bounds(store_of(engine), box, found);
}

static ndlife_status digest(struct engine *engine, const struct box *box, uint64_t *sum) {
    return tile_digest(store_of(engine), box, sum);
}

static ndlife_status density(struct engine *engine, const struct density_grid *grid, uint64_t *counts) {
    return tile_density(store_of(engine), grid, counts);
}

static ndlife_status count_states(struct engine *engine, const struct box *box, uint64_t *counts) {
    return tile_count_states(store_of(engine), box, counts);
}

static ndlife_status read_box(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    return tile_read(store_of(engine), box, cursor);
}

static ndlife_status visit(struct engine *engine, const struct box *box, strips_fn *take, void *user) {
    return tile_visit_strips(store_of(engine), box, take, user);
}

#define TILE_ENGINE                                                                                                    \
    .most_dims = MAX_AXES, .refusal = tile_refusal, .block_sides = tile_sides,                                         \
    .state_bytes = sizeof(struct tile_engine), .create = create, .destroy = destroy, .add = add, .clear = clear,       \
    .prepare = prepare, .step = step, .count = count, .bounds = bounds, .digest = digest, .read = read_box,            \
    .add_soup = add_soup, .density = density, .count_states = count_states, .visit = visit, .copy = copy

const struct engine_type cpu_tile_engine = {
    .name = "cpu-tile", .kind = ENGINE_NATIVE, .estimate = estimate_native, TILE_ENGINE};
const struct engine_type cl_tile_engine = {
    .name = "cl-tile", .kind = ENGINE_OPENCL, .estimate = estimate_opencl, TILE_ENGINE};
