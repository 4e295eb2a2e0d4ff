/* Whether a text is a drawing, where its rows begin, and which characters they are drawn in. */
#ifndef NDLIFE_FORMATS_TEXT_LEGEND_H
#define NDLIFE_FORMATS_TEXT_LEGEND_H

#include "io/span.h"

#include <stdint.h>

/* A mark for each state from 0, as `slices` writes them. O is left out, since it is a live mark. */
#define STATE_MARKS ".#23456789ABCDEFGHIJKLMNPQRSTUVWXYZ"
/* In a signature, it says that the rows are in those marks. */
#define STATES_KEY " states="

/* One character in UTF-8. */
struct glyph {
    char text[5];
};

struct legend {
    bool is_drawing;
    uint64_t lines_above; /* comments, titles and sizes */
    enum {
        USUAL_MARKS, /* those of marks.h, and digits for dying cells */
        ALL_STATES,  /* those, and letters for the states from 10 */
        PAIR,        /* any other two characters */
        BITS,        /* the pair 0 and 1, which might also be numbers */
        UNDECIDED,   /* a pair of which neither is known to be dead */
    } kind;
    struct glyph dead, live; /* the first is empty if blanks serve */
};

struct legend legend_of(struct span head);
struct glyph take_glyph(struct span *rest);

/* Whether a line above the rows is words, and not a row with a typing error. */
bool is_drawing_title(struct span line);

#endif
