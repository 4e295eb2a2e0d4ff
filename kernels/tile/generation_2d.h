/* One generation of a 2D window's live cells, by each kind of circuit. */
#ifndef NDLIFE_TILE_GENERATION_2D_H
#define NDLIFE_TILE_GENERATION_2D_H

#include "tile/gates.h"
#include "tile/rows.h"
#include "tile/step_kind.h"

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

INLINE word next_row(word above, word row, word below, struct step_kind kind, struct rule_masks rule) {
    word square[9] = {above << 1, above, above >> 1, row << 1, row, row >> 1, below << 1, below, below >> 1};
    word total[MAX_FUSED_PLANES];
    sum_square(square, kind.stencil, total, kind.planes);
#ifdef RULE_GATES
    if (kind.circuit == TABLE_CIRCUIT) return apply_gates(square, total);
#endif
    return apply_masks(rule, total, POPCOUNT((u32)kind.stencil), row);
}

/* For any stencil. */
INLINE void advance_squares(word *rows, struct outer_rows outer, struct step_kind kind, struct rule_masks rule) {
    word above = outer.above;
    UNROLL_ON_GPU
    for (u32 own = 0; own < OWN_WORDS; own++) {
        word row = rows[own], below = own + 1 < OWN_WORDS ? rows[(own + 1) % OWN_WORDS] : outer.below;
        rows[own] = next_row(above, row, below, kind, rule);
        above = row;
    }
}

/* The same for a long circuit on a GPU, whose registers would not hold it for several rows. So that the loop needs no
 * index, the rows move through the block. */
INLINE void advance_in_turn(word *rows, struct outer_rows outer, struct step_kind kind, struct rule_masks rule) {
    word above = outer.above;
    NO_UNROLL
    for (u32 left = OWN_WORDS; left; left--) {
        word next = next_row(above, rows[0], left > 1 ? rows[1] : outer.below, kind, rule);
        above = rows[0];
        UNROLL
        for (u32 own = 1; own < OWN_WORDS; own++) rows[own - 1] = rows[own];
        rows[OWN_WORDS - 1] = next;
    }
}

#ifndef __OPENCL_C_VERSION__
/* Most gates have a constant operand, which need not be loaded. So SIGNAL_ONE has no words. */
INLINE void interpret_gate(u32 gate, const word *const *signals, word *output) {
    const word *selector = signals[operand_of(gate, GATE_SELECTOR)];
    u32 if_set = operand_of(gate, GATE_IF_SET), if_clear = operand_of(gate, GATE_IF_CLEAR);
    const word *set = signals[if_set], *clear = signals[if_clear];
#define SET_OUTPUT(value)                                                                                              \
    UNROLL                                                                                                             \
    for (u32 own = 0; own < OWN_WORDS; own++) output[own] = (value)
    if (if_set == SIGNAL_ONE) {
        SET_OUTPUT(selector[own] | clear[own]);
    } else if (if_clear == SIGNAL_ONE) {
        SET_OUTPUT(~selector[own] | set[own]);
    } else if (if_set == SIGNAL_ZERO) {
        SET_OUTPUT(~selector[own] & clear[own]);
    } else if (if_clear == SIGNAL_ZERO) {
        SET_OUTPUT(selector[own] & set[own]);
    } else {
        SET_OUTPUT(choose(selector[own], set[own], clear[own]));
    }
#undef SET_OUTPUT
}

/* The host has no compiler at hand, so it takes each gate through all the rows. */
SHARED_CODE void interpret_gates(const u32 *circuit, word *rows, struct outer_rows outer) {
    static const word zeros[OWN_WORDS];
    word columns[3][OWN_WORDS + 2], values[MAX_SIGNALS][OWN_WORDS], triples[OWN_WORDS + 2][2];
    UNROLL
    for (u32 y = 0; y < OWN_WORDS + 2; y++) {
        word row = y == 0 ? outer.above : y > OWN_WORDS ? outer.below : rows[y - 1], total[MAX_FUSED_PLANES];
        columns[0][y] = row << 1, columns[1][y] = row, columns[2][y] = row >> 1;
        sum_row(row, triples[y]);
        if (y < 2) continue;
        /* Two rows of totals start with the same two triples, which the compiler adds once. */
        add_three(triples[y - 1], triples[y % 2 ? y - 2 : y], triples[y % 2 ? y : y - 2], 2, total, 4);
        FOR_PLANES (plane, 4) values[SIGNAL_TOTAL + plane][y - 2] = total[plane];
    }
    const word *signals[MAX_SIGNALS];
    UNROLL
    for (u32 input = 0; input < INPUT_SIGNALS; input++) {
        u32 cell = input - SIGNAL_CELLS;
        signals[input] = input < SIGNAL_CELLS ? zeros : cell < 9 ? &columns[cell % 3][cell / 3] : values[input];
    }
    for (const u32 *gate = circuit + FIRST_GATE, *end = gate + circuit[GATE_COUNT]; gate < end; gate++) {
        u32 output = operand_of(*gate, GATE_OUTPUT);
        interpret_gate(*gate, signals, gate + 1 < end ? values[output] : rows);
        signals[output] = values[output];
    }
    for (u32 own = 0; !circuit[GATE_COUNT] && own < OWN_WORDS; own++) rows[own] = signals[circuit[GATE_RESULT]][own];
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
    else if (GPU_SHAPE && kind.circuit == TABLE_CIRCUIT)
        advance_in_turn(rows, exchange_rows(rows, generation, exchange), kind, rule);
    else
        advance_squares(rows, exchange_rows(rows, generation, exchange), kind, rule);
}

#endif
