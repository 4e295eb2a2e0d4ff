/* What the fold engine offers beyond engine.h, whose `population` it saturates. The engine must be prepared, except
 * where that is said. docs/fold.md explains the method. */
#ifndef NDLIFE_ENGINES_FOLD_FOLD_H
#define NDLIFE_ENGINES_FOLD_FOLD_H

#include "base/big.h"
#include "engines/engine.h"

/* The cells that fold takes lie on this many first axes, and are 0 on the rest. */
enum { FOLD_MOST_OWN_AXES = 3 };
/* Above this, `summarise` leaves the digest 0. */
#define FOLD_MOST_DIGESTED UINT64_C(10000000)

/* The fewest first axes, and at least 1, beyond which the box holds only 0. */
unsigned axes_in_use(const struct box *box, unsigned dims);

/* Why these changes would break the symmetry; null if they keep it. The first needs no `prepare`. */
const char *fold_add_refusal(const struct engine *engine, const int64_t *cells, size_t count);
const char *fold_clear_refusal(const struct engine *engine, const struct box *box, const struct box *bounds);

unsigned fold_folded_axes(const struct engine *engine);
/* Whether every cell is 0 on the folded axes. */
bool fold_is_flat(const struct engine *engine);

struct census {
    struct big population;
    struct box bounds;
};

/* Of the cells in the box, without listing them. */
ndlife_status fold_census(struct engine *engine, const struct box *box, struct census *census);
/* Of any population, in time proportional to it. */
ndlife_status fold_digest(struct engine *engine, uint64_t *digest);
/* One cell for each class and position, in output order: the one whose folded coordinates ascend from 0 or more. */
ndlife_status fold_read_classes(struct engine *engine, ndlife_cursor **cursor);

/* How many cells that cursor gives, saturating, and a hash of them that no shift along the own axes changes. It takes
 * time in proportion to the diagrams, not the classes. */
ndlife_status fold_shape(struct engine *engine, uint64_t *size, uint64_t *hash);

/* The folded form as numbers, which docs/snapshots.md lays out. They depend only on the cells and the folded axes. */
typedef ndlife_status number_put_fn(void *user, uint64_t number);
typedef ndlife_status number_take_fn(void *user, uint64_t *number);
uint64_t fold_patch_count(const struct engine *engine);
ndlife_status fold_export(const struct engine *engine, number_put_fn *put, void *user);
/* Fills a new engine, which must be left 1 to 3 own axes. It trusts no number, and if one is at fault
 * `*flaw` says how. */
ndlife_status fold_import(struct engine *engine, unsigned folded_axes, uint64_t patches, number_take_fn *take,
                          void *user, const char **flaw);

#endif
