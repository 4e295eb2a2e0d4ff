/* Stepping in slices, between which the world reports progress and may move to a better engine. */
#include "base/clock.h"
#include "core/edge.h"

#include <inttypes.h>

#define SLICE_SECONDS 0.1
enum { MOST_GROWTH = 8 };

/* The next slice aims at SLICE_SECONDS, or longer if the work between slices would weigh on it. */
static uint64_t next_slice(uint64_t slice, double stepping_seconds, double other_seconds) {
    double growth = MAX(SLICE_SECONDS, 32 * other_seconds) / (stepping_seconds + 1e-9);
    return (uint64_t)MIN((double)slice * MIN(growth, MOST_GROWTH), 0x1p62);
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

static ndlife_status step_until(ndlife_world *world, uint64_t last) {
    ndlife_context *context = world->context;
    for (uint64_t slice = 1; world->generation < last;) {
        double start = clock_seconds();
        uint64_t left = last - world->generation, population;
        TRY(context_check_cancel(context));
        TRY(world_settle(world, left));
        TRY(ndlife_world_population(world, &population));
        if (!population) break;
        if (context->progress) context->progress(context->progress_user, world->generation, population);
        uint64_t stride = MAX(world->engine->stride, 1);
        TRY(edge_allow(world, MIN(MAX(slice / stride, 1) * stride, left), &slice));
        double ready = clock_seconds();
        TRY(step_slice(world, slice));
        slice = next_slice(slice, clock_seconds() - ready, ready - start);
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
    return with_last_generation(world, world_settle(world, generations));
}

ndlife_status ndlife_world_step(ndlife_world *world, uint64_t generations) {
    TRY(world_begin_change(world));
    if (generations > UINT64_MAX - world->generation)
        return with_last_generation(world,
                                    FAIL(world->context, NDLIFE_OUT_OF_RANGE, "the generation would pass 2^64 - 1"));
    return with_last_generation(world, step_until(world, world->generation + generations));
}
