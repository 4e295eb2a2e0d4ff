/* Adding and clearing cells. Each edit can be repeated without harm, so it is tried again if the world has to move. */
#include "world/edit.h"
#include "base/swarm.h"

#include "world/guard.h"
#include "world/migration.h"
#include "world/placement.h"

static ndlife_status begin_edit(ndlife_world *world) {
    world->engine_is_prepared = false;
    return world_begin_change(world);
}

static ndlife_status add_task(ndlife_world *world, void *strips) {
    TRY(begin_edit(world));
    strips_extend_box(strips, &world->bounds);
    return engine_add(world->engine, strips);
}

ndlife_status world_add_strips(void *user, const struct strips *strips) {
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

ndlife_status ndlife_world_add(ndlife_world *world, const int64_t *cells, size_t count) {
    TRY(world_check_no_cursor(world));
    return cells_to_strips(world->rule.dims, cells, count, world_add_strips, world);
}

ndlife_status ndlife_world_add_strips(ndlife_world *world, const int64_t *numbers, size_t count) {
    TRY(world_check_no_cursor(world));
    struct strips given = {world->rule.dims, count, numbers, 0};
    FOR_EACH_STRIP (strip, &given)
        if (strip_mask(strip, given.dims) &&
            strip[0] > INT64_MAX - (63 - __builtin_clzll(strip_mask(strip, given.dims))))
            return FAIL(world->context, NDLIFE_OUT_OF_RANGE, "a strip has a cell past the range of int64 coordinates");
    struct strip_writer writer;
    strip_writer_init(&writer, given.dims, world_add_strips, world);
    FOR_EACH_STRIP (strip, &given) TRY(strip_writer_put(&writer, strip, strip_mask(strip, given.dims)));
    return strip_writer_flush(&writer);
}

static void widen_bounds(ndlife_world *world, const struct soup *soup) {
    struct box bounds = soup_bounds(soup);
    box_unite(&world->bounds, soup->dims, &bounds);
}

static ndlife_status soup_task(ndlife_world *world, void *soup) {
    TRY(guard_engine(world->context, world->engine->type, world->rule.dims));
    TRY(begin_edit(world));
    widen_bounds(world, soup);
    return engine_add_soup(world->engine, soup);
}

static ndlife_status add_checked_soup(ndlife_world *world, struct soup *soup) {
    TRY(world_begin_change(world));
    if (world->engine) return world_run_with_fallback(world, 0, soup_task, soup);
    widen_bounds(world, soup);
    return pending_add_soup(&world->pending, soup);
}

ndlife_status ndlife_world_add_soup(ndlife_world *world, const uint64_t *size, unsigned axes, double density,
                                    uint64_t seed, uint64_t copies, uint64_t spread, const int64_t *min,
                                    const int64_t *max) {
    unsigned dims = world->rule.dims;
    struct soup soup = {.dims = dims,
                        .axes = axes,
                        .seed = seed,
                        .copies = copies,
                        .spread = spread,
                        .density = density,
                        .box = box_between(dims, min, max)};
    for (unsigned axis = 0; axis < dims; axis++) soup.size[axis] = axis < axes ? size[axis] : 1;
    TRY(soup_check(world->context, &soup));
    return add_checked_soup(world, &soup);
}

ndlife_status ndlife_world_add_swarm(ndlife_world *world, const int64_t *cells, size_t count,
                                     ndlife_orientation orientation, uint64_t seed, uint64_t copies, uint64_t spread,
                                     const int64_t *min, const int64_t *max) {
    if (orientation != NDLIFE_ORIENT_AS_GIVEN && orientation != NDLIFE_ORIENT_RANDOM)
        return FAIL(world->context, NDLIFE_BAD_INPUT, "%d is not an ndlife_orientation", (int)orientation);
    unsigned dims = world->rule.dims;
    struct soup swarm = {.dims = dims,
                         .seed = seed,
                         .copies = copies,
                         .spread = spread,
                         .box = box_between(dims, min, max),
                         .pattern = {cells, count, empty_box, orientation == NDLIFE_ORIENT_RANDOM}};
    box_extend(&swarm.pattern.bounds, dims, cells, count);
    TRY(swarm_check(world->context, &swarm));
    return count ? add_checked_soup(world, &swarm) : world_check_no_cursor(world);
}

static ndlife_status clear_task(ndlife_world *world, void *box) {
    TRY(world_prepare_engine(world, 0));
    TRY(begin_edit(world));
    return world->engine->type->clear(world->engine, box);
}

ndlife_status ndlife_world_clear(ndlife_world *world, const int64_t *min, const int64_t *max) {
    TRY(world_check_no_cursor(world));
    TRY(world_ensure_engine(world, 0));
    struct box box = box_between(world->rule.dims, min, max);
    return world_run_with_fallback(world, 0, clear_task, &box);
}
