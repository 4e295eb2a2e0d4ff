/* Which columns of a coordinate list hold which axes, and which the states. */
#ifndef NDLIFE_FORMATS_TEXT_COLUMNS_H
#define NDLIFE_FORMATS_TEXT_COLUMNS_H

#include "formats/text/row.h"
#include "io/source.h"
#include "util/axis.h"

enum {
    COLUMN_UNKNOWN = -1,
    COLUMN_IGNORED = -2,
    COLUMN_STATE = -3,
    COLUMN_NAMED = -4 /* by a comment, as something other than an axis */
};

struct columns {
    uint64_t header_line; /* 0 without a header */
    bool by_name;         /* the header names axes; otherwise they come in order */
    bool is_sure;         /* the header cannot be a title */
    bool has_warned;      /* about a row labelled "dead" or "false" */
    bool has_numbered_states;
    uint64_t stateless_line; /* the first with no number in the column of states; 0 if none */
    size_t width, colours;   /* the second counts those at the end */
    unsigned dims;
    int axis[MOST_FIELDS]; /* or one of the values above */
};

/* Takes this line above the data as the header, unless an earlier one is more likely. `columns` starts zeroed. */
void columns_consider_header(struct columns *columns, const struct row *row, uint64_t line, bool in_comment);
/* Takes the line if it names axes among other columns, as "# X Y Z RRGGBB" does, after any comment mark and label.
 * Since it may be prose, it is kept apart until columns_follow_remark finds that the rows fit it. */
void columns_consider_remark(struct columns *remark, struct span text, uint64_t line);
void columns_follow_remark(struct columns *columns, const struct columns *remark, struct source *source,
                           const struct row *row);
/* Whether prose has a word such as "colour" or "RGB". */
bool mentions_colour(struct span text);
/* Whether this row is the first of the data. */
bool columns_begin_at(const struct columns *columns, const struct row *row);
/* Decides the columns from the first row of data or, if that is null, from a definite header alone. */
ndlife_status columns_resolve(struct columns *columns, struct source *source, const struct row *first);
/* Makes the last axis of columns that have no names into the states. */
void columns_end_with_state(struct columns *columns);
/* Whether column i holds axis i, for every column but perhaps a last one of numbered states. */
bool columns_are_plain(const struct columns *columns, const struct row *first);
/* Stores the coordinates, and after them the state, which is 1 if the row gives none. */
ndlife_status columns_read(struct columns *columns, struct source *source, const struct row *row, int64_t *cell);

#endif
