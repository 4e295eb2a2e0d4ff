/* 3D: a tile is 32 x 16 x 8 cells, so a layer is eight 64-bit words of two rows each. The sums along y, x and z are
 * fused in registers while the layers stream by. A team's members take one word of the layer each. */
#ifndef NDLIFE_TILE_STEP_3D_H
#define NDLIFE_TILE_STEP_3D_H

#include "tile/step_2d.h"

enum { LAYERS = 8, LAYER_WORDS = 8, LAYER_PARTS = LAYER_WORDS / SPAN };
#define FIRST_COLUMN 0x0000000100000001UL
#define LAST_COLUMN 0x8000000080000000UL

/* Some rows of the tile, and in `rim` the cells just beside them: the east tile's first column and the west's last. */
struct rows {
    word own, rim;
};

INLINE struct rows load_rows(GLOBAL const u64 *const *west_to_east, u32 index) {
    struct rows rows = {
        load_word(west_to_east[1] + index),
        choose(splat(LAST_COLUMN), load_word(west_to_east[0] + index), load_word(west_to_east[2] + index))};
    return rows;
}

INLINE void sum_along_y(word before, word rows, word after, word *sum) {
    word up = rows << 32 | SLIDE_UP(before, rows) >> 32, down = rows >> 32 | SLIDE_DOWN(rows, after) << 32;
    sum[0] = xor3(up, down, rows);
    sum[1] = majority(up, down, rows);
}

/* From the links to a 3 x 3 layer of tiles, finds the word before `index`, the word at it and the word after it, each
 * in the west, middle and east tile. */
INLINE void find_rows(const struct tiles *tiles, GLOBAL const u32 *links, u32 index, GLOBAL const u64 **around) {
    UNROLL
    for (u32 x = 0; x < 3; x++) {
        GLOBAL const u64 *level = cells_of(tiles, links[3 + x], 3, tiles->params.parity) + index;
        around[x] = index ? level - LANES : cells_of(tiles, links[x], 3, tiles->params.parity) + LAYER_WORDS - LANES;
        around[3 + x] = level;
        around[6 + x] =
            index + LANES < LAYER_WORDS ? level + LANES : cells_of(tiles, links[6 + x], 3, tiles->params.parity);
    }
}

/* Sums the 3 x 3 squares in one layer, and gives the cells at their middles. */
INLINE word sum_layer(GLOBAL const u64 *const *around, u32 layer, word *sum, u32 planes) {
    struct rows before = load_rows(around, layer * LAYER_WORDS), rows = load_rows(around + 3, layer * LAYER_WORDS),
                after = load_rows(around + 6, layer * LAYER_WORDS);
    word own[2], rim[2], west[2], east[2];
    sum_along_y(before.own, rows.own, after.own, own);
    sum_along_y(before.rim, rows.rim, after.rim, rim);
    UNROLL
    for (u32 plane = 0; plane < 2; plane++) {
        west[plane] = choose(splat(FIRST_COLUMN), rim[plane] >> 31, own[plane] << 1);
        east[plane] = choose(splat(LAST_COLUMN), rim[plane] << 31, own[plane] >> 1);
    }
    add_three(west, own, east, 2, sum, planes);
    return rows.own;
}

/* Nine bits of a dirty mask, for one part of a layer. */
INLINE u32 dirty_in_layer(word cells, u32 index) {
    u64 first_row = index == 0 ? LANE(cells, 0) << 32 : 0;
    u64 last_row = index + LANES == LAYER_WORDS ? LANE(cells, LANES - 1) >> 32 : 0;
    return dirty_along_x(first_row, FIRST_COLUMN, LAST_COLUMN) |
           dirty_along_x(or_of_lanes(cells), FIRST_COLUMN, LAST_COLUMN) << 3 |
           dirty_along_x(last_row, FIRST_COLUMN, LAST_COLUMN) << 6;
}

/* The directions of the tiles that touch some cells, given those of the first layer, of all layers, and of the last. */
INLINE u32 dirty_in_stack(word first, word any, word last, u32 index) {
    return dirty_in_layer(first, index) | dirty_in_layer(any, index) << 9 | dirty_in_layer(last, index) << 18;
}

/* Advances one part of every layer, and returns its dirty mask, with HOLDS_CELLS. `planes` is a constant from 3 to
 * 5. */
INLINE u32 advance_stack(const struct tiles *tiles, u32 tile, u32 upcoming, u32 index, struct rule_masks rule,
                         u32 planes) {
    u32 terms = planes < 4 ? planes : 4, largest = planes < 5 ? (1U << planes) - 1 : 27;
    GLOBAL const u32 *links = tiles->links + (u64)tile * 27;
    GLOBAL u64 *out = cells_of(tiles, tile, 3, !tiles->params.parity) + index;
    GLOBAL const u64 *around[9];
    word below[MAX_FUSED_PLANES], level[MAX_FUSED_PLANES], above[MAX_FUSED_PLANES], total[MAX_FUSED_PLANES];
    find_rows(tiles, links, index, around);
    sum_layer(around, LAYERS - 1, below, terms);
    find_rows(tiles, links + 9, index, around);
    word alive = sum_layer(around, 0, level, terms);
    word any_live = splat(0), changed = splat(0), first_changed = splat(0), any_changed = splat(0);
    UNROLL_ON_CPU
    for (u32 z = 0; z < LAYERS; z++) {
        PREFETCH(record_of(tiles, upcoming) + z * LAYER_WORDS);
        PREFETCH(record_of(tiles, upcoming) + z * LAYER_WORDS + TILE_WORDS);
        if (z == LAYERS - 1) find_rows(tiles, links + 18, index, around);
        word alive_above = sum_layer(around, (z + 1) % LAYERS, above, terms);
        add_three(below, level, above, terms, total, planes);
        word next = apply_masks(rule, total, largest, alive);
        changed = next ^ load_word(out + z * LAYER_WORDS);
        store_word(out + z * LAYER_WORDS, next);
        any_live |= next;
        any_changed |= changed;
        if (z == 0) first_changed = changed;
        alive = alive_above;
        FOR_PLANES (plane, terms) {
            below[plane] = level[plane];
            level[plane] = above[plane];
        }
    }
    return dirty_in_stack(first_changed, any_changed, changed, index) | (or_of_lanes(any_live) ? HOLDS_CELLS : 0);
}

INLINE u32 advance_3d(const struct tiles *tiles, u32 tile, u32 upcoming, struct rule_masks rule, u32 planes) {
    u32 step_mask = 0;
    for (u32 part = 0; part < LAYER_PARTS; part++)
        step_mask |= advance_stack(tiles, tile, upcoming, own_index(part), rule, planes);
    return step_mask;
}

INLINE u32 dirty_3d(const word *cells) {
    u32 dirty_mask = 0;
    UNROLL
    for (u32 part = 0; part < LAYER_PARTS; part++) {
        word any = splat(0);
        UNROLL
        for (u32 z = 0; z < LAYERS; z++) any |= cells[z * LAYER_PARTS + part];
        dirty_mask |= dirty_in_stack(cells[part], any, cells[(LAYERS - 1) * LAYER_PARTS + part], own_index(part));
    }
    return dirty_mask;
}

#endif
