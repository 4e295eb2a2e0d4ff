#include "engines/fold/worker_pool.h"

#include "base/memory.h"
#include "base/pool.h"

struct pool_job {
    struct worker_pool *workers;
    workspace_task_fn *run;
    void *job;
    atomic_int status;
};

static void run_task(void *job, size_t task, unsigned worker) {
    enum { CACHED_WORDS = 1 << 13 };
    struct pool_job *pool_job = job;
    struct workspace *workspace = &pool_job->workers->workspaces[worker];
    if (pool_job->status || !workspace_tick(workspace)) return;
    if (workspace->nodes.used + workspace->memo_used > CACHED_WORDS) workspace_clear(workspace);
    pool_job->run(pool_job->job, task, workspace, worker);
}

ndlife_status worker_pool_run(struct worker_pool *workers, size_t count, size_t words, workspace_task_fn *run,
                              void *job) {
    enum { WORDS_WORTH_SHARING = 256 };
    ndlife_context *context = workers->context;
    if (!workers->workspaces) {
        workers->workspaces = memory_new(context, context->threads, sizeof *workers->workspaces);
        if (!workers->workspaces) return NDLIFE_OUT_OF_MEMORY;
        workers->size = context->threads;
    }
    struct pool_job pool_job = {.workers = workers, .run = run, .job = job};
    bool is_shared = words >= WORDS_WORTH_SHARING;
    for (unsigned worker = 0; worker < (is_shared ? workers->size : 1); worker++) {
        struct workspace *workspace = &workers->workspaces[worker];
        workspace->context = context;
        workspace->status = NDLIFE_OK;
        workspace->shared_status = &pool_job.status;
        workspace->is_calling_thread = !worker;
        workspace_clear(workspace);
    }
    if (is_shared) pool_run_watching(context, count, run_task, &pool_job, &pool_job.status);
    for (size_t task = 0; task < count && !is_shared; task++) run_task(&pool_job, task, 0);
    return (ndlife_status)pool_job.status;
}

void worker_pool_free(struct worker_pool *workers) {
    for (unsigned worker = 0; worker < workers->size; worker++) workspace_release(&workers->workspaces[worker]);
    memory_free(workers->context, workers->workspaces);
    *workers = (struct worker_pool){.context = workers->context};
}
