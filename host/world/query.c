/* Queries and reads, none of which changes a world's cells. Each asks the engine for only what it needs, and the
 * answers about the whole world are kept until it changes. */
#include "world/query.h"

#include "world/placement.h"
#include "world/trees.h"

#include <string.h>

static bool covers_all(const ndlife_world *world, const struct box *box) {
    return box_covers(box, world->rule.dims, &world->bounds);
}

ndlife_status world_count(ndlife_world *world, const struct box *box, struct big *count) {
    TRY(world_ensure_engine(world, 0));
    struct engine *engine = world->engine;
    if (!covers_all(world, box)) return engine->type->count(engine, box, count);
    TRY(world_update_population(world));
    *count = world->known.population;
    return NDLIFE_OK;
}

ndlife_status world_bounds(ndlife_world *world, const struct box *box, struct box *bounds) {
    TRY(world_ensure_engine(world, 0));
    struct engine *engine = world->engine;
    if (!covers_all(world, box)) return engine->type->bounds(engine, box, bounds);
    struct box exact = world->bounds;
    if (!world->known.has_bounds) TRY(engine->type->bounds(engine, &whole_lattice, &exact));
    world->known.has_bounds = true;
    *bounds = world->bounds = exact;
    return NDLIFE_OK;
}

/* Digests add up, so a box with too many cells for the engine is halved. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each halving */
static ndlife_status add_digests(struct engine *engine, const struct box *box, uint64_t *sum) {
    uint64_t digest = 0;
    ndlife_status status = engine->type->digest(engine, box, &digest);
    if (!status) *sum += digest;
    if (status != NDLIFE_OUT_OF_RANGE) return status;
    struct box part;
    TRY(engine->type->bounds(engine, box, &part));
    unsigned axis = engine->rule->dims - 1;
    while (axis && part.min[axis] == part.max[axis]) axis--;
    int64_t max = part.max[axis];
    part.max[axis] = (int64_t)(part.min[axis] + ((wide)max - part.min[axis]) / 2);
    TRY(add_digests(engine, &part, sum));
    part.min[axis] = part.max[axis] + 1;
    part.max[axis] = max;
    return add_digests(engine, &part, sum);
}

/* A world has a digest on a tree of its own choosing if it would have had one on another engine. */
static ndlife_status find_digest(ndlife_world *world, const struct box *box, uint64_t *digest) {
    ndlife_status status = world->engine->type->digest(world->engine, box, digest);
    if (status != NDLIFE_OUT_OF_RANGE || !world_is_tree(world) || !world_has_choice(world)) return status;
    bool is_listable;
    TRY(world_tree_is_listable(world, box, &is_listable));
    *digest = 0;
    return is_listable ? add_digests(world->engine, box, digest) : status;
}

ndlife_status world_digest(ndlife_world *world, const struct box *box, uint64_t *digest) {
    TRY(world_ensure_engine(world, 0));
    *digest = 0;
    if (!covers_all(world, box)) return find_digest(world, box, digest);
    if (!world->known.has_digest) TRY(find_digest(world, &whole_lattice, &world->known.digest));
    world->known.has_digest = true;
    *digest = world->known.digest;
    return NDLIFE_OK;
}

static ndlife_status count_saturated(ndlife_world *world, const struct box *box, uint64_t *count) {
    struct big exact;
    TRY(world_count(world, box, &exact));
    *count = big_saturated(&exact);
    return NDLIFE_OK;
}

ndlife_status world_population_saturated(ndlife_world *world, uint64_t *population) {
    return count_saturated(world, &whole_lattice, population);
}

ndlife_status world_summarise(ndlife_world *world, const struct box *box, struct summary *summary) {
    TRY(count_saturated(world, box, &summary->population));
    return world_bounds(world, box, &summary->bounds);
}

ndlife_status ndlife_world_count(ndlife_world *world, const int64_t *min, const int64_t *max, uint64_t *count) {
    struct box box = box_between(world->rule.dims, min, max);
    struct big exact;
    TRY(world_count(world, &box, &exact));
    *count = big_saturated(&exact);
    if (big_fits(&exact)) return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_OUT_OF_RANGE, "the population, %s, passes 64 bits", big_in_digits(&exact).text);
}

/* A tree's counts saturate. */
static ndlife_status check_counts(const ndlife_world *world, const uint64_t *counts, size_t length, const char *place) {
    for (size_t i = 0; i < length; i++)
        if (counts[i] == UINT64_MAX)
            return FAIL(world->context, NDLIFE_OUT_OF_RANGE, "the number of cells in one %s passes 64 bits", place);
    return NDLIFE_OK;
}

ndlife_status ndlife_world_count_states(ndlife_world *world, const int64_t *min, const int64_t *max, uint64_t *counts) {
    if (!world->rule.dying_states) return ndlife_world_count(world, min, max, counts);
    TRY(world_ensure_engine(world, 0));
    struct box box = box_between(world->rule.dims, min, max);
    memset(counts, 0, (rule_states(&world->rule) - 1) * sizeof *counts);
    TRY(engine_count_states(world->engine, covers_all(world, &box) ? &whole_lattice : &box, counts));
    return check_counts(world, counts, rule_states(&world->rule) - 1, "state");
}

ndlife_status ndlife_world_population(ndlife_world *world, uint64_t *population) {
    return ndlife_world_count(world, NULL, NULL, population);
}

ndlife_status ndlife_world_population_text(ndlife_world *world, const char **decimal) {
    struct big exact;
    TRY(world_count(world, &whole_lattice, &exact));
    world->population_text = big_in_digits(&exact);
    *decimal = world->population_text.text;
    return NDLIFE_OK;
}

ndlife_status ndlife_world_bounds(ndlife_world *world, int64_t *min, int64_t *max) {
    struct box bounds;
    TRY(world_bounds(world, &whole_lattice, &bounds));
    memcpy(min, bounds.min, world->rule.dims * sizeof *min);
    memcpy(max, bounds.max, world->rule.dims * sizeof *max);
    return NDLIFE_OK;
}

ndlife_status ndlife_world_digest(ndlife_world *world, uint64_t *digest) {
    return world_digest(world, &whole_lattice, digest);
}

static ndlife_status lay_out_bins(ndlife_world *world, const uint64_t *sides, size_t room, struct density_grid *grid) {
    if (box_is_empty(&grid->box, world->rule.dims))
        return FAIL(world->context, NDLIFE_BAD_INPUT, "the box of a density grid is empty");
    grid->bins = 1;
    for (unsigned axis = 0; axis < world->rule.dims; axis++) {
        uint64_t last = sides[axis] ? ((uint64_t)grid->box.max[axis] - (uint64_t)grid->box.min[axis]) / sides[axis] : 0;
        grid->sides[axis] = sides[axis];
        grid->strides[axis] = grid->bins;
        if (last >= room || __builtin_mul_overflow(grid->bins, last + 1, &grid->bins) || grid->bins > room)
            return FAIL(world->context, NDLIFE_BAD_INPUT, "the density grid has more bins than the %zu given", room);
    }
    if (grid->bins == room) return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_BAD_INPUT, "the density grid has %zu bins, not %zu", grid->bins, room);
}

ndlife_status ndlife_world_density(ndlife_world *world, const int64_t *min, const int64_t *max, const uint64_t *sides,
                                   uint64_t *counts, size_t bins) {
    struct density_grid grid = {.box = box_between(world->rule.dims, min, max)};
    TRY(lay_out_bins(world, sides, bins, &grid));
    TRY(world_ensure_engine(world, 0));
    memset(counts, 0, bins * sizeof *counts);
    TRY(engine_density(world->engine, &grid, counts));
    return check_counts(world, counts, bins, "bin");
}

ndlife_status ndlife_world_read(ndlife_world *world, const int64_t *min, const int64_t *max, ndlife_cursor **cursor) {
    *cursor = NULL;
    TRY(world_ensure_engine(world, 0));
    struct box box = box_between(world->rule.dims, min, max);
    TRY(world->engine->type->read(world->engine, covers_all(world, &box) ? &whole_lattice : &box, cursor));
    cursor_count_in(*cursor, &world->open_cursors);
    return NDLIFE_OK;
}

ndlife_status world_visit(ndlife_world *world, const struct box *box, strips_fn *take, void *user) {
    TRY(world_ensure_engine(world, 0));
    world->open_cursors++;
    ndlife_status status = engine_visit(world->engine, box, take, user);
    world->open_cursors--;
    return status;
}

/* It has one function or the other. */
struct public_visitor {
    ndlife_strip_fn *visit;
    ndlife_state_strip_fn *visit_state;
    void *user;
};

static ndlife_status pass_numbers(void *user, const struct strips *strips) {
    const struct public_visitor *visitor = user;
    if (visitor->visit) return visitor->visit(visitor->user, strips->numbers, strips->count);
    return visitor->visit_state(visitor->user, strips->decay + 1, strips->numbers, strips->count);
}

ndlife_status ndlife_world_visit_strips(ndlife_world *world, const int64_t *min, const int64_t *max,
                                        ndlife_strip_fn *visit, void *user) {
    struct box box = box_between(world->rule.dims, min, max);
    return world_visit(world, &box, pass_numbers, &(struct public_visitor){.visit = visit, .user = user});
}

ndlife_status ndlife_world_visit_state_strips(ndlife_world *world, const int64_t *min, const int64_t *max,
                                              ndlife_state_strip_fn *visit, void *user) {
    struct box box = box_between(world->rule.dims, min, max);
    return world_visit(world, &box, pass_numbers, &(struct public_visitor){.visit_state = visit, .user = user});
}
