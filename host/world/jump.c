#include "world/jump.h"

#include "util/clock.h"
#include "world/edge.h"
#include "world/migration.h"

#define POLL_SECONDS 0.1
/* A whole step that takes longer than this is cut up. What the engine has worked out by then serves the parts. */
#define WHOLE_STEP_SECONDS 2.0

/* A signal loses the jump under way, and a change of length loses some of the engine's memo. */
static double target_seconds(const struct pace *pace) {
    return MIN(MAX(pace->seconds / 4, 0.5), 30);
}

static uint64_t power_of_two_within(uint64_t number) {
    return UINT64_C(1) << (63 - __builtin_clzll(number));
}

uint64_t jump_length(const ndlife_world *world, const struct jumps *jumps) {
    uint64_t longest = world->placement.pace.longest, left = jumps->last - world->generation;
    return MIN(MIN(left, jumps->ceiling), longest ? longest : left);
}

/* Lengths double only at their own multiples, so that the step's end needs no short jumps but its own odd ones. */
static ndlife_status finish(ndlife_world *world, struct jumps *jumps, uint64_t length) {
    struct pace *pace = &world->placement.pace;
    world->generation += length;
    world->age += length;
    edge_note_steps(world, length);
    bool may_double = length == pace->longest && length <= UINT64_MAX / 2 &&
                      ((world->generation - jumps->first) % (2 * length) == 0 || world->generation == jumps->last);
    if (may_double && jumps->spent < target_seconds(pace)) pace->longest *= 2;
    jumps->spent = 0;
    return world_begin_change(world);
}

/* A longer jump that ends with no cells is undone, from a copy. */
static ndlife_status jump_if_alive(ndlife_world *world, uint64_t length, double seconds, bool *is_done,
                                   bool *has_died) {
    struct engine *engine = world->engine, *before;
    struct big population;
    TRY(engine_new(engine->type, world->context, &world->rule, &before));
    ndlife_status status = engine_copy(engine, before);
    if (!status) status = before->type->prepare(before, length);
    if (!status) status = engine->type->tree->jump(engine, length, seconds, is_done);
    if (*is_done) status = engine->type->count(engine, &whole_lattice, &population);
    *has_died = *is_done && !status && !big_saturated(&population);
    bool undoes = *has_died || (*is_done && status);
    if (undoes) world->engine = before;
    engine_free(undoes ? engine : before);
    *is_done &= !undoes;
    return status;
}

ndlife_status jump_on(ndlife_world *world, struct jumps *jumps, double seconds) {
    enum { MOST_TARGETS = 8 };          /* that a jump may take */
    enum { MOST_FULL_JUMPS = 1 << 20 }; /* that each fill the memory: a step of more would hardly end */
    struct pace *pace = &world->placement.pace;
    uint64_t length = jump_length(world, jumps);
    bool is_done = false, has_died = false;
    TRY(world_check_no_cursor(world));
    TRY(world_prepare_engine(world, 0));
    /* The turns lengthen, since an engine that is short of memory may forget some of the last one. */
    double start = clock_seconds(), turn = MIN(MAX(POLL_SECONDS, jumps->spent / 4), seconds);
    ndlife_status status = jumps->finds_extinction && length > 1
                               ? jump_if_alive(world, length, turn, &is_done, &has_died)
                               : world->engine->type->tree->jump(world->engine, length, turn, &is_done);
    double spent = clock_seconds() - start;
    jumps->spent += spent;
    pace->seconds += spent;
    if (!status && is_done) return finish(world, jumps, length);
    if (length == 1) return status;
    if (status == NDLIFE_OUT_OF_MEMORY) {
        if ((jumps->last - world->generation) / MOST_FULL_JUMPS > length) return status;
        pace->longest = MAX(pace->longest, 1);
    }
    if (has_died || status == NDLIFE_OUT_OF_RANGE || status == NDLIFE_OUT_OF_MEMORY) {
        /* Halving ends at the very generation that fails, or dies. */
        jumps->ceiling = power_of_two_within(length - 1);
        jumps->spent = 0;
        return NDLIFE_OK;
    }
    if (jumps->spent > (pace->longest ? MOST_TARGETS * target_seconds(pace) : WHOLE_STEP_SECONDS)) {
        pace->longest = pace->longest ? power_of_two_within(length - 1) : 1;
        jumps->spent = 0;
    }
    return status;
}
