/* A least-significant-digit radix sort of each segment of an array. Both shapes have radix_sort_alone, in which one
 * group takes a segment through every pass, and radix_count and radix_scatter, with which several share a segment. */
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

/* Segment, then digit, then part: the order of the result, so one scan of the whole table gives every destination. */
INLINE uint table_index(chunk own, uint digit, uint digit_bits, uint parts) {
    return ((own.segment << digit_bits) + digit) * parts + own.part;
}

#if GPU_SHAPE
#include "primitives/radix_sort_gpu.h"
#else
#include "primitives/radix_sort_cpu.h"
#endif

#endif
