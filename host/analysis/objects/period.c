#include "analysis/objects/period.h"

#include "analysis/objects/bitmap_step.h"

enum {
    POPULATION_FACTOR = 6,    // no phase has more cells than this multiple of the first,
    POPULATION_SLACK = 256,   // plus this
    FULL_PERIOD_CELLS = 4096, // a larger pattern is stepped for proportionally fewer generations,
    FEWEST_GENERATIONS = 12,  // down to this
    FARTHEST = NO_WALL / 2,
};

ndlife_status stepper_init(struct stepper *stepper, ndlife_context *context, const struct rule *rule,
                           uint64_t max_period) {
    space_init(&stepper->space, context, rule);
    stepper->max_period = MIN(max_period, UINT32_MAX);
    return sites_init(&stepper->sites, &stepper->space);
}

void stepper_free(struct stepper *stepper) {
    ndlife_context *context = stepper->space.context;
    sites_free(&stepper->sites, &stepper->space);
    memory_free(context, stepper->bitmaps.items);
    memory_free(context, stepper->space.profile.items);
    memory_free(context, stepper->current.cells.items);
    memory_free(context, stepper->next.cells.items);
    memory_free(context, stepper->earlier.cells.items);
}

void stepper_swap(struct stepper *stepper) {
    struct phase spare = stepper->current;
    stepper->current = stepper->next;
    stepper->next = spare;
}

ndlife_status stepper_step(struct stepper *stepper) {
    struct space *space = &stepper->space;
    if (bitmap_step_suits(space, &stepper->current)) {
        TRY(bitmap_step(space, &stepper->current, &stepper->bitmaps, &stepper->next));
    } else {
        TRY(sites_fill(&stepper->sites, space, &stepper->current, false));
        TRY(sites_next_phase(&stepper->sites, space, &stepper->next));
    }
    stepper_swap(stepper);
    return NDLIFE_OK;
}

struct motion no_motion(const struct space *space, const struct phase *phase) {
    struct motion motion = {0};
    for (unsigned axis = 0; axis < space->dims; axis++) motion.high[axis] = phase->size[axis] - 1;
    return motion;
}

static bool has_outgrown(const struct space *space, const struct phase *start, const struct phase *now,
                         enum growth growth) {
    for (unsigned axis = 0; axis < space->dims; axis++) {
        int32_t travel = now->frame.origin[axis] - start->frame.origin[axis];
        if (now->size[axis] > start->size[axis] + (int32_t)growth * space->range || MAX(travel, -travel) > FARTHEST)
            return true;
    }
    size_t slack = (size_t)POPULATION_SLACK * (size_t)space->range;
    return !phase_fits(space, now) || now->cells.count > POPULATION_FACTOR * start->cells.count + slack;
}

/* On a torus it is the shortest way round, and none on an axis where it would leave the same cells. */
static void set_shift(const struct space *space, const struct phase *start, const struct phase *end, int32_t *shift) {
    for (unsigned axis = 0; axis < space->dims; axis++) {
        int32_t side = phase_side(space, start, axis), move[OBJECT_MAX_DIMS] = {0};
        shift[axis] = end->frame.origin[axis] - start->frame.origin[axis];
        if (!side || !shift[axis]) continue;
        move[axis] = modulo(shift[axis] + (side - 1) / 2, side) - (side - 1) / 2;
        shift[axis] = phase_is_invariant(space, start, move) ? 0 : move[axis];
    }
    if (start->frame.wraps && phase_is_invariant(space, start, shift))
        for (unsigned axis = 0; axis < space->dims; axis++) shift[axis] = 0;
}

ndlife_status find_period(struct stepper *stepper, const struct phase *start, enum growth growth,
                          struct motion *motion) {
    struct space *space = &stepper->space;
    const struct phase *now = &stepper->current;
    struct motion found = *motion = no_motion(space, start);
    uint64_t affordable = stepper->max_period * FULL_PERIOD_CELLS / start->cells.count;
    uint64_t limit = MIN(stepper->max_period, MAX(affordable, FEWEST_GENERATIONS));
    TRY(phase_copy(space, start, &stepper->current));
    stepper->earlier.cells.count = 0;
    for (uint64_t generation = 1; generation <= limit; generation++) {
        TRY(stepper_step(stepper));
        if (!now->cells.count || has_outgrown(space, start, now, growth)) break;
        for (unsigned axis = 0; axis < space->dims; axis++) {
            int32_t low = now->frame.origin[axis] - start->frame.origin[axis];
            found.low[axis] = MIN(found.low[axis], low);
            found.high[axis] = MAX(found.high[axis], low + now->size[axis] - 1);
        }
        if (phases_equal(now, start)) {
            found.period = (uint32_t)generation;
            set_shift(space, start, now, found.shift);
            *motion = found;
            break;
        }
        // Brent's method finds a cycle that leaves out the start.
        if (phases_equal(now, &stepper->earlier)) break;
        if (!(generation & (generation - 1))) TRY(phase_copy(space, now, &stepper->earlier));
    }
    return NDLIFE_OK;
}
