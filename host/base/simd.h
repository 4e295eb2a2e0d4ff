/* The one place that decides which vector instructions the native engines use. */
#ifndef NDLIFE_BASE_SIMD_H
#define NDLIFE_BASE_SIMD_H

#include "base/context.h"

enum simd_level { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512, SIMD_LEVELS };

/* The best that the processor has, unless NDLIFE_SIMD names another. */
ndlife_status simd_level(ndlife_context *context, enum simd_level *level);

#endif
