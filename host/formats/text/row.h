/* One line of a coordinate list, split into fields. */
#ifndef NDLIFE_FORMATS_TEXT_ROW_H
#define NDLIFE_FORMATS_TEXT_ROW_H

#include "io/number.h"
#include "util/macros.h"

enum { MOST_FIELDS = 2 * NDLIFE_MAX_DIMS };

struct row {
    char separator;
    size_t width; /* without empty fields at the end; only the first MOST_FIELDS are kept */
    struct span fields[MOST_FIELDS];
};

/* A `#` line, unless it opens with a spreadsheet's error value. `text` is what follows the `#`. */
bool row_is_comment(struct span line, struct span *text);
/* If the line opens a list and does not close it, as "cells = [(1, 2)," does, the part from that bracket on. Otherwise
 * the whole line. */
struct span row_from_open_list(struct span line);
/* Takes the first cell of a bracketed list: "[(1, 2)" from "[(1, 2), (3, 4)]". Takes any other line whole. */
struct span row_take(struct span *line);
/* Drops brackets, quotes and a trailing comment. A separator of 0 is detected; ' ' matches any run of blanks. */
void row_split(struct row *row, struct span line, char separator);

/* Empty beyond the row's width. */
struct span row_field(const struct row *row, size_t column);
enum number_kind row_number(const struct row *row, size_t column, int64_t *value);
bool row_has_number_at(const struct row *row, size_t column);

/* More like a row of numbers with a fault than like a title such as "Generation 5". */
bool row_looks_like_data(const struct row *row);

#endif
