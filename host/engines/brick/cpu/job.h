#ifndef NDLIFE_ENGINES_BRICK_CPU_JOB_H
#define NDLIFE_ENGINES_BRICK_CPU_JOB_H

#include "engines/brick/store.h"

/* One launch on the host. A task of the pool does one group's work. */
struct brick_job {
    struct bricks bricks;
    enum brick_kernel kernel;
    u32 groups;
};

#endif
