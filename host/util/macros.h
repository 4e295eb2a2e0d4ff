#ifndef NDLIFE_UTIL_MACROS_H
#define NDLIFE_UTIL_MACROS_H

#include "ndlife.h"

/* Passes a failure up. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        ndlife_status try_status = (call);                                                                             \
        if (try_status) return try_status;                                                                             \
    } while (0)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

/* For a function that is to be compiled anew for each constant argument. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#endif
