/* select_living counts each run of sorted records and applies the rule. It is the filter of a compaction: the cells
 * that live go to the front of the group's chunk in `living`, and their number to kept[group].
 *
 * rule_table[n] has bit 0 set if n neighbours give a birth, and bit 1 if they let a cell survive.
 * rule_table[last_count] is 0 and stands for all larger n. */
#ifndef NDLIFE_CL_SORT_SELECT_H
#define NDLIFE_CL_SORT_SELECT_H

#include "cl_sort/record.h"
#include "primitives/chunk.h"

INLINE uint run_lives(const global uchar *rule_table, uint last_count, uint length, key last_record) {
    uint is_alive = record_is_self(last_record);
    return rule_table[min(length - is_alive, last_count)] >> is_alive & 1;
}

#if GPU_SHAPE
/* The length of the run that ends at `last`, or `longest` if it is longer. It gallops, since runs are mostly short
 * but can hold half a million records. */
INLINE uint run_length(const global void *records, uint bytes, uint last, key record, uint longest) {
    uint length = 1, stride = 1;
    while (length + stride <= longest && same_cell(record, key_load(records, last + 1 - length - stride, bytes))) {
        length += stride;
        stride *= 2;
    }
    while (stride /= 2)
        if (length + stride <= longest && same_cell(record, key_load(records, last + 1 - length - stride, bytes)))
            length += stride;
    return length;
}

INLINE bool ends_living_run(const global void *records, uint bytes, uint index, chunk own,
                            const global uchar *rule_table, uint last_count) {
    key record = key_load(records, index, bytes);
    if (index + 1 < own.segment_end && same_cell(record, key_load(records, index + 1, bytes))) return false;
    uint longest = min(index + 1 - own.segment_begin, last_count + 1);
    return run_lives(rule_table, last_count, run_length(records, bytes, index, record, longest), record);
}

/* Writes the keys that live next. The items read a tile of records side by side and mark the living in a bitmap; each
 * then writes out one word's worth. */
KERNEL void select_living(const global void *restrict records, uint bytes, const global uint *restrict starts,
                          uint parts, const global key_range *restrict ranges, const global uchar *restrict rule_table,
                          uint last_count, global key *restrict living, global uint *restrict kept,
                          PROGRESS_PARAMETERS) {
    local uint rows[SCAN_WORDS], bitmap[GROUP_SIZE];
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    key range_first = ranges[own.segment].first;
    uint written = 0;
    for (uint tile = own.begin; tile < own.end; tile += 32 * GROUP_SIZE) {
        bitmap[ITEM] = 0;
        BARRIER();
        for (uint i = ITEM; i < min(own.end - tile, 32U * GROUP_SIZE); i += GROUP_SIZE)
            if (ends_living_run(records, bytes, tile + i, own, rule_table, last_count))
                atomic_or(bitmap + i / 32, 1U << i % 32);
        BARRIER();
        uint bits = bitmap[ITEM], total;
        uint next = own.begin + written + group_scan(popcount(bits), rows, &total);
        for (; bits; bits &= bits - 1) {
            uint index = tile + ITEM * 32 + popcount(~bits & (bits - 1));
            living[next++] = record_cell(key_load(records, index, bytes), range_first);
        }
        written += total;
    }
    if (ITEM == 0) kept[GROUP] = written;
    END_KERNEL();
}
#else
/* Writes the keys that live next. Runs end unpredictably, so the loop has no branch: it always writes, and moves on
 * only past the living. */
KERNEL void select_living(const global void *restrict records, uint bytes, const global uint *restrict starts,
                          uint parts, const global key_range *restrict ranges, const global uchar *restrict rule_table,
                          uint last_count, global key *restrict living, global uint *restrict kept,
                          PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    key range_first = ranges[own.segment].first;
    uint next = own.begin, length = 0;
    for (uint i = own.begin; i < own.end; i++) {
        key record = key_load(records, i, bytes);
        uint goes_on = i + 1 < own.end && same_cell(record, key_load(records, i + 1, bytes));
        length++;
        living[next] = record_cell(record, range_first);
        next += run_lives(rule_table, last_count, length, record) & ~goes_on;
        length &= -goes_on;
    }
    kept[GROUP] = next - own.begin;
    END_KERNEL();
}
#endif

#endif
