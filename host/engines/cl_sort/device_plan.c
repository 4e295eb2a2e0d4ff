#include "engines/cl_sort/device_plan.h"

#include "cl_sort/slot.h"
#include "opencl/profile.h"

enum {
    CPU_RANGE_RECORDS = 1 << 14, /* more would lengthen the ranks, and fewer not pay for the sort's counters */
    /* A GPU's range is several tiles, so that its cuts weigh little, unless groups would then stand idle. */
    MOST_RECORDS_PER_ITEM = 64,
    LEAST_RECORDS_PER_ITEM = 16,
    MOST_DYING_STATES = 7, /* the GPU shape sorts padding for each dying cell's neighbours */
};

static uint32_t sources_of(const struct pipeline *pipeline) {
    return pipeline->offset_count | 1;
}

static bool suits_kernels(const struct pipeline *pipeline) {
    const struct rule *rule = pipeline->rule;
    if (pipeline->key_bytes > sizeof(uint64_t)) return false;
    if (!pipeline->device->gpu_shape) return !pipeline->layout->decay_bits && sources_of(pipeline) <= MOST_SOURCES;
    return sources_of(pipeline) <= program_group_size(pipeline->program) &&
           rule->dying_states <= (rule->has_table ? 0 : MOST_DYING_STATES);
}

/* A record takes a bit for its flag, and padding one more to stay apart from the records. */
static bool has_bits_to_spare(const struct pipeline *pipeline) {
    return pipeline->key_bits + (pipeline->rule->dying_states > 0) < 8 * pipeline->key_bytes;
}

static size_t wanted_range_records(const struct pipeline *pipeline, uint64_t records) {
    if (!pipeline->device->gpu_shape) return CPU_RANGE_RECORDS;
    size_t items = program_group_size(pipeline->program);
    if (pipeline->device->loop_limit) return LEAST_RECORDS_PER_ITEM * items; /* a tile can take thousands of rounds */
    return MAX(MIN(records / pipeline->primitives.max_groups, MOST_RECORDS_PER_ITEM * items),
               LEAST_RECORDS_PER_ITEM * items);
}

static struct device_plan plan_for(const struct pipeline *pipeline, struct page cells, size_t range_records) {
    struct device_plan plan = {.pipeline = pipeline, .cells = cells};
    plan.range_cells = (uint32_t)MAX(MIN(range_records / sources_of(pipeline), cells.count), CUT_PRECISION);
    plan.range_records = plan.range_cells * sources_of(pipeline);
    plan.slot_keys = slot_records(plan.range_records);
    if (!pipeline->device->gpu_shape) plan.slot_keys += SLOT_HEADER_KEYS + slot_values(plan.range_records);
    size_t most_ranges = pipeline->range_counts.bytes / sizeof(uint32_t) - 1;
    plan.batch_ranges = (uint32_t)MIN(pipeline->capacity / plan.slot_keys, most_ranges);
    return plan;
}

ndlife_status device_plan_create(struct pipeline *pipeline, const struct live_array *cells, struct device_plan *plan) {
    *plan = (struct device_plan){0};
    if (cells->page_count > 1 || !suits_kernels(pipeline) || !has_bits_to_spare(pipeline)) return NDLIFE_OK;
    uint64_t records = cells->count * sources_of(pipeline);
    size_t range_records = wanted_range_records(pipeline, records);
    struct device_plan ideal = plan_for(pipeline, *cells->pages, range_records);
    TRY(pipeline_fit(pipeline, DIVIDE_UP(cells->count, ideal.range_cells) * ideal.slot_keys));
    *plan = plan_for(pipeline, *cells->pages, MIN(range_records, pipeline->range_records));
    return NDLIFE_OK;
}

/* As the kernels' macros of the same names. */
#define PAGE_ARGUMENTS(plan, first_range)                                                                              \
    ARG_BUFFER((plan)->cells.keys), ARG_U32((plan)->cells.count), ARG_BUFFER((plan)->pipeline->offsets),               \
        ARG_U32((plan)->pipeline->offset_count), ARG_U32(first_range), ARG_U32((plan)->range_cells)
#define SLOT_ARGUMENTS(plan)                                                                                           \
    ARG_BUFFER((plan)->pipeline->records), ARG_BUFFER((plan)->pipeline->spare), ARG_U32((plan)->slot_keys),            \
        ARG_U32((plan)->range_records)

/* A plan without cells is the warm-up. */
static void enter(const struct device_plan *plan, enum profile_stage stage) {
    profile_enter(plan->pipeline->device, plan->cells.count ? stage : STAGE_SET_UP);
}

/* The profile has the one kernel's time under the sort, which is most of it. */
static ndlife_status step_in_gpu_shape(const struct device_plan *plan, uint32_t first, uint32_t ranges,
                                       uint64_t records) {
    const struct pipeline *pipeline = plan->pipeline;
    enter(plan, STAGE_EMIT);
    profile_add_bytes(pipeline->device, records * pipeline->key_bytes);
    enter(plan, STAGE_SORT);
    return LAUNCH(pipeline->program, "step_range", ranges, PAGE_ARGUMENTS(plan, first), RULE_ARGUMENTS(pipeline),
                  ARG_BUFFER(pipeline->spare), ARG_U32(plan->slot_keys), ARG_BUFFER(pipeline->range_counts));
}

/* Only the device knows each range's width and passes. The profile assumes the usual 4 bytes, and two. */
static ndlife_status step_in_cpu_shape(const struct device_plan *plan, uint32_t first, uint32_t ranges,
                                       uint64_t records) {
    enum { RECORD_BYTES = 4, SORT_ACCESSES = 5 };
    const struct pipeline *pipeline = plan->pipeline;
    uint64_t axis_starts = 0;
    for (unsigned axis = 1; axis < pipeline->layout->dims; axis++)
        axis_starts |= UINT64_C(1) << pipeline->layout->axes[axis].shift;
    enter(plan, STAGE_EMIT);
    profile_add_bytes(pipeline->device, records * (pipeline->key_bytes + RECORD_BYTES));
    TRY(LAUNCH(pipeline->program, "emit_range", ranges, PAGE_ARGUMENTS(plan, first), ARG_U64(axis_starts),
               ARG_U32(pipeline->rule->range), SLOT_ARGUMENTS(plan)));

    enter(plan, STAGE_SORT);
    profile_add_bytes(pipeline->device, records * SORT_ACCESSES * RECORD_BYTES);
    TRY(LAUNCH(pipeline->program, "sort_range", ranges, SLOT_ARGUMENTS(plan)));

    enter(plan, STAGE_RUN_LENGTH);
    profile_add_bytes(pipeline->device, records * RECORD_BYTES);
    return LAUNCH(pipeline->program, "select_range", ranges, SLOT_ARGUMENTS(plan), ARG_BUFFER(pipeline->rule_table),
                  ARG_U32(pipeline->last_count), ARG_BUFFER(pipeline->range_counts));
}

static ndlife_status queue_batch(const struct device_plan *plan, uint32_t batch, uint32_t ranges, struct buffer to) {
    const struct pipeline *pipeline = plan->pipeline;
    uint32_t first = batch * plan->batch_ranges;
    uint64_t cells = MIN(ranges * plan->range_cells, plan->cells.count - first * plan->range_cells);
    uint64_t records = cells * sources_of(pipeline);
    TRY(device_pace(pipeline->device, pipeline_work_bytes(pipeline, records)));
    TRY((pipeline->device->gpu_shape ? step_in_gpu_shape : step_in_cpu_shape)(plan, first, ranges, records));

    enter(plan, STAGE_COMPACT);
    TRY(scan_exclusive(&pipeline->primitives, pipeline->range_counts, ranges));
    return LAUNCH(pipeline->program, "append_living", ranges, ARG_BUFFER(pipeline->spare), ARG_U32(plan->slot_keys),
                  ARG_BUFFER(pipeline->range_counts), ARG_U32(ranges), ARG_U32(batch), ARG_BUFFER(pipeline->totals),
                  ARG_BUFFER(to), ARG_U32((uint32_t)(to.bytes / pipeline->key_bytes)));
}

ndlife_status device_plan_run(const struct device_plan *plan, struct buffer to, uint64_t *count) {
    const struct pipeline *pipeline = plan->pipeline;
    TRY(context_check_cancel(pipeline->device->context));
    uint32_t batch = 0;
    for (uint32_t left = DIVIDE_UP(plan->cells.count, plan->range_cells); left; batch++) {
        uint32_t ranges = MIN(left, plan->batch_ranges);
        TRY(queue_batch(plan, batch, ranges, to));
        left -= ranges;
    }
    TRY(buffer_read(pipeline->device, pipeline->totals, batch % 2 * sizeof *count, sizeof *count, count));
    profile_add_bytes(pipeline->device, 2 * pipeline->key_bytes * *count);
    enter(plan, STAGE_RUN_LENGTH);
    profile_add_bytes(pipeline->device, pipeline->key_bytes * *count);
    return NDLIFE_OK;
}

ndlife_status device_plan_warm_up(struct pipeline *pipeline) {
    if (!suits_kernels(pipeline)) return NDLIFE_OK;
    TRY(pipeline_fit(pipeline, plan_for(pipeline, (struct page){0}, 0).slot_keys));
    struct device_plan plan = plan_for(pipeline, (struct page){pipeline->offsets, 0}, 0);
    if (plan.batch_ranges) TRY(queue_batch(&plan, 0, 1, pipeline->records));
    return device_finish(pipeline->device);
}
