/* Coordinate lists, for the formats that are one under another heading. */
#ifndef NDLIFE_FORMATS_TEXT_COORDINATES_H
#define NDLIFE_FORMATS_TEXT_COORDINATES_H

#include "formats/format.h"

/* All zeros for any list. */
struct list_dialect {
    unsigned dims;
    char separator;
    /* Is shown each comment, without its #. */
    ndlife_status (*obey)(struct source *source, struct sink *sink, struct span comment);
};

ndlife_status list_read(struct source *source, struct sink *sink, struct list_dialect dialect);
ndlife_status list_write(struct stream *stream, const struct pattern *pattern, char separator);

#endif
