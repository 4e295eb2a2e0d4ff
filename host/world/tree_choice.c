#include "world/tree_choice.h"

#include "base/memory.h"
#include "util/clock.h"
#include "world/migration.h"
#include "world/placement.h"
#include "world/trees.h"

#include <math.h>

/* All trials together may lose this share of the time that the run takes, and each may lose half of what is left. */
#define SHARE 0.04
/* No more of a run is counted in advance, so that a chaotic one without end soon leaves the tree. */
#define LONGEST_FORECAST 100.0
/* Stepping for so long gives a speed to compare with. */
#define TIMING_SECONDS 0.005
#define LEAST_TRIAL_SECONDS 0.005
#define PASS_SECONDS_A_CELL 1e-8

/* Shorter runs and steps do not give a tree the time to win. */
enum { SHORTEST_RUN = 4096, SHORTEST_STEP = 64 };

/* Only `auto` does, so that `cpu` is a way to do without. */
static bool may_try(const ndlife_world *world) {
    const struct engine_type *type = world_tree_engine(world);
    return type && !must_be_native(world->context) && !(world->placement.failed & engine_set_of(type)) &&
           !(world->engine && world->engine->type->compact);
}

/* As of the latest review. */
static double population_of(const ndlife_world *world) {
    return MAX((double)big_saturated(&world->known.population), 1);
}

/* For a small world, starting a GPU is not worth it just before the first trial. */
uint64_t tree_choice_horizon(const ndlife_world *world, uint64_t horizon) {
    enum { SMALL = 100000 };
    bool is_small = population_of(world) + pending_population(&world->pending) < SMALL;
    bool is_untried = world->placement.trial.seconds < TIMING_SECONDS && may_try(world);
    return is_small && is_untried ? MIN(horizon, SHORTEST_RUN) : horizon;
}

/* Of the run, which may go on past this step. */
static uint64_t generations_left(const ndlife_world *world, uint64_t left) {
    uint64_t end = world->placement.trial.planned_end;
    return MAX(left, end - MIN(end, world->generation));
}

static double allowance(const ndlife_world *world, uint64_t left) {
    const struct tree_trial *trial = &world->placement.trial;
    double forecast = (double)generations_left(world, left) * population_of(world) * trial->rival_seconds;
    return MAX(SHARE * (trial->seconds + MIN(forecast, LONGEST_FORECAST)) - trial->lost, 0) / 2;
}

ndlife_status tree_choice_after_slice(ndlife_world *world, uint64_t generations, double seconds, uint64_t left) {
    struct tree_trial *trial = &world->placement.trial;
    ndlife_context *context = world->context;
    trial->seconds += seconds;
    bool is_due = trial->seconds >= MAX(TIMING_SECONDS, 2 * trial->last_ended) && left >= SHORTEST_STEP &&
                  generations_left(world, left) >= SHORTEST_RUN - MIN(world->age, SHORTEST_RUN);
    if (!is_due || !may_try(world) || context->memory_used > context->memory_cap / 4) return NDLIFE_OK;
    trial->rival_population = population_of(world);
    trial->rival_seconds = seconds / (double)generations / trial->rival_population;
    if (allowance(world, left) < LEAST_TRIAL_SECONDS + 4 * PASS_SECONDS_A_CELL * trial->rival_population)
        return NDLIFE_OK;
    double start = clock_seconds();
    ndlife_status status = world_migrate(world, world_tree_engine(world), left);
    trial->stay = (struct tree_stay){.seconds = clock_seconds() - start};
    world->placement.pace = (struct pace){.longest = 1};
    if (status && status != NDLIFE_CANCELLED) world->placement.failed |= engine_set_of(world_tree_engine(world));
    return status == NDLIFE_CANCELLED ? status : NDLIFE_OK;
}

static double loss_of(const struct tree_trial *trial) {
    return trial->stay.seconds - trial->stay.cell_generations * trial->rival_seconds;
}

/* The other engines' speed is estimated anew once the population has changed much, if a pass over the cells would be a
 * small part of the time so far. */
static ndlife_status update_rival(ndlife_world *world, uint64_t left) {
    struct tree_trial *trial = &world->placement.trial;
    double population = population_of(world), seconds;
    bool is_known = population < 2 * trial->rival_population && 2 * population > trial->rival_population;
    if (is_known || 4 * PASS_SECONDS_A_CELL * population > trial->stay.seconds) return NDLIFE_OK;
    TRY(world_update_population(world));
    if (population_of(world) > 2 * population) return NDLIFE_OK;
    TRY(world_estimate_listed(world, generations_left(world, left), &seconds));
    trial->rival_population = population_of(world);
    trial->rival_seconds = seconds / trial->rival_population;
    return NDLIFE_OK;
}

/* A world that no other engine can take stays, and starts its account anew. */
static ndlife_status leave(ndlife_world *world, uint64_t left) {
    struct tree_trial *trial = &world->placement.trial;
    double start = clock_seconds();
    ndlife_status status = world_leave_tree(world, generations_left(world, left));
    double moving = clock_seconds() - start;
    trial->seconds += moving;
    trial->last_ended = trial->seconds;
    if (!status) trial->lost += MAX(loss_of(trial), 0) + moving;
    if (!status) world->placement.began_as_tree = false;
    trial->stay = (struct tree_stay){.grace = 2 * (trial->stay.grace + trial->stay.seconds + moving)};
    return status;
}

ndlife_status tree_choice_jump_on(ndlife_world *world, struct jumps *jumps) {
    if (!world_has_choice(world)) return jump_on(world, jumps, INFINITY);
    struct tree_trial *trial = &world->placement.trial;
    ndlife_context *context = world->context;
    uint64_t before = world->generation, left = jumps->last - before;
    if (!world->placement.pace.longest) world->placement.pace.longest = 1;
    TRY(update_rival(world, left));
    double population = population_of(world);
    double hoped_gain = (double)jump_length(world, jumps) * population * trial->rival_seconds;
    double limit = MAX(allowance(world, left), LEAST_TRIAL_SECONDS + 8 * PASS_SECONDS_A_CELL * population);
    double remaining = limit + trial->stay.grace + hoped_gain - loss_of(trial);
    if (remaining <= 0) return leave(world, left) == NDLIFE_CANCELLED ? NDLIFE_CANCELLED : NDLIFE_OK;

    /* The memo may fill the budget, and leaving takes some memory. */
    size_t reserve = context->memory_cap / 4;
    double start = clock_seconds();
    context->memory_cap -= reserve;
    ndlife_status status = jump_on(world, jumps, MAX(remaining, LEAST_TRIAL_SECONDS));
    context->memory_cap += reserve;
    double spent = clock_seconds() - start;
    trial->seconds += spent;
    trial->stay.seconds += spent;
    trial->stay.cell_generations += (double)(world->generation - before) * population;
    /* Gains are not kept, so that a pattern that turns chaotic leaves soon. */
    if (loss_of(trial) < 0) trial->stay.cell_generations = trial->stay.seconds / trial->rival_seconds;
    if (status != NDLIFE_OUT_OF_MEMORY) return status;
    world->placement.failed |= engine_set_of(world->engine->type);
    status = leave(world, left);
    return status == NDLIFE_OUT_OF_MEMORY ? jump_on(world, jumps, INFINITY) : status;
}
