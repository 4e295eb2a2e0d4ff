/* Rows that are drawn with one character, or mark, for each cell. */
#ifndef NDLIFE_FORMATS_TEXT_MARKS_H
#define NDLIFE_FORMATS_TEXT_MARKS_H

#include "io/span.h"
#include "util/macros.h"

#define LIVE_MARKS "Oo*#"

static inline bool is_live_mark(char c) {
    return (c == 'O') | (c == 'o') | (c == '*') | (c == '#');
}

/* Removes up to 64 marks from the front of `rest`, and gives a bit for each, set for the live ones. */
static inline uint64_t take_marks(struct span *rest) {
    uint64_t mask = 0;
    size_t count = MIN(span_length(*rest), 64);
    for (size_t i = 0; i < count; i++) mask |= (uint64_t)is_live_mark(rest->at[i]) << i;
    rest->at += count;
    return mask;
}

#endif
