/* One soup, from its seed to its fate. Its runner advances the arena, and reviews it after each advance. */
#ifndef NDLIFE_ANALYSIS_SEARCH_TRIAL_H
#define NDLIFE_ANALYSIS_SEARCH_TRIAL_H

#include "analysis/search/escape.h"

/* Zeroed, it is not running. Its memory serves one soup after another. */
struct trial {
    _Alignas(64) bool is_running;
    uint64_t seed, first_population;
    struct layout layout;
    struct escapes escapes;
};

void trial_free(ndlife_context *context, struct trial *trial);

ndlife_status trial_start(struct trial *trial, struct worker *worker, uint64_t seed);
/* It may end the trial, and add it to the worker's counts. */
ndlife_status trial_review(struct trial *trial, struct worker *worker);

/* Limits the next advance to about this much work, which changes no fate. Returns the work of a generation. */
size_t trial_limit_work(struct trial *trial, const struct batch_plan *plan, size_t work);
/* On the calling thread. */
ndlife_status trial_advance(struct trial *trial, struct worker *worker);

#endif
