#include "world/compact.h"

#include "world/choice.h"

#include <string.h>

ndlife_status world_count_exactly(ndlife_world *world, const struct box *box, struct big *count) {
    struct census census;
    struct summary summary;
    TRY(world_settle(world, 0));
    TRY(world_is_folded(world) ? fold_census(world->engine, box, &census) : world_summarise(world, box, &summary));
    *count = world_is_folded(world) ? census.population : (struct big){{summary.population}};
    return NDLIFE_OK;
}

static ndlife_status add_to_hash(void *hash, uint64_t number) {
    *(uint64_t *)hash = digest_step(*(uint64_t *)hash, number);
    return NDLIFE_OK;
}

ndlife_status world_fingerprint(ndlife_world *world, uint64_t *fingerprint) {
    uint64_t population;
    TRY(world_population_saturated(world, &population));
    if (!world_is_folded(world) || population <= FOLD_MOST_DIGESTED) return ndlife_world_digest(world, fingerprint);
    // Another engine may take over such a run, and must know its start.
    if (world->rule.dims <= ENGINE_MAX_DIMS && population <= UINT32_MAX) return fold_digest(world->engine, fingerprint);
    *fingerprint = 0;
    return fold_export(world->engine, add_to_hash, fingerprint);
}

ndlife_status world_read_classes(ndlife_world *world, ndlife_cursor **cursor, unsigned *folded_axes) {
    *cursor = NULL;
    TRY(world_settle(world, 0));
    *folded_axes = world_is_folded(world) ? fold_folded_axes(world->engine) : 0;
    if (!*folded_axes) return ndlife_world_read(world, NULL, NULL, cursor);
    ndlife_cursor *inner;
    TRY(fold_read_classes(world->engine, &inner));
    return world_guard_cursor(world, inner, cursor);
}

ndlife_status world_folded_form(ndlife_world *world, const struct box *box, struct folded_form *form) {
    unsigned dims = world->rule.dims;
    *form = (struct folded_form){.dims = dims};
    TRY(world_settle(world, 0));
    if (!world_is_folded(world) || fold_is_flat(world->engine)) return NDLIFE_OK;
    struct box everything = box_between(0, NULL, NULL);
    if (!box_holds(box, dims, everything.min) || !box_holds(box, dims, everything.max)) return NDLIFE_OK;
    form->folded_axes = fold_folded_axes(world->engine);
    form->patches = fold_patch_count(world->engine);
    return NDLIFE_OK;
}

static ndlife_status clear_outside(ndlife_world *world, const struct box *box) {
    for (unsigned axis = 0; axis < world->rule.dims; axis++) {
        struct box below = box_between(0, NULL, NULL), above = below;
        if (box->min[axis] > INT64_MIN) {
            below.max[axis] = box->min[axis] - 1;
            TRY(ndlife_world_clear(world, below.min, below.max));
        }
        if (box->max[axis] < INT64_MAX) {
            above.min[axis] = box->max[axis] + 1;
            TRY(ndlife_world_clear(world, above.min, above.max));
        }
    }
    return NDLIFE_OK;
}

ndlife_status world_crop(ndlife_world *world, const struct box *box, ndlife_world **part) {
    TRY(ndlife_world_copy(world, part));
    ndlife_status status = clear_outside(*part, box);
    if (!status) return NDLIFE_OK;
    ndlife_world_free(*part);
    *part = NULL;
    return status;
}

ndlife_status world_export_folded(ndlife_world *world, number_put_fn *put, void *user) {
    return fold_export(world->engine, put, user);
}

struct padding {
    ndlife_world *world;
    unsigned dims;
};

static ndlife_status add_padded(void *user, const int64_t *cells, size_t count) {
    const struct padding *padding = user;
    unsigned dims = padding->world->rule.dims;
    int64_t padded[BATCH_NUMBERS] = {0};
    for (size_t batch; count; count -= batch) {
        batch = MIN(count, BATCH_NUMBERS / dims);
        for (size_t i = 0; i < batch; i++, cells += padding->dims)
            memcpy(padded + i * dims, cells, padding->dims * sizeof *cells);
        TRY(ndlife_world_add(padding->world, padded, batch));
    }
    return NDLIFE_OK;
}

static ndlife_status unfold_into(ndlife_world *world, struct engine *engine) {
    ndlife_cursor *cursor;
    struct box everything = box_between(0, NULL, NULL);
    struct padding padding = {world, engine->rule->dims};
    TRY(fold_engine.read(engine, &everything, &cursor));
    ndlife_status status = cursor_drain(world->context, cursor, padding.dims, add_padded, &padding);
    cursor->free(cursor);
    return status;
}

ndlife_status world_import_folded(ndlife_world *world, const struct folded_form *form, number_take_fn *take, void *user,
                                  const char **flaw) {
    bool stays_folded = form->dims == world->rule.dims && may_fold(world->context, &world->rule);
    struct rule only_dims = {.dims = form->dims};
    struct engine *engine;
    *flaw = NULL;
    TRY(fold_engine.create(world->context, stays_folded ? &world->rule : &only_dims, &engine));
    ndlife_status status = fold_import(engine, form->folded_axes, form->patches, take, user, flaw);
    if (status || !stays_folded) {
        if (!status) status = unfold_into(world, engine);
        fold_engine.destroy(engine);
        return status;
    }
    if (world->engine) world->engine->type->destroy(world->engine);
    world->engine = engine;
    world->reach = box_between(0, NULL, NULL);
    return world_begin_change(world);
}

ndlife_status folded_summarise(ndlife_world *world, const struct box *box, struct summary *summary) {
    struct census census;
    TRY(fold_census(world->engine, box, &census));
    *summary = (struct summary){.population = big_saturated(&census.population), .bounds = census.bounds};
    return NDLIFE_OK;
}
