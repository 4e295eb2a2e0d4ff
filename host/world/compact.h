/* Worlds whose engine implies its cells without listing them. Each function serves other worlds too. */
#ifndef NDLIFE_WORLD_COMPACT_H
#define NDLIFE_WORLD_COMPACT_H

#include "world/world.h"

/* Of a world that has an engine. */
static inline bool world_is_compact(const ndlife_world *world) {
    return world->engine->type->compact;
}

/* Tells one start from another: the digest, or where that would take too long, a hash of the form or tree. */
ndlife_status world_fingerprint(ndlife_world *world, uint64_t *fingerprint);
/* As ndlife_world_read for all the cells, except that a compact world gives one cell for each class: the one whose
 * last `*symmetric_axes` coordinates ascend from 0 or more. Stepping or copying never changes that number. */
ndlife_status world_read_classes(ndlife_world *world, ndlife_cursor **cursor, unsigned *symmetric_axes);
/* `symmetric_axes` is 0 unless the box is the whole lattice, and the world is compact and better saved so. */
ndlife_status world_compact_form(ndlife_world *world, const struct box *box, struct compact_form *form);
/* Bad input if that breaks a symmetry that the world cannot do without. */
ndlife_status world_clear_outside(ndlife_world *world, const struct box *box);
/* A copy with only the cells in the box. It fails as that does. */
ndlife_status world_crop(ndlife_world *world, const struct box *box, ndlife_world **part);

/* For a world whose form has symmetric axes. */
ndlife_status world_save_compact(ndlife_world *world, number_put_fn *put, void *user);
/* Whether a new world can take cells in this form without listing them. */
bool world_may_stay_compact(const ndlife_world *world, const struct compact_form *form);
/* Fills a new world. That lists the cells if it has more dimensions than they, or may not be compact. If the numbers
 * are at fault, `*flaw` says how. */
ndlife_status world_load_compact(ndlife_world *world, const struct compact_form *form, number_take_fn *take, void *user,
                                 const char **flaw);
/* Saves one world, which has this form, and loads the other, which may be in any context. */
ndlife_status world_copy_compact(ndlife_world *world, const struct compact_form *form, ndlife_world *empty);

#endif
