/* Advances a patch map by one generation. */
#ifndef NDLIFE_ENGINES_FOLD_GENERATION_H
#define NDLIFE_ENGINES_FOLD_GENERATION_H

#include "engines/fold/counts.h"
#include "engines/fold/patch_map.h"
#include "engines/fold/worker_pool.h"

/* Makes `next`, which must be empty, the following generation. After a failure it is only fit to be freed. */
ndlife_status patch_map_advance(const struct patch_map *map, const struct counting *counting,
                                struct worker_pool *workers, struct patch_map *next);

#endif
