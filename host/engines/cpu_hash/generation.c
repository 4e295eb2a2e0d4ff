/* The key space is cut into ranges of about equal work. They run in waves, and each wave's cells are appended to the
 * next live array before the next wave starts, so scratch does not grow with the world. */
#include "engines/cpu_hash/generation.h"

#include "base/pool.h"
#include "engines/cpu_hash/counter.h"
#include "engines/cpu_hash/run_counter.h"
#include "engines/keys/key.h"
#include "engines/keys/key_sort.h"

#include <string.h>

/* Work is measured in updates: one live cell adding one strip to the table. */
enum {
    RANGE_UPDATES = 1 << 17,
    LEAST_RANGE_UPDATES = 1 << 14, /* less is not worth a thread */
    LEAST_RANGE_CELLS = 32,        /* a range starts with a search for every strip */
    WAVE_RANGES = 8,               /* for each thread */
    SAMPLES_PER_RANGE = 16,
};

struct range_result {
    _Alignas(64) struct key_list born;
    size_t place; /* in the next live array */
    ndlife_status status;
};

struct workspace {
    ndlife_context *context;
    const struct key_set *set;
    struct stencil stencil;
    struct counter *counters;   /* one a thread */
    struct run_counter by_runs; /* its bands, if it has any, are the ranges */
    struct range_result *results;
    size_t wave_length;

    struct key_list samples; /* every SAMPLES_PER_RANGE-th divides two ranges */
    size_t ranges, wave_start;
    struct key_list next;
    size_t live_capacity; /* of the set's keys */
};

static ndlife_status furnish(struct workspace *work) {
    TRY(stencil_tabulate(&work->stencil, work->set));
    size_t threads = work->context->threads;
    /* Cancellation waits for the end of a wave, so long ranges make short waves. */
    size_t each = (size_t)WAVE_RANGES * RANGE_UPDATES * 4 / (LEAST_RANGE_CELLS * work->stencil.rough_strips);
    size_t wave_length = threads * MIN(MAX(each, 1), WAVE_RANGES);
    work->counters = memory_new(work->context, threads, sizeof *work->counters);
    work->results = memory_new(work->context, wave_length, sizeof *work->results);
    if (!work->counters || !work->results) return NDLIFE_OUT_OF_MEMORY;
    work->wave_length = wave_length;
    return NDLIFE_OK;
}

ndlife_status workspace_new(const struct key_set *set, struct workspace **workspace) {
    struct workspace *work = memory_new(set->context, 1, sizeof *work);
    if (!work) return NDLIFE_OUT_OF_MEMORY;
    *work = (struct workspace){.context = set->context, .set = set, .live_capacity = set->count};
    ndlife_status status = furnish(work);
    if (status)
        workspace_free(work);
    else
        *workspace = work;
    return status;
}

void workspace_free(struct workspace *workspace) {
    if (!workspace) return;
    ndlife_context *context = workspace->context;
    for (size_t i = 0; workspace->counters && i < context->threads; i++) counter_free(&workspace->counters[i], context);
    for (size_t i = 0; i < workspace->wave_length; i++) key_list_free(&workspace->results[i].born, context);
    memory_free(context, workspace->counters);
    memory_free(context, workspace->results);
    key_list_free(&workspace->samples, context);
    key_list_free(&workspace->next, context);
    run_counter_free(&workspace->by_runs, context);
    stencil_free(&workspace->stencil, context);
    memory_free(context, workspace);
}

static size_t count_ranges(const struct workspace *work, size_t updates) {
    size_t strips = work->stencil.strips, limit = work->context->limits.range_keys;
    if (limit) return DIVIDE_UP(updates, MAX(limit, strips));
    size_t share = MIN(updates / work->wave_length, RANGE_UPDATES);
    size_t least = MAX(LEAST_RANGE_UPDATES, LEAST_RANGE_CELLS * strips);
    return MAX(updates / MAX(share, least), 1);
}

/* Samples the keys that the updates go to, not the live ones: an empty range beside a full plane has work too. */
static ndlife_status plan_ranges(struct workspace *work) {
    const struct key_set *set = work->set;
    if (!work->context->limits.range_keys) TRY(run_counter_plan(&work->by_runs, set, &work->stencil));
    work->ranges = work->by_runs.bands;
    if (work->ranges) return NDLIFE_OK;
    TRY(stencil_cut(&work->stencil, set));
    size_t bytes = set->key_bytes, updates = set->count * work->stencil.strips;
    work->ranges = count_ranges(work, updates);
    if (work->ranges <= 1) return NDLIFE_OK;
    size_t count = work->ranges * SAMPLES_PER_RANGE;
    TRY(key_list_reserve(&work->samples, work->context, 2 * count, bytes));
    double stride = (double)updates / (double)count;
    for (size_t i = 0; i < count; i++) {
        double jitter = (double)(mix64(i) >> 11) * 0x1p-53;
        size_t update = MIN((size_t)(((double)i + jitter) * stride), updates - 1);
        struct key offset = key_load(work->stencil.offsets, update / set->count, bytes);
        key_store(work->samples.keys, i, key_add(key_load(set->keys, update % set->count, bytes), offset, bytes),
                  bytes);
    }
    keys_sort(work->samples.keys, key_at(work->samples.keys, count, bytes), count, bytes);
    return NDLIFE_OK;
}

/* Null at either end of the key space. */
static const void *boundary(const struct workspace *work, size_t index) {
    if (index == 0 || index == work->ranges) return NULL;
    return key_at(work->samples.keys, index * SAMPLES_PER_RANGE, work->set->key_bytes);
}

static void count_range(void *job, size_t task, unsigned worker) {
    const struct workspace *work = job;
    struct range_result *result = &work->results[task];
    size_t index = work->wave_start + task;
    result->born.count = 0;
    if (work->by_runs.bands) {
        result->status = run_counter_count(&work->by_runs, work->set, &work->stencil, index, worker, &result->born);
        return;
    }
    struct range range = {work->set, &work->stencil, boundary(work, index), boundary(work, index + 1), &result->born};
    result->status = counter_run(&work->counters[worker], &range);
}

static void append_range(void *job, size_t task, unsigned worker) {
    (void)worker;
    const struct workspace *work = job;
    const struct range_result *result = &work->results[task];
    size_t bytes = work->set->key_bytes;
    if (result->born.count)
        memcpy(key_at(work->next.keys, result->place, bytes), result->born.keys, result->born.count * bytes);
}

static ndlife_status run_wave(struct workspace *work) {
    size_t tasks = MIN(work->wave_length, work->ranges - work->wave_start), born = 0;
    TRY(context_check_cancel(work->context));
    pool_run(work->context, tasks, count_range, work);
    for (size_t task = 0; task < tasks; task++) {
        TRY(work->results[task].status);
        work->results[task].place = work->next.count + born;
        born += work->results[task].born.count;
    }
    TRY(key_list_reserve(&work->next, work->context, born, work->set->key_bytes));
    pool_run(work->context, tasks, append_range, work);
    work->next.count += born;
    return NDLIFE_OK;
}

ndlife_status generation_advance(struct workspace *workspace, struct key_set *set) {
    TRY(plan_ranges(workspace));
    workspace->next.count = 0;
    for (workspace->wave_start = 0; workspace->wave_start < workspace->ranges;
         workspace->wave_start += workspace->wave_length)
        TRY(run_wave(workspace));

    struct key_list next = workspace->next;
    workspace->next = (struct key_list){set->keys, 0, workspace->live_capacity};
    workspace->live_capacity = next.capacity;
    set->keys = next.keys;
    set->count = next.count;
    set->generations_left--;
    return NDLIFE_OK;
}
