/* Finds where a pattern begins, below any titles, comments and Markdown that were pasted along with it. */
#ifndef NDLIFE_FORMATS_TEXT_OPENING_H
#define NDLIFE_FORMATS_TEXT_OPENING_H

#include "io/source.h"

bool is_code_fence(struct span line);
/* After any brackets, quotes and sign. */
bool opens_with_number(struct span line);

/* Whether the line is the first of a format, as "[M2]" is. */
typedef bool opening_fn(struct span line);
/* Drops the lines above the opening one. False, with nothing dropped, if cells or the end come first. */
bool span_find_opening(struct span *head, opening_fn *is_opening);
/* The same for the source's unread text. */
ndlife_status skip_to_opening(struct source *source, opening_fn *is_opening);

#endif
