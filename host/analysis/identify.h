#ifndef NDLIFE_ANALYSIS_IDENTIFY_H
#define NDLIFE_ANALYSIS_IDENTIFY_H

#include "ndlife.h"

/* As ndlife_world_identify, with only the hash's bits in the mask, so that a test can make hashes collide. */
ndlife_status world_identify(ndlife_world *world, const uint64_t *limit, uint64_t hash_mask, ndlife_identity *identity);

#endif
