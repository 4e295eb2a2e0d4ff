/* A prefix sum over the work-items of one group. */
#ifndef NDLIFE_COMMON_SCAN_H
#define NDLIFE_COMMON_SCAN_H

#include "common/portable.h"

#if GPU_SHAPE
#include "primitives/group.h"
#else
#define SCAN_WORDS 1
#endif

struct scan_memory {
    u32 rows[SCAN_WORDS];
};

/* The sum of the values of the work-items before this one, and of all. Every one of them must call it. */
INLINE u32 group_prefix_sum(u32 value, LOCAL struct scan_memory *memory, u32 *total) {
#if GPU_SHAPE
    return group_scan(value, memory->rows, total);
#else
    (void)memory;
    *total = value;
    return 0;
#endif
}

#endif
