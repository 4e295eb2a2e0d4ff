/* The public functions for worlds that are parts of a larger one. */
#ifndef NDLIFE_CORE_PARTS_H
#define NDLIFE_CORE_PARTS_H

#include "ndlife.h"

/* ---- Parts of a world ---- */

/* Makes the context number `index` of `count` on this machine that each hold a part of a larger world. It keeps its
 * share of the default memory, takes its turn among equally good devices, and never folds. Set it once, before the
 * context's first world is made. */
NDLIFE_API ndlife_status ndlife_set_part(ndlife_context *context, unsigned index, unsigned count);

/* A strip holds up to 64 cells in dims + 1 numbers: a position, then a mask whose bit i stands for the cell i further
 * along x. Strips move dense cells many times as fast as coordinates do. A failure of `visit` ends the walk. */
typedef ndlife_status ndlife_strip_fn(void *user, const int64_t *strips, size_t count);
/* Hands over each cell in the box once, in no set order. Each strip starts on a live cell. The world refuses to change
 * meanwhile. */
NDLIFE_API ndlife_status ndlife_world_visit_strips(ndlife_world *world, const int64_t *min, const int64_t *max,
                                                   ndlife_strip_fn *visit, void *user);
/* As ndlife_world_add. */
NDLIFE_API ndlife_status ndlife_world_add_strips(ndlife_world *world, const int64_t *strips, size_t count);

#endif
