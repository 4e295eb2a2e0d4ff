/* cpu-hash: the native engine that counts neighbours cell by cell, in hash tables. */
#include "engines/cpu_hash/decay.h"
#include "engines/cpu_hash/generation.h"
#include "engines/grid/operations.h"

/* A workspace beside more cells than this is freed after a step, since it holds a second live array. */
enum { SMALL_WORLD = 1 << 16 };

struct cpu_hash {
    struct key_set set;          /* first, for key_engine_copy */
    struct workspace *workspace; /* null until a step needs it */
    struct live_cells *live;     /* likewise, and only if the keys have a field of decay */
    uint64_t horizon;
};

static struct cpu_hash *self_of(struct engine *engine) {
    return engine->state;
}

static ndlife_status create(struct engine *engine) {
    self_of(engine)->set = key_set_empty(engine->context, engine->rule);
    return NDLIFE_OK;
}

static void drop_workspace(struct cpu_hash *self) {
    workspace_free(self->workspace);
    live_cells_free(self->live);
    self->workspace = NULL;
    self->live = NULL;
}

static void destroy(struct engine *engine) {
    drop_workspace(self_of(engine));
    key_set_free(&self_of(engine)->set);
}

static ndlife_status add(struct engine *engine, const struct strips *strips) {
    return strip_log_add(&self_of(engine)->set.added, strips);
}

static ndlife_status keep(struct engine *engine, const struct box *box, bool inside) {
    drop_workspace(self_of(engine));
    return key_set_keep(&self_of(engine)->set, box, inside);
}

static ndlife_status repack(struct cpu_hash *self) {
    drop_workspace(self);
    return key_set_pack(&self->set, self->horizon);
}

static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    struct cpu_hash *self = self_of(engine);
    if (horizon) self->horizon = horizon;
    return self->set.added.population ? repack(self) : NDLIFE_OK;
}

static ndlife_status advance(struct cpu_hash *self) {
    if (!self->set.generations_left) TRY(repack(self));
    if (self->set.layout->decay_bits && !self->live) TRY(live_cells_new(&self->set, &self->live));
    struct key_set *counted = self->live ? &self->live->set : &self->set;
    if (!self->workspace) TRY(workspace_new(counted, &self->workspace));
    if (counted->count) TRY(generation_advance(self->workspace, counted));
    return self->live ? decay_advance(self->live, &self->set) : NDLIFE_OK;
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    struct cpu_hash *self = self_of(engine);
    ndlife_status status = NDLIFE_OK;
    if (self->workspace && workspace_threads(self->workspace) != engine->context->threads) drop_workspace(self);
    for (*done = 0; !status && *done < generations && self->set.count; *done += !status) status = advance(self);
    if (!status) *done = generations;
    if (status || self->set.count > SMALL_WORLD || !self->set.count) drop_workspace(self);
    if (!self->set.count) key_set_free(&self->set);
    return status;
}

static ndlife_status count(struct engine *engine, const struct box *box, struct big *cells) {
    return key_set_count(&self_of(engine)->set, box, cells);
}

static ndlife_status bounds(struct engine *engine, const struct box *box, struct box *found) {
    return key_set_bounds(&self_of(engine)->set, box, found);
}

static ndlife_status digest(struct engine *engine, const struct box *box, uint64_t *sum) {
    return key_set_digest(&self_of(engine)->set, box, sum);
}

static ndlife_status bin(struct engine *engine, const struct box *box, const struct density_grid *grid,
                         uint64_t *counts) {
    return key_set_bin(&self_of(engine)->set, box, grid, counts);
}

static ndlife_status read_box(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    return key_set_read(&self_of(engine)->set, box, cursor);
}

static const struct lattice_operations on_lattice = {.add = add,
                                                     .keep = keep,
                                                     .step = step,
                                                     .count = count,
                                                     .bounds = bounds,
                                                     .digest = digest,
                                                     .bin = bin,
                                                     .read = read_box};

const struct engine_type cpu_hash_engine = {
    .name = "cpu-hash",
    .kind = ENGINE_NATIVE,
    .most_dims = ENGINE_MAX_DIMS,
    .refusal = key_set_refusal,
    .estimate = key_set_cost,
    .state_bytes = sizeof(struct cpu_hash),
    .create = create,
    .destroy = destroy,
    .prepare = prepare,
    GRID_OPERATIONS(&on_lattice),
    .copy = key_engine_copy,
};
