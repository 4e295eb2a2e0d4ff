/* From 4D: the Moore sum is separable, so a generation is one cycle for each axis. Each adds a tile's partial sum to
 * those of its two neighbours on that axis. The first starts from the cells, and the last applies the rule to them. */
#ifndef NDLIFE_TILE_STEP_ND_H
#define NDLIFE_TILE_STEP_ND_H

#include "tile/clip.h"
#include "tile/step_3d.h"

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

/* The cells of a tile that are inside the grid: these bits of these words. */
struct inside_words {
    u64 bits, words;
};

INLINE struct inside_words inside_words_of(const struct tiles *tiles, u32 tile) {
    struct inside_words inside = {~0UL, ~0UL};
    FOR_EACH_FIELD (field, &tiles->params) {
        struct field in_word = {field.axis, field.shift % 6, field.bits};
        u64 mask = field_mask(in_word, 0, layers_of(tiles, tile, field.axis, 1U << field.bits).own - 1, 0);
        inside.bits &= field.shift < 6 ? mask : ~0UL;
        inside.words &= field.shift < 6 ? ~0UL : mask;
    }
    return inside;
}

/* For small totals, a CPU applies masks faster than it decodes toggles. */
#define ND_TAKES_MASKS(planes) (!GPU_SHAPE && (planes) == 3)

/* What all tiles share in one cycle. */
struct axis_pass {
    struct axis axis, next_axis;
    u32 next_number;
    u32 from, to;      /* where the sums lie in a record */
    u32 terms, planes; /* of the sums that are read, and made */
    struct rule_masks rule;
};

INLINE struct axis_pass axis_pass_of(const struct tile_params *params, struct rule_masks rule) {
    u32 next = (params->pass + 1) % params->dims, cells = state_words(params, 4);
    u32 sums[2] = {cells, cells + params->planes * TILE_WORDS};
    struct axis_pass pass = {axis_of(params, params->pass),
                             axis_of(params, next),
                             next,
                             params->pass == 0 ? 0
                             : params->parity  ? sums[1]
                                               : sums[0],
                             params->parity ? sums[0] : sums[1],
                             planes_for_axes(params->pass, params->planes),
                             planes_for_axes(params->pass + 1, params->planes),
                             rule};
    return pass;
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

INLINE word add_sides(struct adder *adder, u32 plane, struct line line, const struct axis *axis, enum axis_kind kind) {
    u64 at = (u64)plane * TILE_WORDS;
    word own = load_word(line.own + at), low = load_word(line.low + at), high = load_word(line.high + at);
    if (kind == ALONG_BITS) {
        low = choose(axis->first, low >> splat(axis->low_extent), own << splat(axis->stride));
        high = choose(axis->last, high << splat(axis->extent), own >> splat(axis->stride));
    } else if (kind == ALONG_LANES) { /* lanes that are not chosen may lie outside the plane, but not the record */
        low = choose(axis->first, low, load_word(line.own + at - axis->stride));
        high = choose(axis->last, high, load_word(line.own + at + axis->stride));
    }
    return add_plane(adder, plane, low, high, own);
}

/* The OR of a tile's words, in its first layer along an axis, anywhere and in its last layer. */
struct presence {
    word first, any, last;
};

INLINE void note_presence(struct presence *presence, const struct axis *axis, u32 index, word cells) {
    if ((index & axis->outer) == 0) presence->first |= cells;
    presence->any |= cells;
    if ((index & axis->outer) == axis->outer) presence->last |= cells;
}

INLINE u32 dirty_of_presence(struct presence presence, const struct axis *axis, u32 dims, u32 number) {
    return (u32)(or_of_lanes(presence.first & axis->first) != 0) << (dims - 1 - number) |
           (u32)(or_of_lanes(presence.any) != 0) << dims |
           (u32)(or_of_lanes(presence.last & axis->last) != 0) << (dims + 1 + number);
}

/* An empty tile's sums are stale, so tile 0 stands in for it. */
INLINE GLOBAL const u64 *terms_of(const struct tiles *tiles, const struct axis_pass *pass, u32 tile) {
    return record_of(tiles, is_filled(tiles, tile, tiles->params.parity) ? tile : 0) + pass->from;
}

INLINE struct line line_of(const struct tiles *tiles, const struct axis_pass *pass, u32 tile) {
    GLOBAL const u32 *own = links_of(tiles, tile) + tiles->params.dims;
    u32 far = 1 + tiles->params.pass;
    struct line line = {terms_of(tiles, pass, *(own - far)), terms_of(tiles, pass, tile),
                        terms_of(tiles, pass, own[far])};
    return line;
}

/* The tile that a CPU steps next, for prefetching. */
struct upcoming {
    struct line line;
    GLOBAL const u64 *record;
};

enum { CACHE_LINE_WORDS = 8 };

/* Prefetches what the upcoming tile will read and write at this word. */
INLINE void prefetch_word(const struct axis_pass *pass, struct upcoming upcoming, enum axis_kind kind, u32 index,
                          u32 terms, u32 planes, u32 most_planes) {
    struct line soon = line_at(upcoming.line, &pass->axis, kind, index);
    FOR_PLANES (plane, most_planes) {
        if (plane < planes && pass->next_number) PREFETCH(upcoming.record + pass->to + index + plane * TILE_WORDS);
        if (plane >= terms) continue;
        PREFETCH(soon.own + plane * TILE_WORDS);
        PREFETCH(soon.low + plane * TILE_WORDS);
        PREFETCH(soon.high + plane * TILE_WORDS);
    }
    if (!pass->next_number) PREFETCH(upcoming.record + index);
}

/* What one cycle does to a tile. Sums outside the grid are wrong, but reach no cell inside. */
struct tile_pass {
    struct axis axis;
    struct line line;
    GLOBAL u64 *record;
    struct inside_words inside; /* only in a generation's last cycle */
    struct upcoming upcoming;
};

/* `most_planes` is a constant and at least `planes`. The more of the rest are constants, the tighter the loop. */
INLINE struct presence sum_along(const struct tiles *tiles, const struct axis_pass *pass,
                                 const struct tile_pass *own_pass, enum axis_kind kind, u32 terms, u32 planes,
                                 u32 most_planes) {
    const struct axis *axis = &own_pass->axis;
    GLOBAL u64 *record = own_pass->record;
    struct presence presence = {splat(0), splat(0), splat(0)};
    for (u32 own = 0; own < OWN_WORDS; own++) {
        u32 index = own_index(own);
        struct line here = line_at(own_pass->line, axis, kind, index);
        if (index % CACHE_LINE_WORDS == 0)
            prefetch_word(pass, own_pass->upcoming, kind, index, terms, planes, most_planes);
        struct adder adder = {splat(0), splat(0)};
        word sum[MAX_PLANES], made = splat(0);
        FOR_PLANES (plane, most_planes)
            sum[plane] = plane < terms ? add_sides(&adder, plane, here, axis, kind) : splat(0);
        finish_sum(adder, sum, terms, planes, most_planes);
        if (kind == ALONG_BITS || pass->next_number) {
            GLOBAL u64 *out = record + pass->to + index;
            FOR_PLANES (plane, most_planes) {
                if (plane >= planes) continue;
                store_word(out + (u64)plane * TILE_WORDS, sum[plane]);
                made |= sum[plane];
            }
        } else {
            word alive = load_word(record + index);
            made = ND_TAKES_MASKS(most_planes) ? apply_masks(pass->rule, sum, 7, alive)
                                               : apply_toggles(tiles->rule, sum, planes, most_planes, alive);
            if (tiles->params.edges != NO_EDGES)
                made &=
                    (splat(0) - (splat(own_pass->inside.words >> index) >> LANE_NUMBERS & 1UL)) & own_pass->inside.bits;
            made = store_next(tiles, record + index, record + index, alive, made).live;
        }
        note_presence(&presence, &pass->next_axis, index, made);
    }
    return presence;
}

INLINE bool has_dying_cells(const struct tiles *tiles, GLOBAL const u64 *record) {
    word any = splat(0);
    for (u32 at = TILE_WORDS + MEMBER; tiles->params.countdown_planes && at < state_words(&tiles->params, 4);
         at += SPAN)
        any |= load_word(record + at);
    return or_of_lanes(any) != 0;
}

/* Returns this work-item's part of the dirty mask, with HOLDS_CELLS. */
INLINE u32 advance_nd(const struct tiles *tiles, const struct axis_pass *pass, u32 tile, u32 upcoming,
                      u32 most_planes) {
    u32 dims = tiles->params.dims, number = tiles->params.pass;
    struct tile_pass own = {pass->axis,
                            line_of(tiles, pass, tile),
                            record_of(tiles, tile),
                            {~0UL, ~0UL},
                            {line_of(tiles, pass, upcoming), record_of(tiles, upcoming)}};
    if (tiles->params.edges != NO_EDGES) {
        u32 side = 1U << side_bits_of(&tiles->params, number);
        struct layers layers = layers_of(tiles, tile, number, side);
        if (layers.own < side || layers.below < side) own.axis = axis_with_layers(&tiles->params, number, layers);
        if (!pass->next_number) own.inside = inside_words_of(tiles, tile);
    }
    /* The smallest counts have 3 planes, and all three are in use after the first two axes, which lie along bits. */
    u32 terms = most_planes == 3 ? 3 : pass->terms, planes = most_planes == 3 ? 3 : pass->planes;
    struct presence presence;
    if (number == 0)
        presence = sum_along(tiles, pass, &own, ALONG_BITS, 1, 2, 2);
    else if (pass->axis.kind == ALONG_BITS)
        presence = sum_along(tiles, pass, &own, ALONG_BITS, pass->terms, planes, most_planes);
    else if (LANES > 1 && pass->axis.kind == ALONG_LANES)
        presence = sum_along(tiles, pass, &own, ALONG_LANES, terms, planes, most_planes);
    else
        presence = sum_along(tiles, pass, &own, ALONG_WORDS, terms, planes, most_planes);
    u32 dirty_mask = dirty_of_presence(presence, &pass->next_axis, dims, pass->next_number);
    if (!dirty_mask && has_dying_cells(tiles, own.record)) dirty_mask = 1U << dims;
    /* A tile that has just emptied takes one more cycle, which clears its other `filled` flag. */
    return dirty_mask ? dirty_mask | HOLDS_CELLS : (u32)is_filled(tiles, tile, tiles->params.parity) << dims;
}

/* The dirty mask with which a generation starts. */
INLINE u32 dirty_nd(const struct tile_params *params, const word *cells) {
    struct axis axis = axis_of(params, 0);
    struct presence presence = {splat(0), splat(0), splat(0)};
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) note_presence(&presence, &axis, own_index(own), cells[own]);
    return dirty_of_presence(presence, &axis, params->dims, 0);
}

#endif
