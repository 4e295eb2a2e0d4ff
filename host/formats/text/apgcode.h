/* Catagolue's names for objects, such as xq4_153. The body cuts the bounding box into bands of 5 rows, parted by z, and
 * gives each column of a band as a digit in base 32. */
#ifndef NDLIFE_FORMATS_TEXT_APGCODE_H
#define NDLIFE_FORMATS_TEXT_APGCODE_H

#include "io/span.h"
#include "ndlife.h"

struct apgcode {
    ndlife_kind kind;
    uint64_t number;  /* the population of a still life, or else the period */
    struct span body; /* after the underscore */
    struct span rule; /* from "xq4_153/b3s23", as in Catagolue's addresses; otherwise empty */
};

/* False unless the text starts as a code does, with xs, xp or xq, a number and an underscore. */
bool apgcode_split(struct span text, struct apgcode *code);

/* Gives each live cell, counted from the top-left corner. `fault` is left at a character that is not valid there, or
 * else empty. */
typedef ndlife_status apgcode_cell_fn(void *user, const int64_t *cell);
ndlife_status apgcode_decode(struct span body, apgcode_cell_fn *take, void *user, struct span *fault);

#endif
