/* Refusing, before anything is written, an output that cannot fit. */
#ifndef NDLIFE_FILES_DISK_SPACE_H
#define NDLIFE_FILES_DISK_SPACE_H

#include "formats/format.h"
#include "io/destination.h"

/* Refuses cells that lie too far apart for the format or, in a dense one, for the disk. It reads the pattern's bounds
 * and extent, and leaves no file. */
ndlife_status check_extent(struct destination *destination, const struct format *format, const struct pattern *pattern);
/* As destination_begin, for the world's cells in the box, which the pattern describes. */
ndlife_status begin_with_room(struct destination *destination, const struct format *format,
                              const struct pattern *pattern, ndlife_world *world, const struct box *box);

#endif
