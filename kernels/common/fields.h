/* Blocks of cells, one bit each. A bit's index in its block has a field for each axis, x lowest, which holds the
 * cell's offset from the block's origin. */
#ifndef NDLIFE_COMMON_FIELDS_H
#define NDLIFE_COMMON_FIELDS_H

#include "common/portable.h"

enum { MAX_AXES = 12 };

struct field {
    u32 axis, shift, bits;
};

INLINE u32 offset_in(struct field field, u32 bit) {
    return bit >> field.shift & ((1U << field.bits) - 1);
}

/* The bits of a block's word whose offset is from `low` to `high`. */
INLINE u64 field_mask(struct field field, u32 low, u32 high, u32 index) {
    u32 inner_bits = field.shift >= 6 ? 0 : field.shift + field.bits > 6 ? 6 - field.shift : field.bits;
    u32 first = offset_in(field, 64 * index), last = first + (1U << inner_bits) - 1;
    if (high < first || low > last) return 0;
    if (low <= first && high >= last) return ~0UL;
    u32 begin = (low > first ? low - first : 0) << field.shift;
    u32 end = ((high < last ? high : last) - first + 1) << field.shift;
    u64 mask = ~0UL >> (64 - (end - begin)) << begin;
    for (u32 period = 1U << (field.shift + inner_bits); period < 64; period *= 2) mask |= mask << period;
    return mask;
}

/* The least or the greatest offset among some bits of a block's word. It decides one bit of the offset at a time, from
 * the top. */
INLINE u32 extreme_offset(struct field field, u32 index, u64 bits, bool greatest) {
    u32 found = 64 * index;
    u64 upper = 0xffffffff00000000UL; /* the bits whose index has bit k set */
    for (u32 k = 6; k-- > field.shift; upper ^= upper >> (1U << k >> 1)) {
        if (k >= field.shift + field.bits) continue;
        bool is_upper = greatest ? (bits & upper) != 0 : !(bits & ~upper);
        bits &= is_upper ? upper : ~upper;
        found |= (u32)is_upper << k;
    }
    return offset_in(field, found);
}

#endif
