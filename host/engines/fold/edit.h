/* The members of `fold_engine` that change its cells between steps. */
#ifndef NDLIFE_ENGINES_FOLD_EDIT_H
#define NDLIFE_ENGINES_FOLD_EDIT_H

#include "engines/fold/state.h"

/* The fewest first axes, and at least 1, beyond which the box holds only 0. */
unsigned axes_in_use(const struct box *box, unsigned dims);

ndlife_status fold_add(struct engine *engine, const struct strips *strips);
ndlife_status fold_clear(struct engine *engine, const struct box *box);
ndlife_status fold_prepare(struct engine *engine, uint64_t horizon);

#endif
