/* Stepping in slices, between which the world reports progress and may move to a better engine. */
#include "util/clock.h"
#include "world/choice.h"
#include "world/compact.h"
#include "world/edge.h"

#include <inttypes.h>

#define SLICE_SECONDS 0.1

/* Slices at most double, so that one cannot run far past its time in a world that explodes. */
static uint64_t next_slice(uint64_t slice, double seconds) {
    return (uint64_t)MIN((double)slice * MIN(SLICE_SECONDS / (seconds + 1e-9), 2), 0x1p62);
}

static ndlife_status step_slice(ndlife_world *world, uint64_t generations) {
    uint64_t done = 0;
    TRY(world_begin_change(world));
    ndlife_status status = world->engine->type->step(world->engine, generations, &done);
    world->generation += done;
    world->age += done;
    edge_note_steps(world, done);
    return status;
}

static ndlife_status review(ndlife_world *world, uint64_t horizon, uint64_t *population) {
    ndlife_context *context = world->context;
    TRY(world_settle(world, horizon));
    TRY(world_population_saturated(world, population));
    if (context->progress) context->progress(context->progress_user, world->generation, *population);
    return NDLIFE_OK;
}

static ndlife_status step_until(ndlife_world *world, uint64_t last) {
    enum { STEPPING_FOR_EACH_REVIEW = 32 };
    double next_review = 0;
    for (uint64_t slice = 1, population = 1; world->generation < last;) {
        uint64_t left = last - world->generation;
        TRY(context_check_cancel(world->context));
        double start = clock_seconds();
        if (start >= next_review) {
            TRY(review(world, left, &population));
            double spent = clock_seconds() - start;
            /* A cell engine may need to leave for tiles before its very next generation, and knows its population. */
            next_review = engine_is_tiled(world->engine->type) || world_is_folded(world)
                              ? start + MIN(MAX(SLICE_SECONDS / 2, STEPPING_FOR_EACH_REVIEW * spent), 1 + spent)
                              : 0;
        }
        if (!population) break;
        uint64_t stride = MAX(world->engine->stride, 1);
        TRY(edge_allow(world, MIN(MAX(slice / stride, 1) * stride, left), &slice));
        start = clock_seconds();
        ndlife_status status = step_slice(world, slice);
        TRY(status == NDLIFE_OUT_OF_MEMORY ? world_leave_full_device(world, last - world->generation) : status);
        slice = next_slice(slice, clock_seconds() - start);
    }
    world->generation = last;
    return NDLIFE_OK;
}

static ndlife_status with_last_generation(ndlife_world *world, ndlife_status status) {
    if (!status) return NDLIFE_OK;
    return FAIL(world->context, status, "%s; the last finished generation is %" PRIu64, world->context->message,
                world->generation);
}

ndlife_status ndlife_world_prepare(ndlife_world *world, uint64_t generations) {
    TRY(world_begin_change(world));
    uint64_t population;
    ndlife_status status = world_settle(world, generations);
    return with_last_generation(world, status ? status : world_population_saturated(world, &population));
}

ndlife_status ndlife_world_step(ndlife_world *world, uint64_t generations) {
    TRY(world_begin_change(world));
    if (generations > UINT64_MAX - world->generation)
        return with_last_generation(world,
                                    FAIL(world->context, NDLIFE_OUT_OF_RANGE, "the generation would pass 2^64 - 1"));
    return with_last_generation(world, step_until(world, world->generation + generations));
}
