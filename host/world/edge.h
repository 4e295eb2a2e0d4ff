/* The edge of the int64 range, which no cell may pass. */
#ifndef NDLIFE_WORLD_EDGE_H
#define NDLIFE_WORLD_EDGE_H

#include "world/world.h"

/* How many generations, up to `wanted` and at least 1, surely stay inside. Fails only if the very next one would
 * bring a cell to life outside. */
ndlife_status edge_allow(ndlife_world *world, uint64_t wanted, uint64_t *allowed);
/* Widens the world's bounds by as far as the cells can have spread. */
void edge_note_steps(ndlife_world *world, uint64_t generations);

#endif
