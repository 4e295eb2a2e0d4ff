/* Which columns of a coordinate list hold which axes. */
#ifndef NDLIFE_FORMATS_TEXT_COLUMNS_H
#define NDLIFE_FORMATS_TEXT_COLUMNS_H

#include "formats/text/row.h"
#include "io/source.h"
#include "util/axis.h"

enum { COLUMN_UNKNOWN = -1, COLUMN_IGNORED = -2 };

struct columns {
    uint64_t header_line; /* 0 without a header */
    bool by_name;         /* the header names axes; otherwise they come in order */
    bool is_sure;         /* the header cannot be a title */
    bool has_warned;      /* about a row labelled "dead" or "false" */
    size_t width;
    unsigned dims;
    int axis[MOST_FIELDS]; /* or one of the two values above */
};

/* Takes this line above the data as the header, unless an earlier one is more likely. `columns` starts zeroed. */
void columns_consider_header(struct columns *columns, const struct row *row, uint64_t line, bool in_comment);
/* Whether this row is the first of the data. */
bool columns_begin_at(const struct columns *columns, const struct row *row);
/* Decides the columns from the first row of data or, if that is null, from a definite header alone. */
ndlife_status columns_resolve(struct columns *columns, struct source *source, const struct row *first);
/* Whether column i holds axis i, for every column. */
bool columns_are_plain(const struct columns *columns);
ndlife_status columns_read(struct columns *columns, struct source *source, const struct row *row, int64_t *cell);

#endif
