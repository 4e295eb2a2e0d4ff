/* 4D: a tile is 8 cells a side. A word is a square in x and y, and its index is z + 8 * w. A generation is two cycles,
 * each of which sums over 3 x 3 tiles: the first along x and y, and the second along z and w.
 *
 * Every cache line of the sums holds words of the first and last z. So the first cycle also copies those two faces out,
 * and the neighbours along z read only that copy. */
#ifndef NDLIFE_TILE_STEP_4D_H
#define NDLIFE_TILE_STEP_4D_H

#include "tile/axes.h"

enum { PARTS_4D = SIDE_4D / SPAN };
#define FIRST_X 0x0101010101010101UL
#define FIRST_Y 0xffUL

/* Where a plane of the sums lies in a record. The faces follow the last, with the planes of each w together. */
INLINE u32 sums_at(const struct tiles *tiles, u32 plane) {
    return state_words(&tiles->params, 4) + plane * TILE_WORDS;
}

INLINE u32 face_at(const struct tiles *tiles, u32 terms, bool is_last, u32 w) {
    return sums_at(tiles, terms) + (is_last * SIDE_4D + w) * terms;
}

/* The records of a row of the 3 x 3 tiles that a cycle reads. */
INLINE struct line row_of(const struct tiles *tiles, u32 tile, u32 pass, u32 row) {
    GLOBAL const u32 *links = links_of(tiles, tile);
    struct line line = {record_to_read(tiles, links[direction_4d(pass, 3 * row)]),
                        record_to_read(tiles, links[direction_4d(pass, 3 * row + 1)]),
                        record_to_read(tiles, links[direction_4d(pass, 3 * row + 2)])};
    return line;
}

/* A GPU skips the loads from tile 0. A CPU would lose more by the branch. */
INLINE bool is_skipped(const struct tiles *tiles, GLOBAL const u64 *record) {
    return GPU_SHAPE && record == tiles->pages[0];
}

INLINE word read_word(const struct tiles *tiles, GLOBAL const u64 *record, u32 at) {
    return is_skipped(tiles, record) ? splat(0) : load_word(record + at);
}

/* One 64-bit word, in every lane. */
INLINE word read_lane(const struct tiles *tiles, GLOBAL const u64 *record, u32 at) {
    return splat(is_skipped(tiles, record) ? 0 : record[at]);
}

struct square {
    struct line rows[3];
};

INLINE struct square square_of(const struct tiles *tiles, u32 tile, u32 pass) {
    struct square square = {{row_of(tiles, tile, pass, 0), row_of(tiles, tile, pass, 1), row_of(tiles, tile, pass, 2)}};
    return square;
}

/* Gives each lane the dirty bits of one row of tiles: for cells on the low side, anywhere, and on the high side. */
INLINE word dirty_in_row(word cells, word low, word high, u32 pass, u32 row) {
    return (WHERE((cells & low) != splat(0)) & 1UL << direction_4d(pass, 3 * row)) |
           (WHERE(cells != splat(0)) & 1UL << direction_4d(pass, 3 * row + 1)) |
           (WHERE((cells & high) != splat(0)) & 1UL << direction_4d(pass, 3 * row + 2));
}

/* The tiles that a generation's first cycle must step for these cells. */
INLINE u32 dirty_in_xy(word cells) {
    word low = splat(FIRST_X), high = splat(FIRST_X << 7);
    return (u32)or_of_lanes(dirty_in_row(cells & FIRST_Y, low, high, 0, 0) | dirty_in_row(cells, low, high, 0, 1) |
                            dirty_in_row(cells & FIRST_Y << 56, low, high, 0, 2));
}

/* The same for the second, from one part of the sums at the first w, at any, and at the last. */
INLINE u32 dirty_in_zw(word first, word any, word last, u32 index) {
    word z = LANE_NUMBERS + (u64)index, low = WHERE(z == splat(0)), high = WHERE(z == splat(SIDE_4D - 1));
    return (u32)or_of_lanes(dirty_in_row(first, low, high, 1, 0) | dirty_in_row(any, low, high, 1, 1) |
                            dirty_in_row(last, low, high, 1, 2));
}

INLINE void sum_square_4d(const struct tiles *tiles, const struct square *square, const struct axis *x,
                          const struct axis *y, u32 index, word *sum, u32 terms) {
    word triples[3][2];
    UNROLL
    for (u32 row = 0; row < 3; row++) {
        struct adder adder = {splat(0), splat(0)};
        struct line line = square->rows[row];
        triples[row][0] = add_bits(&adder, 0, read_word(tiles, line.low, index), read_word(tiles, line.own, index),
                                   read_word(tiles, line.high, index), x);
        triples[row][1] = adder.carry;
    }
    struct adder adder = {splat(0), splat(0)};
    FOR_PLANES (plane, 2)
        sum[plane] = add_bits(&adder, plane, triples[0][plane], triples[1][plane], triples[2][plane], y);
    finish_sum(adder, sum, 2, terms, MAX_FUSED_PLANES);
}

/* Prefetches an eighth of what the first cycle will read and write for a tile. */
INLINE void prefetch_xy(const struct tiles *tiles, const struct square *square, GLOBAL const u64 *record, u32 w,
                        u32 terms) {
    UNROLL
    for (u32 row = 0; row < 3; row++) {
        PREFETCH(square->rows[row].low + w * SIDE_4D);
        PREFETCH(square->rows[row].own + w * SIDE_4D);
        PREFETCH(square->rows[row].high + w * SIDE_4D);
    }
    FOR_PLANES (plane, terms) PREFETCH(record + sums_at(tiles, plane) + w * SIDE_4D);
    PREFETCH(record + face_at(tiles, terms, false, 2 * w));
}

INLINE u32 sum_along_xy(const struct tiles *tiles, u32 tile, u32 upcoming, u32 terms) {
    struct axis x = axis_in_tile(tiles, tile, 0, axis_of(&tiles->params, 0));
    struct axis y = axis_in_tile(tiles, tile, 1, axis_of(&tiles->params, 1));
    struct square square = square_of(tiles, tile, 0), soon = GPU_SHAPE ? square : square_of(tiles, upcoming, 0);
    GLOBAL u64 *record = record_of(tiles, tile);
    u32 dirty_mask = 0, last_z = layers_of(tiles, tile, 2, SIDE_4D).own - 1;
    for (u32 part = 0; part < PARTS_4D; part++) {
        word first = splat(0), any = splat(0), last = splat(0);
        UNROLL_ON_CPU
        for (u32 w = 0, z = own_index(part); w < SIDE_4D; w++) {
            if (!GPU_SHAPE && part == 0) prefetch_xy(tiles, &soon, record_of(tiles, upcoming), w, terms);
            word sum[MAX_FUSED_PLANES];
            sum_square_4d(tiles, &square, &x, &y, w * SIDE_4D + z, sum, terms);
            last = splat(0);
            FOR_PLANES (plane, terms) {
                store_word(record + sums_at(tiles, plane) + w * SIDE_4D + z, sum[plane]);
                if (z == 0) record[face_at(tiles, terms, false, w) + plane] = LANE(sum[plane], 0);
                if (last_z - z < LANES) record[face_at(tiles, terms, true, w) + plane] = LANE(sum[plane], last_z - z);
                last |= sum[plane];
            }
            if (w == 0) first = last;
            any |= last;
        }
        dirty_mask |= dirty_in_zw(first, any, last, own_index(part));
    }
    return dirty_mask;
}

/* Sums one part of a layer along z. `planes` is 3 or, so that no total saturates, 7. */
INLINE void sum_along_z(const struct tiles *tiles, struct line row, u32 z, u32 last_z, u32 w, word *sum, u32 planes) {
    u32 terms = square_planes(planes);
    word lanes = LANE_NUMBERS + (u64)z;
    struct adder adder = {splat(0), splat(0)};
    FOR_PLANES (plane, terms) {
        u32 at = sums_at(tiles, plane) + w * SIDE_4D + z;
        u32 below = face_at(tiles, terms, true, w) + plane, above = face_at(tiles, terms, false, w) + plane;
        bool is_last = z + LANES > last_z;
        word before = read_lane(tiles, z ? row.own : row.low, z ? at - 1 : below);
        word after = read_lane(tiles, is_last ? row.high : row.own, is_last ? above : at + LANES);
        word middle = read_word(tiles, row.own, at);
        word low = SLIDE_UP(before, middle), high = SLIDE_DOWN(middle, after);
        if (LANES > 1 && last_z + 1 < SIDE_4D) high = choose(WHERE(lanes == splat(last_z)), after, high);
        sum[plane] = add_plane(&adder, plane, low, high, middle);
    }
    finish_sum(adder, sum, terms, planes_for_axes(3, planes), MAX_FUSED_PLANES);
}

/* Prefetches an eighth of what the second cycle will read and write for a tile. */
INLINE void prefetch_zw(const struct tiles *tiles, const struct square *square, GLOBAL const u64 *record, u32 w,
                        u32 terms) {
    PREFETCH(record + w * SIDE_4D);
    FOR_PLANES (plane, terms) PREFETCH(square->rows[1].own + sums_at(tiles, plane) + w * SIDE_4D);
    PREFETCH(square->rows[1].low + face_at(tiles, terms, true, w));
    PREFETCH(square->rows[1].high + face_at(tiles, terms, false, w));
    UNROLL
    for (u32 row = 0; row < 3; row += 2) {
        if (w != 2 * row) continue;
        u32 layer = row ? 0 : SIDE_4D - 1;
        FOR_PLANES (plane, terms) PREFETCH(square->rows[row].own + sums_at(tiles, plane) + layer * SIDE_4D);
        PREFETCH(square->rows[row].low + face_at(tiles, terms, true, layer));
        PREFETCH(square->rows[row].high + face_at(tiles, terms, false, layer));
    }
}

/* The sums along z stay in registers while the layers along w stream by. */
INLINE u32 finish_along_zw(const struct tiles *tiles, u32 tile, u32 upcoming, struct rule_masks rule, u32 planes) {
    struct square square = square_of(tiles, tile, 1), soon = GPU_SHAPE ? square : square_of(tiles, upcoming, 1);
    struct layers layers = layers_of(tiles, tile, 3, SIDE_4D);
    struct inside_words inside = inside_words_of(tiles, tile);
    u32 terms = planes_for_axes(3, planes), last_z = layers_of(tiles, tile, 2, SIDE_4D).own - 1;
    word any = splat(0);
    for (u32 part = 0; part < PARTS_4D; part++) {
        word below[MAX_FUSED_PLANES], level[MAX_FUSED_PLANES], above[MAX_FUSED_PLANES], total[MAX_PLANES];
        u32 z = own_index(part);
        sum_along_z(tiles, square.rows[0], z, last_z, layers.below - 1, below, planes);
        sum_along_z(tiles, square.rows[1], z, last_z, 0, level, planes);
        UNROLL_ON_CPU
        for (u32 w = 0; w < SIDE_4D; w++) {
            if (w >= layers.own) continue;
            if (!GPU_SHAPE && part == 0)
                prefetch_zw(tiles, &soon, record_of(tiles, upcoming), w, square_planes(planes));
            bool is_last = w + 1 == layers.own;
            sum_along_z(tiles, is_last ? square.rows[2] : square.rows[1], z, last_z, is_last ? 0 : w + 1, above,
                        planes);
            struct adder adder = {splat(0), splat(0)};
            FOR_PLANES (plane, terms) {
                total[plane] = add_plane(&adder, plane, below[plane], level[plane], above[plane]);
                below[plane] = level[plane];
                level[plane] = above[plane];
            }
            finish_sum(adder, total, terms, planes, planes);
            any |= finish_word(tiles, rule, record_of(tiles, tile), w * SIDE_4D + z, inside, total, planes, planes);
        }
    }
    return dirty_in_xy(any);
}

/* Returns this work-item's part of the dirty mask, with HOLDS_CELLS. */
INLINE u32 advance_4d(const struct tiles *tiles, u32 tile, u32 upcoming, struct rule_masks rule, u32 planes) {
    return step_mask_of(tiles, tile,
                        tiles->params.pass ? finish_along_zw(tiles, tile, upcoming, rule, planes)
                                           : sum_along_xy(tiles, tile, upcoming, square_planes(planes)));
}

/* The dirty mask with which a generation starts. */
INLINE u32 dirty_4d(const word *cells) {
    word any = splat(0);
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) any |= cells[own];
    return dirty_in_xy(any);
}

#endif
