/* Runs tasks on the context's threads, each thread with a workspace of its own. */
#ifndef NDLIFE_ENGINES_FOLD_WORKER_POOL_H
#define NDLIFE_ENGINES_FOLD_WORKER_POOL_H

#include "engines/fold/workspace.h"

typedef void workspace_task_fn(void *job, size_t task, struct workspace *workspace, unsigned worker);

/* Starts as {.context = context}. */
struct worker_pool {
    ndlife_context *context;
    struct workspace *workspaces;
    unsigned size;
};

/* `words` is the size of the diagrams involved; a small job stays on the calling thread. A workspace may be cleared
 * between any two tasks. The first failure ends all tasks. */
ndlife_status worker_pool_run(struct worker_pool *workers, size_t count, size_t words, workspace_task_fn *run,
                              void *job);
/* Leaves the pool ready for another run. */
void worker_pool_free(struct worker_pool *workers);

#endif
