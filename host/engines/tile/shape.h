/* The size of a tile in each dimension, and the kernels' parameters. tile/clip.h maps cells to a tile's bits. */
#ifndef NDLIFE_ENGINES_TILE_SHAPE_H
#define NDLIFE_ENGINES_TILE_SHAPE_H

#include "engines/engine.h"
#include "tile/clip.h"

_Static_assert((int)MAX_AXES == (int)ENGINE_MAX_DIMS, "a packed tile has a coordinate for every axis");

void tile_sides(unsigned dims, int64_t *sides);
/* Fills in what follows from the rule. */
struct tile_params tile_params_of(const struct rule *rule);
/* What one tile takes in all the arrays. */
size_t tile_bytes(const struct tile_params *params);

/* Log2 of each side, a hex digit an axis with x lowest. From 4D the sides are as even as they can be with no axis
 * straddling a 64-bit word. */
static inline u64 tile_side_bits(u32 dims) {
    static const u64 digits[MAX_AXES + 1] = {[2] = 0x66,   0x345,         SIDE_BITS_4D,  0x22233,
                                             0x222222,     0x1122222,     0x11112222,    0x111111222,
                                             0x1111111122, 0x11111111112, 0x111111111111};
    return digits[dims];
}

/* The same parameters. For a constant `dims`, loops over the axes unroll and divisions become multiplications. */
INLINE struct tile_params with_dims(struct tile_params params, u32 dims) {
    params.dims = dims;
    params.directions = directions_in(dims);
    params.side_bits[0] = (u32)tile_side_bits(dims);
    params.side_bits[1] = (u32)(tile_side_bits(dims) >> 32);
    return params;
}

/* The part of a strip that lies in one tile. */
struct tile_row {
    i64 coordinates[MAX_AXES];
    u32 index; /* of the tile's word */
    u64 bits;
};

/* Takes the first such part from `rest`, which is what is left of the strip's mask. */
INLINE struct tile_row take_row(const struct tile_params *params, const int64_t *strip, u64 *rest) {
    struct tile_row row;
    u32 skipped = LOWEST_BIT(*rest), bit = 0, length = 0;
    FOR_EACH_FIELD (field, params) {
        i64 at = strip[field.axis] + (field.axis ? 0 : skipped);
        row.coordinates[field.axis] = tile_coordinate(params, field, at);
        u32 offset = (u32)((u64)at - tile_origin(params, field, row.coordinates[field.axis]));
        bit += offset << field.shift;
        if (!field.axis) length = first_offset(params->dims, field) + tile_side(params->dims, field) - offset;
    }
    u64 taken = *rest >> skipped & (((u64)1 << length) - 1);
    *rest ^= taken << skipped;
    row.index = bit / 64;
    row.bits = taken << bit % 64;
    return row;
}

/* Adds a row to a tile's planes, in the state that strips with this decay have. */
INLINE void add_row(const struct tile_params *params, u64 *words, const struct tile_row *row, unsigned decay) {
    u64 added[1 + MAX_COUNTDOWN_PLANES] = {decay ? 0 : row->bits};
    for (u32 plane = 0; decay && plane < params->countdown_planes; plane++)
        added[1 + plane] = (params->states - 1 - decay) >> plane & 1 ? row->bits : 0;
    merge_cells(state_planes_of(params), words + row->index, added, 1);
}

INLINE bool is_same_tile(u32 dims, const i64 *a, const i64 *b) {
    bool is_same = true;
    for (u32 axis = 0; axis < dims; axis++) is_same &= a[axis] == b[axis];
    return is_same;
}

#endif
