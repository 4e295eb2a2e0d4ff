/* An engine's life cycle, and the general forms of the operations that an engine may leave out. */
#include "engines/engine.h"

#include "base/memory.h"
#include "common/hash.h"

ndlife_status engine_new(const struct engine_type *type, ndlife_context *context, const struct rule *rule,
                         struct engine **engine) {
    *engine = NULL;
    struct engine *made = memory_new(context, 1, sizeof *made);
    if (!made) return NDLIFE_OUT_OF_MEMORY;
    *made = (struct engine){.type = type,
                            .context = context,
                            .rule = rule,
                            .state = memory_new(context, 1, type->state_bytes),
                            .stride = 1};
    ndlife_status status = made->state ? type->create(made) : NDLIFE_OUT_OF_MEMORY;
    if (status)
        engine_free(made);
    else
        *engine = made;
    return status;
}

void engine_free(struct engine *engine) {
    if (!engine) return;
    if (engine->state) engine->type->destroy(engine);
    memory_free(engine->context, engine->state);
    memory_free(engine->context, engine);
}

ndlife_status engine_add(void *user, const struct strips *strips) {
    struct engine *engine = user;
    return engine->type->add(engine, strips);
}

ndlife_status engine_add_soup(struct engine *engine, const struct soup *soup) {
    if (engine->type->add_soup && !soup->pattern.decay) return engine->type->add_soup(engine, soup);
    return soup_visit(engine->context, soup, engine_add, engine);
}

ndlife_status engine_visit(struct engine *engine, const struct box *box, strips_fn *take, void *user) {
    if (engine->type->visit) return engine->type->visit(engine, box, take, user);
    ndlife_cursor *cursor;
    TRY(engine->type->read(engine, box, &cursor));
    ndlife_status status = cursor_drain_strips(cursor, take, user);
    ndlife_cursor_free(cursor);
    return status;
}

ndlife_status engine_copy(struct engine *engine, struct engine *empty) {
    if (engine->type->copy && engine->type->copy == empty->type->copy) return engine->type->copy(engine, empty);
    return engine_visit(engine, &whole_lattice, engine_add, empty);
}

ndlife_status engine_drain(struct engine *engine, const struct box *box, cells_fn *take, void *user) {
    ndlife_cursor *cursor;
    TRY(engine->type->read(engine, box, &cursor));
    ndlife_status status = cursor_drain(cursor, take, user);
    ndlife_cursor_free(cursor);
    return status;
}

struct binning {
    const struct density_grid *grid;
    unsigned dims;
    uint64_t *counts;
};

static ndlife_status add_to_bins(void *user, const int64_t *cells, size_t count) {
    const struct binning *binning = user;
    for (; count--; cells += binning->dims) binning->counts[density_bin(binning->grid, binning->dims, cells)]++;
    return NDLIFE_OK;
}

ndlife_status engine_density(struct engine *engine, const struct density_grid *grid, uint64_t *counts) {
    if (engine->type->density) return engine->type->density(engine, grid, counts);
    return engine_drain(engine, &grid->box, add_to_bins, &(struct binning){grid, engine->rule->dims, counts});
}

static ndlife_status add_to_states(void *user, const struct strips *strips) {
    uint64_t *counts = user;
    counts[strips->decay] += strips_population(strips);
    return NDLIFE_OK;
}

ndlife_status engine_count_states(struct engine *engine, const struct box *box, uint64_t *counts) {
    if (engine->type->count_states) return engine->type->count_states(engine, box, counts);
    return engine_visit(engine, box, add_to_states, counts);
}

uint64_t cell_hash(unsigned dims, const int64_t *cell, unsigned state) {
    uint64_t hash = 0;
    for (unsigned axis = 0; axis < dims; axis++) hash = digest_step(hash, (uint64_t)cell[axis]);
    return state > 1 ? digest_step(hash, state) : hash;
}

uint64_t cells_digest(unsigned dims, const int64_t *cells, size_t count) {
    uint64_t digest = 0;
    for (; count--; cells += dims) digest += cell_hash(dims, cells, 1);
    return digest;
}

struct hashing {
    unsigned dims;
    uint64_t digest;
};

static ndlife_status add_to_digest(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct hashing *hashing = user;
    for (size_t i = 0; i < count; i++)
        hashing->digest += cell_hash(hashing->dims, cells + i * hashing->dims, states[i]);
    return NDLIFE_OK;
}

ndlife_status engine_digest_by_cells(struct engine *engine, const struct box *box, uint64_t *digest) {
    struct hashing hashing = {.dims = engine->rule->dims};
    ndlife_cursor *cursor;
    TRY(engine->type->read(engine, box, &cursor));
    ndlife_status status = cursor_drain_states(cursor, add_to_digest, &hashing);
    ndlife_cursor_free(cursor);
    *digest = hashing.digest;
    return status;
}
