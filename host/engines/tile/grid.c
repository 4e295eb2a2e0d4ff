#include "engines/tile/grid.h"

static bool reflects(const struct grid *grid, unsigned axis) {
    return grid->topology == CROSS_SURFACE || (grid->topology == KLEIN_BOTTLE && axis == grid->skewed_axis);
}

struct tile_grid tile_grid_of(const struct rule *rule, const struct tile_params *params) {
    const struct grid *grid = &rule->grid;
    struct tile_grid tiled = {.reflects = {reflects(grid, 0), reflects(grid, 1)},
                              .is_sphere = grid->topology == SPHERE};
    tiled.shifts[grid->skewed_axis] = grid->shift;
    struct box box = grid_box(grid, rule->dims);
    FOR_EACH_FIELD (field, params) {
        u32 axis = field.axis;
        i64 side = tiled.sides[axis] = grid->sides[axis];
        tiled.first_tile[axis] = side ? tile_coordinate(params, field, box.min[axis]) : INT64_MIN;
        tiled.last_tile[axis] = side ? tile_coordinate(params, field, box.max[axis]) : INT64_MAX;
        if (side) tiled.last_layers[axis] = (u64)(side - 1) % tile_side(params->dims, field) + 1;
    }
    return tiled;
}

double tiles_in_grid(const struct rule *rule) {
    int64_t sides[MAX_AXES];
    tile_sides(rule->dims, sides);
    double tiles = 1;
    for (unsigned axis = 0; axis < rule->dims; axis++)
        tiles *= rule->grid.sides[axis] ? ceil((double)rule->grid.sides[axis] / (double)sides[axis]) : INFINITY;
    return tiles;
}

static unsigned reflect_arrangement(unsigned arrangement, unsigned axis) {
    unsigned low = axis ? 0007 : 0111, distance = axis ? 6 : 2, high = low << distance;
    return (arrangement & ~(low | high)) | (arrangement & low) << distance | (arrangement & high) >> distance;
}

static bool is_symmetric(const struct rule *rule, unsigned axis) {
    for (unsigned arrangement = 0; rule->has_table && arrangement < ARRANGEMENTS; arrangement++)
        if (rule_table_holds(rule, arrangement) != rule_table_holds(rule, reflect_arrangement(arrangement, axis)))
            return false;
    return rule->neighbourhood != HEXAGONAL;
}

/* A halo lasts for several generations only if it evolves as the cells that it copies do. It does not at two corners
 * of a sphere, nor where it is a mirror image and the rule tells left from right. */
unsigned tile_longest_pass(const struct rule *rule) {
    if (rule->dims != 2 || rule->grid.topology == SPHERE) return 1;
    for (unsigned axis = 0; axis < 2; axis++)
        if (reflects(&rule->grid, axis) && !is_symmetric(rule, axis)) return 1;
    return RIM;
}
