/* Worlds that the fold engine holds. */
#ifndef NDLIFE_WORLD_COMPACT_H
#define NDLIFE_WORLD_COMPACT_H

#include "engines/fold/fold.h"
#include "world/world.h"

static inline bool world_is_folded(const ndlife_world *world) {
    return world->engine && world->engine->type == &fold_engine;
}

/* The exact number of cells in the box, on any engine. */
ndlife_status world_count_exactly(ndlife_world *world, const struct box *box, struct big *count);
/* Tells one start from another: the digest, or where that would take too long, a hash of the folded form. */
ndlife_status world_fingerprint(ndlife_world *world, uint64_t *fingerprint);
/* As ndlife_world_read for all the cells, except that a folded world gives one cell for each class: the one whose
 * folded coordinates ascend from 0 or more. Those are the last `*folded_axes`. Stepping or copying a world never
 * changes that number. */
ndlife_status world_read_classes(ndlife_world *world, ndlife_cursor **cursor, unsigned *folded_axes);

/* The numbers of docs/snapshots.md. */
struct folded_form {
    unsigned dims, folded_axes;
    uint64_t patches;
};

/* `folded_axes` is 0 unless the box is the whole lattice, the world is folded, and some cell is off 0 on a folded axis.
 */
ndlife_status world_folded_form(ndlife_world *world, const struct box *box, struct folded_form *form);
/* A copy with only the cells in the box. Bad input if that breaks a symmetry that the world cannot do without. */
ndlife_status world_crop(ndlife_world *world, const struct box *box, ndlife_world **part);
ndlife_status world_export_folded(ndlife_world *world, number_put_fn *put, void *user);
/* Fills a new world, which unfolds the cells if it has more dimensions than they, or cannot use fold. If the numbers
 * are at fault, `*flaw` says how. */
ndlife_status world_import_folded(ndlife_world *world, const struct folded_form *form, number_take_fn *take, void *user,
                                  const char **flaw);

/* For the core's own files. */

ndlife_status folded_summarise(ndlife_world *world, const struct box *box, struct summary *summary);

#endif
