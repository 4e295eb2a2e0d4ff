#include "engines/keys/key_scan.h"

#include "base/pool.h"

enum { TASK_KEYS = 1 << 14 };

struct scan {
    const struct key_set *set;
    key_scan_fn *visit;
    void *user;
    struct watch *watch;
    atomic_int status;
};

static void scan_task(void *job, size_t task, unsigned worker) {
    struct scan *scan = job;
    const struct key_set *set = scan->set;
    size_t end = MIN(set->count, (task + 1) * TASK_KEYS);
    /* Worker 0 is the caller, so it alone may use the watch. */
    if (!worker && !scan->status && watch_tick(scan->watch, end - task * TASK_KEYS)) scan->status = NDLIFE_CANCELLED;
    if (scan->status) return;
    for (size_t first = task * TASK_KEYS; first < end; first += SCAN_BATCH_KEYS)
        scan->visit(scan->user, worker, first, MIN(SCAN_BATCH_KEYS, end - first));
}

ndlife_status key_scan_in_order(const struct key_set *set, struct watch *watch, key_scan_fn *visit, void *user) {
    struct scan scan = {set, visit, user, watch, NDLIFE_OK};
    for (size_t task = 0; !scan.status && task * TASK_KEYS < set->count; task++) scan_task(&scan, task, 0);
    return (ndlife_status)scan.status;
}

ndlife_status key_scan_in_parallel(const struct key_set *set, struct watch *watch, key_scan_fn *visit, void *user) {
    struct scan scan = {set, visit, user, watch, NDLIFE_OK};
    pool_run(set->context, DIVIDE_UP(set->count, TASK_KEYS), scan_task, &scan);
    return (ndlife_status)scan.status;
}
