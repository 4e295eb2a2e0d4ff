/* Stepping in slices, between which the world reports progress and may move to a better engine. */
#include "util/clock.h"
#include "world/edge.h"
#include "world/migration.h"
#include "world/placement.h"
#include "world/query.h"
#include "world/tree_choice.h"
#include "world/trees.h"

#include <inttypes.h>

#define SLICE_SECONDS 0.1

/* Slices at most double, so that one cannot run far past its time in a world that explodes. */
static uint64_t next_slice(uint64_t slice, double seconds) {
    return (uint64_t)MIN((double)slice * MIN(SLICE_SECONDS / (seconds + 1e-9), 2), 0x1p62);
}

struct slice {
    uint64_t end;  /* the generation at which it stops */
    uint64_t last; /* and at which the whole step does */
};

static ndlife_status step_task(ndlife_world *world, void *user) {
    const struct slice *slice = user;
    uint64_t done = 0;
    if (!world->engine_is_prepared) TRY(world_prepare_engine(world, slice->last - world->generation));
    TRY(world_begin_change(world));
    ndlife_status status = world->engine->type->step(world->engine, slice->end - world->generation, &done);
    world->generation += done;
    world->age += done;
    edge_note_steps(world, done);
    return status;
}

/* Says when the next review is due. Counting the cells is to take a small share of the time. An engine that knows its
 * population is thus reviewed after every slice, which matters when it has to be left before its next generation. */
static ndlife_status review(ndlife_world *world, uint64_t horizon, uint64_t *population, double *due) {
    enum { STEPPING_FOR_EACH_COUNT = 32 };
    ndlife_context *context = world->context;
    horizon = tree_choice_horizon(world, horizon);
    TRY(world_ensure_engine(world, world->engine ? 0 : horizon));
    double start = clock_seconds();
    TRY(world_population_saturated(world, population));
    double spent = clock_seconds() - start;
    TRY(world_ensure_engine(world, horizon));
    if (context->progress) context->progress(context->progress_user, world->generation, *population);
    *due = clock_seconds() + MIN(STEPPING_FOR_EACH_COUNT * spent, 1);
    return NDLIFE_OK;
}

/* The populations at which a step goes on. */
struct limits {
    uint64_t least, most;
    ndlife_stop stop;
};

static ndlife_status check_limits(ndlife_world *world, struct limits *limits) {
    struct big exact;
    TRY(world_count(world, &whole_lattice, &exact));
    uint64_t population = big_saturated(&exact);
    if (population < limits->least || population > limits->most)
        limits->stop = population ? NDLIFE_STOP_POPULATION : NDLIFE_STOP_EXTINCT;
    return NDLIFE_OK;
}

/* Only extinction lasts, so any other limit needs a look at every generation. */
static bool can_jump(const struct limits *limits) {
    return !limits || (limits->least <= 1 && limits->most == UINT64_MAX);
}

static struct jumps jumps_to(const ndlife_world *world, uint64_t last, const struct limits *limits) {
    return (struct jumps){world->generation, last, can_jump(limits) ? UINT64_MAX : 1, .finds_extinction = limits};
}

/* `length` is the slice's, and then the next one's. */
static ndlife_status step_slice(ndlife_world *world, uint64_t last, const struct limits *limits, uint64_t *length) {
    uint64_t left = last - world->generation, stride = world->engine->stride, allowed;
    TRY(edge_allow(world, limits ? 1 : MIN(MAX(*length / stride, 1) * stride, left), &allowed));
    double start = clock_seconds();
    TRY(world_run_with_fallback(world, left, step_task, &(struct slice){world->generation + allowed, last}));
    double seconds = clock_seconds() - start;
    *length = next_slice(allowed, seconds);
    return tree_choice_after_slice(world, allowed, seconds, can_jump(limits) ? left - allowed : 0);
}

/* Null limits spare the count after each generation. */
static ndlife_status step_until(ndlife_world *world, uint64_t last, struct limits *limits) {
    double review_is_due = 0;
    struct jumps jumps = jumps_to(world, last, limits);
    for (uint64_t length = 1, population = 1; world->generation < last;) {
        uint64_t left = last - world->generation;
        TRY(context_check_cancel(world->context));
        if (clock_seconds() >= review_is_due) TRY(review(world, left, &population, &review_is_due));
        if (!population) break;
        const struct engine_type *type = world->engine->type;
        TRY(type->tree ? tree_choice_jump_on(world, &jumps) : step_slice(world, last, limits, &length));
        if (!type->tree != !world_is_tree(world)) {
            jumps = jumps_to(world, last, limits);
            length = 1;
            review_is_due = 0;
        }
        if (limits) TRY(check_limits(world, limits));
        if (limits && limits->stop != NDLIFE_STOP_GENERATION) return NDLIFE_OK;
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
    TRY(world_check_no_cursor(world));
    uint64_t population;
    world->placement.trial.planned_end = world->generation + MIN(generations, UINT64_MAX - world->generation);
    ndlife_status status = world_ensure_engine(world, tree_choice_horizon(world, generations));
    return with_last_generation(world, status ? status : world_population_saturated(world, &population));
}

static ndlife_status step(ndlife_world *world, uint64_t generations, struct limits *limits) {
    TRY(world_check_no_cursor(world));
    if (generations > UINT64_MAX - world->generation)
        return with_last_generation(world,
                                    FAIL(world->context, NDLIFE_OUT_OF_RANGE, "the generation would pass 2^64 - 1"));
    return with_last_generation(world, step_until(world, world->generation + generations, limits));
}

ndlife_status ndlife_world_step(ndlife_world *world, uint64_t generations) {
    return step(world, generations, NULL);
}

ndlife_status ndlife_world_step_within(ndlife_world *world, uint64_t generations, uint64_t least, uint64_t most,
                                       ndlife_stop *stop) {
    struct limits limits = {least, most, NDLIFE_STOP_GENERATION};
    bool has_limits = least || most < UINT64_MAX;
    *stop = NDLIFE_STOP_NONE;
    if (has_limits && !world->engine) TRY(ndlife_world_prepare(world, generations));
    if (has_limits) TRY(check_limits(world, &limits));
    if (limits.stop == NDLIFE_STOP_GENERATION) TRY(step(world, generations, has_limits ? &limits : NULL));
    *stop = limits.stop;
    return NDLIFE_OK;
}

const char *ndlife_stop_name(ndlife_stop stop) {
    static const char *const names[] = {NULL, "generation", "population", "extinct"};
    return (size_t)stop < COUNT_OF(names) ? names[stop] : NULL;
}
