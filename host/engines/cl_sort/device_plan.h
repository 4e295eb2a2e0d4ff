/* A generation whose ranges the device plans, so that the host queues it whole and waits once. It serves the usual
 * world: one page of one-word keys, and a small neighbourhood. */
#ifndef NDLIFE_ENGINES_CL_SORT_DEVICE_PLAN_H
#define NDLIFE_ENGINES_CL_SORT_DEVICE_PLAN_H

#include "engines/cl_sort/pipeline.h"

struct device_plan {
    const struct pipeline *pipeline;
    struct page cells;
    uint32_t range_cells, range_records, slot_keys;
    uint32_t batch_ranges; /* 0 if the host must plan */
};

/* Also fits the pipeline's scratch to the plan. */
ndlife_status device_plan_create(struct pipeline *pipeline, const struct live_array *cells, struct device_plan *plan);
/* Counts the next generation's keys, and writes them to `to` if they all fit. */
ndlife_status device_plan_run(const struct device_plan *plan, struct buffer to, uint64_t *count);
/* Runs each kernel with nothing to do, if the pipeline can use them. */
ndlife_status device_plan_warm_up(struct pipeline *pipeline);

#endif
