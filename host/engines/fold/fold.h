/* What the files of the fold engine share. docs/engines.md explains the method. */
#ifndef NDLIFE_ENGINES_FOLD_FOLD_H
#define NDLIFE_ENGINES_FOLD_FOLD_H

#include "base/big.h"
#include "engines/engine.h"

/* The fewest first axes, and at least 1, beyond which the box holds only 0. */
unsigned axes_in_use(const struct box *box, unsigned dims);

struct census {
    struct big population;
    struct box bounds;
};

/* Of the cells in the box, without listing them. */
ndlife_status fold_census(struct engine *engine, const struct box *box, struct census *census);
/* Members of the engine's `compact_operations`. */
ndlife_status fold_shape(struct engine *engine, uint64_t *size, uint64_t *hash);
uint64_t fold_patch_count(const struct engine *engine);
ndlife_status fold_export(const struct engine *engine, number_put_fn *put, void *user);
ndlife_status fold_import(struct engine *engine, const struct compact_form *form, number_take_fn *take, void *user,
                          const char **flaw);

#endif
