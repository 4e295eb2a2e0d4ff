/* Making worlds, and changing their cells. */
#include "world/world.h"

#include "base/memory.h"
#include "engines/keys/key_set.h"
#include "rule/text.h"
#include "world/choice.h"
#include "world/compact.h"

static ndlife_status set_up(ndlife_world *world, unsigned dims, const char *rule) {
    ndlife_context *context = world->context;
    TRY(rule_parse(context, rule, dims, &world->rule));
    // Up to their limit of dimensions, the cell engines run whatever any engine does.
    const char *refusal = dims <= ENGINE_MAX_DIMS ? key_set_refusal(&world->rule) : NULL;
    if (refusal)
        return FAIL(context, NDLIFE_BAD_INPUT, "rule '%.80s' in %uD is too large for ndlife: %s", rule, dims, refusal);
    world->notation = rule_notation(context, &world->rule);
    world->words = rule_in_words(context, &world->rule);
    if (!world->notation || !world->words) return NDLIFE_OUT_OF_MEMORY;
    TRY(check_engine_request(context, &world->rule));
    const struct engine_type *named = dims > ENGINE_MAX_DIMS ? &fold_engine : named_engine(context);
    return named ? named->create(context, &world->rule, &world->engine) : NDLIFE_OK;
}

/* Hands over a world that was made, or frees one that was not. */
static ndlife_status deliver(ndlife_status status, ndlife_world *made, ndlife_world **world) {
    if (status) ndlife_world_free(made);
    *world = status ? NULL : made;
    return status;
}

ndlife_status ndlife_world_new(ndlife_context *context, unsigned dims, const char *rule, ndlife_world **world) {
    *world = NULL;
    if (dims < 1 || dims > NDLIFE_MAX_DIMS)
        return FAIL(context, NDLIFE_BAD_INPUT, "a world has 1 to %d dimensions, not %u", NDLIFE_MAX_DIMS, dims);
    ndlife_world *made = memory_new(context, 1, sizeof *made);
    if (!made) return NDLIFE_OUT_OF_MEMORY;
    made->context = context;
    made->stage = (struct stage){.context = context, .dims = dims};
    if (dims <= ENGINE_MAX_DIMS) made->census = tile_census_begin(dims);
    made->reach = summary_of_nothing().bounds;
    // In 1D no cell has 3 neighbours, and a rule that names that count would not read back.
    if (!rule) rule = dims > 1 ? "B3/S23" : "B/S2";
    return deliver(set_up(made, dims, rule), made, world);
}

static ndlife_status add_to_world(void *world, const int64_t *cells, size_t count) {
    return ndlife_world_add(world, cells, count);
}

static ndlife_status copy_cells(ndlife_world *world, ndlife_world *copy) {
    struct box everything = box_between(0, NULL, NULL);
    TRY(world_settle(world, 0));
    const struct engine_type *type = world->engine->type;
    if (world_is_folded(world) && !copy->engine) TRY(type->create(copy->context, &copy->rule, &copy->engine));
    if (!type->copy || !copy->engine || copy->engine->type != type)
        return world_drain(world, &everything, add_to_world, copy);
    copy->reach = world->reach;
    return type->copy(world->engine, copy->engine);
}

ndlife_status ndlife_world_copy(ndlife_world *world, ndlife_world **copy) {
    TRY(ndlife_world_new(world->context, world->rule.dims, world->notation, copy));
    (*copy)->generation = world->generation;
    return deliver(copy_cells(world, *copy), *copy, copy);
}

void ndlife_world_free(ndlife_world *world) {
    if (!world) return;
    if (world->engine) world->engine->type->destroy(world->engine);
    stage_empty(&world->stage);
    rule_free(world->context, &world->rule);
    memory_free(world->context, world->notation);
    memory_free(world->context, world->words);
    memory_free(world->context, world);
}

ndlife_status world_begin_change(ndlife_world *world) {
    if (world->open_cursors)
        return FAIL(world->context, NDLIFE_BAD_INPUT, "a world cannot change while a cursor reads it");
    world->summary_is_current = false;
    return NDLIFE_OK;
}

ndlife_status ndlife_world_add(ndlife_world *world, const int64_t *cells, size_t count) {
    TRY(world_begin_change(world));
    if (!count) return NDLIFE_OK;
    if (world_is_folded(world) && fold_add_refusal(world->engine, cells, count)) TRY(world_leave_fold(world));
    box_extend(&world->reach, world->rule.dims, cells, count);
    world->engine_is_prepared = false;
    return world_take(world, cells, count);
}

ndlife_status ndlife_world_clear(ndlife_world *world, const int64_t *min, const int64_t *max) {
    TRY(world_begin_change(world));
    TRY(world_settle(world, 0));
    struct box box = box_between(world->rule.dims, min, max);
    if (world_is_folded(world)) {
        struct summary all;
        struct box everything = box_between(0, NULL, NULL);
        TRY(folded_summarise(world, &everything, &all));
        if (fold_clear_refusal(world->engine, &box, &all.bounds)) TRY(world_leave_fold(world));
    }
    world->engine_is_prepared = false;
    return world->engine->type->clear(world->engine, &box);
}

void ndlife_world_set_generation(ndlife_world *world, uint64_t generation) {
    world->generation = generation;
}
