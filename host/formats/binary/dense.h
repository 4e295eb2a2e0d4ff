/* The body of a dense format: the state at each position of the pattern's extent, in one byte, x fastest. */
#ifndef NDLIFE_FORMATS_BINARY_DENSE_H
#define NDLIFE_FORMATS_BINARY_DENSE_H

#include "formats/format.h"

/* Of the extent: 1 on an axis that the pattern lacks, and 0 on one where the extent is empty. */
uint64_t dense_side(const struct pattern *pattern, unsigned axis);
uint64_t dense_bytes(const struct pattern *pattern);
/* The extent's lowest coordinate, or 0 where there is none. */
int64_t dense_origin(const struct pattern *pattern, unsigned axis);
ndlife_status dense_write(struct stream *stream, const struct pattern *pattern);

#endif
