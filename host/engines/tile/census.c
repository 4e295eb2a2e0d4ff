#include "engines/tile/census.h"

#include <math.h>

struct tile_census tile_census_begin(unsigned dims) {
    return (struct tile_census){.shape = tile_shape_of(dims)};
}

ndlife_status tile_census_add(void *census, const int64_t *cells, size_t count) {
    struct tile_census *self = census;
    unsigned dims = self->shape.dims;
    for (size_t i = 0; i < count; i++) {
        int64_t place[ENGINE_MAX_DIMS];
        tile_locate(&self->shape, cells + i * dims, place);
        uint64_t hash = 0;
        for (unsigned axis = 0; axis < dims; axis++) hash = (hash + (uint64_t)place[axis] + 1) * GOLDEN_GAMMA;
        hash = mix64(hash);
        uint8_t *longest = &self->longest_zeros[hash % COUNT_OF(self->longest_zeros)];
        uint8_t zeros = (uint8_t)(__builtin_clzll(hash | 1) + 1);
        if (zeros > *longest) *longest = zeros;
    }
    return NDLIFE_OK;
}

double tile_census_estimate(const struct tile_census *census) {
    double buckets = 1 << CENSUS_BUCKET_BITS, sum = 0, empty = 0;
    for (size_t i = 0; i < COUNT_OF(census->longest_zeros); i++) {
        sum += ldexp(1, -census->longest_zeros[i]);
        empty += !census->longest_zeros[i];
    }
    double estimate = 0.72 * buckets * buckets / sum;
    return estimate < 2.5 * buckets && empty > 0 ? buckets * log(buckets / empty) : estimate;
}
