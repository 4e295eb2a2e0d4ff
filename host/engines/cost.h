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
    double age;               /* generations run so far */
    bool is_part;             /* of a world that processes share */
    bool device_is_gpu;
};

struct cost {
    double setup_seconds;      /* to take the cells in; infinite if the engine cannot hold them */
    double generation_seconds; /* on one core, or on the device */
    double bytes;
};

/* The neighbours that a generation counts, if it takes the cells one by one. */
static inline double job_neighbour_counts(const struct job *job) {
    return job->population * (double)rule_neighbours(job->rule);
}

/* The cost on the OpenCL device of a method with this cost on the host. */
static inline struct cost cost_on_device(const struct job *job, struct cost native) {
    const double start_seconds = 1, launch_seconds = 3e-5, speed = job->device_is_gpu ? 20 : 1;
    return (struct cost){start_seconds + native.setup_seconds / speed,
                         launch_seconds + native.generation_seconds / speed, native.bytes};
}

#endif
