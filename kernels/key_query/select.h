/* Copies the keys that the request's filter keeps, in order. count_keys must have left its results for the same piece.
 */
#ifndef NDLIFE_KEY_QUERY_SELECT_H
#define NDLIFE_KEY_QUERY_SELECT_H

#include "key_query/fields.h"

/* The piece's output may not fit one buffer, so a launch writes only `wanted` of its keys, from number `skipped` on, to
 * to[at] and after. */
#define OUTPUT_PARAMETERS uint skipped, uint wanted, global uint *restrict to, uint at

/* The numbers of the group's keys in the piece's output. Every work-item must call it. */
INLINE share output_of_group(const global ulong *results, local uint *rows) {
    uint own = 0, before;
    for (uint group = ITEM; group < GROUP; group += GROUP_SIZE) own += (uint)results[group];
    group_scan(own, rows, &before);
    return (share){before, before + (uint)results[GROUP]};
}

INLINE bool is_wanted(share output, uint skipped, uint wanted) {
    return max(output.begin, skipped) < min(output.end, skipped + wanted);
}

KERNEL void write_keys(PIECE_PARAMETERS, const global uint *restrict keys, OUTPUT_PARAMETERS, PROGRESS_PARAMETERS) {
    local uint rows[SCAN_WORDS];
    BEGIN_KERNEL();
    share own = share_of_group((uint)first, count, groups), output = output_of_group(results, rows);
    uint end = is_wanted(output, skipped, wanted) ? own.end : own.begin;
    ulong words = request->key_bytes / 4;
    for (uint tile = own.begin; tile < end; tile += GROUP_SIZE) {
        uint i = tile + ITEM, kept = i < end && is_kept(request, keys, i), total;
        uint number = output.begin + group_scan(kept, rows, &total) - skipped;
        for (uint word = 0; kept && number < wanted && word < words; word++)
            to[(at + number) * words + word] = keys[i * words + word];
        output.begin += total;
    }
    END_KERNEL();
}

#endif
