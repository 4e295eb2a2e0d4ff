#include "world/grid_fit.h"

#include "util/axis.h"

#include <inttypes.h>

bool grid_wraps_far(const struct grid *grid) {
    return grid->topology == TORUS || grid->topology == KLEIN_BOTTLE;
}

static uint64_t span_less_one(const struct box *bounds, unsigned axis) {
    return (uint64_t)bounds->max[axis] - (uint64_t)bounds->min[axis];
}

static ndlife_status check_width(const ndlife_world *world, unsigned axis, uint64_t width_less_one, const char *what) {
    int64_t side = world->rule.grid.sides[axis];
    if (!side || width_less_one < (uint64_t)side) return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_BAD_INPUT,
                "%s does not fit the grid: it spans %" PRIu64 " cells along %s, where the grid has %" PRId64, what,
                MAX(width_less_one + 1, width_less_one), axis_name(axis).text, side);
}

ndlife_status grid_check_fit(const ndlife_world *world, const struct box *bounds, const char *what) {
    const struct rule *rule = &world->rule;
    if (!rule_is_bounded(rule) || box_is_empty(bounds, rule->dims)) return NDLIFE_OK;
    for (unsigned axis = 0; axis < rule->dims; axis++) TRY(check_width(world, axis, span_less_one(bounds, axis), what));
    struct box grid = grid_box(&rule->grid, rule->dims);
    for (unsigned axis = 0; axis < rule->dims && !grid_wraps_far(&rule->grid); axis++)
        if (bounds->min[axis] < grid.min[axis] || bounds->max[axis] > grid.max[axis])
            return FAIL(
                world->context, NDLIFE_BAD_INPUT,
                "%s does not fit the grid: it reaches %s = %" PRId64 ", and the grid runs from %" PRId64 " to %" PRId64,
                what, axis_name(axis).text, bounds->min[axis] < grid.min[axis] ? bounds->min[axis] : bounds->max[axis],
                grid.min[axis], grid.max[axis]);
    return NDLIFE_OK;
}

void grid_shorten_move(const ndlife_world *world, struct transform *transform) {
    if (world->rule.grid.topology == TORUS) grid_wrap(&world->rule.grid, world->rule.dims, transform->offset);
}

ndlife_status grid_check_image(const ndlife_world *world, const struct transform *transform, struct box bounds) {
    TRY(transform_box(world->context, transform, &bounds));
    return grid_check_fit(world, &bounds, "the pattern");
}

ndlife_status grid_wrap_strips(const struct rule *rule, const struct strips *strips, strips_fn *take, void *user) {
    unsigned dims = rule->dims;
    struct box grid = grid_box(&rule->grid, dims), bounds = empty_box;
    strips_extend_box(strips, &bounds);
    if (box_covers(&grid, dims, &bounds)) return take(user, strips);
    struct strip_writer writer;
    strip_writer_init(&writer, dims, take, user);
    writer.decay = strips->decay;
    /* A reflection along x reverses a strip, so its cells go one by one. */
    bool may_reverse = rule->grid.topology == KLEIN_BOTTLE;
    int64_t position[NDLIFE_MAX_DIMS] = {0};
    FOR_EACH_STRIP (strip, strips) {
        for (uint64_t rest = strip_mask(strip, dims); rest;) {
            unsigned first = (unsigned)__builtin_ctzll(rest);
            for (unsigned axis = 0; axis < dims; axis++) position[axis] = strip[axis] + (axis ? 0 : first);
            grid_wrap(&rule->grid, dims, position);
            uint64_t further = may_reverse ? 0 : (uint64_t)grid.max[0] - (uint64_t)position[0];
            uint64_t part = rest >> first & UINT64_MAX >> (63 - MIN(further, 63));
            TRY(strip_writer_put(&writer, position, part));
            rest ^= part << first;
        }
    }
    return strip_writer_flush(&writer);
}

static ndlife_status check_copy(const ndlife_world *world, const struct soup *soup) {
    const struct swarm_pattern *pattern = &soup->pattern;
    for (unsigned axis = 0; axis < soup->dims; axis++) {
        if (!soup_is_swarm(soup)) TRY(check_width(world, axis, soup->size[axis] - 1, "the soup"));
        for (unsigned from = 0; soup_is_swarm(soup) && from < soup->dims; from++)
            if (from == axis || pattern->is_turned)
                TRY(check_width(world, axis, span_less_one(&pattern->bounds, from),
                                from == axis ? "the pattern" : "a turned copy of the pattern"));
    }
    return NDLIFE_OK;
}

ndlife_status grid_place_soup(const ndlife_world *world, struct soup *soup) {
    const struct grid *grid = &world->rule.grid;
    if (!grid_is_bounded(grid)) return NDLIFE_OK;
    TRY(check_copy(world, soup));
    struct soup whole = *soup;
    whole.box = whole_lattice;
    struct box bounds = soup_bounds(&whole);
    for (unsigned axis = 0; axis < soup->dims && !soup_is_swarm(soup); axis++)
        if (grid->sides[axis]) soup->origin[axis] = whole.origin[axis] = -(bounds.max[axis] - bounds.max[axis] / 2);
    bounds = soup_bounds(&whole);
    return grid_wraps_far(grid) ? NDLIFE_OK : grid_check_fit(world, &bounds, "the spread of the copies");
}
