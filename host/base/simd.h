/* The one place that decides which vector instructions the native engines use. */
#ifndef NDLIFE_BASE_SIMD_H
#define NDLIFE_BASE_SIMD_H

#include "base/context.h"

enum simd_level { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512, SIMD_LEVELS };

/* The best that the processor has, unless NDLIFE_SIMD names another. */
ndlife_status simd_level(ndlife_context *context, enum simd_level *level);

#ifdef __x86_64__
#define SIMD_TARGET(features) __attribute__((target(features)))
#else
#define SIMD_TARGET(features)
#endif

/* Compiles a statement once for each level, and defines `name` as the table of those functions, indexed by level. What
 * the statement calls must be ALWAYS_INLINE. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares functions */
#define SIMD_FUNCTIONS(type, name, parameters, statement)                                                              \
    static type name##_baseline parameters {                                                                           \
        statement;                                                                                                     \
    }                                                                                                                  \
    SIMD_TARGET("avx2") static type name##_avx2 parameters {                                                           \
        statement;                                                                                                     \
    }                                                                                                                  \
    SIMD_TARGET("avx512f,avx512dq,avx512vl") static type name##_avx512 parameters {                                    \
        statement;                                                                                                     \
    }                                                                                                                  \
    static type(*const name[SIMD_LEVELS]) parameters = {name##_baseline, name##_avx2, name##_avx512}
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
