/* The distinct orientations of a pattern. */
#ifndef NDLIFE_BASE_ORIENTATIONS_H
#define NDLIFE_BASE_ORIENTATIONS_H

#include "base/strip_transform.h"

/* More than any pattern has in 6D. */
enum { MOST_ORIENTATIONS = 50000 };

/* Gives a turn for each shape that the pattern can take, wherever that lies. The first is no turn. Shapes are told
 * apart by a hash of 128 bits. The work grows with their number, and not with that of all turns. `bounds` must be
 * tight, and the source must give each cell once. Free the list with memory_free. */
ndlife_status orientations_list(ndlife_context *context, const struct strip_source *pattern, unsigned dims,
                                const struct box *bounds, struct turn **turns, size_t *count);

#endif
