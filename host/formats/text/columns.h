/* Which columns of a coordinate list hold which axes. */
#ifndef NDLIFE_FORMATS_TEXT_COLUMNS_H
#define NDLIFE_FORMATS_TEXT_COLUMNS_H

#include "formats/text/row.h"
#include "io/source.h"
#include "util/axis.h"

enum { COLUMN_UNEXPLAINED = -1, COLUMN_IGNORED = -2 };

struct columns {
    uint64_t header_line; /* 0 without a header */
    bool by_name;         /* the header names axes; otherwise they come in order */
    bool is_sure;         /* the header cannot be a title */
    bool has_warned;      /* of a row that says it is dead */
    size_t width;
    unsigned dims;
    int axis[MOST_FIELDS]; /* or one of the two values above */
};

/* Considers a line above the data as the header. Starts from zeroed columns. */
void columns_offer_header(struct columns *columns, const struct row *row, uint64_t line, bool in_comment);
bool columns_begin_at(const struct columns *columns, const struct row *row);
/* Fixes the columns by the first row of data, or by a sure header alone if that is null. */
ndlife_status columns_settle(struct columns *columns, struct source *source, const struct row *first);
/* Each column is the axis of its own number. */
bool columns_are_plain(const struct columns *columns);
ndlife_status columns_read(struct columns *columns, struct source *source, const struct row *row, int64_t *cell);

#endif
