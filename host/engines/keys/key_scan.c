#include "engines/keys/key_scan.h"

#include "base/pool.h"
#include "engines/keys/key.h"

enum { BATCH_CELLS = 256, TASK_CELLS = 1 << 16 };

struct scan {
    const struct key_set *set;
    key_scan_fn *visit;
    void *user;
};

static void scan_task(void *job, size_t task, unsigned worker) {
    const struct scan *scan = job;
    const struct key_set *set = scan->set;
    int64_t cells[BATCH_CELLS * ENGINE_MAX_DIMS];
    size_t end = MIN(set->count, (task + 1) * TASK_CELLS);
    for (size_t first = task * TASK_CELLS; first < end; first += BATCH_CELLS) {
        size_t count = MIN(BATCH_CELLS, end - first);
        key_layout_unpack(set->layout, key_at(set->keys, first, set->key_bytes), count, cells);
        scan->visit(scan->user, worker, first, cells, count);
    }
}

void key_scan_in_order(const struct key_set *set, key_scan_fn *visit, void *user) {
    for (size_t task = 0; task * TASK_CELLS < set->count; task++) scan_task(&(struct scan){set, visit, user}, task, 0);
}

void key_scan_in_parallel(const struct key_set *set, key_scan_fn *visit, void *user) {
    if (set->count)
        pool_run(set->context, DIVIDE_UP(set->count, TASK_CELLS), scan_task, &(struct scan){set, visit, user});
}
