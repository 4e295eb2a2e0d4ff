/* Reductions over the keys that the request's filter keeps. The host combines the groups' results. */
#ifndef NDLIFE_KEY_QUERY_REDUCE_H
#define NDLIFE_KEY_QUERY_REDUCE_H

#include "common/hash.h"
#include "common/reduce.h"
#include "key_query/fields.h"

/* Moves a number from its span in `from` to the same place in that span in `to`. */
INLINE ulong across_spans(const global struct key_request_axis *axis, const global ulong *tables, ulong number) {
    const global ulong *starts = tables + axis->from;
    const global ulong *bucket =
        tables + axis->buckets + min((number - starts[0]) >> axis->bucket_shift, axis->last_bucket);
    ulong span = bucket[0];
    for (ulong left = bucket[1] - span + 1; left > 1; left -= left / 2)
        span += starts[span + left / 2] <= number ? left / 2 : 0;
    return number - starts[span] + tables[axis->to + span];
}

/* As key_layout_coordinate does on the host. */
INLINE ulong coordinate_of(const global struct key_request *request, const global ulong *tables,
                           const global uint *keys, uint index, uint axis) {
    ulong value = field_of(request, keys, index, axis);
    return (across_spans(&request->axes[axis], tables, value) - request->margin) ^ SIGN_BIT;
}

/* One result: the number of keys. */
KERNEL void count_keys(PIECE_PARAMETERS, const global uint *restrict keys, PROGRESS_PARAMETERS) {
    LOCAL struct reduction memory;
    BEGIN_KERNEL();
    share own = keys_of_group(request, keys, first, count, groups);
    uint kept = 0;
    for (uint i = own.begin + ITEM; i < own.end; i += GROUP_SIZE) kept += is_kept(request, keys, i);
    reduce_group(kept, SUM, &memory, results + GROUP);
    END_KERNEL();
}

/* Two results an axis: the least value of its field, and the complement of the greatest. */
KERNEL void bound_keys(PIECE_PARAMETERS, const global uint *restrict keys, PROGRESS_PARAMETERS) {
    LOCAL struct reduction memory;
    BEGIN_KERNEL();
    share own = keys_of_group(request, keys, first, count, groups);
    uint dims = (uint)request->dims;
    for (uint axis = 0; axis < dims; axis++) {
        ulong least = ~0UL, greatest = 0;
        for (uint i = own.begin + ITEM; i < own.end; i += GROUP_SIZE) {
            ulong value = field_of(request, keys, i, axis);
            if ((value < least || value > greatest) && is_kept(request, keys, i)) {
                least = min(least, value);
                greatest = max(greatest, value);
            }
        }
        reduce_group(least, LEAST, &memory, results + 2 * (GROUP * dims + axis));
        reduce_group(~greatest, LEAST, &memory, results + 2 * (GROUP * dims + axis) + 1);
    }
    END_KERNEL();
}

/* One result: the sum of the cells' hashes. */
KERNEL void digest_keys(PIECE_PARAMETERS, const global uint *restrict keys, const global ulong *restrict tables,
                        PROGRESS_PARAMETERS) {
    LOCAL struct reduction memory;
    BEGIN_KERNEL();
    share own = keys_of_group(request, keys, first, count, groups);
    ulong sum = 0;
    for (uint i = own.begin + ITEM; i < own.end; i += GROUP_SIZE) {
        if (!is_kept(request, keys, i)) continue;
        ulong hash = 0;
        for (uint axis = 0; axis < (uint)request->dims; axis++)
            hash = digest_step(hash, coordinate_of(request, tables, keys, i, axis));
        uint decay = decay_of(request, keys, i);
        sum += decay ? digest_step(hash, 1 + decay) : hash;
    }
    reduce_group(sum, SUM, &memory, results + GROUP);
    END_KERNEL();
}

/* Adds the cells to a density grid, or counts them by decay. A work-item's successive cells often share a bin, and then
 * one atomic addition. */
KERNEL void bin_keys(PIECE_PARAMETERS, const global uint *restrict keys, const global ulong *restrict tables,
                     global ulong *bins, PROGRESS_PARAMETERS) {
    (void)results;
    BEGIN_KERNEL();
    share own = keys_of_group(request, keys, first, count, groups);
    ulong latest = 0;
    uint cells = 0;
    for (uint i = own.begin + ITEM; i < own.end; i += GROUP_SIZE) {
        if (!is_kept(request, keys, i)) continue;
        ulong bin = request->bins_by_decay ? decay_of(request, keys, i) : 0;
        for (uint axis = 0; axis < (uint)request->dims; axis++) {
            const global struct key_request_axis *grid = &request->axes[axis];
            if (!grid->grid_side) continue;
            ulong offset = coordinate_of(request, tables, keys, i, axis) - grid->grid_min;
            bin += offset / grid->grid_side * grid->grid_stride;
        }
        if (bin != latest) {
            add_to_count(bins + latest, cells);
            latest = bin;
            cells = 0;
        }
        cells++;
    }
    add_to_count(bins + latest, cells);
    END_KERNEL();
}

#endif
