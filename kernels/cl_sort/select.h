/* select_living counts each run of sorted records and applies the rule. It is the filter of a compaction: the cells
 * that are not dead go to the front of the group's chunk in `living`, and their number to kept[group].
 *
 * rule_table[n] has bit 0 set if n neighbours give a birth, and bit 1 if they let a cell survive.
 * rule_table[last_count] is 0 and stands for all larger n. If the rule `is_arranged`, n has a bit for
 * each neighbour instead, numbered by its record's tag. */
#ifndef NDLIFE_CL_SORT_SELECT_H
#define NDLIFE_CL_SORT_SELECT_H

#include "cl_sort/record.h"
#include "primitives/chunk.h"

#define RULE_PARAMETERS                                                                                                \
    const global uchar *restrict rule_table, uint last_count, uint decay_bits, uint dying_states, uint is_arranged
#define RULE_OF_PARAMETERS                                                                                             \
    { last_count, decay_bits, dying_states, is_arranged }

typedef struct {
    uint last_count, decay_bits, dying_states, is_arranged;
} rule_form;

/* What a run's records say of a cell. */
typedef struct {
    uint state, neighbours;
} run;

INLINE run run_with(run seen, key record, rule_form rule) {
    uint tag = record_tag(record, rule.decay_bits), is_own = record_is_self(record);
    seen.state += is_own * (1 + tag);
    seen.neighbours += (1 - is_own) << (rule.is_arranged * tag);
    return seen;
}

INLINE uint next_state(const global uchar *rule_table, rule_form rule, run cell) {
    uint lives = rule_table[min(cell.neighbours, rule.last_count)] >> min(cell.state, 2U) & 1;
    return lives ? 1 : cell.state - 1 < rule.dying_states ? cell.state + 1 : 0;
}

#if GPU_SHAPE
/* The length of the run that ends at `last`, or `longest` if it is longer. It gallops, since runs are mostly short
 * but can hold half a million records. */
INLINE uint run_length(const global void *records, uint bytes, uint last, key record, uint longest, uint decay_bits) {
    uint length = 1, stride = 1;
    while (length + stride <= longest &&
           same_cell(record, key_load(records, last + 1 - length - stride, bytes), decay_bits)) {
        length += stride;
        stride *= 2;
    }
    while (stride /= 2)
        if (length + stride <= longest &&
            same_cell(record, key_load(records, last + 1 - length - stride, bytes), decay_bits))
            length += stride;
    return length;
}

/* The next state of the cell whose run ends here, and 0 if none does. */
INLINE uint state_after_run(const global void *records, uint bytes, uint index, chunk own,
                            const global uchar *rule_table, rule_form rule) {
    key record = key_load(records, index, bytes);
    if (index + 1 < own.segment_end && same_cell(record, key_load(records, index + 1, bytes), rule.decay_bits))
        return 0;
    uint longest = min(index + 1 - own.segment_begin, rule.last_count + 1);
    uint length = run_length(records, bytes, index, record, longest, rule.decay_bits);
    run cell = run_with((run){0, rule.is_arranged ? 0 : length - 1}, record, rule);
    for (uint back = 1; rule.is_arranged && back < length; back++)
        cell = run_with(cell, key_load(records, index - back, bytes), rule);
    return next_state(rule_table, rule, cell);
}

/* Writes the keys that live next. The items read a tile of records side by side and mark the living in a bitmap; each
 * then writes out one word's worth. */
KERNEL void select_living(const global void *restrict records, uint bytes, const global uint *restrict starts,
                          uint parts, const global key_range *restrict ranges, RULE_PARAMETERS,
                          global key *restrict living, global uint *restrict kept, PROGRESS_PARAMETERS) {
    local uint rows[SCAN_WORDS], bitmap[GROUP_SIZE];
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    key range_first = ranges[own.segment].first;
    rule_form rule = RULE_OF_PARAMETERS;
    uint written = 0;
    for (uint tile = own.begin; tile < own.end; tile += 32 * GROUP_SIZE) {
        bitmap[ITEM] = 0;
        BARRIER();
        for (uint i = ITEM; i < min(own.end - tile, 32U * GROUP_SIZE); i += GROUP_SIZE)
            if (state_after_run(records, bytes, tile + i, own, rule_table, rule))
                atomic_or(bitmap + i / 32, 1U << i % 32);
        BARRIER();
        uint bits = bitmap[ITEM], total;
        uint next = own.begin + written + group_scan(popcount(bits), rows, &total);
        for (; bits; bits &= bits - 1) {
            uint index = tile + ITEM * 32 + popcount(~bits & (bits - 1));
            uint state = dying_states ? state_after_run(records, bytes, index, own, rule_table, rule) : 1;
            living[next++] = record_cell_in_state(key_load(records, index, bytes), range_first, decay_bits, state);
        }
        written += total;
    }
    if (ITEM == 0) kept[GROUP] = written;
    END_KERNEL();
}
#else
/* These two return the end of what they have written. Runs end unpredictably, so their loops have no branch: they
 * always write, and move on only past the living. The first is for keys without a field of decay. */
INLINE uint select_by_length(const global void *restrict records, uint bytes, chunk own, key range_first,
                             const global uchar *restrict rule_table, uint last_count, global key *restrict living) {
    uint next = own.begin, length = 0;
    for (uint i = own.begin; i < own.end; i++) {
        key record = key_load(records, i, bytes);
        uint goes_on = i + 1 < own.end && same_cell(record, key_load(records, i + 1, bytes), 0);
        uint is_alive = record_is_self(record);
        length++;
        living[next] = record_cell(record, range_first);
        next += rule_table[min(length - is_alive, last_count)] >> is_alive & 1 & ~goes_on;
        length &= -goes_on;
    }
    return next;
}

INLINE uint select_by_tags(const global void *restrict records, uint bytes, chunk own, key range_first,
                           const global uchar *restrict rule_table, rule_form rule, global key *restrict living) {
    uint next = own.begin;
    run cell = {0, 0};
    for (uint i = own.begin; i < own.end; i++) {
        key record = key_load(records, i, bytes);
        uint goes_on = i + 1 < own.end && same_cell(record, key_load(records, i + 1, bytes), rule.decay_bits);
        cell = run_with(cell, record, rule);
        uint state = next_state(rule_table, rule, cell);
        living[next] = record_cell_in_state(record, range_first, rule.decay_bits, state);
        next += (state != 0) & ~goes_on;
        cell = (run){cell.state & -goes_on, cell.neighbours & -goes_on};
    }
    return next;
}

/* Writes the keys that live next. */
KERNEL void select_living(const global void *restrict records, uint bytes, const global uint *restrict starts,
                          uint parts, const global key_range *restrict ranges, RULE_PARAMETERS,
                          global key *restrict living, global uint *restrict kept, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    key range_first = ranges[own.segment].first;
    rule_form rule = RULE_OF_PARAMETERS;
    uint end = decay_bits ? select_by_tags(records, bytes, own, range_first, rule_table, rule, living)
                          : select_by_length(records, bytes, own, range_first, rule_table, last_count, living);
    kept[GROUP] = end - own.begin;
    END_KERNEL();
}
#endif

#endif
