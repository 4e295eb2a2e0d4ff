/* Queries beyond those of ndlife.h. Each first sees to it that the world has an engine. */
#ifndef NDLIFE_WORLD_QUERY_H
#define NDLIFE_WORLD_QUERY_H

#include "world/world.h"

/* These are about the cells in a box. A folded world answers the first three quickly at any size. */
ndlife_status world_count(ndlife_world *world, const struct box *box, struct big *count);
ndlife_status world_bounds(ndlife_world *world, const struct box *box, struct box *bounds);
/* The population stops at UINT64_MAX. */
ndlife_status world_summarise(ndlife_world *world, const struct box *box, struct summary *summary);
/* NDLIFE_OUT_OF_RANGE if there are too many cells to hash. */
ndlife_status world_digest(ndlife_world *world, const struct box *box, uint64_t *digest);
/* In no set order. */
ndlife_status world_visit(ndlife_world *world, const struct box *box, strips_fn *take, void *user);

/* Stops at UINT64_MAX. */
ndlife_status world_population_saturated(ndlife_world *world, uint64_t *population);

#endif
