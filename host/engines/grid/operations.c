#include "engines/grid/operations.h"

#include "engines/grid/halo.h"

ndlife_status grid_add(struct engine *engine, const struct strips *strips) {
    engine->halo_generations = 0;
    return engine->type->lattice->add(engine, strips);
}

ndlife_status grid_add_soup(struct engine *engine, const struct soup *soup) {
    engine->halo_generations = 0;
    const struct lattice_operations *lattice = engine->type->lattice;
    return lattice->add_soup ? lattice->add_soup(engine, soup) : soup_visit(engine->context, soup, engine_add, engine);
}

ndlife_status grid_clear(struct engine *engine, const struct box *box) {
    engine->halo_generations = 0;
    return engine->type->lattice->keep(engine, box, false);
}

static struct box within_grid(const struct engine *engine, const struct box *box) {
    if (!rule_is_bounded(engine->rule)) return *box;
    struct box part = grid_box(&engine->rule->grid, engine->rule->dims);
    return box_narrow(&part, engine->rule->dims, box) ? part : empty_box;
}

static ndlife_status renew_halo(struct engine *engine, bool *is_empty) {
    const struct lattice_operations *lattice = engine->type->lattice;
    struct box inside = within_grid(engine, &whole_lattice);
    struct big population;
    TRY(lattice->keep(engine, &inside, true));
    TRY(engine->type->prepare(engine, 0));
    TRY(lattice->count(engine, &whole_lattice, &population));
    *is_empty = !big_saturated(&population);
    if (*is_empty) return NDLIFE_OK;

    struct strip_log halo = {.context = engine->context, .dims = engine->rule->dims};
    uint64_t generations;
    ndlife_status status = halo_copy(engine, &halo, &generations);
    if (!status) status = strip_log_replay(&halo, engine_add, engine);
    strip_log_empty(&halo);
    if (!status) status = engine->type->prepare(engine, 0);
    if (!status) engine->halo_generations = generations;
    return status;
}

ndlife_status grid_step(struct engine *engine, uint64_t generations, uint64_t *done) {
    const struct lattice_operations *lattice = engine->type->lattice;
    if (!rule_is_bounded(engine->rule)) return lattice->step(engine, generations, done);
    for (*done = 0; *done < generations;) {
        bool is_empty = false;
        if (!engine->halo_generations) TRY(renew_halo(engine, &is_empty));
        if (is_empty) break;
        uint64_t stepped = 0;
        ndlife_status status = lattice->step(engine, MIN(generations - *done, engine->halo_generations), &stepped);
        engine->halo_generations -= stepped;
        *done += stepped;
        TRY(status);
    }
    *done = generations;
    return NDLIFE_OK;
}

ndlife_status grid_count(struct engine *engine, const struct box *box, struct big *count) {
    struct box part = within_grid(engine, box);
    return engine->type->lattice->count(engine, &part, count);
}

ndlife_status grid_count_states(struct engine *engine, const struct box *box, uint64_t *counts) {
    struct box part = within_grid(engine, box);
    return engine->type->lattice->bin(engine, &part, NULL, counts);
}

ndlife_status grid_bounds(struct engine *engine, const struct box *box, struct box *bounds) {
    struct box part = within_grid(engine, box);
    return engine->type->lattice->bounds(engine, &part, bounds);
}

ndlife_status grid_digest(struct engine *engine, const struct box *box, uint64_t *digest) {
    struct box part = within_grid(engine, box);
    return engine->type->lattice->digest(engine, &part, digest);
}

ndlife_status grid_density(struct engine *engine, const struct density_grid *bins, uint64_t *counts) {
    struct box part = within_grid(engine, &bins->box);
    return engine->type->lattice->bin(engine, &part, bins, counts);
}

ndlife_status grid_read(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    struct box part = within_grid(engine, box);
    return engine->type->lattice->read(engine, &part, cursor);
}

ndlife_status grid_visit(struct engine *engine, const struct box *box, strips_fn *take, void *user) {
    struct box part = within_grid(engine, box);
    if (engine->type->lattice->visit) return engine->type->lattice->visit(engine, &part, take, user);
    ndlife_cursor *cursor;
    TRY(engine->type->lattice->read(engine, &part, &cursor));
    ndlife_status status = cursor_drain_strips(cursor, take, user);
    ndlife_cursor_free(cursor);
    return status;
}
