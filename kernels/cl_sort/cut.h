/* Where ranges begin and end, when the device plans them. Range n gets about as many records as the `range_cells` cells
 * from number n * range_cells on emit. The two groups that share a cut both find it, so neither waits for the other.
 *
 * The cells are one page of one-word keys with a bit to spare. A *source* is an offset, zero included. */
#ifndef NDLIFE_CL_SORT_CUT_H
#define NDLIFE_CL_SORT_CUT_H

#include "cl_sort/emit.h"
#include "cl_sort/slot.h"

#define PAGE_PARAMETERS                                                                                                \
    const global key_word *restrict live, uint live_count, const global key_word *restrict offsets, uint offset_count, \
        uint first_range, uint range_cells
#define PAGE_OF_PARAMETERS(decay_bits)                                                                                 \
    { live, offsets, live_count, offset_count, offset_count | 1, range_cells, decay_bits }

typedef struct {
    const global key_word *live, *offsets;
    uint live_count, offset_count, sources, range_cells, decay_bits;
} page;

/* A list of even length lacks zero, which then comes last. */
INLINE key_word source_offset(const page *cells, uint source) {
    return source < cells->offset_count ? cells->offsets[source] : 0;
}

INLINE bool source_is_self(const page *cells, uint source) {
    return source == cells->offset_count || is_self(source, cells->offset_count);
}

INLINE uint bit_length(key_word number) {
    return WORD_BITS - (uint)clz(number);
}

/* records_before counts the records below a key, and leaves each source's share in `passed`. */
#if GPU_SHAPE
#define ITEM_SOURCES 1 /* an item is a source, or idle */

INLINE uint first_not_before(const global key_word *live, uint low, uint high, key_word offset, key_word bound) {
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (live[middle] + offset < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

INLINE ulong records_before(const page *cells, key_word bound, uint *passed, local uint *rows) {
    uint count = ITEM < cells->sources ? cells->live_count : 0, low_sum, high_sum;
    *passed = first_not_before(cells->live, 0, count, source_offset(cells, ITEM), bound);
    group_scan(*passed & 0xffff, rows, &low_sum);
    group_scan(*passed >> 16, rows, &high_sum);
    return ((ulong)high_sum << 16) + low_sum;
}
#else
#define ITEM_SOURCES MOST_SOURCES

/* The offsets must ascend, so zero must be among them. */
INLINE ulong records_before(const page *cells, key_word bound, uint *passed, local uint *rows) {
    (void)rows;
    ulong sum = 0;
    for (uint source = 0, high = cells->live_count; source < cells->sources; source++) {
        key offset = {{cells->offsets[source]}}, limit = {{bound}};
        sum += passed[source] = high = count_before((const global key *)cells->live, high, offset, limit, false);
    }
    return sum;
}
#endif

/* The first key of a range, which is also the end of the one before. Every item must call it.
 *
 * The cut lies between the lowest and the highest neighbour of the range's first cell. Bisection tries that cell first,
 * which in an evenly filled world is good enough. One position gets at most a record a source, so it always succeeds.
 */
INLINE key_word cut_before(const page *cells, uint range, uint *passed, local uint *rows) {
    uint cell = min(range * cells->range_cells, cells->live_count), shift = cells->decay_bits;
    key_word centre = cells->live_count ? cells->live[min(cell, cells->live_count - 1)] : 0;
    key_word low = (centre + source_offset(cells, 0)) >> shift;
    key_word high = (centre + source_offset(cells, cells->offset_count - 1)) >> shift, cut = cell ? high + 1 : low;
    for (uint i = 0; i < min(cells->sources, (uint)ITEM_SOURCES); i++) passed[i] = cell;

    ulong wanted = (ulong)cell * cells->sources, tolerance = cells->range_cells * cells->sources / CUT_PRECISION;
    for (bool is_found = !cell || cell == cells->live_count; !is_found;) {
        cut = low + (high - low) / 2;
        ulong records = records_before(cells, cut << shift, passed, rows);
        is_found = low >= high || (records + tolerance >= wanted && records <= wanted + tolerance);
        low = records < wanted ? cut + 1 : low;
        high = records < wanted ? high : cut;
    }
    return cells->live_count ? cut << shift : 0;
}

/* Appends the keys at the front of each range's slot to a page, as far as they fit. A batch finds the number of keys
 * before it in totals[batch % 2], and leaves the next one's in the other. */
KERNEL void append_living(const global key_word *restrict slots, uint slot_keys, const global uint *restrict starts,
                          uint ranges, uint batch, global ulong *restrict totals, global key_word *restrict to,
                          uint capacity, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    ulong earlier = batch ? totals[batch % 2] : 0, begin = earlier + starts[GROUP], end = earlier + starts[GROUP + 1];
    const global key_word *living = slots + (size_t)GROUP * slot_keys;
    uint count = end <= capacity ? (uint)(end - begin) : 0;
    for (uint i = ITEM; i < count; i += GROUP_SIZE) to[begin + i] = living[i];
    if (ITEM == 0 && GROUP + 1 == ranges) totals[(batch + 1) % 2] = end;
    END_KERNEL();
}

#endif
