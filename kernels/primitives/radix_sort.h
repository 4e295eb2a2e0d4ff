/* A least-significant-digit radix sort of each segment of an array. Both shapes have radix_sort_alone, in which one
 * group takes a segment through every pass. */
#ifndef NDLIFE_PRIMITIVES_RADIX_SORT_H
#define NDLIFE_PRIMITIVES_RADIX_SORT_H

#include "primitives/chunk.h"
#include "primitives/key.h"

#define SWAP(type, a, b)                                                                                               \
    do {                                                                                                               \
        type swapped = a;                                                                                              \
        a = b;                                                                                                         \
        b = swapped;                                                                                                   \
    } while (0)

#if GPU_SHAPE
#include "primitives/radix_sort_gpu.h"
#else
#include "primitives/radix_sort_cpu.h"
#endif

#endif
