/* The copies of a grid's cells that lie just outside it. */
#ifndef NDLIFE_ENGINES_GRID_HALO_H
#define NDLIFE_ENGINES_GRID_HALO_H

#include "base/strip_log.h"
#include "engines/engine.h"

/* Adds the halo of the engine's cells to the log, and says for how many generations it is good. Walls have an empty
 * one, which is good for one. Only the cells near the edges are read. */
ndlife_status halo_copy(struct engine *engine, struct strip_log *halo, uint64_t *generations);

#endif
