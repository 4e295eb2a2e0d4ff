/* Steps a phase by itself, to find whether it comes back. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_PERIOD_H
#define NDLIFE_ANALYSIS_OBJECTS_PERIOD_H

#include "analysis/objects/sites.h"

struct stepper {
    struct space space;
    uint64_t max_period;
    struct sites sites;
    word_list bitmaps;
    struct phase current, next, earlier;
};

/* It must start zeroed. Free it after a failure too. */
ndlife_status stepper_init(struct stepper *stepper, ndlife_context *context, const struct rule *rule,
                           uint64_t max_period);
void stepper_free(struct stepper *stepper);
/* Advances `current`. */
ndlife_status stepper_step(struct stepper *stepper);
/* Makes `next` the current phase. */
void stepper_swap(struct stepper *stepper);

struct motion {
    uint32_t period; /* 0 if the phase does not come back */
    int32_t shift[OBJECT_MAX_DIMS];
    /* The box of all phases, or else of the first, counted from the first one's corner. */
    int32_t low[OBJECT_MAX_DIMS], high[OBJECT_MAX_DIMS];
};

struct motion no_motion(const struct space *space, const struct phase *phase);
/* How much wider a pattern may grow, in ranges. A group already holds what lies round it. */
enum growth { CLUSTER_GROWTH = 40, GROUP_GROWTH = 16 };
/* Gives up on a pattern that grows too wide or too populous, and sooner on a large one. */
ndlife_status find_period(struct stepper *stepper, const struct phase *start, enum growth growth,
                          struct motion *motion);

#endif
