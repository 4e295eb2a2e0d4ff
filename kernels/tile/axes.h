/* From 4D: sums along one axis of a tile, and the end of a generation. */
#ifndef NDLIFE_TILE_AXES_H
#define NDLIFE_TILE_AXES_H

#include "common/rule_circuits.h"
#include "tile/ageing.h"
#include "tile/clip.h"
#include "tile/team.h"

/* An axis is a field of bits in a cell's number, and its neighbours lie in other bits, other lanes or other words. */
enum axis_kind { ALONG_BITS, ALONG_LANES, ALONG_WORDS };

struct axis {
    enum axis_kind kind;
    /* From one layer to the next, and from the first to the last: in bits, else in 64-bit words. A grid may cut short
     * the tile, or the one below. */
    u32 stride, extent, low_extent;
    /* A cell is in the tile's first layer if it is among `first` and its word's index has none of the bits of `outer`;
     * in the last, if it is among `last` and of those bits the index has `last_outer`. */
    word first, last;
    u32 outer, last_outer;
};

INLINE struct axis axis_with_layers(const struct tile_params *params, u32 number, struct layers layers) {
    u32 shift = 0;
    for (u32 lower = 0; lower < number; lower++) shift += side_bits_of(params, lower);
    u32 stride = 1U << shift % 6, whole = ((1U << side_bits_of(params, number)) - 1) * stride, lanes = whole % LANES;
    u32 extent = (layers.own - 1) * stride, low_extent = (layers.below - 1) * stride;
    if (shift >= 6) {
        struct axis axis = {lanes ? ALONG_LANES : ALONG_WORDS,
                            stride,
                            extent,
                            low_extent,
                            WHERE((LANE_NUMBERS & lanes) == 0),
                            WHERE((LANE_NUMBERS & lanes) == (extent & lanes)),
                            whole & ~lanes,
                            extent & ~lanes};
        return axis;
    }
    u64 first = (1UL << stride) - 1;
    for (u32 period = whole + stride; period < 64; period *= 2) first |= first << period;
    struct axis axis = {ALONG_BITS, stride, extent, low_extent, splat(first), splat(first << extent), 0, 0};
    return axis;
}

INLINE struct axis axis_of(const struct tile_params *params, u32 number) {
    struct layers whole = {1U << side_bits_of(params, number), 1U << side_bits_of(params, number)};
    return axis_with_layers(params, number, whole);
}

/* The axis as the grid cuts it for this tile. */
INLINE struct axis axis_in_tile(const struct tiles *tiles, u32 tile, u32 number, struct axis whole) {
    u32 side = 1U << side_bits_of(&tiles->params, number);
    struct layers layers = layers_of(tiles, tile, number, side);
    return layers.own < side || layers.below < side ? axis_with_layers(&tiles->params, number, layers) : whole;
}

/* The cells of a tile that are inside the grid: these bits of these words. */
struct inside_words {
    u64 bits, words;
};

INLINE struct inside_words inside_words_of(const struct tiles *tiles, u32 tile) {
    struct inside_words inside = {~0UL, ~0UL};
    if (tiles->params.edges == NO_EDGES) return inside;
    FOR_EACH_FIELD (field, &tiles->params) {
        struct field in_word = {field.axis, field.shift % 6, field.bits};
        u64 mask = field_mask(in_word, 0, layers_of(tiles, tile, field.axis, 1U << field.bits).own - 1, 0);
        inside.bits &= field.shift < 6 ? mask : ~0UL;
        inside.words &= field.shift < 6 ? ~0UL : mask;
    }
    return inside;
}

/* A plane of a tile and of its neighbours on the axis. */
struct line {
    GLOBAL const u64 *low, *own, *high;
};

/* Offsets a line to a word, with `low` and `high` at the words that hold the neighbours of its cells. */
INLINE struct line line_at(struct line line, const struct axis *axis, enum axis_kind kind, u32 index) {
    struct line moved = {line.low + index, line.own + index, line.high + index};
    if (kind == ALONG_BITS) return moved;
    moved.low = (index & axis->outer) == 0 ? moved.low + axis->low_extent : moved.own - axis->stride;
    moved.high = (index & axis->outer) >= axis->last_outer ? moved.high - axis->extent : moved.own + axis->stride;
    return moved;
}

/* Adds each cell to the two beside it on the axis. `low` and `high` are the words that hold those. */
INLINE word add_bits(struct adder *adder, u32 plane, word low, word own, word high, const struct axis *axis) {
    return add_plane(adder, plane, choose(axis->first, low >> splat(axis->low_extent), own << splat(axis->stride)),
                     choose(axis->last, high << splat(axis->extent), own >> splat(axis->stride)), own);
}

INLINE word add_sides(struct adder *adder, u32 plane, struct line line, const struct axis *axis, enum axis_kind kind) {
    u64 at = (u64)plane * TILE_WORDS;
    word own = load_word(line.own + at), low = load_word(line.low + at), high = load_word(line.high + at);
    if (kind == ALONG_BITS) return add_bits(adder, plane, low, own, high, axis);
    if (kind == ALONG_LANES) { /* lanes that are not chosen may lie outside the plane, but not the record */
        low = choose(axis->first, low, load_word(line.own + at - axis->stride));
        high = choose(axis->last, high, load_word(line.own + at + axis->stride));
    }
    return add_plane(adder, plane, low, high, own);
}

INLINE GLOBAL const u64 *record_to_read(const struct tiles *tiles, u32 tile) {
    return record_of(tiles, tile_to_read(tiles, tile, tiles->params.parity));
}

/* For small totals, a CPU applies masks faster than it decodes toggles. */
#define ND_TAKES_MASKS(planes) (!GPU_SHAPE && (planes) == 3)

/* Applies the rule to a word of totals, and stores the cells in place. Returns the live ones. */
INLINE word finish_word(const struct tiles *tiles, struct rule_masks rule, GLOBAL u64 *record, u32 index,
                        struct inside_words inside, const word *total, u32 planes, u32 most_planes) {
    word alive = load_word(record + index);
    word next = ND_TAKES_MASKS(most_planes) ? apply_masks(rule, total, 7, alive)
                                            : apply_toggles(tiles->rule, total, planes, most_planes, alive);
    if (tiles->params.edges != NO_EDGES)
        next &= (splat(0) - (splat(inside.words >> index) >> LANE_NUMBERS & 1UL)) & inside.bits;
    return store_next(tiles, record + index, record + index, alive, next).live;
}

INLINE bool has_dying_cells(const struct tiles *tiles, GLOBAL const u64 *record) {
    word any = splat(0);
    for (u32 at = TILE_WORDS + MEMBER; tiles->params.countdown_planes && at < state_words(&tiles->params, 4);
         at += SPAN)
        any |= load_word(record + at);
    return or_of_lanes(any) != 0;
}

/* Completes this work-item's part of a dirty mask, and adds HOLDS_CELLS. */
INLINE u32 step_mask_of(const struct tiles *tiles, u32 tile, u32 dirty_mask) {
    u32 own = 1U << centre_of(tiles);
    if (!dirty_mask && has_dying_cells(tiles, record_of(tiles, tile))) dirty_mask = own;
    /* A tile that has just emptied takes one more cycle, which clears its other `filled` flag. */
    return dirty_mask ? dirty_mask | HOLDS_CELLS : is_filled(tiles, tile, tiles->params.parity) ? own : 0;
}

#endif
