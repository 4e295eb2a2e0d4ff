/* How a world's cells fill the blocks of the engines that could hold them, and how much of it is at rest. */
#ifndef NDLIFE_WORLD_OCCUPANCY_H
#define NDLIFE_WORLD_OCCUPANCY_H

#include "world/world.h"

/* Takes a pass over the cells, unless the count is current. */
ndlife_status world_count_blocks(ndlife_world *world);
/* Updates and returns the share of the world that is at rest, from what its engine knows without a count. */
double world_review_rest(ndlife_world *world, uint64_t population);
/* Exact for the blocks of the world's engine, and smaller blocks are taken to have multiplied as those have. For larger
 * ones it is the latest count, which errs on the low side in a world that grows, and so leads to a new count. */
double world_blocks(const ndlife_world *world, const struct engine_type *type, double population);

#endif
