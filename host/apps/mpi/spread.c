/* Turns each call of the engine interface into orders. */
#include "apps/mpi/spread.h"

#include "apps/mpi/outlet.h"
#include "base/memory.h"
#include "engines/registry.h"
#include "rule/text.h"

#include <string.h>

/* Cells on their way to one rank. */
struct bin {
    size_t count;
    uint64_t load; /* about how many cells that rank has */
    int64_t cells[PARCEL_NUMBERS];
};

struct spread {
    struct team *team;
    struct slab *slab;            /* rank 0's */
    struct bin *bins;             /* one a rank, while cells are being added */
    uint64_t load, balanced_load; /* of all the bins: now, and at the latest balancing */
    unsigned parcels_sent;
    bool is_counted, is_prepared;
    uint64_t horizon;
};

static struct spread *spread_of(struct engine *engine) {
    return engine->state;
}

static ndlife_status check_whole(const struct spread *self) {
    if (!self->slab->is_torn) return NDLIFE_OK;
    return FAIL(self->team->front, NDLIFE_DEVICE_FAILURE,
                "the ranks stopped at different generations; an earlier checkpoint stands");
}

static ndlife_status ask_all(struct spread *self, enum order_kind kind, size_t bytes) {
    TRY(check_whole(self));
    self->team->order->slab = self->slab->name;
    return order_all(self->team, kind, bytes);
}

static const char *refusal(const struct rule *rule) {
    return rule->dims > ENGINE_MAX_DIMS ? "it runs only 1 to 12 dimensions" : NULL;
}

static ndlife_status configure(struct team *team) {
    const ndlife_context *front = team->front;
    const struct engine_type *named = engine_called(front->engine_name);
    if (named && named->compact)
        return FAIL(team->front, NDLIFE_BAD_INPUT, "ndlife-mpi cannot share out the engine %s; use plain ndlife",
                    named->name);
    if (team->is_configured) return NDLIFE_OK;
    struct settings *settings = &team->order->settings;
    *settings = (struct settings){.shape = front->shape,
                                  .threads = front->threads_are_capped ? front->threads : 0,
                                  .memory = front->memory_is_capped ? front->device_memory_cap : 0,
                                  .profiling = front->profiling};
    memcpy(settings->engine, front->engine_name, sizeof settings->engine);
    memcpy(settings->device, front->device_name, sizeof settings->device);
    TRY(order_all(team, CONFIGURE, sizeof *settings));
    team->is_configured = true;
    return NDLIFE_OK;
}

static ndlife_status create_slabs(struct team *team, const struct rule *rule, uint64_t name) {
    TRY(configure(team));
    char *text = rule_notation(team->front, rule);
    if (!text) return NDLIFE_OUT_OF_MEMORY;
    struct order *order = team->order;
    size_t bytes = strlen(text) + 1;
    memcpy(order->rule.text, text, MIN(bytes, RULE_BYTES));
    memory_free(team->front, text);
    if (bytes > RULE_BYTES) return FAIL(team->front, NDLIFE_BAD_INPUT, "the rule is too long for ndlife-mpi");
    order->slab = name;
    order->rule.dims = rule->dims;
    order->rule.range = rule->range;
    return order_all(team, CREATE, sizeof order->rule - RULE_BYTES + bytes);
}

static ndlife_status create(struct engine *engine) {
    struct spread *self = spread_of(engine);
    struct team *team = self->team = engine->context->proxy_data;
    uint64_t name = ++team->names_given;
    TRY(create_slabs(team, engine->rule, name));
    self->slab = slab_called(team, name);
    self->is_counted = true;
    engine->stride = layout_least_depth(engine->rule->dims, engine->rule->range);
    return NDLIFE_OK;
}

static void destroy(struct engine *engine) {
    struct spread *self = spread_of(engine);
    if (!self->slab) return;
    self->team->order->slab = self->slab->name;
    (void)order_all(self->team, DESTROY, 0);
    memory_free(engine->context, self->bins);
}

static void send_bin(struct spread *self, unsigned rank) {
    struct bin *bin = &self->bins[rank];
    struct order *order = self->team->order;
    size_t bytes = bin->count * self->slab->layout->dims * sizeof *bin->cells;
    order->slab = self->slab->name;
    order->count = bin->count;
    memcpy(order->cells, bin->cells, bytes);
    if (bin->count) (void)order_one(self->team, rank, ADD, bytes);
    bin->load += bin->count;
    self->load += bin->count;
    bin->count = 0;
}

/* Brings the slabs and their populations up to date with what was added. */
static ndlife_status count_cells(struct spread *self) {
    TRY(check_whole(self));
    if (self->is_counted) return NDLIFE_OK;
    for (unsigned rank = 0; self->bins && rank < self->team->link.ranks; rank++) send_bin(self, rank);
    TRY(ask_all(self, COUNT, 0));
    self->is_counted = true;
    return NDLIFE_OK;
}

static void note_change(struct spread *self) {
    self->is_counted = self->is_prepared = false;
}

/* A file's extent is unknown until its end, and a sorted one would go to the last rank. So the edges move as it loads:
 * when one rank has a quarter more than its share, and the world has grown by a sixteenth. */
static ndlife_status deliver(struct spread *self, unsigned rank) {
    enum { PARCELS_A_CHECK = 256, FEW_CELLS = 1 << 16 };
    unsigned ranks = self->team->link.ranks;
    send_bin(self, rank);
    if (++self->parcels_sent % PARCELS_A_CHECK == 0) TRY(ask_all(self, CHECK, 0));
    if (self->load < MAX(self->balanced_load + self->balanced_load / 16, FEW_CELLS) ||
        self->bins[rank].load < self->load / ranks / 4 * 5)
        return NDLIFE_OK;
    TRY(count_cells(self));
    TRY(ask_all(self, BALANCE, 0));
    note_change(self);
    for (unsigned other = 0; other < ranks; other++) self->bins[other].load = self->load / ranks;
    self->balanced_load = self->load;
    return NDLIFE_OK;
}

static ndlife_status add_cells(void *user, const int64_t *cells, size_t count) {
    struct engine *engine = user;
    struct spread *self = spread_of(engine);
    unsigned dims = engine->rule->dims;
    size_t most = PARCEL_NUMBERS / dims;
    note_change(self);
    if (!self->bins) self->bins = memory_new(engine->context, self->team->link.ranks, sizeof *self->bins);
    if (!self->bins) return NDLIFE_OUT_OF_MEMORY;
    for (const int64_t *cell = cells; cell < cells + count * dims; cell += dims) {
        unsigned rank = layout_owner(self->slab->layout, cell);
        struct bin *bin = &self->bins[rank];
        for (unsigned axis = 0; axis < dims; axis++) bin->cells[bin->count * dims + axis] = cell[axis];
        if (++bin->count == most) TRY(deliver(self, rank));
    }
    return NDLIFE_OK;
}

static ndlife_status add(struct engine *engine, const struct strips *strips) {
    return strips_to_cells(strips, add_cells, engine);
}

static ndlife_status add_soup(struct engine *engine, const struct soup *soup) {
    struct spread *self = spread_of(engine);
    TRY(count_cells(self));
    note_change(self);
    self->team->order->soup = *soup;
    return ask_all(self, ADD_SOUP, sizeof *soup);
}

static ndlife_status clear(struct engine *engine, const struct box *box) {
    struct spread *self = spread_of(engine);
    TRY(count_cells(self));
    note_change(self);
    self->team->order->box = *box;
    return ask_all(self, CLEAR, sizeof *box);
}

static ndlife_status copy(struct engine *engine, struct engine *empty) {
    struct spread *self = spread_of(engine);
    note_change(spread_of(empty));
    self->team->order->other = spread_of(empty)->slab->name;
    return ask_all(self, COPY, 0);
}

/* A step passes the latest horizon on, so only the first needs an order. */
static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    struct spread *self = spread_of(engine);
    TRY(count_cells(self));
    memory_free(engine->context, self->bins);
    self->bins = NULL;
    self->load = self->balanced_load = 0;
    bool is_first = horizon && !self->horizon;
    if (horizon) self->horizon = horizon;
    if (self->is_prepared && !is_first) return NDLIFE_OK;
    self->team->order->horizon = horizon;
    TRY(ask_all(self, PREPARE, 0));
    self->is_prepared = true;
    /* So that --profile shows the kernels of rank 0's slab. */
    if (engine->context->profiling) engine->context->device = self->team->context->device;
    return NDLIFE_OK;
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    struct spread *self = spread_of(engine);
    uint64_t age = self->slab->age;
    self->team->order->count = generations;
    self->team->order->horizon = MAX(self->horizon, generations);
    ndlife_status status = ask_all(self, STEP, 0);
    *done = self->slab->age - age;
    return status;
}

static ndlife_status query(struct engine *engine, enum query query, const struct box *box, struct answer *answer) {
    struct spread *self = spread_of(engine);
    struct order *order = self->team->order;
    order->count = query;
    order->box = *box;
    TRY(ask_all(self, QUERY, sizeof *box));
    *answer = order->answer;
    return NDLIFE_OK;
}

static ndlife_status count(struct engine *engine, const struct box *box, struct big *cells) {
    struct answer answer = {.sum = spread_of(engine)->slab->population};
    if (!box_covers(box, engine->rule->dims, &whole_lattice)) TRY(query(engine, QUERY_COUNT, box, &answer));
    *cells = (struct big){{answer.sum}};
    return check_whole(spread_of(engine));
}

static ndlife_status bounds(struct engine *engine, const struct box *box, struct box *found) {
    struct answer answer;
    TRY(query(engine, QUERY_BOUNDS, box, &answer));
    *found = answer.bounds;
    return NDLIFE_OK;
}

static ndlife_status digest(struct engine *engine, const struct box *box, uint64_t *sum) {
    struct answer answer;
    TRY(query(engine, QUERY_DIGEST, box, &answer));
    *sum = answer.sum;
    return NDLIFE_OK;
}

static const struct engine_location *location(const struct engine *engine) {
    const struct spread *self = engine->state;
    return &self->slab->holder;
}

static ndlife_status read_box(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    TRY(check_whole(spread_of(engine)));
    return merge_open(spread_of(engine)->slab, box, cursor);
}

const struct engine_type spread_engine = {.name = "ndlife-mpi",
                                          .kind = ENGINE_PROXY,
                                          .most_dims = ENGINE_MAX_DIMS,
                                          .refusal = refusal,
                                          .state_bytes = sizeof(struct spread),
                                          .create = create,
                                          .destroy = destroy,
                                          .add = add,
                                          .clear = clear,
                                          .prepare = prepare,
                                          .step = step,
                                          .count = count,
                                          .bounds = bounds,
                                          .digest = digest,
                                          .read = read_box,
                                          .add_soup = add_soup,
                                          .copy = copy,
                                          .location = location};
