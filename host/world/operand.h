/* Reading a world in order to make or change another, which may be in a different context. */
#ifndef NDLIFE_WORLD_OPERAND_H
#define NDLIFE_WORLD_OPERAND_H

#include "base/strip_transform.h"
#include "world/world.h"

/* Passes on the status of work that read the world. After a failure, `context` has the message, whichever of the two
 * contexts got it. Call operand_begin before that work. */
void operand_begin(ndlife_context *context, const ndlife_world *world);
ndlife_status operand_end(ndlife_context *context, const ndlife_world *world, ndlife_status status);

/* Refuses a box in which a folded world has too many cells to list. */
ndlife_status world_check_listable(ndlife_world *world, const struct box *box);

/* The cells of a world in a box. */
struct region {
    ndlife_world *world;
    const struct box *box;
};
/* The region must outlive the source. */
ndlife_status region_as_source(struct region *region, struct strip_source *source);

#endif
