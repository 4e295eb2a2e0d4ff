/* The context's worker threads. */
#ifndef NDLIFE_BASE_POOL_H
#define NDLIFE_BASE_POOL_H

#include "base/context.h"

/* `worker` is below context->threads, and no two tasks with the same one run at once. */
typedef void pool_task_fn(void *job, size_t task, unsigned worker);

/* Runs tasks 0 to count - 1, started in that order, and returns when all have ended. The caller works too, and a
 * single task starts no thread. Tasks must not call it. */
void pool_run(ndlife_context *context, size_t count, pool_task_fn *run, void *job);
/* The same for long tasks that end early once `*status` is set. While the caller waits for the others, it sets that to
 * NDLIFE_CANCELLED if the work is cancelled. Worker 0 is the caller, so its tasks must ask about that: see watch.h. */
void pool_run_watching(ndlife_context *context, size_t count, pool_task_fn *run, void *job, atomic_int *status);
void pool_stop(ndlife_context *context);

#endif
