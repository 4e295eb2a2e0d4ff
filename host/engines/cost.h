/* The terms in which engines estimate their cost. The figures are rough: they need only put engines in order. */
#ifndef NDLIFE_ENGINES_COST_H
#define NDLIFE_ENGINES_COST_H

#include "base/box.h"
#include "rule/rule.h"

struct job {
    const struct rule *rule;
    double population;
    const struct box *bounds; /* holds every cell, not always tightly */
    double generations;       /* still to run */
    double activity;          /* the share of the world that keeps changing */
    bool is_part;             /* of a world that processes share */
    bool device_is_gpu;
};

struct cost {
    double setup_seconds;      /* to take the cells in; infinite if the engine cannot hold them */
    double generation_seconds; /* on one core, or on the device */
    double bytes;
    double full_bytes; /* once the cells fill their bounds; 0 if not known */
};

/* What sorting or hashing costs however few the cells are. So small worlds start on tiles, which suit them if they
 * grow. */
#define LEAST_SETUP_SECONDS 1e-3
#define LEAST_GENERATION_SECONDS 5e-6
/* To touch memory for the first time. */
#define SECONDS_A_NEW_BYTE 1e-9

/* How many aligned blocks with these sides the job's bounds can touch in the next generation. */
static inline double job_blocks_in_reach(const struct job *job, const int64_t *sides) {
    double blocks = 1;
    for (unsigned axis = 0; axis < job->rule->dims; axis++)
        blocks *= 1 + ((double)job->bounds->max[axis] - (double)job->bounds->min[axis] + 2) / (double)sides[axis];
    return blocks;
}

/* The cost on the OpenCL device of a method with this cost on the host. */
static inline struct cost cost_on_device(const struct job *job, struct cost native) {
    const double start_seconds = 1, launch_seconds = 3e-5, speed = job->device_is_gpu ? 20 : 1;
    return (struct cost){start_seconds + native.setup_seconds / speed,
                         launch_seconds + native.generation_seconds / speed, native.bytes, native.full_bytes};
}

#endif
