#include "rule/grid.h"

struct box grid_box(const struct grid *grid, unsigned dims) {
    struct box box = whole_lattice;
    for (unsigned axis = 0; axis < dims; axis++) {
        if (!grid->sides[axis]) continue;
        box.min[axis] = -(grid->sides[axis] / 2);
        box.max[axis] = box.min[axis] + grid->sides[axis] - 1;
    }
    return box;
}

/* Brings a coordinate onto its axis, and gives the number of sides that it was past the high end. */
static int64_t wrap(int64_t *coordinate, int64_t side) {
    int64_t low = -(side / 2), laps = *coordinate / side;
    *coordinate %= side;
    int64_t more = *coordinate < low ? -1 : *coordinate >= low + side;
    *coordinate -= more * side;
    return laps + more;
}

/* Also for a coordinate outside the box. */
static int64_t reflect(int64_t coordinate, int64_t side) {
    return (side & 1) - 1 - coordinate;
}

static void wrap_skewed(const struct grid *grid, int64_t *position) {
    unsigned axis = grid->skewed_axis;
    int64_t side = grid->sides[axis], laps = wrap(&position[!axis], grid->sides[!axis]);
    wrap(&position[axis], side);
    if (grid->topology == TORUS)
        position[axis] += (int64_t)((__int128)laps * grid->shift % side);
    else if (laps & 1)
        position[axis] = reflect(position[axis], side) - grid->shift;
    wrap(&position[axis], side);
}

/* A cross-surface or a sphere. On both, an outer corner stands for the inner corner beside it. */
static void wrap_border(const struct grid *grid, int64_t *position) {
    int64_t nearest[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        int64_t low = -(grid->sides[axis] / 2);
        nearest[axis] = MIN(MAX(position[axis], low), low + grid->sides[axis] - 1);
    }
    bool crosses_one_edge = (nearest[0] != position[0]) != (nearest[1] != position[1]);
    for (unsigned axis = 0; axis < 2; axis++)
        position[axis] = !crosses_one_edge          ? nearest[axis]
                         : grid->topology == SPHERE ? nearest[!axis]
                                                    : reflect(nearest[axis], grid->sides[axis]);
}

bool grid_wrap(const struct grid *grid, unsigned dims, int64_t *position) {
    if (grid->topology >= CROSS_SURFACE)
        wrap_border(grid, position);
    else if (!grid_is_plain(grid))
        wrap_skewed(grid, position);
    else
        for (unsigned axis = 0; axis < dims; axis++)
            if (grid->sides[axis] && wrap(&position[axis], grid->sides[axis]) && grid->topology == WALLS) return false;
    return true;
}
