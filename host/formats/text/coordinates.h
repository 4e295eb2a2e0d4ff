/* Reading and writing coordinate lists, for the formats that add their own header to one. */
#ifndef NDLIFE_FORMATS_TEXT_COORDINATES_H
#define NDLIFE_FORMATS_TEXT_COORDINATES_H

#include "formats/format.h"

/* What a format requires of its list. All zeros accepts any list. */
struct list_dialect {
    unsigned dims;
    char separator;
    /* Called with each comment, without its #. */
    ndlife_status (*read_comment)(struct source *source, struct sink *sink, struct span comment);
};

ndlife_status list_read(struct source *source, struct sink *sink, struct list_dialect dialect);
ndlife_status list_write(struct stream *stream, const struct pattern *pattern, char separator, bool has_states);

#endif
