/* A world's life cycle, and what it is apart from its cells. */
#include "base/memory.h"
#include "opencl/device.h"
#include "rule/text.h"
#include "world/guard.h"
#include "world/placement.h"

static ndlife_status set_up(ndlife_world *world, unsigned dims, const char *rule) {
    ndlife_context *context = world->context;
    TRY(rule_parse(context, rule, dims, &world->rule));
    TRY(world_begin_placement(world, rule));
    world->notation = rule_notation(context, &world->rule);
    world->with_ranges = rule_with_ranges(context, &world->rule);
    world->words = rule_in_words(context, &world->rule);
    return world->notation && world->with_ranges && world->words ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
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
    made->pending.log = (struct strip_log){.context = context, .dims = dims};
    made->bounds = empty_box;
    // In 1D no cell has 3 neighbours, and a rule that names that count would not read back.
    if (!rule) rule = dims > 1 ? "B3/S23" : "B/S2";
    return deliver(set_up(made, dims, rule), made, world);
}

static ndlife_status copy_cells(ndlife_world *world, ndlife_world *copy) {
    const struct engine_type *type = world->engine->type;
    TRY(guard_engine(world->context, type, &world->rule));
    if (!copy->engine) TRY(engine_new(type, copy->context, &copy->rule, &copy->engine));
    copy->generation = world->generation;
    copy->age = world->age;
    copy->placement = world->placement;
    copy->bounds = world->bounds;
    return engine_copy(world->engine, copy->engine);
}

ndlife_status ndlife_world_copy(ndlife_world *world, ndlife_world **copy) {
    *copy = NULL;
    TRY(world_ensure_engine(world, 0));
    TRY(ndlife_world_new(world->context, world->rule.dims, world->notation, copy));
    return deliver(copy_cells(world, *copy), *copy, copy);
}

void ndlife_world_free(ndlife_world *world) {
    if (!world) return;
    engine_free(world->engine);
    pending_empty(&world->pending);
    rule_free(world->context, &world->rule);
    memory_free(world->context, world->notation);
    memory_free(world->context, world->with_ranges);
    memory_free(world->context, world->words);
    memory_free(world->context, world);
}

unsigned ndlife_world_dims(const ndlife_world *world) {
    return world->rule.dims;
}

uint64_t ndlife_world_generation(const ndlife_world *world) {
    return world->generation;
}

void ndlife_world_set_generation(ndlife_world *world, uint64_t generation) {
    world->generation = generation;
}

const char *ndlife_world_rule(const ndlife_world *world) {
    return world->notation;
}

const char *ndlife_world_rule_in_words(const ndlife_world *world) {
    return world->words;
}

const char *ndlife_world_rule_with_ranges(const ndlife_world *world) {
    return world->with_ranges;
}

unsigned ndlife_world_states(const ndlife_world *world) {
    return rule_states(&world->rule);
}

double ndlife_world_grid(const ndlife_world *world, uint64_t *sides) {
    double volume = 1;
    for (unsigned axis = 0; axis < world->rule.dims; axis++) {
        if (sides) sides[axis] = (uint64_t)world->rule.grid.sides[axis];
        volume *= (double)world->rule.grid.sides[axis];
    }
    return volume;
}

static const struct engine_location *location_of(const ndlife_world *world) {
    return world->engine && world->engine->type->location ? world->engine->type->location(world->engine) : NULL;
}

const char *ndlife_world_engine(const ndlife_world *world) {
    if (location_of(world)) return location_of(world)->engine;
    return world->engine ? world->engine->type->name : world->context->engine_name;
}

static const struct device *device_of(const ndlife_world *world) {
    return world->engine && world->engine->type->kind == ENGINE_OPENCL ? world->context->device : NULL;
}

const char *ndlife_world_device(const ndlife_world *world) {
    if (location_of(world)) return location_of(world)->device;
    return device_of(world) ? device_of(world)->name : "host";
}

const char *ndlife_world_device_type(const ndlife_world *world) {
    if (location_of(world)) return location_of(world)->device_type;
    return device_of(world) ? device_of(world)->type : "cpu";
}
