/* Seeds run in waves of a fraction of a second. Only a whole wave reaches the result, which so holds a prefix. */
#include "analysis/search/batch.h"

#include "analysis/search/launcher.h"
#include "base/memory.h"
#include "base/pool.h"
#include "engines/registry.h"
#include "util/clock.h"

#include <inttypes.h>

#define WAVE_SECONDS 0.25
enum { TRIALS_A_COMPUTE_UNIT = 128, MOST_SEEDS_A_CLAIM = 64 };

struct batch {
    struct batch_plan plan;
    struct launcher launcher; /* has no device if the threads step the soups */
    struct worker *workers;
    struct trial *trials;
    size_t worker_count, most_trials;
    size_t trial_count; /* that run at once; it falls when memory is short */
    uint64_t wave_seeds;
};

struct wave {
    struct batch *batch;
    uint64_t first, seeds, claim; /* a task takes `claim` seeds at a time */
    atomic_uint_fast64_t started;
    atomic_size_t running;
    atomic_int status;
};

/* All but the plan. It follows each wave, so that neither a large soup nor the classifiers' memos make memory grow. */
static void release_memory(struct batch *batch) {
    for (size_t i = 0; i < batch->worker_count; i++) worker_free(&batch->workers[i]);
    for (size_t i = 0; i < batch->most_trials; i++) trial_free(batch->plan.context, &batch->trials[i]);
    if (batch->launcher.device) launcher_release(&batch->launcher);
}

void batch_free(struct batch *batch) {
    if (!batch) return;
    ndlife_context *context = batch->plan.context;
    release_memory(batch);
    batch_plan_free(&batch->plan);
    memory_free(context, batch->workers);
    memory_free(context, batch->trials);
    memory_free(context, batch);
}

static ndlife_status set_up(ndlife_context *context, const struct batch_settings *settings, struct batch *batch) {
    TRY(batch_plan_new(context, settings, &batch->plan));
    batch->launcher.plan = &batch->plan;
    size_t trials = context->threads;
    if (must_use_opencl(context)) {
        if (must_be_native(context))
            return FAIL(context, NDLIFE_BAD_INPUT, "the engine '%s' uses no OpenCL device, so it cannot run on '%s'",
                        context->engine_name, context->device_name);
        TRY(device_open(context, &batch->launcher.device));
        trials = (size_t)batch->launcher.device->compute_units * TRIALS_A_COMPUTE_UNIT;
    }
    batch->workers = memory_new(context, context->threads, sizeof *batch->workers);
    batch->trials = memory_new(context, trials, sizeof *batch->trials);
    if (!batch->workers || !batch->trials) return NDLIFE_OUT_OF_MEMORY;
    batch->worker_count = context->threads;
    batch->wave_seeds = batch->trial_count = batch->most_trials = trials;
    for (size_t i = 0; i < batch->worker_count; i++)
        batch->workers[i] = (struct worker){.plan = &batch->plan, .tally = {.context = context}};
    return NDLIFE_OK;
}

ndlife_status batch_new(ndlife_context *context, const struct batch_settings *settings, struct batch **batch) {
    *batch = memory_new(context, 1, sizeof **batch);
    ndlife_status status = *batch ? set_up(context, settings, *batch) : NDLIFE_OUT_OF_MEMORY;
    if (!status) return NDLIFE_OK;
    batch_free(*batch);
    *batch = NULL;
    return status;
}

const struct batch_settings *batch_settings(const struct batch *batch) {
    return &batch->plan.settings;
}

const char *batch_device(const struct batch *batch) {
    return batch->launcher.device ? batch->launcher.device->name : NULL;
}

/* Takes one soup after another to its fate. */
static ndlife_status run_soups(struct wave *wave, struct trial *trial, struct worker *worker) {
    for (uint64_t index; (index = atomic_fetch_add(&wave->started, wave->claim)) < wave->seeds;) {
        for (uint64_t end = MIN(index + wave->claim, wave->seeds); index < end; index++) {
            TRY(trial_start(trial, worker, wave->first + index));
            while (trial->is_running) {
                TRY(trial_advance(trial, worker));
                TRY(trial_review(trial, worker));
            }
        }
    }
    return NDLIFE_OK;
}

/* Reviews a trial after a launch, and gives its place to the next soup if it has ended. */
static ndlife_status refill(struct wave *wave, struct trial *trial, struct worker *worker) {
    TRY((ndlife_status)wave->status);
    if (trial->is_running) TRY(trial_review(trial, worker));
    if (!trial->is_running) {
        uint64_t index = wave->started++;
        if (index >= wave->seeds) return NDLIFE_OK;
        TRY(trial_start(trial, worker, wave->first + index));
    }
    wave->running++;
    return watch_tick(&worker->watch, trial->layout.memory.count);
}

static void trial_task(void *job, size_t task, unsigned index) {
    struct wave *wave = job;
    struct batch *batch = wave->batch;
    struct worker *worker = &batch->workers[index];
    worker->watch = (struct watch){batch->plan.context, &wave->status, index, worker->watch.work};
    watch_report(&worker->watch, (batch->launcher.device ? refill : run_soups)(wave, &batch->trials[task], worker));
}

static ndlife_status run_wave(struct batch *batch, uint64_t first, uint64_t seeds) {
    size_t trials = MIN(batch->trial_count, seeds);
    struct wave wave = {.batch = batch, .first = first, .seeds = seeds};
    wave.claim = MIN(1 + seeds / trials / 256, MOST_SEEDS_A_CLAIM);
    for (;; wave.running = 0) {
        pool_run_watching(batch->plan.context, trials, trial_task, &wave, &wave.status);
        if (wave.status || !wave.running) return (ndlife_status)wave.status;
        TRY(launcher_advance(&batch->launcher, batch->trials, trials, batch->workers));
    }
}

/* With too little memory it tries again, with fewer soups at once. */
static ndlife_status run_wave_within_budget(struct batch *batch, uint64_t first, uint64_t seeds) {
    for (;;) {
        ndlife_status status = run_wave(batch, first, seeds);
        if (status) release_memory(batch);
        if (status != NDLIFE_OUT_OF_MEMORY || batch->trial_count == 1) return status;
        batch->trial_count /= 2;
    }
}

static ndlife_status add_wave(struct batch *batch, uint64_t seeds, struct batch_result *result) {
    struct worker *workers = batch->workers;
    for (size_t i = 1; i < batch->worker_count; i++) TRY(tally_merge(&workers->tally, &workers[i].tally));
    TRY(tally_merge(result->tally, &workers->tally));
    for (struct worker *worker = workers; worker < workers + batch->worker_count; worker++)
        for (unsigned fate = 0; fate < FATES; fate++) fate_count_add(&result->fates[fate], &worker->fates[fate]);
    result->soups += seeds;
    return NDLIFE_OK;
}

ndlife_status batch_run(struct batch *batch, uint64_t first, uint64_t last, struct batch_result *result,
                        batch_progress_fn *progress, void *user) {
    ndlife_context *context = batch->plan.context;
    if (first > last)
        return FAIL(context, NDLIFE_BAD_INPUT, "the first seed, %" PRIu64 ", is after the last, %" PRIu64, first, last);
    for (uint64_t seeds;; first += seeds) {
        TRY(context_check_cancel(context));
        seeds = MIN(batch->wave_seeds - 1, last - first) + 1;
        double start = clock_seconds();
        TRY(run_wave_within_budget(batch, first, seeds));
        double growth = MIN(WAVE_SECONDS / (clock_seconds() - start), 8);
        if (seeds == batch->wave_seeds || growth < 1)
            batch->wave_seeds = MAX((uint64_t)((double)seeds * growth), 4 * batch->trial_count);
        ndlife_status status = add_wave(batch, seeds, result);
        release_memory(batch);
        TRY(status);
        if (progress) TRY(progress(user, result));
        if (seeds - 1 == last - first) return NDLIFE_OK;
    }
}

ndlife_status batch_visit_soup(struct batch *batch, uint64_t seed, strips_fn *take, void *user) {
    run_list *runs = &batch->workers->runs;
    TRY(plan_make_soup(&batch->plan, seed, runs));
    struct strip_writer writer;
    strip_writer_init(&writer, batch->plan.settings.rule->dims, take, user);
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->items[i];
        int64_t position[SEARCH_MAX_DIMS];
        for (unsigned axis = 0; axis < SEARCH_MAX_DIMS; axis++) position[axis] = run->at[axis];
        TRY(strip_writer_put(&writer, position, run->bits));
    }
    return strip_writer_flush(&writer);
}
