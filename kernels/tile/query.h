/* Reductions over the cells in the request's box. Each group leaves a few results, which the host combines. */
#ifndef NDLIFE_TILE_QUERY_H
#define NDLIFE_TILE_QUERY_H

#include "common/bins.h"
#include "common/hash.h"
#include "common/reduce.h"
#include "tile/clip.h"
#include "tile/team.h"

/* Two results: the cells, and the tiles that meet the box. */
INLINE void count_cells(const struct tiles *tiles, struct group group, const struct access *access,
                        LOCAL struct reduction *memory) {
    u32 dims = tiles->params.dims;
    u64 cells = 0, filled = 0;
    struct share share = share_of_range(group, access, TEAMS);
    FOR_EACH_TEAM (tile, share) {
        struct clip clip = clip_tile(tiles, access->request, tile);
        if (clip.is_empty) continue;
        GLOBAL const u64 *words = cells_of(tiles, tile, dims, tiles->params.parity);
        filled += MEMBER == 0;
        if (clip.is_partial || tiles->params.countdown_planes)
            for (u32 i = MEMBER; i < cell_words(dims); i += TEAM)
                cells += POPCOUNT(clipped_word(&tiles->params, clip, words, i));
        else
            for (u32 i = MEMBER; i < cell_words(dims); i += TEAM) cells += POPCOUNT(words[i]);
    }
    reduce_group(cells, SUM, memory, access->results + 2 * (u64)group.index);
    reduce_group(filled, SUM, memory, access->results + 2 * (u64)group.index + 1);
}

/* Two results an axis: the least coordinate, and the complement of the greatest, both counted from INT64_MIN. */
INLINE void bound_cells(const struct tiles *tiles, struct group group, const struct access *access,
                        LOCAL struct reduction *memory) {
    u32 dims = tiles->params.dims;
    struct share share = share_of_range(group, access, TEAMS);
    FOR_EACH_FIELD (field, &tiles->params) {
        u64 least = ~0UL, greatest = 0;
        FOR_EACH_TEAM (tile, share) {
            if (!is_filled(tiles, tile, tiles->params.parity)) continue;
            u64 origin = tile_origin(&tiles->params, field, coordinates_of(tiles, tile)[field.axis]) ^ SIGN_BIT;
            u64 first = origin + first_offset(dims, field), last = first + tile_side(dims, field) - 1;
            /* Most tiles lie within the bounds so far. One that overhangs int64 has its ends in the wrong order. */
            if (least <= first && first <= last && last <= greatest) continue;
            struct clip clip = clip_tile(tiles, access->request, tile);
            GLOBAL const u64 *words = cells_of(tiles, tile, dims, tiles->params.parity);
            for (u32 index = MEMBER; !clip.is_empty && index < cell_words(dims); index += TEAM) {
                u64 bits = clipped_word(&tiles->params, clip, words, index);
                if (!bits) continue;
                u64 low = origin + extreme_offset(field, index, bits, false);
                u64 high = origin + extreme_offset(field, index, bits, true);
                least = low < least ? low : least;
                greatest = high > greatest ? high : greatest;
            }
        }
        GLOBAL u64 *results = access->results + 2 * ((u64)group.index * dims + field.axis);
        reduce_group(least, LEAST, memory, results);
        reduce_group(~greatest, LEAST, memory, results + 1);
    }
}

/* Takes the hashes of the dying ones through one more round, for a lane's worth of cells from this bit of a word. */
INLINE word hash_states(const struct tile_params *params, GLOBAL const u64 *at, u32 bit, word hashes) {
    word countdown = splat(0);
    for (u64 plane = 0; plane < params->countdown_planes; plane++)
        countdown |= (splat(at[(plane + 1) * cell_words(params->dims)] >> bit) >> LANE_NUMBERS & 1UL) << splat(plane);
    word further = hashes - countdown + (params->states + GOLDEN_GAMMA);
    MIX_IN_PLACE(further);
    return hashes ^ ((hashes ^ further) & WHERE(countdown != splat(0)));
}

/* The hashes of this work-item's cells in one word of every layer of a tile. The layers lie along the last axis, so
 * they share all rounds of the hash but the last. */
INLINE word hash_layers(const struct tiles *tiles, u32 tile, struct clip clip, u32 index, u32 layer_words) {
    const struct tile_params *params = &tiles->params;
    GLOBAL const u64 *words = cells_of(tiles, tile, params->dims, params->parity);
    u32 layers = cell_words(params->dims) / layer_words, cells = 0;
    u64 any = 0, lanes = (1UL << LANES) - 1;
    for (u32 layer = 0; layer < layers; layer++) {
        u64 bits = occupied_cells(state_planes_of(params), words + index + layer * layer_words);
        any |= bits;
        cells += POPCOUNT(bits);
    }
    /* Among many cells, a test for empty lanes is mispredicted so often that it costs more than it saves. */
    u64 never_skips = GPU_SHAPE || cells * LANES < 16 * layers ? 0 : 1;
    word sum = splat(0);
    for (u32 bit = own_index(0); any && bit < 64; bit += SPAN) {
        if (!(any >> bit & lanes)) continue;
        word start = splat(0), bits = LANE_NUMBERS + (u64)(64 * index + bit);
        FOR_EACH_FIELD (field, params) {
            start += tile_origin(params, field, coordinates_of(tiles, tile)[field.axis]) + GOLDEN_GAMMA;
            start += bits >> (u64)field.shift & (u64)((1U << field.bits) - 1);
            if (field.axis + 1 < params->dims) MIX_IN_PLACE(start);
        }
        for (u32 layer = 0; layer < layers; layer++) {
            u64 live = clipped_word(params, clip, words, index + layer * layer_words) >> bit;
            if (!((live & lanes) | never_skips)) continue;
            word hashes = start + (u64)layer;
            MIX_IN_PLACE(hashes);
            if (params->countdown_planes)
                hashes = hash_states(params, words + index + layer * layer_words, bit, hashes);
            sum += hashes & WHERE((splat(live) & splat(1) << LANE_NUMBERS) != splat(0));
        }
    }
    return sum;
}

/* One result: the sum of the cells' hashes. */
INLINE void digest_cells(const struct tiles *tiles, struct group group, const struct access *access,
                         LOCAL struct reduction *memory) {
    u32 layer_words = TILE_WORDS >> side_bits_of(&tiles->params, tiles->params.dims - 1);
    word sums = splat(0);
    struct share share = share_of_range(group, access, TEAMS);
    FOR_EACH_TEAM (tile, share) {
        struct clip clip = clip_tile(tiles, access->request, tile);
        for (u32 index = 0; !clip.is_empty && index < layer_words; index++)
            sums += hash_layers(tiles, tile, clip, index, layer_words);
    }
    u64 sum = 0;
    UNROLL
    for (u32 lane = 0; lane < LANES; lane++) sum += LANE(sums, lane);
    reduce_group(sum, SUM, memory, access->results + group.index);
}

/* The coordinate of a tile's offset 0, counted from the grid's corner. */
INLINE u64 origin_in_grid(const struct tiles *tiles, GLOBAL const struct tile_request *grid, u32 tile,
                          struct field field) {
    return tile_origin(&tiles->params, field, coordinates_of(tiles, tile)[field.axis]) - (u64)grid->min[field.axis];
}

/* Takes the word at `index` in every `step`th of some layers, which share a bin on the last axis. So each bin is found
 * once for all of them. */
INLINE void bin_layers(const struct tiles *tiles, const struct access *access, u32 tile, struct clip clip, u32 index,
                       struct bin_span layers, u32 step) {
    const struct tile_params *params = &tiles->params;
    GLOBAL const struct tile_request *grid = access->request;
    GLOBAL const u64 *words = cells_of(tiles, tile, params->dims, params->parity) + index;
    u64 rest = 0, layer_words = TILE_WORDS >> side_bits_of(params, params->dims - 1);
    for (u64 layer = layers.low; layer <= layers.high; layer += step)
        rest |= occupied_cells(state_planes_of(params), words + layer * layer_words);
    if (rest) rest &= clip_mask(params, clip, index + layers.low * (u32)layer_words);
    struct field x = first_field(params);
    u64 x_origin = origin_in_grid(tiles, grid, tile, x), x_side = grid->sides[0];
    while (rest) {
        struct bin row = {layers.index * grid->strides[params->dims - 1], rest}; /* the bins that differ only in x */
        for (struct field field = next_field(params, x); field.axis + 1 < params->dims;
             field = next_field(params, field))
            row = narrow_bin(row, field, 64 * index + LOWEST_BIT(rest), origin_in_grid(tiles, grid, tile, field),
                             grid->sides[field.axis], grid->strides[field.axis]);
        for (rest ^= row.bits; row.bits;) {
            struct bin bin = narrow_bin(row, x, LOWEST_BIT(row.bits), x_origin, x_side, 1);
            u32 cells = 0;
            for (u64 layer = layers.low; layer <= layers.high; layer += step)
                cells += POPCOUNT(occupied_cells(state_planes_of(params), words + layer * layer_words) & bin.bits);
            add_to_count(staged_count(access->staging, bin.number), cells);
            row.bits ^= bin.bits;
        }
    }
}

/* Adds the cells to a density grid, whose counts are kept in the staging buffer. */
INLINE void bin_cells(const struct tiles *tiles, struct group group, const struct access *access) {
    GLOBAL const struct tile_request *grid = access->request;
    struct field last = last_field(&tiles->params);
    /* A team divides the words of a layer among its members or, in 2D, where a layer is one word, the layers. */
    u32 step = tiles->params.dims == 2 ? TEAM : 1;
    struct share share = share_of_range(group, access, TEAMS);
    FOR_EACH_TEAM (tile, share) {
        struct clip clip = clip_tile(tiles, grid, tile);
        if (clip.is_empty) continue;
        /* Even the whole lattice cuts a tile that overhangs int64. */
        struct clip inside = clip_axis(whole_tile(), &tiles->params, last, coordinates_of(tiles, tile)[last.axis],
                                       grid->min[last.axis], grid->max[last.axis]);
        u64 origin = origin_in_grid(tiles, grid, tile, last);
        for (u32 layer = offset_in(last, inside.low), top = offset_in(last, inside.high); layer <= top;) {
            struct bin_span layers = bin_span(layer, origin + layer, grid->sides[last.axis]);
            layers.low = layer + MEMBER % step;
            layers.high = layers.high < top ? layers.high : top;
            for (u32 index = MEMBER / step; index < (u32)TILE_WORDS >> last.bits; index += TEAM)
                bin_layers(tiles, access, tile, clip, index, layers, step);
            layer = layers.high + 1;
        }
    }
}

/* A group has under 2^20 tiles, so these cannot overflow. */
struct state_counts {
    u32 by_state[MAX_STATES];
};

/* Adds to the counts of states 1 and up, which are kept in the staging buffer. */
INLINE void count_by_state(const struct tiles *tiles, struct group group, const struct access *access,
                           LOCAL struct state_counts *counts) {
    const struct tile_params *params = &tiles->params;
    for (u32 state = ITEM; state < params->states; state += ITEMS) counts->by_state[state] = 0;
    BARRIER();
    struct share share = share_of_range(group, access, TEAMS);
    FOR_EACH_TEAM (tile, share) {
        struct clip clip = clip_tile(tiles, access->request, tile);
        GLOBAL const u64 *words = cells_of(tiles, tile, params->dims, params->parity);
        for (u32 index = MEMBER; !clip.is_empty && index < cell_words(params->dims); index += TEAM) {
            for (u64 rest = clipped_word(params, clip, words, index); rest;) {
                struct state_set set = cells_like(state_planes_of(params), words + index, LOWEST_BIT(rest));
                (void)LOCAL_ADD(&counts->by_state[set.state], POPCOUNT(rest & set.cells));
                rest &= ~set.cells;
            }
        }
    }
    BARRIER();
    for (u32 state = 1 + ITEM; state < params->states; state += ITEMS)
        add_to_count(staged_count(access->staging, state - 1), counts->by_state[state]);
}

#endif
