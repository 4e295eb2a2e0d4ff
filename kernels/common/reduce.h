/* Combining the values of many work-items, without the 64-bit atomics that some devices lack. */
#ifndef NDLIFE_COMMON_REDUCE_H
#define NDLIFE_COMMON_REDUCE_H

#include "common/portable.h"

/* Flipping it orders signed coordinates as unsigned numbers. */
#define SIGN_BIT (1UL << 63)

enum operation { SUM, LEAST, GREATEST };

INLINE u64 combine(enum operation operation, u64 a, u64 b) {
    return operation == SUM ? a + b : (a < b) == (operation == LEAST) ? a : b;
}

struct reduction {
    u64 values[ITEMS];
};

/* Combines a value from each work-item of the group, for all of them. Every one must call it. */
INLINE u64 group_combine(u64 value, enum operation operation, LOCAL struct reduction *memory) {
    memory->values[ITEM] = value;
    BARRIER();
    if (ITEM == 0) {
        for (u32 item = 1; item < ITEMS; item++) value = combine(operation, value, memory->values[item]);
        memory->values[0] = value;
    }
    BARRIER();
    value = memory->values[0];
    BARRIER();
    return value;
}

INLINE void reduce_group(u64 value, enum operation operation, LOCAL struct reduction *memory, GLOBAL u64 *result) {
    value = group_combine(value, operation, memory);
    if (ITEM == 0) *result = value;
}

/* Adds to a count that other groups add to as well. A device adds to the low half, and then any carry to the high. */
INLINE void add_to_count(GLOBAL u64 *count, u32 more) {
    if (!more) return;
#ifdef __OPENCL_C_VERSION__
    global u32 *halves = (global u32 *)count;
    if (atomic_add(halves, more) > ~more) atomic_inc(halves + 1);
#else
    ATOMIC_ADD(count, more);
#endif
}

#endif
