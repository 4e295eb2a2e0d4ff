/* From 4D: the Moore sum is separable, so a generation is one cycle for each axis. Each adds a tile's partial sum to
 * those of its two neighbours on that axis. The first starts from the cells, and the last applies the rule to them. */
#ifndef NDLIFE_TILE_STEP_ND_H
#define NDLIFE_TILE_STEP_ND_H

#include "tile/step_3d.h"

/* An axis is a field of bits in a cell's number. It lies either inside a 64-bit word or in the word's index. */
struct axis {
    bool inside_word;
    u32 stride, reach;         /* from one layer to the next, and from the first to the last: in bits, or in words */
    u64 first_side, last_side; /* the bits of a word that lie in the tile's outer layers */
};

INLINE struct axis axis_of(const struct tile_params *is, u32 number) {
    u32 shift = 0;
    for (u32 lower = 0; lower < number; lower++) shift += side_bits_of(is, lower);
    struct axis axis = {shift < 6, 1U << shift % 6, 0, ~0UL, ~0UL};
    axis.reach = ((1U << side_bits_of(is, number)) - 1) * axis.stride;
    if (!axis.inside_word) return axis;
    axis.first_side = (1UL << axis.stride) - 1;
    for (u32 period = axis.reach + axis.stride; period < 64; period *= 2) axis.first_side |= axis.first_side << period;
    axis.last_side = axis.first_side << axis.reach;
    return axis;
}

/* The cells of a word that lie in the tile's first layer on the axis, and in its last. */
INLINE word on_first_side(struct axis axis, u32 index) {
    return axis.inside_word ? splat(axis.first_side) : WHERE(((LANE_NUMBERS + index) & axis.reach) == 0);
}

INLINE word on_last_side(struct axis axis, u32 index) {
    return axis.inside_word ? splat(axis.last_side) : WHERE(((LANE_NUMBERS + index) & axis.reach) == axis.reach);
}

/* What all tiles share in one cycle. */
struct axis_pass {
    struct axis axis, next_axis;
    u32 next_number;
    u32 from, to;      /* where the sums lie in a record */
    u32 terms, planes; /* of the sums that are read, and made */
};

/* The planes that a sum over so many axes needs: those of 3^axes, or as many as the rule tells apart. */
INLINE u32 planes_after(const struct tile_params *is, u32 axes) {
    u32 needed = axes * 1585 / 1000 + 1;
    return needed < is->planes ? needed : is->planes;
}

INLINE struct axis_pass axis_pass_of(const struct tile_params *is) {
    u32 next = (is->pass + 1) % is->dims, sums[2] = {TILE_WORDS, (1 + is->planes) * TILE_WORDS};
    struct axis_pass pass = {axis_of(is, is->pass),
                             axis_of(is, next),
                             next,
                             is->pass == 0 ? 0
                             : is->parity  ? sums[1]
                                           : sums[0],
                             is->parity ? sums[0] : sums[1],
                             planes_after(is, is->pass),
                             planes_after(is, is->pass + 1)};
    return pass;
}

/* A plane of a tile and of its neighbours on the axis. */
struct line {
    GLOBAL const u64 *low, *own, *high;
};

/* Adds a word of one plane to the words that lie a cell to either side of it. */
INLINE word add_sides(struct adder *adder, u32 plane, struct line line, struct axis axis, u32 index) {
    u32 at = plane * TILE_WORDS + index;
    word own = load_word(line.own + at), low, high;
    if (axis.inside_word) {
        low = choose(on_first_side(axis, index), load_word(line.low + at) >> axis.reach, own << axis.stride);
        high = choose(on_last_side(axis, index), load_word(line.high + at) << axis.reach, own >> axis.stride);
    } else if (axis.stride >= LANES) {
        low = load_word((index & axis.reach) == 0 ? line.low + at + axis.reach : line.own + at - axis.stride);
        high =
            load_word((index & axis.reach) == axis.reach ? line.high + at - axis.reach : line.own + at + axis.stride);
    } else { /* the lanes that are not chosen may lie outside the plane, though inside the padded record */
        low = choose(on_first_side(axis, index), load_word(line.low + at + axis.reach),
                     load_word(line.own + at - axis.stride));
        high = choose(on_last_side(axis, index), load_word(line.high + at - axis.reach),
                      load_word(line.own + at + axis.stride));
    }
    return add_plane(adder, plane, low, high, own);
}

/* Gathers where a tile holds anything, as marks for the next axis. */
struct presence {
    word first, any, last;
};

INLINE void note_presence(struct presence *presence, struct axis axis, u32 index, word cells) {
    presence->first |= cells & on_first_side(axis, index);
    presence->any |= cells;
    presence->last |= cells & on_last_side(axis, index);
}

INLINE u32 marks_of_presence(struct presence presence, u32 dims, u32 axis) {
    return (u32)(or_of_lanes(presence.first) != 0) << (dims - 1 - axis) |
           (u32)(or_of_lanes(presence.any) != 0) << dims | (u32)(or_of_lanes(presence.last) != 0) << (dims + 1 + axis);
}

/* An empty tile's sums are stale, so tile 0 stands in for it. */
INLINE GLOBAL const u64 *terms_of(const struct tiles *tiles, const struct axis_pass *pass, u32 tile) {
    return record_of(tiles, is_filled(tiles, tile, tiles->is.parity) ? tile : 0) + pass->from;
}

/* Gives this work-item's report. `most_planes` is a constant, and at least the rule's planes. */
INLINE u32 advance_nd(const struct tiles *tiles, const struct axis_pass *pass, u32 tile, u32 most_planes) {
    u32 dims = tiles->is.dims, number = tiles->is.pass;
    GLOBAL const u32 *links = links_of(tiles, tile);
    GLOBAL u64 *record = record_of(tiles, tile);
    struct line line = {terms_of(tiles, pass, links[dims - 1 - number]), terms_of(tiles, pass, tile),
                        terms_of(tiles, pass, links[dims + 1 + number])};
    struct presence presence = {splat(0), splat(0), splat(0)};
    for (u32 own = 0; own < OWN_WORDS; own++) {
        u32 index = own_index(own);
        struct adder adder = {splat(0), splat(0)};
        word sum[MAX_PLANES], made = splat(0);
        FOR_PLANES (plane, most_planes)
            sum[plane] = plane < pass->terms ? add_sides(&adder, plane, line, pass->axis, index) : splat(0);
        finish_sum(adder, sum, pass->terms, pass->planes, most_planes);
        if (number + 1 < dims) {
            FOR_PLANES (plane, most_planes) {
                if (plane >= pass->planes) continue;
                store_word(record + (pass->to + plane * TILE_WORDS + index), sum[plane]);
                made |= sum[plane];
            }
        } else {
            word alive = load_word(record + index);
            UNROLL_RULE
            for (u32 toggle = 1; toggle <= RULE_OF(tiles)[0]; toggle++)
                made ^= apply_toggle(RULE_OF(tiles)[toggle], sum, pass->planes, most_planes, alive);
            store_word(record + index, made);
        }
        note_presence(&presence, pass->next_axis, index, made);
    }
    u32 marks = marks_of_presence(presence, dims, pass->next_number);
    /* A tile that has just emptied takes one more cycle, which clears its other `filled` flag. */
    return marks ? marks | HOLDS_CELLS : (u32)is_filled(tiles, tile, tiles->is.parity) << dims;
}

/* The marks with which a generation starts. */
INLINE u32 marks_nd(const struct tile_params *is, const word *cells) {
    struct axis axis = axis_of(is, 0);
    struct presence presence = {splat(0), splat(0), splat(0)};
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) note_presence(&presence, axis, own_index(own), cells[own]);
    return marks_of_presence(presence, is->dims, 0);
}

#endif
