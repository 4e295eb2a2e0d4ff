/* A random start, as a description: its cells are made only once an engine is chosen. A draw is one output of the
 * random generator; docs/usage.md defines how draws become cells. A soup is copies of a random block, or as a
 * swarm, copies of one pattern. */
#ifndef NDLIFE_BASE_SOUP_H
#define NDLIFE_BASE_SOUP_H

#include "base/soup_recipe.h"
#include "base/strips.h"

/* The other functions need a soup that has passed this, or a swarm that has passed swarm_check and is not empty. */
ndlife_status soup_check(ndlife_context *context, const struct soup *soup);

/* The positions of one copy. Those of a swarm are the pattern's cells. */
uint64_t soup_volume(const struct soup *soup);
/* Holds every cell that the soup could have. It may be empty. */
struct box soup_bounds(const struct soup *soup);
/* Stores the coordinates of a position, counted through all the copies. Unless the soup is a swarm, it returns the
 * index of the position's draw. */
uint64_t soup_locate(const struct soup *soup, uint64_t position, int64_t *cell);

/* These two are not for swarms. The draws that place a copy, ahead of those of its positions. */
unsigned soup_corner_draws(const struct soup *soup);
/* A position lives if its draw, shifted down by DRAW_SHIFT, is below this. */
uint64_t soup_threshold(const struct soup *soup);

/* Expected values: of the live cells, and of the aligned blocks of these sides that hold any. */
double soup_population(const struct soup *soup);
double soup_blocks(const struct soup *soup, const int64_t *sides);

/* Makes the cells on the context's threads, and hands them over on the caller's. Copies may overlap. The
 * strips of each copy come together. */
ndlife_status soup_visit(ndlife_context *context, const struct soup *soup, strips_fn *take, void *user);

#endif
