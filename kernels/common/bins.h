/* Cutting a block of cells by the bins of a density grid. The cells that share a word and a bin are counted at once. */
#ifndef NDLIFE_COMMON_BINS_H
#define NDLIFE_COMMON_BINS_H

#include "common/fields.h"

/* Along one axis: a bin's index, and the offsets from 0 to 63 that it covers in a block. */
struct bin_span {
    u64 index;
    u32 low, high;
};

/* The bin of the cell at `offset` in its block, which is `distance` from the grid's corner. */
INLINE struct bin_span bin_span(u32 offset, u64 distance, u64 side) {
    struct bin_span span = {0, 0, 63};
    if (!side) return span;
    span.index = side & (side - 1) ? distance / side : distance >> LOWEST_BIT(side);
    u64 below = distance - span.index * side, above = side - 1 - below;
    span.low = below < offset ? offset - (u32)below : 0;
    span.high = above < 63 - offset ? offset + (u32)above : 63;
    return span;
}

/* A bin's number, and the bits of some word that lie in it. */
struct bin {
    u64 number, bits;
};

/* Narrows a bin to that of a block's bit, on one more axis. `origin` is the block's, counted from the grid's corner
 * modulo 2^64. */
INLINE struct bin narrow_bin(struct bin bin, struct field field, u32 bit, u64 origin, u64 side, u64 stride) {
    u32 offset = offset_in(field, bit);
    struct bin_span span = bin_span(offset, origin + offset, side);
    bin.number += span.index * stride;
    bin.bits &= field_mask(field, span.low, span.high, bit / 64);
    return bin;
}

#endif
