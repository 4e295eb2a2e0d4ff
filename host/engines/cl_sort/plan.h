/* Cuts the key space into ranges that get about equally many records, and hands them out in batches that fit the
 * scratch buffers. */
#ifndef NDLIFE_ENGINES_CL_SORT_PLAN_H
#define NDLIFE_ENGINES_CL_SORT_PLAN_H

#include "engines/cl_sort/pipeline.h"
#include "engines/keys/key.h"

struct plan {
    struct pipeline *pipeline;
    struct emitters emitters;
    struct key first; /* of the next range */
    void *lasts; /* each range's last key, from `next` up to `end`, with free entries before them for split ranges */
    size_t next, end;
    bool is_one_range; /* that holds all records, and so needs no measuring */
};

struct batch {
    struct segments records; /* one segment a range */
    unsigned record_bits;
};

/* Free the plan even after a failure. */
ndlife_status plan_create(struct pipeline *pipeline, struct emitters emitters, struct plan *plan);
void plan_free(struct plan *plan);

static inline bool plan_is_done(const struct plan *plan) {
    return plan->next == plan->end;
}

/* Takes the next ranges and queues their tables for the device. The caller must wait on it before taking more. */
ndlife_status plan_take(struct plan *plan, struct batch *batch);

#endif
