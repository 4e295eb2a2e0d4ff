/* Makes a soup as keys of at most 8 bytes, in a layout with one span an axis. The keys of each copy ascend. count_soup
 * and write_soup pair up as count_keys and write_keys do. */
#ifndef NDLIFE_KEY_QUERY_SOUP_H
#define NDLIFE_KEY_QUERY_SOUP_H

#include "common/hash.h"
#include "common/reduce.h"
#include "key_query/select.h"

/* Bit i of `live` stands for the cell with the key `key + i`. */
typedef struct {
    ulong key, live;
} segment;

INLINE ulong corner_of(const global struct key_request *soup, ulong first_draw, uint axis) {
    return axis < soup->corner_draws ? mix64(draw_state(soup->seed, first_draw + axis)) % soup->spread : 0;
}

/* Segments are counted through all the copies. */
INLINE segment draw_segment(const global struct key_request *soup, ulong index) {
    ulong width = soup->axes[0].soup_size, row = index / soup->segments_a_row;
    ulong x = (index - row * soup->segments_a_row) * SOUP_SEGMENT, copy = row / soup->rows_a_copy;
    row -= copy * soup->rows_a_copy;
    ulong first_draw = copy * (soup->corner_draws + soup->rows_a_copy * width);
    ulong draw = first_draw + soup->corner_draws + row * width + x;
    uint length = (uint)min(width - x, (ulong)SOUP_SEGMENT);
    x += corner_of(soup, first_draw, 0) - soup->axes[0].low;
    segment drawn = {x + soup->margin, 0};
    for (uint axis = 1; axis < (uint)soup->dims; axis++) {
        const global struct key_request_axis *own = &soup->axes[axis];
        ulong outer = row / own->soup_size;
        ulong offset = corner_of(soup, first_draw, axis) + (row - outer * own->soup_size) - own->low;
        row = outer;
        if (offset >= own->length) length = 0;
        drawn.key += (offset + soup->margin) << own->shift;
    }
    for (uint i = 0; i < length; i++) {
        ulong lives = mix64(draw_state(soup->seed, draw + i)) >> DRAW_SHIFT < soup->threshold;
        drawn.live |= (lives & (x + i < soup->axes[0].length)) << i;
    }
    return drawn;
}

KERNEL void count_soup(PIECE_PARAMETERS, PROGRESS_PARAMETERS) {
    LOCAL struct reduction memory;
    BEGIN_KERNEL();
    share own = share_of_group(0, count, groups);
    uint cells = 0;
    for (uint i = own.begin + ITEM; i < own.end; i += GROUP_SIZE)
        cells += POPCOUNT(draw_segment(request, first + i).live);
    reduce_group(cells, SUM, &memory, results + GROUP);
    END_KERNEL();
}

KERNEL void write_soup(PIECE_PARAMETERS, OUTPUT_PARAMETERS, PROGRESS_PARAMETERS) {
    local uint rows[SCAN_WORDS];
    BEGIN_KERNEL();
    share own = share_of_group(0, count, groups), output = output_of_group(results, rows);
    uint end = is_wanted(output, skipped, wanted) ? own.end : own.begin;
    for (uint tile = own.begin; tile < end; tile += GROUP_SIZE) {
        segment drawn = {0, 0};
        if (tile + ITEM < end) drawn = draw_segment(request, first + tile + ITEM);
        uint total, number = output.begin + group_scan(POPCOUNT(drawn.live), rows, &total) - skipped;
        for (; drawn.live; drawn.live &= drawn.live - 1, number++) {
            if (number >= wanted) continue;
            ulong key = drawn.key + LOWEST_BIT(drawn.live);
            if (request->key_bytes == 4)
                to[at + number] = (uint)key;
            else
                ((global ulong *)to)[at + number] = key;
        }
        output.begin += total;
    }
    END_KERNEL();
}

#endif
