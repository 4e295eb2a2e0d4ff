/* 3D: a tile is 32 x 16 x 8 cells, so a layer is eight 64-bit words of two rows each. The sums along y, x and z are
 * fused in registers while the layers stream by. A team's members take one word of the layer each. */
#ifndef NDLIFE_TILE_STEP_3D_H
#define NDLIFE_TILE_STEP_3D_H

#include "tile/step_2d.h"

enum { COLUMNS = 32, ROWS = 16, LAYERS = 8, LAYER_WORDS = 8, LAYER_PARTS = LAYER_WORDS / SPAN };
#define LOW_ROW 0x00000000ffffffffUL
#define FIRST_COLUMN 0x0000000100000001UL
#define LAST_COLUMN 0x8000000080000000UL

/* Some rows of the tile, and in `rim` the cells just beside them: the east tile's first column and the west's last. */
struct rows {
    word own, rim;
};

/* Where a grid cuts short a tile, or one that it links to below, as one part of its layers sees that. */
struct cut {
    struct layers x, y, z;
    word east_column;  /* the east tile's first, if it must be moved to follow this tile's last */
    word last_row;     /* if it is in this part */
    word inside;       /* the cells of this part that are in the grid */
    bool reaches_last; /* whether no row that is inside comes after this part */
};

INLINE bool is_cut(const struct cut *cut) {
    return cut->x.own + cut->x.below + cut->y.own + cut->y.below + cut->z.own + cut->z.below <
           2 * (COLUMNS + ROWS + LAYERS);
}

INLINE word rows_before(u32 index, u32 end) {
    word first = (LANE_NUMBERS + (u64)index) * 2UL;
    return (WHERE(first < splat(end)) & LOW_ROW) | (WHERE(first + 1UL < splat(end)) & ~LOW_ROW);
}

INLINE void cut_part(struct cut *cut, u32 index) {
    word inside_rows = rows_before(index, cut->y.own);
    cut->east_column = splat(cut->x.own < COLUMNS ? FIRST_COLUMN : 0);
    cut->last_row = inside_rows ^ rows_before(index, cut->y.own - 1);
    cut->inside = inside_rows & ((1UL << cut->x.own) - 1) * FIRST_COLUMN;
    cut->reaches_last = 2 * (index + LANES) >= cut->y.own;
}

/* In this file `cut` is null for a whole tile among whole ones, which makes for shorter code. */
INLINE struct rows rows_of(word west, word own, word east, const struct cut *cut) {
    if (cut) {
        west <<= splat(COLUMNS - cut->x.below);
        own |= (east & cut->east_column) << splat(cut->x.own);
    }
    struct rows rows = {own, choose(splat(LAST_COLUMN), west, east)};
    return rows;
}

INLINE struct rows load_rows(GLOBAL const u64 *const *west_to_east, u32 index, const struct cut *cut) {
    return rows_of(load_word(west_to_east[0] + index), load_word(west_to_east[1] + index),
                   load_word(west_to_east[2] + index), cut);
}

/* The rows before a part or after it. Only one word of them matters, which a cut tile puts in every lane. */
INLINE struct rows load_outer_rows(GLOBAL const u64 *const *west_to_east, u32 index, const struct cut *cut) {
    if (!cut) return load_rows(west_to_east, index, cut);
    return rows_of(splat(west_to_east[0][index]), splat(west_to_east[1][index]), splat(west_to_east[2][index]), cut);
}

/* From the links to a 3 x 3 layer of tiles, finds the word before `index`, the word at it and the word after it, each
 * in the west, middle and east tile. */
INLINE void find_rows(const struct tiles *tiles, GLOBAL const u32 *links, u32 index, const struct cut *cut,
                      GLOBAL const u64 **around) {
    u32 back = cut ? 1 : LANES, north_words = cut ? (cut->y.below + 1) / 2 : LAYER_WORDS;
    bool is_last = cut ? cut->reaches_last : index + LANES == LAYER_WORDS;
    UNROLL
    for (u32 x = 0; x < 3; x++) {
        GLOBAL const u64 *level = cells_of(tiles, links[3 + x], 3, tiles->params.parity) + index;
        around[x] = index ? level - back : cells_of(tiles, links[x], 3, tiles->params.parity) + north_words - back;
        around[3 + x] = level;
        around[6 + x] = is_last ? cells_of(tiles, links[6 + x], 3, tiles->params.parity) : level + LANES;
    }
}

/* These give each cell the one before it along y, or after it. */
INLINE word north_of(word before, word rows, u32 index, const struct cut *cut) {
    if (cut) before <<= splat(index ? 0 : cut->y.below % 2 * 32);
    return HALVES_UP(before, rows);
}

INLINE word south_of(word rows, word after, const struct cut *cut) {
    word south = HALVES_DOWN(rows, after);
    return cut ? choose(cut->last_row, after << 32 | (after & LOW_ROW), south) : south;
}

/* The same along x. With AVX-512 a choice and a rotation are one operation each. */
INLINE word west_of(struct rows rows) {
    halves own = AS_HALVES(LANES == 8 ? choose(splat(LAST_COLUMN), rows.rim, rows.own) : rows.own);
    return AS_WORD(own << 1 | (LANES == 8 ? own : AS_HALVES(rows.rim)) >> 31);
}

INLINE word east_of(struct rows rows) {
    halves own = AS_HALVES(LANES == 8 ? choose(splat(FIRST_COLUMN), rows.rim, rows.own) : rows.own);
    return AS_WORD(own >> 1 | (LANES == 8 ? own : AS_HALVES(rows.rim)) << 31);
}

/* A part of a layer, and what it adds to the totals of the layer after it, its own and the one before it. */
struct layer {
    word cells, sums[3][MAX_FUSED_PLANES];
};

INLINE u32 layer_planes(struct step_kind kind) {
    return kind.stencil == MOORE_3D && kind.planes > 3 ? 4 : 3;
}

/* The Moore sum is separable: along y, and then along x. */
INLINE void sum_moore(const struct rows *column, word *sum, u32 planes) {
    struct rows low = {xor3(column[0].own, column[2].own, column[1].own),
                       xor3(column[0].rim, column[2].rim, column[1].rim)};
    struct rows high = {majority(column[0].own, column[2].own, column[1].own),
                        majority(column[0].rim, column[2].rim, column[1].rim)};
    word west[2] = {west_of(low), west_of(high)}, own[2] = {low.own, high.own}, east[2] = {east_of(low), east_of(high)};
    add_three(west, own, east, 2, sum, planes);
}

INLINE void sum_layer(GLOBAL const u64 *const *around, u32 z, u32 index, struct step_kind kind, const struct cut *cut,
                      struct layer *layer) {
    struct rows before = load_outer_rows(around, z * LAYER_WORDS, cut);
    struct rows rows = load_rows(around + 3, z * LAYER_WORDS, cut);
    struct rows after = load_outer_rows(around + 6, z * LAYER_WORDS, cut);
    struct rows column[3] = {{north_of(before.own, rows.own, index, cut), north_of(before.rim, rows.rim, index, cut)},
                             rows,
                             {south_of(rows.own, after.own, cut), south_of(rows.rim, after.rim, cut)}};
    layer->cells = cut ? rows.own & cut->inside : rows.own;
    if (kind.stencil == MOORE_3D) {
        sum_moore(column, layer->sums[1], layer_planes(kind));
        FOR_PLANES (plane, layer_planes(kind)) layer->sums[0][plane] = layer->sums[2][plane] = layer->sums[1][plane];
        return;
    }
    word square[9] = {west_of(column[0]), column[0].own,      east_of(column[0]), west_of(rows),     rows.own,
                      east_of(rows),      west_of(column[2]), column[2].own,      east_of(column[2])};
    UNROLL
    for (u32 level = 0; level < 3; level++)
        sum_square(square, (u32)kind.stencil >> 9 * level, layer->sums[level], layer_planes(kind));
}

/* Gives each row three bits of a dirty mask: for its first cell, any of its cells, and its last. */
INLINE word dirty_in_rows(word cells) {
    halves rows = AS_HALVES(cells);
    return (cells & FIRST_COLUMN) | (AS_WORD(rows != 0) & 2 * FIRST_COLUMN) | (cells >> 29 & 4 * FIRST_COLUMN);
}

/* The directions of the tiles that touch some cells, given those of the first layer, of all layers, and of the last.
 * It adds HOLDS_CELLS if there are any `occupied` ones. */
INLINE u32 dirty_in_stack(word first, word any, word last, word occupied, u32 index) {
    word rows = dirty_in_rows(first) | dirty_in_rows(any) << 9 | dirty_in_rows(last) << 18;
    word number = LANE_NUMBERS + (u64)index;
    word first_row = WHERE(number == splat(0)) & LOW_ROW, last_row = WHERE(number == splat(LAYER_WORDS - 1)) & ~LOW_ROW;
    u64 both = or_of_lanes((rows & first_row) | rows << 3 | (rows << 6 & last_row) |
                           (WHERE(occupied != splat(0)) & (u64)HOLDS_CELLS));
    return (u32)(both | both >> 32);
}

/* One part of every layer of a tile, on its way through them. */
struct stack {
    GLOBAL const u32 *links;
    GLOBAL const u64 *around[9], *in, *upcoming;
    GLOBAL u64 *out;
    u32 index;
    word below[MAX_FUSED_PLANES];
    struct layer level;
    word occupied, first_changed, any_changed, last_changed;
};

INLINE void advance_layer(const struct tiles *tiles, struct stack *stack, u32 z, struct step_kind kind,
                          struct rule_masks rule, const struct cut *cut) {
    u32 terms = layer_planes(kind), cells = POPCOUNT((u32)kind.stencil), most = (1U << kind.planes) - 1;
    u64 at = (u64)z * LAYER_WORDS;
    for (u32 plane = 0; plane < 2 * (1 + tiles->params.countdown_planes); plane++)
        PREFETCH(stack->upcoming + at + (u64)plane * TILE_WORDS);
    bool is_last = z + 1 == (cut ? cut->z.own : LAYERS);
    if (is_last) find_rows(tiles, stack->links + 18, stack->index, cut, stack->around);
    struct layer above;
    sum_layer(stack->around, is_last ? 0 : z + 1, stack->index, kind, cut, &above);
    word total[MAX_FUSED_PLANES];
    add_three(stack->below, stack->level.sums[1], above.sums[2], terms, total, kind.planes);
    word next = apply_masks(rule, total, cells < most ? cells : most, stack->level.cells);
    struct outcome outcome =
        store_next(tiles, stack->in + at, stack->out + at, stack->level.cells, cut ? next & cut->inside : next);
    stack->occupied |= outcome.occupied;
    if (z == 0) stack->first_changed = outcome.changed;
    stack->any_changed |= outcome.changed;
    stack->last_changed = outcome.changed;
    stack->level.cells = above.cells;
    FOR_PLANES (plane, terms) {
        stack->below[plane] = stack->level.sums[0][plane];
        stack->level.sums[0][plane] = above.sums[0][plane];
        stack->level.sums[1][plane] = above.sums[1][plane];
    }
}

/* Advances one part of every layer, and returns its dirty mask, with HOLDS_CELLS. */
INLINE u32 advance_stack(const struct tiles *tiles, u32 tile, u32 upcoming, u32 index, struct step_kind kind,
                         struct rule_masks rule, const struct cut *cut) {
    struct stack stack;
    stack.links = tiles->links + (u64)tile * 27;
    stack.in = cells_of(tiles, tile, 3, tiles->params.parity) + index;
    stack.out = cells_of(tiles, tile, 3, !tiles->params.parity) + index;
    stack.upcoming = record_of(tiles, upcoming);
    stack.index = index;
    stack.occupied = stack.first_changed = stack.any_changed = stack.last_changed = splat(0);
    find_rows(tiles, stack.links, index, cut, stack.around);
    sum_layer(stack.around, (cut ? cut->z.below : LAYERS) - 1, index, kind, cut, &stack.level);
    FOR_PLANES (plane, layer_planes(kind)) stack.below[plane] = stack.level.sums[0][plane];
    find_rows(tiles, stack.links + 9, index, cut, stack.around);
    sum_layer(stack.around, 0, index, kind, cut, &stack.level);
    if (cut) {
        for (u32 z = 0; z < cut->z.own; z++) advance_layer(tiles, &stack, z, kind, rule, cut);
    } else {
        UNROLL_ON_CPU
        for (u32 z = 0; z < LAYERS; z++) advance_layer(tiles, &stack, z, kind, rule, cut);
    }
    return dirty_in_stack(stack.first_changed, stack.any_changed, stack.last_changed, stack.occupied, index);
}

INLINE u32 advance_3d(const struct tiles *tiles, u32 tile, u32 upcoming, struct step_kind kind,
                      struct rule_masks rule) {
    struct cut cut;
    cut.x = layers_of(tiles, tile, 0, COLUMNS);
    cut.y = layers_of(tiles, tile, 1, ROWS);
    cut.z = layers_of(tiles, tile, 2, LAYERS);
    u32 step_mask = 0;
    for (u32 part = 0; part < LAYER_PARTS; part++) {
        u32 index = own_index(part);
        if (!is_cut(&cut)) {
            step_mask |= advance_stack(tiles, tile, upcoming, index, kind, rule, 0);
        } else if (2 * index < cut.y.own) {
            cut_part(&cut, index);
            step_mask |= advance_stack(tiles, tile, upcoming, index, kind, rule, &cut);
        }
    }
    return step_mask;
}

INLINE u32 dirty_3d(const word *cells) {
    u32 dirty_mask = 0;
    UNROLL
    for (u32 part = 0; part < LAYER_PARTS; part++) {
        word any = splat(0);
        UNROLL
        for (u32 z = 0; z < LAYERS; z++) any |= cells[z * LAYER_PARTS + part];
        dirty_mask |=
            dirty_in_stack(cells[part], any, cells[(LAYERS - 1) * LAYER_PARTS + part], splat(0), own_index(part));
    }
    return dirty_mask;
}

#endif
