/* select_living counts each run of sorted votes and applies the rule. It is the filter of a compaction: the cells that
 * live go to the front of the group's chunk in `living`, and their number to kept[group].
 *
 * fates[n] says what n neighbours bring: bit 0 birth, bit 1 survival. fates[last_fate] is 0 and stands for all larger
 * n. */
#ifndef NDLIFE_CL_SORT_SELECT_H
#define NDLIFE_CL_SORT_SELECT_H

#include "cl_sort/vote.h"
#include "primitives/chunk.h"

INLINE uint run_lives(const global uchar *fates, uint last_fate, uint length, key last_vote) {
    uint is_alive = vote_is_self(last_vote);
    return fates[min(length - is_alive, last_fate)] >> is_alive & 1;
}

#if GPU_SHAPE
/* The length of the run that ends at `last`, or `longest` if it is longer. It gallops, since runs are mostly short
 * but can hold half a million votes. */
INLINE uint run_length(const global void *votes, uint bytes, uint last, key vote, uint longest) {
    uint length = 1, stride = 1;
    while (length + stride <= longest && votes_agree(vote, key_load(votes, last + 1 - length - stride, bytes))) {
        length += stride;
        stride *= 2;
    }
    while (stride /= 2)
        if (length + stride <= longest && votes_agree(vote, key_load(votes, last + 1 - length - stride, bytes)))
            length += stride;
    return length;
}

INLINE bool ends_living_run(const global void *votes, uint bytes, uint index, chunk own, const global uchar *fates,
                            uint last_fate) {
    key vote = key_load(votes, index, bytes);
    if (index + 1 < own.segment_end && votes_agree(vote, key_load(votes, index + 1, bytes))) return false;
    uint longest = min(index + 1 - own.segment_begin, last_fate + 1);
    return run_lives(fates, last_fate, run_length(votes, bytes, index, vote, longest), vote);
}

/* Writes the keys that live next. The items read a tile of votes side by side and mark the living in a bitmap; each
 * then writes out one word's worth. */
KERNEL void select_living(const global void *restrict votes, uint bytes, const global uint *restrict starts, uint parts,
                          const global key_range *restrict ranges, const global uchar *restrict fates, uint last_fate,
                          global key *restrict living, global uint *restrict kept, PROGRESS_PARAMETERS) {
    local uint rows[SCAN_WORDS], marks[GROUP_SIZE];
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    key range_first = ranges[own.segment].first;
    uint written = 0;
    for (uint tile = own.begin; tile < own.end; tile += 32 * GROUP_SIZE) {
        marks[ITEM] = 0;
        SYNC();
        for (uint i = ITEM; i < min(own.end - tile, 32U * GROUP_SIZE); i += GROUP_SIZE)
            if (ends_living_run(votes, bytes, tile + i, own, fates, last_fate)) atomic_or(marks + i / 32, 1U << i % 32);
        SYNC();
        uint marked = marks[ITEM], total;
        uint place = own.begin + written + group_scan(popcount(marked), rows, &total);
        for (; marked; marked &= marked - 1) {
            uint index = tile + ITEM * 32 + popcount(~marked & (marked - 1));
            living[place++] = voted_cell(key_load(votes, index, bytes), range_first);
        }
        written += total;
    }
    if (ITEM == 0) kept[GROUP] = written;
    END_KERNEL();
}
#else
/* Writes the keys that live next. Runs end unpredictably, so the loop has no branch: it always writes, and moves on
 * only past the living. */
KERNEL void select_living(const global void *restrict votes, uint bytes, const global uint *restrict starts, uint parts,
                          const global key_range *restrict ranges, const global uchar *restrict fates, uint last_fate,
                          global key *restrict living, global uint *restrict kept, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    key range_first = ranges[own.segment].first;
    uint place = own.begin, length = 0;
    for (uint i = own.begin; i < own.end; i++) {
        key vote = key_load(votes, i, bytes);
        uint goes_on = i + 1 < own.end && votes_agree(vote, key_load(votes, i + 1, bytes));
        length++;
        living[place] = voted_cell(vote, range_first);
        place += run_lives(fates, last_fate, length, vote) & ~goes_on;
        length &= -goes_on;
    }
    kept[GROUP] = place - own.begin;
    END_KERNEL();
}
#endif

#endif
