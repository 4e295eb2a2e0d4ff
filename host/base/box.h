/* Boxes of the lattice, and grids of bins over them. */
#ifndef NDLIFE_BASE_BOX_H
#define NDLIFE_BASE_BOX_H

#include "base/context.h"

/* For positions that can pass int64, as no live cell may. */
typedef __int128 wide;

/* Inclusive. Empty when a min is above its max. */
struct box {
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
};

/* The second is empty on every axis, so it can be extended to the bounds of anything. */
extern const struct box whole_lattice, empty_box;

/* Null pointers leave that side open. */
struct box box_between(unsigned dims, const int64_t *min, const int64_t *max);
/* Grows the box to hold the cells. */
void box_extend(struct box *box, unsigned dims, const int64_t *cells, size_t count);
/* Grows the box to hold another, which may be empty. */
void box_unite(struct box *box, unsigned dims, const struct box *other);
/* Narrows a box to its part within another, and says whether anything is left. */
bool box_narrow(struct box *box, unsigned dims, const struct box *other);
bool box_is_empty(const struct box *box, unsigned dims);
bool box_covers(const struct box *box, unsigned dims, const struct box *other);

static inline bool box_holds(const struct box *box, unsigned dims, const int64_t *cell) {
    for (unsigned axis = 0; axis < dims; axis++)
        if (cell[axis] < box->min[axis] || cell[axis] > box->max[axis]) return false;
    return true;
}

/* How many cells there are, and the smallest box that holds them. */
struct summary {
    uint64_t population;
    struct box bounds;
};

/* A box cut into bins from its lowest corner. A side of 0 makes the whole axis one bin. */
struct density_grid {
    struct box box;
    uint64_t sides[NDLIFE_MAX_DIMS];
    uint64_t strides[NDLIFE_MAX_DIMS]; /* of a bin's number, x fastest */
    size_t bins;
};

/* The number of the bin of a cell that is in the box. */
static inline size_t density_bin(const struct density_grid *grid, unsigned dims, const int64_t *cell) {
    size_t bin = 0;
    for (unsigned axis = 0; axis < dims; axis++)
        if (grid->sides[axis])
            bin += ((uint64_t)cell[axis] - (uint64_t)grid->box.min[axis]) / grid->sides[axis] * grid->strides[axis];
    return bin;
}

#endif
