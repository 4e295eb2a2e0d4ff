/* 2D: a tile and a rim of its neighbours make a 64 x 64 window, which advances up to RIM generations in registers. Each
 * lane, or each work-item of a team, holds a block of consecutive rows, so only a block's first and last rows are
 * exchanged. */
#ifndef NDLIFE_TILE_STEP_2D_H
#define NDLIFE_TILE_STEP_2D_H

#include "common/rule_circuits.h"
#include "tile/team.h"

/* Sums each cell with the two beside it, into two planes. */
INLINE void sum_row(word row, word *triples) {
    triples[0] = xor3(row << 1, row >> 1, row);
    triples[1] = majority(row << 1, row >> 1, row);
}

#if GPU_SHAPE
/* The odd pitch avoids bank conflicts in local memory. */
enum { BLOCK_PITCH = OWN_WORDS + 1 };
struct row_exchange {
    u64 blocks[GROUP_SIZE * BLOCK_PITCH];
    u64 firsts[2][GROUP_SIZE], lasts[2][GROUP_SIZE];
};

/* Converts between interleaved rows, which load coalesced, and blocks. With 8 members of 8 rows it is its own
 * inverse. */
INLINE void transpose_rows(word *rows, bool to_blocks, LOCAL struct row_exchange *exchange) {
    (void)to_blocks;
    BARRIER();
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++)
        exchange->blocks[(ITEM - MEMBER + own) * BLOCK_PITCH + MEMBER] = rows[own];
    BARRIER();
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) rows[own] = exchange->blocks[ITEM * BLOCK_PITCH + own];
}

/* Alternate generations use alternate arrays, so one barrier is enough. */
INLINE void exchange_edge_rows(const word *rows, word (*triples)[2], u32 generation,
                               LOCAL struct row_exchange *exchange) {
    exchange->firsts[generation % 2][ITEM] = rows[0];
    exchange->lasts[generation % 2][ITEM] = rows[OWN_WORDS - 1];
    BARRIER();
    sum_row(exchange->lasts[generation % 2][(ITEM - 1) % ITEMS], triples[0]);
    sum_row(exchange->firsts[generation % 2][(ITEM + 1) % ITEMS], triples[OWN_WORDS + 1]);
}
#else
struct row_exchange {
    u32 unused;
};

/* Each perfect shuffle moves one high bit of the row's number into the lane's. */
INLINE void transpose_rows(word *rows, bool to_blocks, struct row_exchange *exchange) {
    (void)exchange;
    enum { HALF = OWN_WORDS / 2 };
    UNROLL
    for (u32 round = 0; round < LANE_BITS; round++) {
        word was[OWN_WORDS];
        UNROLL
        for (u32 own = 0; own < OWN_WORDS; own++) was[own] = rows[own];
        UNROLL
        for (u64 pair = 0; pair < HALF; pair++) {
            if (to_blocks) {
                rows[2 * pair] = SHUFFLE(was[pair], was[pair + HALF], AT_ZIP_LOW);
                rows[2 * pair + 1] = SHUFFLE(was[pair], was[pair + HALF], AT_ZIP_HIGH);
            } else {
                rows[pair] = SHUFFLE(was[2 * pair], was[2 * pair + 1], AT_EVEN);
                rows[pair + HALF] = SHUFFLE(was[2 * pair], was[2 * pair + 1], AT_ODD);
            }
        }
    }
}

INLINE void exchange_edge_rows(const word *rows, word (*triples)[2], u32 generation, struct row_exchange *exchange) {
    (void)rows, (void)generation, (void)exchange;
    FOR_PLANES (plane, 2) {
        triples[0][plane] = SLIDE_UP(triples[OWN_WORDS][plane], triples[OWN_WORDS][plane]);
        triples[OWN_WORDS + 1][plane] = SLIDE_DOWN(triples[1][plane], triples[1][plane]);
    }
}
#endif

INLINE void gather_window(const struct tiles *tiles, u32 tile, word *rows) {
    GLOBAL const u32 *links = tiles->links + (u64)tile * 9;
    GLOBAL const u64 *around[9];
    UNROLL
    for (u32 direction = 0; direction < 9; direction++)
        around[direction] = cells_of(tiles, links[direction], 2, tiles->params.parity);
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) {
        u32 band = (own * SPAN + CORE - RIM) / CORE * 3, row = (own * SPAN + CORE - RIM) % CORE + own_index(0);
        rows[own] = load_word(around[band] + row) >> CORE | load_word(around[band + 1] + row) |
                    load_word(around[band + 2] + row) << CORE;
    }
}

/* Prefetches an eighth of what a tile's step will touch. Spread over the generations, the cache misses are hidden. */
INLINE void prefetch_window(const struct tiles *tiles, u32 tile, u32 eighth) {
    GLOBAL const u32 *links = tiles->links + (u64)tile * 9;
    u32 band = (eighth + 5) / 6 * 3, row = (eighth + 5) % 6 * 8;
    UNROLL
    for (u32 x = 0; x < 3; x++) PREFETCH(cells_of(tiles, links[band + x], 2, tiles->params.parity) + row);
    PREFETCH(cells_of(tiles, tile, 2, !tiles->params.parity) + row);
}

INLINE void advance_block(word *rows, u32 generation, struct rule_masks rule, bool is_life,
                          LOCAL struct row_exchange *exchange) {
    word triples[OWN_WORDS + 2][2]; /* from the row above the block to the row below */
    sum_row(rows[0], triples[1]);
    sum_row(rows[OWN_WORDS - 1], triples[OWN_WORDS]);
    exchange_edge_rows(rows, triples, generation, exchange);
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own += 2) {
        if (own + 2 < OWN_WORDS) {
            sum_row(rows[own + 1], triples[own + 2]);
            sum_row(rows[own + 2], triples[own + 3]);
        }
        word pair[3], total[MAX_FUSED_PLANES];
        add_triples(triples[own + 1], triples[own + 2], pair);
        UNROLL
        for (u32 second = 0; second < 2; second++) {
            u32 row = own + second;
            if (!is_life) add_three(triples[row], triples[row + 1], triples[row + 2], 2, total, 4);
            rows[row] = is_life ? apply_life(pair, triples[own + 3 * second], rows[row])
                                : apply_masks(rule, total, 9, rows[row]);
        }
    }
}

/* Three bits of a dirty mask: for cells on the low side along x, anywhere, and on the high side. */
INLINE u32 dirty_along_x(u64 bits, u64 low_side, u64 high_side) {
    return (u32)((bits & low_side) != 0) | (u32)(bits != 0) << 1 | (u32)((bits & high_side) != 0) << 2;
}

/* The directions of the windows that hold any of these cells. */
INLINE u32 dirty_2d(const word *cells) {
    word bands[3] = {splat(0), splat(0), splat(0)};
    UNROLL
    for (u32 own = 0; own < CORE / SPAN; own++) {
        if (own < RIM / SPAN) bands[0] |= cells[own];
        bands[1] |= cells[own];
        if (own >= (CORE - RIM) / SPAN) bands[2] |= cells[own];
    }
    u32 dirty_mask = 0;
    UNROLL
    for (u32 band = 0; band < 3; band++)
        dirty_mask |= dirty_along_x(or_of_lanes(bands[band]), 0xffUL << RIM, 0xffUL << CORE) << 3 * band;
    return dirty_mask;
}

/* Returns the tile's dirty mask, with HOLDS_CELLS. Errors spread from the window's edge by one cell per generation, and
 * so never reach the core. An idle team runs on tile 0, so that every work-item reaches each barrier. */
INLINE u32 advance_2d(const struct tiles *tiles, u32 tile, u32 upcoming, struct rule_masks rule, bool is_life,
                      LOCAL struct row_exchange *exchange) {
    word rows[OWN_WORDS], changed[CORE / SPAN], any_live = splat(0);
    gather_window(tiles, tile, rows);
    transpose_rows(rows, true, exchange);
    for (u32 generation = 0; generation < tiles->params.pass; generation++) {
        if (!GPU_SHAPE) prefetch_window(tiles, upcoming, generation);
        advance_block(rows, generation, rule, is_life, exchange);
    }
    transpose_rows(rows, false, exchange);
    if (GPU_SHAPE && !tile) return 0;
    GLOBAL u64 *out = cells_of(tiles, tile, 2, !tiles->params.parity);
    UNROLL
    for (u32 own = 0; own < CORE / SPAN; own++) {
        word next = rows[own + RIM / SPAN] & CORE_BITS;
        changed[own] = next ^ load_word(out + own_index(own));
        store_word(out + own_index(own), next);
        any_live |= next;
    }
    return dirty_2d(changed) | (or_of_lanes(any_live) ? HOLDS_CELLS : 0);
}

#endif
