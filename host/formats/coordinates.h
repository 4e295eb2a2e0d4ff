/* Coordinate lists, for the formats that are one under another heading. */
#ifndef NDLIFE_FORMATS_COORDINATES_H
#define NDLIFE_FORMATS_COORDINATES_H

#include "formats/format.h"

/* Is shown each comment, without its #. */
typedef ndlife_status comment_fn(struct source *source, struct sink *sink, struct span comment);

/* `dims` may be 0 for any number, and `obey` may be null. */
ndlife_status list_read(struct source *source, struct sink *sink, unsigned dims, comment_fn *obey);
ndlife_status list_write(struct stream *stream, const struct pattern *pattern, char separator);

#endif
