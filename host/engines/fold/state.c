#include "engines/fold/state.h"

ndlife_status fold_adopt(struct fold *fold, struct patch_map *map, ndlife_status status) {
    patch_map_free(status ? map : &fold->map);
    TRY(status);
    fold->map = *map;
    fold->is_flat = !patch_map_farthest(map);
    fold->summary_is_current = false;
    return NDLIFE_OK;
}

static ndlife_status update_summary(struct fold *fold) {
    if (!fold->summary_is_current) TRY(patch_map_summarise(&fold->map, &whole_lattice, &fold->summary));
    fold->summary_is_current = true;
    return NDLIFE_OK;
}

ndlife_status fold_summarise(struct engine *engine, const struct box *box, struct big_summary *summary) {
    struct fold *fold = engine->state;
    const struct box *bounds = &fold->summary.bounds;
    TRY(update_summary(fold));
    *summary = fold->summary;
    if (box_holds(box, engine->rule->dims, bounds->min) && box_holds(box, engine->rule->dims, bounds->max))
        return NDLIFE_OK;
    return patch_map_summarise(&fold->map, box, summary);
}
