/* A world's life in a few acts: load, step, add, step, read, write. Each act is tried under the injector. */
#ifndef NDLIFE_TESTS_FAULTS_SCENARIO_H
#define NDLIFE_TESTS_FAULTS_SCENARIO_H

#include "support/twin.h"

enum { MOST_GENERATIONS = 32, MOST_ADDED_NUMBERS = 256 };

struct scenario {
    unsigned dims;
    const char *rule;
    uint64_t add_at, end; /* generations */
    int64_t added[MOST_ADDED_NUMBERS];
    size_t added_count;
    uint64_t digests[2][MOST_GENERATIONS + 1]; /* the oracle's, before and after the add */
    struct oracle last;
};

/* For 2D or 4D, with a rule of its own if that is null. Writes the starting cells to the working folder. */
struct scenario scenario_new(unsigned dims, const char *rule);
/* Plays it through, whatever the injector does. After a failure that left the device sound, the act is tried again; if
 * `looks_first`, only after a look at the cells. Returns whether any act failed. */
bool scenario_play(const struct scenario *scenario, ndlife_context *context, bool looks_first);
/* Makes a lost device as good as a new one, which would have to build its kernels again. */
void revive_device(ndlife_context *context);

#endif
