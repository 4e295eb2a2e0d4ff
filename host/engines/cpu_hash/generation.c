/* The key space is cut into ranges of about equal work. They run in batches, and each batch's cells are appended to the
 * next live array before the next batch starts, so scratch does not grow with the world. */
#include "engines/cpu_hash/generation.h"
#include "common/hash.h"

#include "base/pool.h"
#include "engines/cpu_hash/counter.h"
#include "engines/cpu_hash/interval_counter.h"
#include "engines/cpu_hash/run_counter.h"
#include "engines/keys/key.h"
#include "engines/keys/key_sort.h"

#include <string.h>

/* Work is measured in updates: one live cell adding one segment to the table. */
enum {
    RANGE_UPDATES = 1 << 17,
    LEAST_RANGE_UPDATES = 1 << 14, /* less is not worth a thread */
    LEAST_RANGE_CELLS = 32,        /* a range starts with a search for every segment */
    BATCH_RANGES = 8,              /* for each thread */
    SAMPLES_PER_RANGE = 16,
};

/* Rough costs, in the unit of run_counter_plan: an update, and one row of a live cell's neighbourhood as an interval.
 */
enum { UPDATE_COST = 3, INTERVAL_COST = 12 };

/* The workspace shrinks when a live array has capacity for this many times the keys, and this many more. */
enum { SHRINK_FACTOR = 8, SMALL_CAPACITY = 1 << 12 };

enum method { BY_HASHING, BY_RUNS, BY_INTERVALS };

/* What a task counts in. */
struct scratch {
    struct counter counter;
    struct key_list band;
};

struct range_result {
    _Alignas(64) struct key_list born;
    size_t destination; /* its index in the next live array */
};

struct workspace {
    ndlife_context *context;
    const struct key_set *set;
    struct stencil stencil;
    struct run_counter by_runs; /* its bands, if it has any, are the ranges */
    unsigned threads;
    struct scratch *scratches;    /* one a thread */
    struct range_result *results; /* BATCH_RANGES a thread */

    enum method method;
    struct key_list samples; /* every SAMPLES_PER_RANGE-th divides two ranges */
    size_t ranges, batch_length, batch_start;
    atomic_int status;
    struct key_list next;
    size_t live_capacity; /* of the set's keys */
};

ndlife_status workspace_new(const struct key_set *set, struct workspace **workspace) {
    ndlife_context *context = set->context;
    struct workspace *work = memory_new(context, 1, sizeof *work);
    if (!work) return NDLIFE_OUT_OF_MEMORY;
    *work = (struct workspace){
        .context = context, .set = set, .stencil = stencil_of(set->rule), .live_capacity = set->count};
    work->scratches = memory_new(context, context->threads, sizeof *work->scratches);
    work->results = memory_new(context, (size_t)context->threads * BATCH_RANGES, sizeof *work->results);
    if (!work->scratches || !work->results) {
        workspace_free(work);
        return NDLIFE_OUT_OF_MEMORY;
    }
    work->threads = context->threads;
    *workspace = work;
    return NDLIFE_OK;
}

unsigned workspace_threads(const struct workspace *workspace) {
    return workspace->threads;
}

static void free_scratch(struct workspace *work, size_t first) {
    for (size_t i = first; i < work->threads; i++) {
        counter_free(&work->scratches[i].counter, work->context);
        key_list_free(&work->scratches[i].band, work->context);
    }
    for (size_t i = first; i < (size_t)work->threads * BATCH_RANGES; i++)
        key_list_free(&work->results[i].born, work->context);
}

void workspace_free(struct workspace *workspace) {
    if (!workspace) return;
    ndlife_context *context = workspace->context;
    free_scratch(workspace, 0);
    memory_free(context, workspace->scratches);
    memory_free(context, workspace->results);
    key_list_free(&workspace->samples, context);
    key_list_free(&workspace->next, context);
    run_counter_free(&workspace->by_runs, context);
    stencil_free(&workspace->stencil, context);
    memory_free(context, workspace);
}

/* A batch's tasks get a quarter of the memory that the cells leave, so that the scratch of many threads
 * cannot exhaust it. */
static void plan_batches(struct workspace *work, size_t task_bytes) {
    enum { OUTPUT_BYTES = 256 << 10 };
    const struct key_set *set = work->set;
    size_t cap = work->context->memory_cap, spare = cap - MIN(cap, 2 * set->count * set->key_bytes);
    size_t length = MIN(spare / 4 / (task_bytes + OUTPUT_BYTES), (size_t)work->threads * BATCH_RANGES);
    length = MAX(length, 1);
    if (length < work->batch_length) free_scratch(work, length);
    work->batch_length = length;
}

static size_t count_ranges(const struct workspace *work, size_t updates, size_t per_cell) {
    size_t limit = work->context->limits.range_keys;
    if (limit) return DIVIDE_UP(updates, MAX(limit, per_cell));
    size_t share = MIN(updates / work->batch_length, RANGE_UPDATES);
    size_t least = MAX(LEAST_RANGE_UPDATES, LEAST_RANGE_CELLS * per_cell);
    return MAX(updates / MAX(share, least), 1);
}

/* Intervals are sampled by their value on the last axis alone. */
static size_t sample_bytes(const struct workspace *work) {
    return work->method == BY_INTERVALS ? sizeof(uint64_t) : work->set->key_bytes;
}

static struct key sample_of(const struct workspace *work, size_t update, size_t per_cell) {
    const struct key_set *set = work->set;
    size_t cell = update % set->count, part = update / set->count, bytes = set->key_bytes;
    if (work->method == BY_HASHING)
        return key_add(key_load(set->keys, cell, bytes), key_load(work->stencil.offsets, part, bytes), bytes);
    uint64_t range = set->rule->range;
    return key_of(live_value(set, cell, set->rule->dims - 1) - range + (2 * part + 1) * range / per_cell);
}

/* Samples the keys that the updates go to, not the live ones: an empty range beside a full plane has work too. */
static ndlife_status cut_ranges(struct workspace *work, size_t per_cell) {
    size_t bytes = sample_bytes(work), updates = work->set->count * per_cell;
    work->ranges = count_ranges(work, updates, per_cell);
    if (work->ranges <= 1) return NDLIFE_OK;
    size_t count = work->ranges * SAMPLES_PER_RANGE;
    TRY(key_list_reserve(&work->samples, work->context, 2 * count, bytes));
    struct watch watch = {.context = work->context};
    double stride = (double)updates / (double)count;
    for (size_t i = 0; i < count; i++) {
        TRY(watch_tick(&watch, 1));
        double jitter = (double)(mix64(i) >> 11) * 0x1p-53;
        size_t update = MIN((size_t)(((double)i + jitter) * stride), updates - 1);
        key_store(work->samples.keys, i, sample_of(work, update, per_cell), bytes);
    }
    return keys_sort(&watch, work->samples.keys, key_at(work->samples.keys, count, bytes), count, bytes);
}

/* Hashing pays for every few cells of a neighbourhood, in time and in the size of its tables. */
static bool suits_intervals(const struct rule *rule) {
    enum { LONG_RANGE = 32, MANY_NEIGHBOURS = 1 << 16 };
    return rule->range >= LONG_RANGE || (rule->range > 1 && rule_neighbours(rule) >= MANY_NEIGHBOURS);
}

static ndlife_status choose_method(struct workspace *work) {
    const struct key_set *set = work->set;
    const struct test_limits *limits = &work->context->limits;
    work->method = limits->counts_by_intervals && !set->rule->has_table ? BY_INTERVALS : BY_HASHING;
    if (limits->counts_by_intervals || limits->range_keys) return NDLIFE_OK;
    if (suits_intervals(set->rule)) work->method = BY_INTERVALS;
    uint64_t cell_cost = work->method == BY_INTERVALS ? rule_rows(set->rule) * INTERVAL_COST
                                                      : work->stencil.rough_segments * UPDATE_COST;
    TRY(run_counter_plan(&work->by_runs, set, (double)set->count * (double)cell_cost));
    if (work->by_runs.bands) work->method = BY_RUNS;
    return NDLIFE_OK;
}

static ndlife_status plan_ranges(struct workspace *work) {
    enum { INTERVAL_TASK_BYTES = 1 << 20 };
    const struct key_set *set = work->set;
    TRY(choose_method(work));
    if (work->method == BY_INTERVALS) {
        plan_batches(work, INTERVAL_TASK_BYTES);
        return cut_ranges(work, rule_rows(set->rule));
    }
    TRY(stencil_tabulate(&work->stencil, set));
    if (work->method == BY_RUNS) {
        plan_batches(work, run_counter_bytes(&work->by_runs, set));
        work->ranges = work->by_runs.bands;
        return NDLIFE_OK;
    }
    TRY(stencil_cut(&work->stencil, set));
    plan_batches(work, counter_bytes(set, &work->stencil));
    return cut_ranges(work, work->stencil.segments);
}

/* Null at either end of the key space. */
static const void *boundary(const struct workspace *work, size_t index) {
    if (index == 0 || index == work->ranges) return NULL;
    return key_at(work->samples.keys, index * SAMPLES_PER_RANGE, sample_bytes(work));
}

static ndlife_status count_range(const struct workspace *work, size_t index, struct scratch *scratch,
                                 struct watch *watch, struct key_list *born) {
    const struct key_set *set = work->set;
    if (work->method == BY_RUNS)
        return run_counter_count(&work->by_runs, set, &work->stencil, index, &scratch->band, watch, born);
    const void *from = boundary(work, index), *to = boundary(work, index + 1);
    if (work->method == BY_HASHING)
        return counter_run(&scratch->counter, &(struct range){set, &work->stencil, from, to, born, watch});
    return interval_counter_count(set, from ? *(const uint64_t *)from : 0, to ? *(const uint64_t *)to : UINT64_MAX,
                                  watch, born);
}

static void run_task(void *job, size_t task, unsigned worker) {
    struct workspace *work = job;
    if (work->status) return;
    struct watch watch = {.context = work->context, .job_status = &work->status, .worker = worker};
    /* Any worker may take a task of a short batch, which must still use only the scratch that it has memory for. */
    struct scratch *scratch = &work->scratches[work->batch_length < work->threads ? task : worker];
    struct key_list *born = &work->results[task].born;
    born->count = 0;
    watch_report(&watch, count_range(work, work->batch_start + task, scratch, &watch, born));
}

static void append_range(void *job, size_t task, unsigned worker) {
    (void)worker;
    const struct workspace *work = job;
    const struct range_result *result = &work->results[task];
    size_t bytes = work->set->key_bytes;
    if (result->born.count)
        memcpy(key_at(work->next.keys, result->destination, bytes), result->born.keys, result->born.count * bytes);
}

static ndlife_status run_batch(struct workspace *work) {
    size_t tasks = MIN(work->batch_length, work->ranges - work->batch_start), born = 0;
    TRY(context_check_cancel(work->context));
    pool_run_watching(work->context, tasks, run_task, work, &work->status);
    TRY((ndlife_status)work->status);
    for (size_t task = 0; task < tasks; task++) {
        work->results[task].destination = work->next.count + born;
        born += work->results[task].born.count;
    }
    TRY(key_list_reserve(&work->next, work->context, born, work->set->key_bytes));
    pool_run(work->context, tasks, append_range, work);
    work->next.count += born;
    return NDLIFE_OK;
}

/* Frees what a larger population has left behind. The next generation allocates what it needs. */
static void shrink(struct workspace *work, struct key_set *set) {
    void *keys = memory_resize(work->context, set->keys, MAX(set->count, 1), set->key_bytes);
    if (keys) {
        set->keys = keys;
        work->live_capacity = set->count;
    }
    free_scratch(work, 0);
    key_list_free(&work->samples, work->context);
    key_list_free(&work->next, work->context);
    key_list_free(&work->by_runs.runs, work->context);
}

ndlife_status generation_advance(struct workspace *workspace, struct key_set *set) {
    TRY(plan_ranges(workspace));
    workspace->next.count = 0;
    for (workspace->batch_start = 0; workspace->batch_start < workspace->ranges;
         workspace->batch_start += workspace->batch_length)
        TRY(run_batch(workspace));

    struct key_list next = workspace->next;
    workspace->next = (struct key_list){set->keys, 0, workspace->live_capacity};
    workspace->live_capacity = next.capacity;
    set->keys = next.keys;
    key_set_end_generation(set, next.count);
    size_t capacity = MAX(workspace->live_capacity, workspace->next.capacity);
    if (capacity > SHRINK_FACTOR * set->count + SMALL_CAPACITY) shrink(workspace, set);
    return NDLIFE_OK;
}
