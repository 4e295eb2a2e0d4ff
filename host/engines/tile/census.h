/* Estimates how many tiles some cells would fill, to within about a tenth and in constant memory (HyperLogLog). */
#ifndef NDLIFE_ENGINES_TILE_CENSUS_H
#define NDLIFE_ENGINES_TILE_CENSUS_H

#include "engines/tile/shape.h"

enum { CENSUS_BUCKET_BITS = 8 };

struct tile_census {
    struct tile_shape shape;
    uint8_t longest_zeros[1 << CENSUS_BUCKET_BITS];
};

struct tile_census tile_census_begin(unsigned dims);
/* A batch_fn that never fails. */
ndlife_status tile_census_add(void *census, const int64_t *cells, size_t count);
double tile_census_estimate(const struct tile_census *census);

#endif
