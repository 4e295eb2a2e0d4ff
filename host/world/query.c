/* Questions about a world, none of which changes its cells. */
#include "base/memory.h"
#include "opencl/device.h"
#include "world/compact.h"

#include <inttypes.h>
#include <string.h>

unsigned ndlife_world_dims(const ndlife_world *world) {
    return world->rule.dims;
}

uint64_t ndlife_world_generation(const ndlife_world *world) {
    return world->generation;
}

const char *ndlife_world_rule(const ndlife_world *world) {
    return world->notation;
}

const char *ndlife_world_rule_in_words(const ndlife_world *world) {
    return world->words;
}

static const struct holder *holder_of(const ndlife_world *world) {
    return world->engine ? world->engine->holder : NULL;
}

const char *ndlife_world_engine(const ndlife_world *world) {
    if (holder_of(world)) return holder_of(world)->engine;
    return world->engine ? world->engine->type->name : world->context->engine_name;
}

static const struct device *device_of(const ndlife_world *world) {
    return world->engine && world->engine->type->uses_opencl ? world->context->device : NULL;
}

const char *ndlife_world_device(const ndlife_world *world) {
    if (holder_of(world)) return holder_of(world)->device;
    return device_of(world) ? device_of(world)->name : "host";
}

const char *ndlife_world_device_type(const ndlife_world *world) {
    if (holder_of(world)) return holder_of(world)->device_type;
    return device_of(world) ? device_of(world)->type : "cpu";
}

ndlife_status world_population_saturated(ndlife_world *world, uint64_t *population) {
    TRY(world_settle(world, 0));
    return world->engine->type->population(world->engine, population);
}

static ndlife_status exact_population(ndlife_world *world, struct big *population) {
    struct box everything = box_between(0, NULL, NULL);
    *population = (struct big){0};
    TRY(world_population_saturated(world, population->limbs));
    return world_is_folded(world) ? world_count_exactly(world, &everything, population) : NDLIFE_OK;
}

ndlife_status ndlife_world_population(ndlife_world *world, uint64_t *population) {
    struct big exact;
    TRY(exact_population(world, &exact));
    *population = big_saturated(&exact);
    if (big_fits(&exact)) return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_OUT_OF_RANGE, "the population, %s, passes 64 bits", big_in_digits(&exact).text);
}

ndlife_status ndlife_world_population_text(ndlife_world *world, const char **decimal) {
    struct big exact;
    TRY(exact_population(world, &exact));
    world->population_text = big_in_digits(&exact);
    *decimal = world->population_text.text;
    return NDLIFE_OK;
}

ndlife_status world_update_summary(ndlife_world *world) {
    if (world->summary_is_current) return NDLIFE_OK;
    TRY(world_settle(world, 0));
    TRY(world->engine->type->summarise(world->engine, &world->summary));
    world->reach = world->summary.bounds;
    world->summary_is_current = true;
    return NDLIFE_OK;
}

ndlife_status ndlife_world_bounds(ndlife_world *world, int64_t *min, int64_t *max) {
    struct box everything = box_between(0, NULL, NULL);
    TRY(world_settle(world, 0));
    // Only the bounds of this summary are read, so a folded world is spared its digest.
    struct summary folded, *summary = world_is_folded(world) ? &folded : &world->summary;
    TRY(world_is_folded(world) ? folded_summarise(world, &everything, &folded) : world_update_summary(world));
    memcpy(min, summary->bounds.min, world->rule.dims * sizeof *min);
    memcpy(max, summary->bounds.max, world->rule.dims * sizeof *max);
    return NDLIFE_OK;
}

ndlife_status ndlife_world_digest(ndlife_world *world, uint64_t *digest) {
    TRY(world_update_summary(world));
    *digest = world->summary.digest;
    if (!world_is_folded(world) || world->summary.population <= FOLD_MOST_DIGESTED) return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_OUT_OF_RANGE, "a folded world of more than %" PRIu64 " M cells has no digest",
                FOLD_MOST_DIGESTED / 1000000);
}

/* An engine's cursor, counted so that the world stays still under it. */
struct world_cursor {
    ndlife_cursor cursor;
    ndlife_cursor *inner;
    ndlife_world *world;
};

static ndlife_status next_of_world(ndlife_cursor *cursor, int64_t *cells, size_t capacity, size_t *count) {
    struct world_cursor *self = (struct world_cursor *)cursor;
    if (!capacity) return FAIL(self->world->context, NDLIFE_BAD_INPUT, "a cursor needs room for at least one cell");
    return self->inner->next(self->inner, cells, capacity, count);
}

static void free_of_world(ndlife_cursor *cursor) {
    struct world_cursor *self = (struct world_cursor *)cursor;
    self->inner->free(self->inner);
    self->world->open_cursors--;
    memory_free(self->world->context, self);
}

ndlife_status ndlife_world_read(ndlife_world *world, const int64_t *min, const int64_t *max, ndlife_cursor **cursor) {
    *cursor = NULL;
    TRY(world_settle(world, 0));
    struct box box = box_between(world->rule.dims, min, max);
    ndlife_cursor *inner;
    TRY(world->engine->type->read(world->engine, &box, &inner));
    return world_guard_cursor(world, inner, cursor);
}

ndlife_status world_guard_cursor(ndlife_world *world, ndlife_cursor *inner, ndlife_cursor **cursor) {
    struct world_cursor *self = memory_new(world->context, 1, sizeof *self);
    if (!self) {
        inner->free(inner);
        return NDLIFE_OUT_OF_MEMORY;
    }
    *self = (struct world_cursor){{next_of_world, free_of_world}, inner, world};
    world->open_cursors++;
    *cursor = &self->cursor;
    return NDLIFE_OK;
}

ndlife_status ndlife_cursor_next(ndlife_cursor *cursor, int64_t *cells, size_t capacity, size_t *count) {
    return cursor->next(cursor, cells, capacity, count);
}

void ndlife_cursor_free(ndlife_cursor *cursor) {
    if (cursor) cursor->free(cursor);
}

ndlife_status world_drain(ndlife_world *world, const struct box *box, batch_fn *take, void *user) {
    ndlife_cursor *cursor;
    TRY(ndlife_world_read(world, box->min, box->max, &cursor));
    ndlife_status status = cursor_drain(world->context, cursor, world->rule.dims, take, user);
    ndlife_cursor_free(cursor);
    return status;
}

struct summing {
    struct summary *summary;
    unsigned dims;
};

static ndlife_status add_to_summary(void *user, const int64_t *cells, size_t count) {
    struct summing *summing = user;
    summary_add(summing->summary, summing->dims, cells, count);
    return NDLIFE_OK;
}

ndlife_status world_summarise(ndlife_world *world, const struct box *box, struct summary *summary) {
    unsigned dims = world->rule.dims;
    if (box_holds(box, dims, world->reach.min) && box_holds(box, dims, world->reach.max)) {
        TRY(world_update_summary(world));
        *summary = world->summary;
        return NDLIFE_OK;
    }
    TRY(world_settle(world, 0));
    if (world_is_folded(world)) {
        TRY(folded_summarise(world, box, summary));
        if (summary->population > FOLD_MOST_DIGESTED) return NDLIFE_OK;
    }
    *summary = summary_of_nothing();
    return world_drain(world, box, add_to_summary, &(struct summing){summary, dims});
}
