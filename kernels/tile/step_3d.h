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

/* The nine tiles of one layer of tiles, as the three that hold the word before this one, this one and the next. */
INLINE void find_rows(const struct tiles *tiles, GLOBAL const u32 *links, u32 index, GLOBAL const u64 **around) {
    UNROLL for (u32 x = 0; x < 3; x++) {
        GLOBAL const u64 *level = cells_of(tiles, links[3 + x], 3, tiles->is.parity) + index;
        around[x] = index ? level - LANES : cells_of(tiles, links[x], 3, tiles->is.parity) + LAYER_WORDS - LANES;
        around[3 + x] = level;
        around[6 + x] =
            index + LANES < LAYER_WORDS ? level + LANES : cells_of(tiles, links[6 + x], 3, tiles->is.parity);
    }
}

/* Sums the 3 x 3 squares in one layer, and gives the cells at their middles. */
INLINE word sum_layer(GLOBAL const u64 *const *around, u32 layer, word *sum, u32 planes) {
    struct rows before = load_rows(around, layer * LAYER_WORDS), rows = load_rows(around + 3, layer * LAYER_WORDS),
                after = load_rows(around + 6, layer * LAYER_WORDS);
    word own[2], rim[2], west[2], east[2];
    sum_along_y(before.own, rows.own, after.own, own);
    sum_along_y(before.rim, rows.rim, after.rim, rim);
    UNROLL for (u32 plane = 0; plane < 2; plane++) {
        west[plane] = choose(splat(FIRST_COLUMN), rim[plane] >> 31, own[plane] << 1);
        east[plane] = choose(splat(LAST_COLUMN), rim[plane] << 31, own[plane] >> 1);
    }
    add_three(west, own, east, 2, sum, planes);
    return rows.own;
}

/* `planes` is a constant from 3 to 5. */
INLINE void advance_3d(const struct tiles *tiles, u32 tile, struct rule_masks rule, u32 planes, word *next) {
    u32 terms = planes < 4 ? planes : 4, largest = planes < 5 ? (1U << planes) - 1 : 27;
    GLOBAL const u32 *links = tiles->links + (u64)tile * 27;
    for (u32 part = 0; part < LAYER_PARTS; part++) {
        GLOBAL const u64 *around[9];
        word sums[LAYERS + 2][MAX_FUSED_PLANES], cells[LAYERS + 2];
        UNROLL for (u32 z = 0; z < LAYERS + 2; z++) {
            if (z <= 1 || z == LAYERS + 1) find_rows(tiles, links + (z <= 1 ? 9 * z : 18), own_index(part), around);
            cells[z] = sum_layer(around, (z + LAYERS - 1) % LAYERS, sums[z], terms);
            if (z < 2) continue;
            word total[MAX_FUSED_PLANES];
            add_three(sums[z - 2], sums[z - 1], sums[z], terms, total, planes);
            next[(z - 2) * LAYER_PARTS + part] = apply_masks(rule, total, largest, cells[z - 1]);
        }
    }
}

/* Nine marks for the cells of some layers. */
INLINE u32 marks_in_layers(const word *cells, u32 first, u32 last) {
    word parts[LAYER_PARTS], any = splat(0);
    UNROLL for (u32 part = 0; part < LAYER_PARTS; part++) {
        parts[part] = splat(0);
        UNROLL for (u32 z = 0; z < LAYERS; z++) if (z >= first && z <= last) parts[part] |=
            cells[z * LAYER_PARTS + part];
        any |= parts[part];
    }
    u64 first_row = own_index(0) == 0 ? LANE(parts[0], 0) << 32 : 0;
    u64 last_row =
        own_index(LAYER_PARTS - 1) + LANES == LAYER_WORDS ? LANE(parts[LAYER_PARTS - 1], LANES - 1) >> 32 : 0;
    return marks_along_x(first_row, FIRST_COLUMN, LAST_COLUMN) |
           marks_along_x(or_of_lanes(any), FIRST_COLUMN, LAST_COLUMN) << 3 |
           marks_along_x(last_row, FIRST_COLUMN, LAST_COLUMN) << 6;
}

/* The directions of the tiles that touch any of these cells. */
INLINE u32 marks_3d(const word *cells) {
    return marks_in_layers(cells, 0, 0) | marks_in_layers(cells, 0, LAYERS - 1) << 9 |
           marks_in_layers(cells, LAYERS - 1, LAYERS - 1) << 18;
}

#endif
