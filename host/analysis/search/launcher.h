/* Advances the arenas of many trials at once on the OpenCL device. */
#ifndef NDLIFE_ANALYSIS_SEARCH_LAUNCHER_H
#define NDLIFE_ANALYSIS_SEARCH_LAUNCHER_H

#include "analysis/search/trial.h"
#include "opencl/device.h"

/* Start it with only the plan and the device. */
struct launcher {
    const struct batch_plan *plan;
    struct device *device;
    struct program *program;
    struct buffer rule, arenas, scratch, starts;
    word_list staged, staged_starts;
    bool is_checked; /* the device has given the same answer as the host */
};

/* Advances the trials that are running. The worker is the caller's. */
ndlife_status launcher_advance(struct launcher *launcher, struct trial *trials, size_t count, struct worker *worker);
/* Frees its memory. It can still be used. */
void launcher_release(struct launcher *launcher);

#endif
