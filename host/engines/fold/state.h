#ifndef NDLIFE_ENGINES_FOLD_STATE_H
#define NDLIFE_ENGINES_FOLD_STATE_H

#include "base/strip_log.h"
#include "engines/fold/census.h"

struct fold {
    const struct engine *engine;
    struct atlas atlas;
    bool is_flat;           /* all the atlas's cells are 0 on the folded axes */
    struct strip_log added; /* since the last `prepare`, on the first three axes */
    struct box added_bounds;
    bool census_is_current;
    struct census census; /* of all the cells */
};

static inline struct fold *fold_of(const struct engine *engine) {
    return engine->state;
}

/* Takes the place of the engine's atlas if `status` is a success, and is freed if not. */
ndlife_status fold_adopt(struct fold *fold, struct atlas *atlas, ndlife_status status);

#endif
