/* Adding soups and swarms. They stay descriptions unless they have to be wrapped into a grid. */
#include "base/memory.h"
#include "base/swarm.h"
#include "world/edit.h"
#include "world/grid_fit.h"
#include "world/guard.h"
#include "world/placement.h"

#include <string.h>

static void widen_bounds(ndlife_world *world, const struct soup *soup) {
    struct box bounds = soup_bounds(soup);
    box_unite(&world->bounds, soup->dims, &bounds);
}

static ndlife_status soup_task(ndlife_world *world, void *soup) {
    TRY(guard_engine(world->context, world->engine->type, &world->rule));
    TRY(world_begin_edit(world));
    widen_bounds(world, soup);
    return engine_add_soup(world->engine, soup);
}

struct wrapping {
    ndlife_world *world;
    const struct soup *soup; /* whose box applies to the wrapped cells */
};

static ndlife_status add_within_box(void *user, const struct strips *strips) {
    const struct wrapping *wrapping = user;
    struct strip_writer writer;
    strip_writer_init(&writer, strips->dims, world_add_strips, wrapping->world);
    writer.decay = strips->decay;
    FOR_EACH_STRIP (strip, strips) {
        uint64_t wanted = soup_row_in_box(wrapping->soup, strip, strip_last_x(strip, strips->dims));
        TRY(strip_writer_put(&writer, strip, strip_mask(strip, strips->dims) & wanted));
    }
    return strip_writer_flush(&writer);
}

static ndlife_status add_wrapped(void *user, const struct strips *strips) {
    const struct wrapping *wrapping = user;
    return grid_wrap_strips(&wrapping->world->rule, strips, add_within_box, user);
}

static ndlife_status add_placed(ndlife_world *world, struct soup *soup) {
    TRY(world_begin_change(world));
    struct soup whole = *soup;
    whole.box = whole_lattice;
    struct box grid = grid_box(&world->rule.grid, soup->dims), bounds = soup_bounds(&whole);
    if (!box_covers(&grid, soup->dims, &bounds))
        return soup_visit(world->context, &whole, add_wrapped, &(struct wrapping){world, soup});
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
    TRY(grid_place_soup(world, &soup));
    return add_placed(world, &soup);
}

/* Where a copy goes does not depend on its cells, so each state can be a swarm of its own. `part` has room for all. */
static ndlife_status add_each_state(ndlife_world *world, const struct soup *whole, const uint8_t *states,
                                    int64_t *part) {
    size_t dims = whole->dims;
    for (unsigned state = 1; state < rule_states(&world->rule); state++) {
        struct soup swarm = *whole;
        swarm.pattern = (struct swarm_pattern){part, 0, whole->pattern.bounds, whole->pattern.is_turned, state - 1};
        for (size_t i = 0; i < whole->pattern.count; i++)
            if (states[i] == state)
                memcpy(part + swarm.pattern.count++ * dims, whole->pattern.cells + i * dims, dims * sizeof *part);
        if (swarm.pattern.count) TRY(add_placed(world, &swarm));
    }
    return NDLIFE_OK;
}

ndlife_status ndlife_world_add_swarm_states(ndlife_world *world, const int64_t *cells, const uint8_t *states,
                                            size_t count, ndlife_orientation orientation, uint64_t seed,
                                            uint64_t copies, uint64_t spread, const int64_t *min, const int64_t *max) {
    if (orientation != NDLIFE_ORIENT_AS_GIVEN && orientation != NDLIFE_ORIENT_RANDOM)
        return FAIL(world->context, NDLIFE_BAD_INPUT, "%d is not an ndlife_orientation", (int)orientation);
    unsigned dims = world->rule.dims;
    struct soup swarm = {.dims = dims,
                         .seed = seed,
                         .copies = copies,
                         .spread = spread,
                         .box = box_between(dims, min, max),
                         .pattern = {cells, count, empty_box, orientation == NDLIFE_ORIENT_RANDOM, 0}};
    TRY(world_check_cells(world, cells, states, count, &swarm.pattern.bounds));
    if (box_is_empty(&swarm.pattern.bounds, dims)) swarm.pattern.count = 0;
    TRY(swarm_check(world->context, &swarm));
    if (!swarm.pattern.count) return world_check_no_cursor(world);
    TRY(grid_place_soup(world, &swarm));
    if (!states || (!world->rule.dying_states && !memchr(states, 0, count))) return add_placed(world, &swarm);
    int64_t *part = memory_new(world->context, count, dims * sizeof *part);
    ndlife_status status = part ? add_each_state(world, &swarm, states, part) : NDLIFE_OUT_OF_MEMORY;
    memory_free(world->context, part);
    return status;
}

ndlife_status ndlife_world_add_swarm(ndlife_world *world, const int64_t *cells, size_t count,
                                     ndlife_orientation orientation, uint64_t seed, uint64_t copies, uint64_t spread,
                                     const int64_t *min, const int64_t *max) {
    return ndlife_world_add_swarm_states(world, cells, NULL, count, orientation, seed, copies, spread, min, max);
}
