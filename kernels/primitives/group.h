/* What the items of one work-group do together. In the CPU shape a group is a single item. */
#ifndef NDLIFE_PRIMITIVES_GROUP_H
#define NDLIFE_PRIMITIVES_GROUP_H

#include "common/portable.h"
#include "common/progress.h"

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define GROUP ((uint)get_group_id(0))

/* Where the given one of `parts` nearly equal parts of `count` things begins. */
INLINE uint part_start(uint count, uint part, uint parts) {
    return (uint)((ulong)count * part / parts);
}

#if GPU_SHAPE
#define SCAN_ROW (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define SCAN_ROWS (GROUP_SIZE / SCAN_ROW)
/* Each row is followed by its total, which also sets the rows in different banks. */
#define SCAN_WORDS (SCAN_ROWS * (SCAN_ROW + 1))

/* The sum of the values of the items before this one, and of all. Every item must call it; it ends on a barrier. */
INLINE uint group_scan(uint value, local uint *rows, uint *total) {
    uint own_row = ITEM / SCAN_ROW, own = ITEM + own_row;
    rows[own] = value;
    BARRIER();
    if (ITEM < SCAN_ROWS) {
        local uint *row = rows + ITEM * (SCAN_ROW + 1);
        uint sum = 0;
        UNROLL
        for (uint i = 0; i < SCAN_ROW; i++) {
            uint next = row[i];
            row[i] = sum;
            sum += next;
        }
        row[SCAN_ROW] = sum;
    }
    BARRIER();
    uint before = rows[own], all = 0;
    UNROLL
    for (uint row = 0; row < SCAN_ROWS; row++) {
        uint sum = rows[row * (SCAN_ROW + 1) + SCAN_ROW];
        before += row < own_row ? sum : 0;
        all += sum;
    }
    BARRIER();
    *total = all;
    return before;
}
#else
#define SCAN_WORDS 1

INLINE uint group_scan(uint value, local uint *rows, uint *total) {
    (void)rows;
    *total = value;
    return 0;
}
#endif

#endif
