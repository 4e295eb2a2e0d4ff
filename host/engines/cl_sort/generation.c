#include "engines/cl_sort/generation.h"

#include "engines/cl_sort/device_plan.h"
#include "engines/cl_sort/plan.h"
#include "engines/cl_sort/scan.h"
#include "opencl/profile.h"

enum { MOST_EXPECTED_GROWTH = 2 };

struct generation {
    struct pipeline *pipeline;
    struct emitters emitters;
    size_t population;
    struct live_array *next;
    size_t most_next_bytes;
};

/* Where host and device share memory, a generation gets at most half of it, so that it can always be read back. */
static size_t limit_of_next(const struct pipeline *pipeline, const struct live_array *live,
                            const struct live_array *next) {
    if (!pipeline->device->shares_host_memory) return SIZE_MAX;
    size_t held = (live->capacity + next->capacity + 2 * pipeline->capacity) * pipeline->key_bytes;
    return (device_available(pipeline->device) + held) / 2;
}

/* The cells that select_living has kept. */
struct selection {
    const struct pipeline *pipeline;
    const struct segments *records;
};

static ndlife_status gather_living(const void *source, uint32_t first, uint32_t count, struct buffer to, uint32_t at) {
    const struct selection *selection = source;
    const struct pipeline *pipeline = selection->pipeline;
    return compaction_gather(&pipeline->primitives, selection->records, pipeline->spare, first, count, to, at);
}

static ndlife_status append_living(const struct generation *generation, const struct segments *records) {
    const struct pipeline *pipeline = generation->pipeline;
    struct live_array *next = generation->next;
    uint32_t living;
    profile_enter(pipeline->device, STAGE_COMPACT);
    TRY(compaction_count(&pipeline->primitives, records, &living));
    profile_add_bytes(pipeline->device, 3 * pipeline->key_bytes * living); /* kept, read and gathered */
    return live_array_append(next, living, MAX(2 * generation->population, next->count), generation->most_next_bytes,
                             gather_living, &(struct selection){pipeline, records});
}

static ndlife_status run_batch(const struct generation *generation, const struct batch *batch) {
    struct pipeline *pipeline = generation->pipeline;
    uint64_t records = batch->records.length, record_bytes = radix_sort_key_bytes(batch->record_bits);
    profile_enter(pipeline->device, STAGE_EMIT);
    profile_add_bytes(pipeline->device, records * (pipeline->key_bytes + record_bytes));
    for (size_t i = 0, count = emitter_count(generation->emitters); i < count; i++) {
        struct emitter emitter = emitter_at(pipeline, generation->emitters, i);
        uint64_t searches = (uint64_t)batch->records.count * emitter.offset_count;
        TRY(device_pace(pipeline->device, pipeline_work_bytes(pipeline, searches + records / count)));
        TRY(launch_emit(pipeline, emitter, &batch->records, batch->record_bits));
    }

    profile_enter(pipeline->device, STAGE_SORT);
    TRY(radix_sort(&pipeline->primitives, &batch->records, batch->record_bits, &pipeline->records, &pipeline->spare));

    profile_enter(pipeline->device, STAGE_RUN_LENGTH);
    profile_add_bytes(pipeline->device, records * record_bytes);
    TRY(device_pace(pipeline->device, pipeline_work_bytes(pipeline, records)));
    TRY(launch_select(pipeline, &batch->records, batch->record_bits));
    return append_living(generation, &batch->records);
}

static ndlife_status run_batches(const struct generation *generation, struct plan *plan) {
    struct device *device = generation->pipeline->device;
    while (!plan_is_done(plan)) {
        profile_enter(device, STAGE_PLAN);
        struct batch batch;
        TRY(plan_take(plan, &batch));
        TRY(run_batch(generation, &batch));
    }
    return NDLIFE_OK;
}

static ndlife_status run_generation(struct pipeline *pipeline, struct emitters emitters, const struct live_array *cells,
                                    struct live_array *next) {
    TRY(pipeline_fit(pipeline, emitted_records(pipeline, emitters)));
    struct generation generation = {pipeline, emitters, cells->count, next, limit_of_next(pipeline, cells, next)};
    struct plan plan;
    ndlife_status status = plan_create(pipeline, emitters, &plan);
    if (!status) status = run_batches(&generation, &plan);
    plan_free(&plan);
    return status;
}

static ndlife_status step_by_host_plan(struct pipeline *pipeline, const struct live_array *cells,
                                       struct live_array *next) {
    profile_enter(pipeline->device, STAGE_PLAN);
    struct live_array live = {.device = cells->device, .key_bytes = cells->key_bytes};
    struct emitters emitters = {.live = cells, .all = &(const struct live_array){0}};
    ndlife_status status = NDLIFE_OK;
    if (pipeline->rule->dying_states) {
        struct key_request request = key_request_for(pipeline->layout, KEEP_LIVE, NULL);
        status = scan_filter(cells, &request, cells->count / 2, &live);
        emitters = (struct emitters){.live = &live, .all = cells};
    }
    if (!status) status = run_generation(pipeline, emitters, cells, next);
    live_array_release(&live);
    return status;
}

/* If the device is to plan the generation, `next` needs its page before the keys are counted. */
static ndlife_status plan_generation(struct pipeline *pipeline, const struct live_array *cells, struct live_array *next,
                                     struct device_plan *plan) {
    size_t expected = (size_t)((double)cells->count * MIN(MAX(pipeline->growth, 1), MOST_EXPECTED_GROWTH));
    live_array_recycle(next, expected);
    TRY(device_plan_create(pipeline, cells, plan));
    if (!plan->batch_ranges || next->page_count == 1) return NDLIFE_OK;
    live_array_release(next);
    return live_array_grow(next, 2 * expected, limit_of_next(pipeline, cells, next));
}

ndlife_status cl_sort_reserve(struct pipeline *pipeline, const struct live_array *cells, struct live_array *next) {
    struct device_plan plan;
    TRY(plan_generation(pipeline, cells, next, &plan));
    return plan.batch_ranges ? NDLIFE_OK : pipeline_fit(pipeline, cells->count * pipeline->offset_count);
}

/* Keys that overflow the page have the generation run again, into one of the right size or else into several. */
static ndlife_status step_cells(struct pipeline *pipeline, const struct live_array *cells, struct live_array *next) {
    struct device_plan plan;
    TRY(plan_generation(pipeline, cells, next, &plan));
    if (!plan.batch_ranges) return step_by_host_plan(pipeline, cells, next);
    uint64_t count;
    TRY(device_plan_run(&plan, next->pages->keys, &count));
    if (count > next->capacity) {
        live_array_release(next);
        TRY(live_array_grow(next, count, limit_of_next(pipeline, cells, next)));
        if (count > next->capacity) return step_by_host_plan(pipeline, cells, next);
        TRY(device_plan_run(&plan, next->pages->keys, &count));
    }
    next->count = next->pages->count = (uint32_t)count;
    return NDLIFE_OK;
}

ndlife_status cl_sort_generation(struct pipeline *pipeline, const struct live_array *cells, struct live_array *next) {
    ndlife_status status = step_cells(pipeline, cells, next);
    live_array_trim(next);
    pipeline->growth = (double)next->count / (double)cells->count;
    return status;
}
