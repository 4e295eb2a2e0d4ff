/* The lines of numbers above a coordinate list that give a size or a count, and are no cells. Their width shows it. */
#ifndef NDLIFE_FORMATS_TEXT_PREAMBLE_H
#define NDLIFE_FORMATS_TEXT_PREAMBLE_H

#include "io/source.h"

struct preamble {
    uint64_t last_line; /* 0 if there is none */
    bool is_lone_number;
    bool must_count; /* it is not narrower than the cells, so it stands only if it ends in their number */
    int64_t last_number;
    size_t width, data_width; /* of the last line, and of the cells */
    bool has_one_row;         /* of numbers in the whole text */
};

/* Looks ahead in a source of which nothing has been read. */
ndlife_status preamble_find(struct source *source, struct preamble *preamble);
/* Once the rows are counted: refuses the preamble, or warns unless it is just their number. */
ndlife_status preamble_check(const struct preamble *preamble, struct source *source, uint64_t rows);

#endif
