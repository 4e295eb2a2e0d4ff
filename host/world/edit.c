/* Adding and clearing cells. Each edit can be repeated without harm, so it is tried again if the world has to move. */
#include "world/edit.h"

#include "world/grid_fit.h"
#include "world/migration.h"
#include "world/placement.h"

#include <inttypes.h>

ndlife_status world_begin_edit(ndlife_world *world) {
    world->engine_is_prepared = false;
    return world_begin_change(world);
}

static ndlife_status add_task(ndlife_world *world, void *strips) {
    TRY(world_begin_edit(world));
    strips_extend_box(strips, &world->bounds);
    return engine_add(world->engine, strips);
}

static ndlife_status add_inside_grid(void *user, const struct strips *strips) {
    ndlife_world *world = user;
    TRY(world_begin_change(world));
    if (world->engine) {
        struct strips batch = *strips;
        TRY(world_run_with_fallback(world, 0, add_task, &batch));
    } else {
        strips_extend_box(strips, &world->bounds);
        TRY(strip_log_add(&world->pending.log, strips));
    }
    return world_review_load(world);
}

ndlife_status world_add_strips(void *user, const struct strips *strips) {
    const struct rule *rule = &((ndlife_world *)user)->rule;
    return rule_is_bounded(rule) ? grid_wrap_strips(rule, strips, add_inside_grid, user)
                                 : add_inside_grid(user, strips);
}

ndlife_status world_check_state(const ndlife_world *world, int64_t state) {
    unsigned states = rule_states(&world->rule);
    if (state >= 0 && state < states) return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_BAD_INPUT, "a cell has state %" PRId64 ", but the rule %.80s has only 0 %s %u",
                state, world->notation, states > 2 ? "to" : "and", states - 1);
}

ndlife_status world_check_cells(const ndlife_world *world, const int64_t *cells, const uint8_t *states, size_t count,
                                struct box *bounds) {
    unsigned dims = world->rule.dims;
    if (!states) box_extend(bounds, dims, cells, count);
    for (size_t i = 0; states && i < count; i++) {
        TRY(world_check_state(world, states[i]));
        if (states[i]) box_extend(bounds, dims, cells + i * dims, 1);
    }
    return NDLIFE_OK;
}

ndlife_status ndlife_world_add_states(ndlife_world *world, const int64_t *cells, const uint8_t *states, size_t count) {
    TRY(world_check_no_cursor(world));
    struct box bounds = empty_box;
    if (states || rule_is_bounded(&world->rule)) TRY(world_check_cells(world, cells, states, count, &bounds));
    TRY(grid_check_fit(world, &bounds, "the pattern"));
    return states ? states_to_strips(world->rule.dims, cells, states, count, world_add_strips, world)
                  : cells_to_strips(world->rule.dims, cells, count, world_add_strips, world);
}

ndlife_status ndlife_world_add(ndlife_world *world, const int64_t *cells, size_t count) {
    return ndlife_world_add_states(world, cells, NULL, count);
}

/* A caller's strip may be empty, or start on a dead cell. */
static ndlife_status pass_tidied(const struct strips *given, strips_fn *take, void *user) {
    struct strip_writer writer;
    strip_writer_init(&writer, given->dims, take, user);
    writer.decay = given->decay;
    FOR_EACH_STRIP (strip, given) TRY(strip_writer_put(&writer, strip, strip_mask(strip, given->dims)));
    return strip_writer_flush(&writer);
}

static ndlife_status extend_bounds(void *bounds, const struct strips *strips) {
    strips_extend_box(strips, bounds);
    return NDLIFE_OK;
}

ndlife_status ndlife_world_add_state_strips(ndlife_world *world, unsigned state, const int64_t *numbers, size_t count) {
    TRY(world_check_no_cursor(world));
    TRY(world_check_state(world, state));
    if (!state) return NDLIFE_OK;
    struct strips given = {world->rule.dims, count, numbers, state - 1};
    FOR_EACH_STRIP (strip, &given)
        if (strip_mask(strip, given.dims) &&
            strip[0] > INT64_MAX - (63 - __builtin_clzll(strip_mask(strip, given.dims))))
            return FAIL(world->context, NDLIFE_OUT_OF_RANGE, "a strip has a cell past the range of int64 coordinates");
    if (rule_is_bounded(&world->rule)) {
        struct box bounds = empty_box;
        TRY(pass_tidied(&given, extend_bounds, &bounds));
        TRY(grid_check_fit(world, &bounds, "the pattern"));
    }
    return pass_tidied(&given, world_add_strips, world);
}

ndlife_status ndlife_world_add_strips(ndlife_world *world, const int64_t *numbers, size_t count) {
    return ndlife_world_add_state_strips(world, 1, numbers, count);
}

static ndlife_status clear_task(ndlife_world *world, void *box) {
    TRY(world_prepare_engine(world, 0));
    TRY(world_begin_edit(world));
    return world->engine->type->clear(world->engine, box);
}

ndlife_status ndlife_world_clear(ndlife_world *world, const int64_t *min, const int64_t *max) {
    TRY(world_check_no_cursor(world));
    TRY(world_ensure_engine(world, 0));
    struct box box = box_between(world->rule.dims, min, max);
    return world_run_with_fallback(world, 0, clear_task, &box);
}
