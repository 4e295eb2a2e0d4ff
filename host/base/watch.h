/* Polls for cancellation in a long loop, at intervals of work done. */
#ifndef NDLIFE_BASE_WATCH_H
#define NDLIFE_BASE_WATCH_H

#include "base/context.h"

/* A unit of work is about one key or one table update, so this is at most a few milliseconds. */
enum { WATCH_INTERVAL = 1 << 16 };

/* On the caller's thread it starts as {.context = context}. A task of pool_run_watching sets the next two as well. */
struct watch {
    ndlife_context *context;
    atomic_int *job_status;
    unsigned worker; /* only worker 0 may call the cancel function */
    size_t work;     /* since the last poll */
};

/* Ends the job's other tasks too if `status` is a failure, and returns it. */
static inline ndlife_status watch_report(const struct watch *watch, ndlife_status status) {
    if (status && watch->job_status) *watch->job_status = (int)status;
    return status;
}

/* Fails if the work is cancelled, or another task of the job has failed. A null watch never does. */
static inline ndlife_status watch_tick(struct watch *watch, size_t work) {
    if (!watch || (watch->work += work) < WATCH_INTERVAL) return NDLIFE_OK;
    watch->work = 0;
    if (watch->job_status) TRY((ndlife_status)*watch->job_status);
    return watch->worker ? NDLIFE_OK : watch_report(watch, context_check_cancel(watch->context));
}

#endif
