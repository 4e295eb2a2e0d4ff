/* The rows of a 2D window, and their sums. Each lane, or each work-item of a team, holds a block of consecutive
 * rows, so only a block's first and last rows are exchanged. */
#ifndef NDLIFE_TILE_ROWS_H
#define NDLIFE_TILE_ROWS_H

#include "common/rule_circuits.h"
#include "tile/team.h"

/* Sums each cell with the two beside it, into two planes. */
INLINE void sum_row(word row, word *triples) {
    triples[0] = xor3(row << 1, row >> 1, row);
    triples[1] = majority(row << 1, row >> 1, row);
}

/* The rows beside a block. */
struct outer_rows {
    word above, below;
};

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

/* A word for each of this work-item's rows, which is free between transpositions. */
INLINE LOCAL word *spare_rows(LOCAL struct row_exchange *exchange) {
    return exchange->blocks + ITEM * BLOCK_PITCH;
}

/* Alternate generations use alternate arrays, so one barrier is enough. */
INLINE struct outer_rows exchange_rows(const word *rows, u32 generation, LOCAL struct row_exchange *exchange) {
    exchange->firsts[generation % 2][ITEM] = rows[0];
    exchange->lasts[generation % 2][ITEM] = rows[OWN_WORDS - 1];
    BARRIER();
    struct outer_rows outer = {exchange->lasts[generation % 2][(ITEM - 1) % ITEMS],
                               exchange->firsts[generation % 2][(ITEM + 1) % ITEMS]};
    return outer;
}

INLINE void exchange_triples(const word *rows, word (*triples)[2], u32 generation,
                             LOCAL struct row_exchange *exchange) {
    struct outer_rows outer = exchange_rows(rows, generation, exchange);
    sum_row(outer.above, triples[0]);
    sum_row(outer.below, triples[OWN_WORDS + 1]);
}
#else
struct row_exchange {
    word spare[OWN_WORDS];
};

INLINE word *spare_rows(struct row_exchange *exchange) {
    return exchange->spare;
}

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

INLINE struct outer_rows exchange_rows(const word *rows, u32 generation, struct row_exchange *exchange) {
    (void)generation, (void)exchange;
    struct outer_rows outer = {SLIDE_UP(rows[OWN_WORDS - 1], rows[OWN_WORDS - 1]), SLIDE_DOWN(rows[0], rows[0])};
    return outer;
}

INLINE void exchange_triples(const word *rows, word (*triples)[2], u32 generation, struct row_exchange *exchange) {
    (void)rows, (void)generation, (void)exchange;
    FOR_PLANES (plane, 2) {
        triples[0][plane] = SLIDE_UP(triples[OWN_WORDS][plane], triples[OWN_WORDS][plane]);
        triples[OWN_WORDS + 1][plane] = SLIDE_DOWN(triples[1][plane], triples[1][plane]);
    }
}
#endif

/* The sum of those of 3 x 3 cells that a constant stencil has. The compiler drops the adders of the others. */
INLINE void sum_square(const word *square, u32 stencil, word *sum, u32 planes) {
    word triples[3][2];
    UNROLL
    for (u32 y = 0; y < 3; y++) {
        word cells[3];
        UNROLL
        for (u32 x = 0; x < 3; x++) cells[x] = stencil >> (3 * y + x) & 1 ? square[3 * y + x] : splat(0);
        triples[y][0] = XOR3(cells[0], cells[2], cells[1]);
        triples[y][1] = MAJORITY(cells[0], cells[2], cells[1]);
    }
    add_three(triples[0], triples[2], triples[1], 2, sum, planes);
}

#endif
