/* A random start, as a description: its cells are made only once an engine is chosen. A draw is one output of the
 * random generator; docs/usage.md defines how draws become cells. */
#ifndef NDLIFE_BASE_SOUP_H
#define NDLIFE_BASE_SOUP_H

#include "base/strips.h"

/* The arguments of ndlife_world_add_soup. It holds no pointers, so it can be sent to another process. */
struct soup {
    unsigned dims, axes;
    uint64_t size[NDLIFE_MAX_DIMS]; /* 1 on the axes that the soup does not have */
    uint64_t seed, copies, spread;
    double density;
    struct box box; /* only the cells in it are made */
};

/* The other functions need a soup that has passed this. */
ndlife_status soup_check(ndlife_context *context, const struct soup *soup);

/* The positions of one copy. */
uint64_t soup_volume(const struct soup *soup);
/* The draws that place a copy, ahead of those of its positions. */
unsigned soup_corner_draws(const struct soup *soup);
/* A position lives if its draw, shifted down by DRAW_SHIFT, is below this. */
uint64_t soup_threshold(const struct soup *soup);
/* Holds every cell that the soup could have. It may be empty. */
struct box soup_bounds(const struct soup *soup);
/* Stores the coordinates of a position, counted through all the copies, and returns the index of its draw. */
uint64_t soup_locate(const struct soup *soup, uint64_t position, int64_t *cell);

/* Expected values: of the live cells, and of the aligned blocks of these sides that hold any. */
double soup_population(const struct soup *soup);
double soup_blocks(const struct soup *soup, const int64_t *sides);

/* Makes the cells on the context's threads, and hands them over on the caller's. Copies may overlap. */
ndlife_status soup_visit(ndlife_context *context, const struct soup *soup, strips_fn *take, void *user);

#endif
