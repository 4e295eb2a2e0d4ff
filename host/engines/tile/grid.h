/* How tiles lie on a rule's grid. */
#ifndef NDLIFE_ENGINES_TILE_GRID_H
#define NDLIFE_ENGINES_TILE_GRID_H

#include "engines/tile/shape.h"

/* Takes tile_params_of(rule). */
struct tile_grid tile_grid_of(const struct rule *rule, const struct tile_params *params);
/* Infinite unless every axis is bounded. */
double tiles_in_grid(const struct rule *rule);
/* The most generations that one pass can run. */
unsigned tile_longest_pass(const struct rule *rule);

#endif
