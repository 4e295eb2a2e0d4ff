/* Exclusive prefix sums in two launches, so that no group waits for another. scan_sum adds up each group's part;
 * scan_write starts each part from the sums before it. One group alone needs only the second. */
#ifndef NDLIFE_PRIMITIVES_SCAN_H
#define NDLIFE_PRIMITIVES_SCAN_H

#include "primitives/group.h"

/* Consecutive values that an item takes between barriers. */
#ifndef SCAN_RUN
#define SCAN_RUN (GPU_SHAPE ? 4 : 1)
#endif

INLINE uint group_sum(const global uint *values, uint begin, uint end, local uint *rows) {
    uint own = 0, total;
    for (uint i = begin + ITEM; i < end; i += GROUP_SIZE) own += values[i];
    group_scan(own, rows, &total);
    return total;
}

/* Adds up each group's part of the values. */
KERNEL void scan_sum(const global uint *restrict values, uint count, uint groups, global uint *restrict sums,
                     PROGRESS_PARAMETERS) {
    local uint rows[SCAN_WORDS];
    BEGIN_KERNEL();
    uint sum = group_sum(values, part_start(count, GROUP, groups), part_start(count, GROUP + 1, groups), rows);
    if (ITEM == 0) sums[GROUP] = sum;
    END_KERNEL();
}

/* Replaces each value by the sum of those before it, and puts the total in values[count]. */
KERNEL void scan_write(global uint *restrict values, uint count, uint groups, const global uint *restrict sums,
                       PROGRESS_PARAMETERS) {
    local uint rows[SCAN_WORDS];
    BEGIN_KERNEL();
    uint carried = group_sum(sums, 0, GROUP, rows), end = part_start(count, GROUP + 1, groups);
    for (uint tile = part_start(count, GROUP, groups); tile < end; tile += GROUP_SIZE * SCAN_RUN) {
        uint first = tile + ITEM * SCAN_RUN, before[SCAN_RUN], own = 0, total;
        UNROLL
        for (uint i = 0; i < SCAN_RUN; i++) {
            before[i] = own;
            own += first + i < end ? values[first + i] : 0;
        }
        uint base = carried + group_scan(own, rows, &total);
        UNROLL
        for (uint i = 0; i < SCAN_RUN; i++) {
            if (first + i < end) values[first + i] = base + before[i];
        }
        carried += total;
    }
    if (ITEM == 0 && GROUP + 1 == groups) values[count] = carried;
    END_KERNEL();
}

#endif
