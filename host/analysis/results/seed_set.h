/* The seeds that a search holds. */
#ifndef NDLIFE_ANALYSIS_RESULTS_SEED_SET_H
#define NDLIFE_ANALYSIS_RESULTS_SEED_SET_H

#include "base/context.h"

/* Inclusive. */
struct seed_range {
    uint64_t first, last;
};

/* Ranges that ascend and do not touch. Starts zeroed; free `ranges` with memory_free. */
struct seed_set {
    struct seed_range *ranges;
    size_t count, capacity;
};

/* After this, so many calls of seed_set_add cannot fail. */
ndlife_status seed_set_reserve(ndlife_context *context, struct seed_set *set, size_t more);
/* The set must hold none of the range. */
void seed_set_add(struct seed_set *set, struct seed_range range);
/* These find the lowest part of the range that the set holds, or that it lacks. False if there is none. */
bool seed_set_overlap(const struct seed_set *set, struct seed_range range, struct seed_range *part);
bool seed_set_gap(const struct seed_set *set, struct seed_range range, struct seed_range *part);
bool seed_set_includes(const struct seed_set *set, const struct seed_set *other);

#endif
