/* The fold engine: a flat start in many dimensions, stored once for all its reflections and permutations. */
#include "base/memory.h"
#include "engines/fold/edit.h"

static const char *refusal(const struct rule *rule) {
    return rule->neighbourhood == MOORE && rule->range == 1 ? NULL : "it runs only the Moore neighbourhood of range 1";
}

static ndlife_status create(ndlife_context *context, const struct rule *rule, struct engine **engine) {
    struct fold *fold = memory_new(context, 1, sizeof *fold);
    if (!fold) return NDLIFE_OUT_OF_MEMORY;
    *fold = (struct fold){.engine = {.type = &fold_engine, .context = context, .rule = rule},
                          .atlas = {.context = context, .own_axes = 1, .folded_axes = rule->dims - 1},
                          .is_flat = true,
                          .added = {.context = context, .dims = MIN(rule->dims, MOST_OWN_AXES)},
                          .added_bounds = summary_of_nothing().bounds};
    *engine = &fold->engine;
    return NDLIFE_OK;
}

static void destroy(struct engine *engine) {
    struct fold *fold = (struct fold *)engine;
    atlas_free(&fold->atlas);
    stage_empty(&fold->added);
    memory_free(engine->context, fold);
}

ndlife_status fold_adopt(struct fold *fold, struct atlas *atlas, ndlife_status status) {
    atlas_free(status ? atlas : &fold->atlas);
    TRY(status);
    fold->atlas = *atlas;
    fold->is_flat = !atlas_farthest(atlas);
    fold->census_is_current = false;
    return NDLIFE_OK;
}

static ndlife_status copy(struct engine *engine, struct engine *empty) {
    struct atlas atlas;
    return fold_adopt((struct fold *)empty, &atlas, atlas_copy(&((struct fold *)engine)->atlas, &atlas));
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    struct fold *fold = (struct fold *)engine;
    struct counting counting = counting_of(engine->rule, fold->atlas.own_axes);
    struct crew crew = {.context = engine->context};
    ndlife_status status = NDLIFE_OK;
    for (*done = 0; *done < generations && fold->atlas.count && !status; *done += !status) {
        struct atlas next = atlas_like(&fold->atlas);
        status = context_check_cancel(engine->context);
        if (!status) status = fold_adopt(fold, &next, atlas_advance(&fold->atlas, &counting, &crew, &next));
    }
    crew_free(&crew);
    if (!status) *done = generations;
    return status;
}

unsigned fold_folded_axes(const struct engine *engine) {
    return ((const struct fold *)engine)->atlas.folded_axes;
}

bool fold_is_flat(const struct engine *engine) {
    return ((const struct fold *)engine)->is_flat;
}

static ndlife_status update_census(struct fold *fold) {
    struct box everything = box_between(0, NULL, NULL);
    if (!fold->census_is_current) TRY(atlas_census(&fold->atlas, &everything, &fold->census));
    fold->census_is_current = true;
    return NDLIFE_OK;
}

ndlife_status fold_census(struct engine *engine, const struct box *box, struct census *census) {
    struct fold *fold = (struct fold *)engine;
    const struct box *bounds = &fold->census.bounds;
    TRY(update_census(fold));
    *census = fold->census;
    if (box_holds(box, engine->rule->dims, bounds->min) && box_holds(box, engine->rule->dims, bounds->max))
        return NDLIFE_OK;
    return atlas_census(&fold->atlas, box, census);
}

static ndlife_status population(struct engine *engine, uint64_t *count) {
    struct fold *fold = (struct fold *)engine;
    TRY(update_census(fold));
    *count = big_saturated(&fold->census.population);
    return NDLIFE_OK;
}

ndlife_status fold_digest(struct engine *engine, uint64_t *digest) {
    return atlas_digest(&((struct fold *)engine)->atlas, digest);
}

static ndlife_status summarise(struct engine *engine, struct summary *summary) {
    *summary = summary_of_nothing();
    TRY(population(engine, &summary->population));
    summary->bounds = ((struct fold *)engine)->census.bounds;
    return summary->population <= FOLD_MOST_DIGESTED ? fold_digest(engine, &summary->digest) : NDLIFE_OK;
}

static ndlife_status read_box(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    return atlas_read(&((struct fold *)engine)->atlas, box, false, cursor);
}

ndlife_status fold_read_classes(struct engine *engine, ndlife_cursor **cursor) {
    struct box everything = box_between(0, NULL, NULL);
    return atlas_read(&((struct fold *)engine)->atlas, &everything, true, cursor);
}

const struct engine_type fold_engine = {.name = "fold",
                                        .refusal = refusal,
                                        .create = create,
                                        .destroy = destroy,
                                        .add = fold_add,
                                        .clear = fold_clear,
                                        .prepare = fold_prepare,
                                        .step = step,
                                        .population = population,
                                        .summarise = summarise,
                                        .read = read_box,
                                        .copy = copy};
