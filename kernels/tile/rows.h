/* One generation of a 2D window's live cells. Each lane, or each work-item of a team, holds a block of consecutive
 * rows, so only a block's first and last rows are exchanged. */
#ifndef NDLIFE_TILE_ROWS_H
#define NDLIFE_TILE_ROWS_H

#include "common/rule_circuits.h"
#include "tile/gates.h"
#include "tile/step_kind.h"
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

INLINE void advance_moore(word *rows, u32 generation, struct rule_masks rule, bool is_life,
                          LOCAL struct row_exchange *exchange) {
    word triples[OWN_WORDS + 2][2]; /* from the row above the block to the row below */
    sum_row(rows[0], triples[1]);
    sum_row(rows[OWN_WORDS - 1], triples[OWN_WORDS]);
    exchange_triples(rows, triples, generation, exchange);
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

#ifdef RULE_GATES
#define APPLY_GATE(gate)                                                                                               \
    signals[operand_of(gate, GATE_OUTPUT)] =                                                                           \
        CHOICE(signals[operand_of(gate, GATE_SELECTOR)], signals[operand_of(gate, GATE_IF_SET)],                       \
               signals[operand_of(gate, GATE_IF_CLEAR)]);

/* A program for a table always has its circuit built in, since a GPU cannot index registers. RULE_GATES lists the gates
 * as calls of APPLY_GATE. */
INLINE word apply_gates(const word *square, const word *total) {
    word signals[MAX_SIGNALS];
    signals[SIGNAL_ZERO] = splat(0);
    signals[SIGNAL_ONE] = splat(~0UL);
    UNROLL
    for (u32 cell = 0; cell < 9; cell++) signals[SIGNAL_CELLS + cell] = square[cell];
    FOR_PLANES (plane, 4) signals[SIGNAL_TOTAL + plane] = total[plane];
    RULE_GATES
    return signals[RULE_RESULT];
}
#endif

/* For any stencil. */
INLINE void advance_squares(word *rows, struct outer_rows outer, struct step_kind kind, struct rule_masks rule) {
    word above = outer.above;
    UNROLL_ON_GPU
    for (u32 own = 0; own < OWN_WORDS; own++) {
        word row = rows[own], below = own + 1 < OWN_WORDS ? rows[(own + 1) % OWN_WORDS] : outer.below;
        word square[9] = {above << 1, above, above >> 1, row << 1, row, row >> 1, below << 1, below, below >> 1};
        word total[MAX_FUSED_PLANES];
        sum_square(square, kind.stencil, total, kind.planes);
        rows[own] = apply_masks(rule, total, POPCOUNT((u32)kind.stencil), row);
#ifdef RULE_GATES
        rows[own] = apply_gates(square, total);
#endif
        above = row;
    }
}

#ifndef __OPENCL_C_VERSION__
/* The host has no compiler at hand, so it takes each gate through all the rows. */
SHARED_CODE void interpret_gates(const u32 *circuit, word *rows, struct outer_rows outer) {
    word columns[3][OWN_WORDS + 2], values[MAX_SIGNALS][OWN_WORDS], triples[3][2];
    for (u32 y = 0; y < OWN_WORDS + 2; y++) {
        word row = y == 0 ? outer.above : y > OWN_WORDS ? outer.below : rows[y - 1], total[MAX_FUSED_PLANES];
        columns[0][y] = row << 1, columns[1][y] = row, columns[2][y] = row >> 1;
        sum_row(row, triples[y % 3]);
        if (y < 2) continue;
        add_three(triples[0], triples[1], triples[2], 2, total, 4);
        FOR_PLANES (plane, 4) values[SIGNAL_TOTAL + plane][y - 2] = total[plane];
        values[SIGNAL_ZERO][y - 2] = splat(0);
        values[SIGNAL_ONE][y - 2] = splat(~0UL);
    }
    const word *signals[MAX_SIGNALS];
    for (u32 input = 0, cell = (u32)-SIGNAL_CELLS; input < INPUT_SIGNALS; input++, cell++)
        signals[input] = cell < 9 ? &columns[cell % 3][cell / 3] : values[input];
    for (const u32 *gate = circuit + FIRST_GATE, *end = gate + circuit[GATE_COUNT]; gate < end; gate++) {
        const word *selector = signals[operand_of(*gate, GATE_SELECTOR)];
        const word *set = signals[operand_of(*gate, GATE_IF_SET)], *clear = signals[operand_of(*gate, GATE_IF_CLEAR)];
        word *output = values[operand_of(*gate, GATE_OUTPUT)];
        signals[operand_of(*gate, GATE_OUTPUT)] = output;
        UNROLL
        for (u32 own = 0; own < OWN_WORDS; own++) output[own] = choose(selector[own], set[own], clear[own]);
    }
    for (u32 own = 0; own < OWN_WORDS; own++) rows[own] = signals[circuit[GATE_RESULT]][own];
}
#endif

INLINE void advance_rows(const struct tiles *tiles, word *rows, u32 generation, struct step_kind kind,
                         struct rule_masks rule, LOCAL struct row_exchange *exchange) {
    (void)tiles;
    if (kind.stencil == MOORE_2D && kind.circuit != TABLE_CIRCUIT)
        advance_moore(rows, generation, rule, kind.circuit == LIFE_CIRCUIT, exchange);
#ifndef __OPENCL_C_VERSION__
    else if (kind.circuit == TABLE_CIRCUIT)
        interpret_gates(tiles->rule, rows, exchange_rows(rows, generation, exchange));
#endif
    else
        advance_squares(rows, exchange_rows(rows, generation, exchange), kind, rule);
}

#endif
