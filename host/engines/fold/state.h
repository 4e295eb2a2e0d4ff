/* The fold engine's state. */
#ifndef NDLIFE_ENGINES_FOLD_STATE_H
#define NDLIFE_ENGINES_FOLD_STATE_H

#include "base/simd.h"
#include "base/strip_log.h"
#include "engines/fold/summary.h"

struct fold {
    const struct engine *engine;
    enum simd_level simd;
    struct patch_map map;
    bool is_flat;           /* all the map's cells are 0 on the folded axes */
    struct strip_log added; /* since the last `prepare`, on the first three axes */
    struct box added_bounds;
    bool summary_is_current;
    struct big_summary summary; /* of all the cells */
};

static inline struct fold *fold_of(const struct engine *engine) {
    return engine->state;
}

/* If `status` is a success the map replaces the engine's; if not, it is freed. Returns `status`. */
ndlife_status fold_adopt(struct fold *fold, struct patch_map *map, ndlife_status status);
/* Of the cells in the box, without listing them. */
ndlife_status fold_summarise(struct engine *engine, const struct box *box, struct big_summary *summary);

#endif
