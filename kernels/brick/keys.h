/* The shape of a brick, and its key: an unsigned integer of 64-bit words, least significant first, with a bit field
 * for the brick's coordinate on each axis, x lowest. Every field keeps a margin at both ends, so a neighbour's key is
 * the key plus an offset.
 *
 * Keys stay in memory, so that any width needs no array of registers. For a constant width the loops vanish. */
#ifndef NDLIFE_BRICK_KEYS_H
#define NDLIFE_BRICK_KEYS_H

#include "common/fields.h"

/* An axis on which bricks are one cell thick needs 65 bits for the whole of int64 with its margins. */
enum { MAX_KEY_WORDS = (MAX_AXES * 65) / 64 + 1 };

struct brick_layout {
    u64 key_words; /* the top bit of the last is never set */
    u64 shifts[MAX_AXES], bits[MAX_AXES];
    u64 masks[MAX_AXES];   /* as many low bits, up to 64 */
    u64 origins[MAX_AXES]; /* the brick coordinate for a field of 0, modulo 2^64. It is 0 for a field of 65 bits */
};

/* The axis's field in the index of a brick's bit. The six bits are dealt out as evenly as they go, from x on: bricks
 * are 8 x 8, 4 x 4 x 4, 4 x 4 x 2 x 2, and so on to 2^6. */
INLINE struct field brick_field(u32 dims, u32 axis) {
    u32 least = 6 / dims, larger = 6 - least * dims;
    struct field field = {axis, axis * least + (axis < larger ? axis : larger), least + (axis < larger)};
    return field;
}

INLINE i64 brick_coordinate(GLOBAL const struct brick_layout *layout, GLOBAL const u64 *key, u32 axis) {
    u32 shift = (u32)layout->shifts[axis];
    u64 value;
    if (layout->key_words == 1) {
        value = *key >> shift;
    } else {
        value = key[shift / 64] >> shift % 64;
        if (shift % 64 && shift % 64 + layout->bits[axis] > 64) value |= key[shift / 64 + 1] << (64 - shift % 64);
    }
    return (i64)((value & layout->masks[axis]) + layout->origins[axis]);
}

/* Sets a field that was 0. */
INLINE void put_brick_coordinate(GLOBAL const struct brick_layout *layout, GLOBAL u64 *key, u32 axis, i64 coordinate) {
    u32 shift = (u32)layout->shifts[axis], bits = (u32)layout->bits[axis];
    u64 value = (u64)coordinate - layout->origins[axis], top_bit = bits > 64 && coordinate >= 0;
    key[shift / 64] |= value << shift % 64;
    if (shift % 64 + bits > 64) key[shift / 64 + 1] |= value >> 1 >> (63 - shift % 64) | top_bit << shift % 64;
}

/* Writes the same brick's key in another layout. */
INLINE void repack_key(u32 dims, GLOBAL const struct brick_layout *layout, GLOBAL const u64 *key,
                       GLOBAL const struct brick_layout *new_layout, GLOBAL u64 *new_key) {
    for (u32 i = 0; i < new_layout->key_words; i++) new_key[i] = 0;
    for (u32 axis = 0; axis < dims; axis++)
        put_brick_coordinate(new_layout, new_key, axis, brick_coordinate(layout, key, axis));
}

/* The coordinate of the brick's first cell. */
INLINE u64 brick_origin(GLOBAL const struct brick_layout *layout, GLOBAL const u64 *key, struct field field) {
    return (u64)brick_coordinate(layout, key, field.axis) << field.bits;
}

/* The bits of a brick that lie in a box. Most bricks are wholly outside or inside, which is found without branches. */
INLINE u64 brick_mask(GLOBAL const struct brick_layout *layout, u32 dims, GLOBAL const u64 *key, GLOBAL const i64 *min,
                      GLOBAL const i64 *max) {
    u32 is_outside = 0, is_cut = 0;
    for (u32 axis = 0; axis < dims; axis++) {
        struct field field = brick_field(dims, axis);
        i64 first = (i64)brick_origin(layout, key, field), last = first + ((1 << field.bits) - 1);
        is_outside |= (u32)(last < min[axis]) | (u32)(first > max[axis]);
        is_cut |= (u32)(first < min[axis]) | (u32)(last > max[axis]);
    }
    u64 mask = (u64)is_outside - 1;
    if (is_cut == is_outside) return mask;
    for (u32 axis = 0; mask && axis < dims; axis++) {
        struct field field = brick_field(dims, axis);
        i64 first = (i64)brick_origin(layout, key, field), last = first + ((1 << field.bits) - 1);
        i64 low = min[axis] > first ? min[axis] : first, high = max[axis] < last ? max[axis] : last;
        mask = low > high ? 0 : mask & field_mask(field, (u32)(low - first), (u32)(high - first), 0);
    }
    return mask;
}

INLINE bool is_key_less(GLOBAL const u64 *a, GLOBAL const u64 *b, u32 words) {
    bool less = false;
    ROLLED_ON_GPU
    for (u32 i = 0; i < words; i++) less = a[i] == b[i] ? less : a[i] < b[i];
    return less;
}

INLINE u64 add_with_carry(u64 a, u64 b, bool *carry) {
    u64 sum = a + b + *carry;
    *carry = *carry ? sum <= a : sum < a;
    return sum;
}

INLINE void put_moved_key(GLOBAL u64 *to, GLOBAL const u64 *key, GLOBAL const u64 *offset, u32 words) {
    bool carry = false;
    ROLLED_ON_GPU
    for (u32 i = 0; i < words; i++) to[i] = add_with_carry(key[i], offset[i], &carry);
}

/* Whether a + a_offset is less than b + b_offset. */
INLINE bool is_moved_key_less(GLOBAL const u64 *a, GLOBAL const u64 *a_offset, GLOBAL const u64 *b,
                              GLOBAL const u64 *b_offset, u32 words) {
    bool less = false, a_carry = false, b_carry = false;
    ROLLED_ON_GPU
    for (u32 i = 0; i < words; i++) {
        u64 left = add_with_carry(a[i], a_offset[i], &a_carry), right = add_with_carry(b[i], b_offset[i], &b_carry);
        less = left == right ? less : left < right;
    }
    return less;
}

#endif
