/* The space on which a rule runs: the unbounded lattice, or a box whose edges are walls or are joined. */
#ifndef NDLIFE_RULE_GRID_H
#define NDLIFE_RULE_GRID_H

#include "base/box.h"

enum topology {
    UNBOUNDED,
    TORUS,
    WALLS,         /* every cell outside is dead */
    KLEIN_BOTTLE,  /* in 2D with both axes bounded, as are the next two */
    CROSS_SURFACE, /* of range 1 only, as is the next */
    SPHERE,
};

/* Leaves room for a halo within int64. */
#define GRID_MAX_SIDE (INT64_C(1) << 62)

/* An axis of side w runs from -floor(w / 2). All zeros is the unbounded lattice. */
struct grid {
    enum topology topology;
    int64_t sides[NDLIFE_MAX_DIMS]; /* 0 leaves an axis unbounded; unless the topology is UNBOUNDED, one is not 0 */
    /* In 2D, a cell that leaves a torus past the high end of the other axis comes back moved along `skewed_axis` by
     * `shift`. On a Klein bottle it comes back reflected along that axis, and then moved back by `shift`, as Golly does
     * it, though its help draws the opposite. A shift is less than the side in size; it is 0 or 1 on a Klein bottle,
     * and 0 unless both axes are bounded. */
    unsigned skewed_axis;
    int64_t shift;
};

/* In a rule's suffix. */
static inline char grid_letter(enum topology topology) {
    return " TPKCS"[topology];
}

static inline bool grid_is_bounded(const struct grid *grid) {
    return grid->topology != UNBOUNDED;
}

/* Whether each axis ends by itself: it is unbounded, has walls, or wraps with no shift or reflection. */
static inline bool grid_is_plain(const struct grid *grid) {
    return grid->topology <= WALLS && !grid->shift;
}

/* An unbounded axis spans all of int64. */
struct box grid_box(const struct grid *grid, unsigned dims);
/* Replaces a position with the cell in the box that it stands for. False if it is behind a wall. On a cross-surface or
 * a sphere it may be only one cell outside, and elsewhere any number. */
bool grid_wrap(const struct grid *grid, unsigned dims, int64_t *position);

#endif
