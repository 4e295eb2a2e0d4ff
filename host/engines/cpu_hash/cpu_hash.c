/* cpu-hash: the native engine that counts neighbours cell by cell, in hash tables. */
#include "base/memory.h"
#include "engines/cpu_hash/generation.h"

/* A workspace beside more cells than this is given back after a step, since it holds a second live array. */
enum { SMALL_WORLD = 1 << 16 };

struct cpu_hash {
    struct engine base;
    struct key_set set;
    struct workspace *workspace; /* null until a step needs it */
    uint64_t horizon;
};

static struct cpu_hash *self_of(struct engine *engine) {
    return (struct cpu_hash *)engine;
}

static ndlife_status create(ndlife_context *context, const struct rule *rule, struct engine **engine) {
    struct cpu_hash *self = memory_new(context, 1, sizeof *self);
    if (!self) return NDLIFE_OUT_OF_MEMORY;
    *self = (struct cpu_hash){.base = {.type = &cpu_hash_engine, .context = context, .rule = rule},
                              .set = key_set_empty(context, rule)};
    *engine = &self->base;
    return NDLIFE_OK;
}

static void drop_workspace(struct cpu_hash *self) {
    workspace_free(self->workspace);
    self->workspace = NULL;
}

static void destroy(struct engine *engine) {
    drop_workspace(self_of(engine));
    key_set_free(&self_of(engine)->set);
    memory_free(engine->context, engine);
}

static ndlife_status add(struct engine *engine, const int64_t *cells, size_t count) {
    return stage_add(&self_of(engine)->set.added, cells, count);
}

static ndlife_status clear(struct engine *engine, const struct box *box) {
    drop_workspace(self_of(engine));
    return key_set_clear(&self_of(engine)->set, box);
}

static ndlife_status repack(struct cpu_hash *self) {
    drop_workspace(self);
    return key_set_pack(&self->set, self->horizon);
}

static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    struct cpu_hash *self = self_of(engine);
    if (horizon) self->horizon = horizon;
    return self->set.added.count ? repack(self) : NDLIFE_OK;
}

static ndlife_status advance(struct cpu_hash *self) {
    if (!self->set.generations_left) TRY(repack(self));
    if (!self->workspace) TRY(workspace_new(&self->set, &self->workspace));
    return generation_advance(self->workspace, &self->set);
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    struct cpu_hash *self = self_of(engine);
    ndlife_status status = NDLIFE_OK;
    if (self->workspace && workspace_threads(self->workspace) != engine->context->threads) drop_workspace(self);
    for (*done = 0; !status && *done < generations && self->set.count; *done += !status) status = advance(self);
    if (!status) *done = generations;
    if (status || self->set.count > SMALL_WORLD) drop_workspace(self);
    return status;
}

static ndlife_status population(struct engine *engine, uint64_t *count) {
    *count = self_of(engine)->set.count;
    return NDLIFE_OK;
}

static ndlife_status summarise(struct engine *engine, struct summary *summary) {
    return key_set_summarise(&self_of(engine)->set, summary);
}

static ndlife_status read_box(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    return key_set_read(&self_of(engine)->set, box, cursor);
}

const struct engine_type cpu_hash_engine = {
    .name = "cpu-hash",
    .refusal = key_set_refusal,
    .create = create,
    .destroy = destroy,
    .add = add,
    .clear = clear,
    .prepare = prepare,
    .step = step,
    .population = population,
    .summarise = summarise,
    .read = read_box,
};
