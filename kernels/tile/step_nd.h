/* From 5D: the Moore sum is separable, so a generation is one cycle for each axis. Each adds a tile's partial sum to
 * those of its two neighbours on that axis. The first starts from the cells, and the last applies the rule to them. */
#ifndef NDLIFE_TILE_STEP_ND_H
#define NDLIFE_TILE_STEP_ND_H

#include "tile/axes.h"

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

INLINE struct line line_of(const struct tiles *tiles, const struct axis_pass *pass, u32 tile) {
    GLOBAL const u32 *own = links_of(tiles, tile) + tiles->params.dims;
    u32 far = 1 + tiles->params.pass;
    struct line line = {record_to_read(tiles, *(own - far)) + pass->from, record_to_read(tiles, tile) + pass->from,
                        record_to_read(tiles, own[far]) + pass->from};
    return line;
}

/* The tile that a CPU steps next, for prefetching. */
struct upcoming {
    struct line line;
    GLOBAL const u64 *record;
};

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
            made = finish_word(tiles, pass->rule, record, index, own_pass->inside, sum, planes, most_planes);
        }
        note_presence(&presence, &pass->next_axis, index, made);
    }
    return presence;
}

/* Returns this work-item's part of the dirty mask, with HOLDS_CELLS. */
INLINE u32 advance_nd(const struct tiles *tiles, const struct axis_pass *pass, u32 tile, u32 upcoming,
                      u32 most_planes) {
    u32 dims = tiles->params.dims, number = tiles->params.pass;
    struct tile_pass own = {axis_in_tile(tiles, tile, number, pass->axis),
                            line_of(tiles, pass, tile),
                            record_of(tiles, tile),
                            {~0UL, ~0UL},
                            {line_of(tiles, pass, upcoming), record_of(tiles, upcoming)}};
    if (!pass->next_number) own.inside = inside_words_of(tiles, tile);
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
    return step_mask_of(tiles, tile, dirty_of_presence(presence, &pass->next_axis, dims, pass->next_number));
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
