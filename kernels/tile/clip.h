/* How cells map to the bits of tiles, and which bits lie in a box. Nothing here indexes a private array at run time,
 * which a GPU would have to keep in memory. */
#ifndef NDLIFE_TILE_CLIP_H
#define NDLIFE_TILE_CLIP_H

#include "tile/request.h"

INLINE struct field first_field(const struct tile_params *params) {
    struct field field = {0, 0, side_bits_of(params, 0)};
    return field;
}

INLINE struct field next_field(const struct tile_params *params, struct field field) {
    struct field next = {field.axis + 1, field.shift + field.bits, side_bits_of(params, field.axis + 1)};
    return next;
}

/* A tile's layers lie along this axis, and each is a whole number of words. */
INLINE struct field last_field(const struct tile_params *params) {
    u32 bits = side_bits_of(params, params->dims - 1);
    struct field field = {params->dims - 1, LOWEST_BIT(64U * TILE_WORDS) - bits, bits};
    return field;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#define FOR_EACH_FIELD(name, params)                                                                                   \
    for (struct field name = first_field(params); name.axis < (params)->dims; name = next_field(params, name))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The cells along the axis. */
INLINE u32 tile_side(u32 dims, struct field field) {
    return dims == 2 ? CORE : 1U << field.bits;
}

/* The offset of a tile's first cell. A 2D row begins with a rim of empty bits. */
INLINE u32 first_offset(u32 dims, struct field field) {
    return dims == 2 && field.axis == 0 ? RIM : 0;
}

/* The tile coordinate of a cell's coordinate. */
INLINE i64 tile_coordinate(const struct tile_params *params, struct field field, i64 at) {
    u32 dims = params->dims, side = tile_side(dims, field);
    i64 below = dims == 2 ? at / CORE - (at % CORE < 0) : at >> field.bits;
    u32 rest = (u32)at - (u32)below * side + offset_in(field, params->origin_bit) - first_offset(dims, field);
    return below + (rest >= side);
}

/* The cell coordinate of offset 0, modulo 2^64: a tile may overhang the range of int64, though its cells never do. */
INLINE u64 tile_origin(const struct tile_params *params, struct field field, i64 coordinate) {
    return (u64)coordinate * tile_side(params->dims, field) - offset_in(field, params->origin_bit);
}

/* The part of a tile that lies in a box, as the bits at its two corners. */
struct clip {
    u32 low, high;
    bool is_partial, is_empty;
};

INLINE struct clip whole_tile(void) {
    struct clip clip = {0, 0, false, false};
    return clip;
}

/* Call it on whole_tile() once for every axis. */
INLINE struct clip clip_axis(struct clip clip, const struct tile_params *params, struct field field, i64 coordinate,
                             i64 min, i64 max) {
    i64 first_tile = tile_coordinate(params, field, min), last_tile = tile_coordinate(params, field, max);
    u64 origin = tile_origin(params, field, coordinate);
    u32 first = first_offset(params->dims, field), last = first + tile_side(params->dims, field) - 1;
    u32 low = coordinate == first_tile ? (u32)((u64)min - origin) : first;
    u32 high = coordinate == last_tile ? (u32)((u64)max - origin) : last;
    clip.low |= low << field.shift;
    clip.high |= high << field.shift;
    clip.is_partial = clip.is_partial || low != first || high != last;
    clip.is_empty = clip.is_empty || coordinate < first_tile || coordinate > last_tile || min > max;
    return clip;
}

/* The part of a tile in the request's box. Empty for a tile without cells. */
INLINE struct clip clip_tile(const struct tiles *tiles, GLOBAL const struct tile_request *request, u32 tile) {
    struct clip clip = whole_tile();
    clip.is_empty = !is_filled(tiles, tile, tiles->params.parity);
    if (clip.is_empty || !request->is_boxed) return clip;
    FOR_EACH_FIELD (field, &tiles->params)
        clip = clip_axis(clip, &tiles->params, field, coordinates_of(tiles, tile)[field.axis], request->min[field.axis],
                         request->max[field.axis]);
    return clip;
}

/* The bits of a tile's word that are cells within a clip, which must not be empty. */
INLINE u64 clip_mask(const struct tile_params *params, struct clip clip, u32 index) {
    if (!clip.is_partial) return params->dims == 2 ? CORE_BITS : ~0UL;
    if (index < clip.low / 64 || index > clip.high / 64) return 0;
    u64 mask = ~0UL;
    FOR_EACH_FIELD (field, params)
        mask &= field_mask(field, offset_in(field, clip.low), offset_in(field, clip.high), index);
    return mask;
}

/* The cells of a tile's word that are within a clip, and not dead. */
INLINE u64 clipped_word(const struct tile_params *params, struct clip clip, GLOBAL const u64 *words, u32 index) {
    u64 cells = occupied_cells(state_planes_of(params), words + index);
    return clip.is_partial && cells ? cells & clip_mask(params, clip, index) : cells;
}

/* Copies a word of each plane, with only the cells within a clip. */
INLINE void copy_clipped(const struct tile_params *params, struct clip clip, GLOBAL const u64 *words, u32 index,
                         GLOBAL u64 *copy) {
    u64 kept = clipped_word(params, clip, words, index);
    for (u32 at = index; at < state_words(params, params->dims); at += cell_words(params->dims))
        copy[at] = words[at] & kept;
}

#endif
