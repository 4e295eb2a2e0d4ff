/* The digest of a patch map. */
#ifndef NDLIFE_ENGINES_FOLD_DIGEST_H
#define NDLIFE_ENGINES_FOLD_DIGEST_H

#include "base/simd.h"
#include "engines/fold/patch_map.h"

/* Takes time in proportion to the population. */
ndlife_status patch_map_digest(const struct patch_map *map, enum simd_level simd, uint64_t *digest);

#endif
