/* From one page of live keys to the records of a batch of ranges. Adding an offset keeps the live keys in order, so
 * those that it carries into a range are one slice of the page, found by search. */
#ifndef NDLIFE_CL_SORT_EMIT_H
#define NDLIFE_CL_SORT_EMIT_H

#include "cl_sort/record.h"

typedef struct {
    uint begin, end;
} slice;

/* The neighbours' offsets come in opposite pairs, so a list has zero among them only if its length is odd. */
INLINE bool is_self(uint offset, uint offset_count) {
    return 2 * offset + 1 == offset_count;
}

INLINE bool is_before(key cell, key offset, key bound, bool or_on_it) {
    key moved = key_add(cell, offset);
    return or_on_it ? !key_less(bound, moved) : key_less(moved, bound);
}

/* How many live keys, with the offset added, are below the bound, given that it is at most `high`. The CPU shape tries
 * offsets in order, each from the last one's answer, so it gallops down from there. */
INLINE uint count_before(const global key *live, uint high, key offset, key bound, bool or_on_it) {
    uint low = 0;
    for (uint stride = 1; !GPU_SHAPE && !low && stride <= high; stride *= 2) {
        if (is_before(live[high - stride], offset, bound, or_on_it))
            low = high - stride + 1;
        else
            high -= stride;
    }
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (is_before(live[middle], offset, bound, or_on_it))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `earlier` is the slice of a smaller offset, or else both its ends are the end of the page. */
INLINE slice find_slice(const global key *live, slice earlier, key offset, key_range range) {
    return (slice){count_before(live, earlier.begin, offset, range.first, false),
                   count_before(live, earlier.end, offset, range.last, true)};
}

/* Samples `first` to `first + count - 1` of `total`, at least 2, spread over the keys that the page emits. The first
 * and the last are the smallest and the largest. */
KERNEL void sample_emitted(const global key *restrict live, uint live_count, const global key *restrict offsets,
                           uint offset_count, uint first, uint count, uint total, global key *restrict samples,
                           PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    for (uint i = GROUP * GROUP_SIZE + ITEM; i < count; i += (uint)get_num_groups(0) * GROUP_SIZE) {
        uint sample = first + i;
        uint offset = sample + 1 == total ? offset_count - 1 : part_start(offset_count, sample * 0x9e3779b9U, UINT_MAX);
        samples[i] =
            key_add(live[part_start(live_count - 1, sample, total - 1)], offsets[min(offset, offset_count - 1)]);
    }
    END_KERNEL();
}

/* Adds the page's records for each range to `sizes`, in `parts` partial sums a range. */
KERNEL void measure_ranges(const global key *restrict live, uint live_count, const global key *restrict offsets,
                           uint offset_count, const global key_range *restrict ranges, uint parts, uint is_first_page,
                           global ulong *restrict sizes, PROGRESS_PARAMETERS) {
    local ulong sums[GROUP_SIZE];
    BEGIN_KERNEL();
    key_range range = ranges[GROUP / parts];
    slice found = {live_count, live_count};
    ulong sum = 0;
    for (uint i = GROUP % parts * GROUP_SIZE + ITEM; i < offset_count; i += parts * GROUP_SIZE) {
        found = find_slice(live, found, offsets[i], range);
        sum += found.end - found.begin;
    }
    sums[ITEM] = sum;
    BARRIER();
    if (ITEM == 0) {
        for (uint i = 1; i < GROUP_SIZE; i++) sum += sums[i];
        sizes[GROUP] = sum + (is_first_page ? 0 : sizes[GROUP]);
    }
    END_KERNEL();
}

/* emit_records writes each range's records from its cursor on, in any order, and advances the cursor. */
#if GPU_SHAPE
/* Writes the page's records for each range. The items find the slices of a block of offsets, one each, and then copy
 * them together. A range's `parts` groups take a block each or, when blocks are few, a share of one. */
KERNEL void emit_records(const global key *restrict live, uint live_count, const global key *restrict offsets,
                         uint offset_count, const global key_range *restrict ranges, uint parts, global uint *cursors,
                         global void *restrict records, uint bytes, PROGRESS_PARAMETERS) {
    local uint rows[SCAN_WORDS], slice_ends[GROUP_SIZE], to_live_index[GROUP_SIZE], claimed;
    BEGIN_KERNEL();
    uint range_index = GROUP / parts;
    key_range range = ranges[range_index];
    uint blocks = (offset_count + GROUP_SIZE - 1) / GROUP_SIZE, shares = max(parts / blocks, 1U);
    for (uint task = GROUP % parts; task < blocks * shares; task += parts) {
        uint first_offset = task / shares * GROUP_SIZE, share = task % shares, total;
        slice found = {live_count, live_count};
        if (first_offset + ITEM < offset_count) found = find_slice(live, found, offsets[first_offset + ITEM], range);
        uint before = group_scan(found.end - found.begin, rows, &total);
        slice_ends[ITEM] = before + found.end - found.begin;
        to_live_index[ITEM] = found.begin - before;
        uint begin = part_start(total, share, shares), end = part_start(total, share + 1, shares);
        if (ITEM == 0) claimed = atomic_add(cursors + range_index, end - begin);
        BARRIER();
        for (uint i = begin + ITEM, source = 0; i < end; i += GROUP_SIZE) {
            while (i >= slice_ends[source]) source++;
            uint offset = first_offset + source;
            key relative = key_subtract(key_add(live[to_live_index[source] + i], offsets[offset]), range.first);
            key_store(records, claimed + (i - begin), bytes, make_record(relative, is_self(offset, offset_count)));
        }
        BARRIER();
    }
    END_KERNEL();
}
#else
/* Writes the page's records for each range, a slice at a time. */
KERNEL void emit_records(const global key *restrict live, uint live_count, const global key *restrict offsets,
                         uint offset_count, const global key_range *restrict ranges, uint parts, global uint *cursors,
                         global void *restrict records, uint bytes, PROGRESS_PARAMETERS) {
    (void)parts;
    BEGIN_KERNEL();
    key_range range = ranges[GROUP];
    slice found = {live_count, live_count};
    global char *next = (global char *)records + (size_t)cursors[GROUP] * bytes;
    for (uint offset = 0; offset < offset_count; offset++) {
        found = find_slice(live, found, offsets[offset], range);
        key to_relative = key_subtract(offsets[offset], range.first);
        const global key *cells = live + found.begin;
        uint count = found.end - found.begin;
        for (uint i = 0; i < count; i++)
            key_store(next, i, bytes, make_record(key_add(cells[i], to_relative), is_self(offset, offset_count)));
        next += (size_t)count * bytes;
        cursors[GROUP] += count;
    }
    END_KERNEL();
}
#endif

#endif
