#include "engines/keys/key_scan.h"

#include "base/pool.h"
#include "engines/keys/key.h"

enum { BATCH_CELLS = 256, TASK_CELLS = 1 << 16 };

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
    int64_t cells[BATCH_CELLS * ENGINE_MAX_DIMS];
    size_t end = MIN(set->count, (task + 1) * TASK_CELLS);
    /* Worker 0 is the caller, so it alone may use the watch. */
    if (!worker && !scan->status && watch_tick(scan->watch, end - task * TASK_CELLS)) scan->status = NDLIFE_CANCELLED;
    if (scan->status) return;
    for (size_t first = task * TASK_CELLS; first < end; first += BATCH_CELLS) {
        size_t count = MIN(BATCH_CELLS, end - first);
        key_layout_unpack(set->layout, key_at(set->keys, first, set->key_bytes), count, cells);
        scan->visit(scan->user, worker, first, cells, count);
    }
}

ndlife_status key_scan_in_order(const struct key_set *set, struct watch *watch, key_scan_fn *visit, void *user) {
    struct scan scan = {set, visit, user, watch, NDLIFE_OK};
    for (size_t task = 0; !scan.status && task * TASK_CELLS < set->count; task++) scan_task(&scan, task, 0);
    return (ndlife_status)scan.status;
}

ndlife_status key_scan_in_parallel(const struct key_set *set, struct watch *watch, key_scan_fn *visit, void *user) {
    struct scan scan = {set, visit, user, watch, NDLIFE_OK};
    pool_run(set->context, DIVIDE_UP(set->count, TASK_CELLS), scan_task, &scan);
    return (ndlife_status)scan.status;
}
