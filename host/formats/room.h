/* Refusing, before anything is written, an output that cannot fit. */
#ifndef NDLIFE_FORMATS_ROOM_H
#define NDLIFE_FORMATS_ROOM_H

#include "formats/destination.h"
#include "formats/format.h"

/* As destination_begin, for the world's cells in the box, which the pattern describes. */
ndlife_status begin_with_room(struct destination *destination, const struct format *format,
                              const struct pattern *pattern, ndlife_world *world, const struct box *box);

#endif
