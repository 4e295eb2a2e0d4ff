#include "base/simd.h"

#include <stdlib.h>
#include <string.h>

static enum simd_level best_level(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return SIMD_AVX512;
    if (__builtin_cpu_supports("avx2")) return SIMD_AVX2;
#endif
    return SIMD_BASELINE;
}

ndlife_status simd_level(ndlife_context *context, enum simd_level *level) {
    static const char *const names[SIMD_LEVELS] = {"baseline", "avx2", "avx512"};
    const char *forced = getenv("NDLIFE_SIMD");
    *level = best_level();
    if (!forced || !*forced) return NDLIFE_OK;
    for (enum simd_level named = 0; named < SIMD_LEVELS; named++) {
        if (strcmp(forced, names[named]) != 0) continue;
        if (named > *level)
            return FAIL(context, NDLIFE_BAD_INPUT, "NDLIFE_SIMD is %s, which this processor lacks", forced);
        *level = named;
        return NDLIFE_OK;
    }
    return FAIL(context, NDLIFE_BAD_INPUT, "NDLIFE_SIMD must be baseline, avx2 or avx512, not '%.40s'", forced);
}
