/* The orientations among which an object's code is chosen: only those that leave its rule unchanged. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_SYMMETRY_H
#define NDLIFE_ANALYSIS_OBJECTS_SYMMETRY_H

#include "analysis/objects/phase.h"

/* New coordinate i is the product of row i and the old ones. A hexagonal lattice needs more than a `struct turn`. */
struct matrix {
    signed char rows[OBJECT_MAX_DIMS][OBJECT_MAX_DIMS];
};

struct symmetries {
    LIST(struct matrix) listed; /* empty from 3D up if the rule has all those of the cube */
    struct phase image;
    index_list profiles;
};

/* It must start zeroed. Free it after a failure too. */
ndlife_status symmetries_init(struct symmetries *symmetries, const struct space *space);
void symmetries_free(struct symmetries *symmetries, const struct space *space);

static inline int32_t matrix_row_times(const struct matrix *matrix, unsigned dims, unsigned row,
                                       const int32_t *vector) {
    int32_t sum = 0;
    for (unsigned axis = 0; axis < dims; axis++) sum += matrix->rows[row][axis] * vector[axis];
    return sum;
}

/* Visits a set of images that is the same for every orientation of the phase. If the phase depends on the grid, they
 * are only those that the grid allows too. */
typedef ndlife_status image_fn(void *user, const struct phase *image, const struct matrix *matrix);
ndlife_status visit_images(struct symmetries *symmetries, struct space *space, const struct phase *phase,
                           bool needs_grid, image_fn *visit, void *user);

#endif
