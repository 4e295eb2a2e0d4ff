/* Catagolue's names for objects, such as xq4_153. The body cuts the bounding box into bands of 5 rows, parted by z, and
 * gives each column of a band as a digit in base 32. With dying states it has several bit planes, parted by _. The
 * capital letters, which end a layer of a further axis, are our own. */
#ifndef NDLIFE_FORMATS_TEXT_APGCODE_H
#define NDLIFE_FORMATS_TEXT_APGCODE_H

#include "io/span.h"
#include "ndlife.h"

enum { APGCODE_BAND_ROWS = 5, APGCODE_LONGEST_GAP = 39, APGCODE_MAX_DIMS = 6, APGCODE_MAX_PLANES = 10 };
#define APGCODE_DIGITS "0123456789abcdefghijklmnopqrstuvwxyz"
/* For each axis after x. */
#define APGCODE_SEPARATORS "zZWUV"

struct apgcode {
    ndlife_kind kind;
    uint64_t number;  /* the population of a still life, or else the period */
    struct span body; /* after the underscore */
    struct span rule; /* from "xq4_153/b3s23", as in Catagolue's addresses; otherwise empty */
};

/* "xs", "xp" or "xq". */
const char *apgcode_prefix(ndlife_kind kind);
/* False unless the text starts as a code does, with one of those, a number and an underscore. */
bool apgcode_split(struct span text, struct apgcode *code);
/* At least 2. */
unsigned apgcode_dims(struct span body);

/* The bits that a cell has in the planes, under a rule of so many states. */
static inline unsigned apgcode_value(unsigned state, unsigned states) {
    return state == 1 ? 1 : 4 * (states - state) - 2;
}

/* The inverse; 0 if no state has that value. */
static inline unsigned apgcode_state(unsigned value, unsigned states) {
    return value == 1 ? 1 : value % 4 == 2 && value / 4 + 2 < states ? states - 1 - value / 4 : 0;
}

/* Gives each cell that is not dead, counted from the lowest corner, with its value. `fault` is left at a character that
 * is not valid there, or else empty. */
typedef ndlife_status apgcode_cell_fn(void *user, const int64_t *cell, unsigned value);
ndlife_status apgcode_decode(struct span body, apgcode_cell_fn *take, void *user, struct span *fault);

#endif
