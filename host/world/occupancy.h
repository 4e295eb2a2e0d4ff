/* How a world's cells fill the blocks of the engines that could hold them, as of the latest count. */
#ifndef NDLIFE_WORLD_OCCUPANCY_H
#define NDLIFE_WORLD_OCCUPANCY_H

#include "base/block_counter.h"
#include "engines/registry.h"

struct occupancy {
    double blocks[ENGINE_TYPES]; /* at the first engine with each shape of block */
    struct block_counter finest; /* of the shape with the most blocks, to compare with the next count */
    bool is_current;             /* the cells have not changed since */
    uint64_t age;                /* of the world then */
    double rest;                 /* the share of the world that has stopped changing */
};

/* Takes a pass over the cells, unless the count is current. */
ndlife_status world_count_blocks(ndlife_world *world);
/* Exact for the blocks of the world's engine. For others it is the latest count, or else the fewest that could hold the
 * population, so it errs on the low side in a world that grows. */
double world_blocks(const ndlife_world *world, const struct engine_type *type, double population);

#endif
