/* The circuit of a rule that is given as a table: a list of multiplexers, made by host/engines/table_circuit.h.
 *
 * Its words are the number of gates, the signal that holds the result, and the gates. A gate's four bytes are signals,
 * lowest first: it sets the first to the third where the second is 1, and to the fourth elsewhere. */
#ifndef NDLIFE_TILE_GATES_H
#define NDLIFE_TILE_GATES_H

#include "common/portable.h"

enum { GATE_COUNT, GATE_RESULT, FIRST_GATE };

/* No gate sets an input. */
enum signal {
    SIGNAL_ZERO,
    SIGNAL_ONE,
    SIGNAL_CELLS,                     /* the 3 x 3 cells, x fastest */
    SIGNAL_TOTAL = SIGNAL_CELLS + 9,  /* the planes of their sum */
    INPUT_SIGNALS = SIGNAL_TOTAL + 4, /* and then those that gates set */
    MAX_SIGNALS = 80,
};

enum operand { GATE_OUTPUT, GATE_SELECTOR, GATE_IF_SET, GATE_IF_CLEAR, GATE_OPERANDS };

INLINE u32 operand_of(u32 gate, enum operand operand) {
    return gate >> 8 * operand & 0xff;
}

#endif
