/* A whole pattern as one row, x, y, x, y..., as Golly's scripts print it. Only the caller can tell it from one cell. */
#ifndef NDLIFE_FORMATS_TEXT_FLAT_LIST_H
#define NDLIFE_FORMATS_TEXT_FLAT_LIST_H

#include "formats/sink.h"
#include "formats/text/row.h"

/* For the only row of a list that has no header. */
bool may_be_flat_list(const struct sink *sink, const struct row *row);
/* Before such a row is read as one cell: warns, or refuses it if no engine could hold that. */
ndlife_status flat_list_doubt(struct source *source, const struct sink *sink, const struct row *row);
/* Cuts the row into cells of the dimension that was asked for, and counts them. */
ndlife_status flat_list_read(struct source *source, struct sink *sink, struct span text, uint64_t *cells);

#endif
