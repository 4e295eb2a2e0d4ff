/* The summary of a key set, and its cursor. */
#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_scan.h"

#include <string.h>

struct summing {
    unsigned dims;
    struct summary *parts; /* one a worker */
};

static void sum_cells(void *user, unsigned worker, size_t first, int64_t *cells, size_t count) {
    (void)first;
    const struct summing *summing = user;
    summary_add(&summing->parts[worker], summing->dims, cells, count);
}

ndlife_status key_set_summarise(const struct key_set *set, struct summary *summary) {
    unsigned dims = set->rule->dims, workers = set->context->threads;
    *summary = summary_of_nothing();
    /* A world that has filled the memory must still be able to tell of itself. */
    bool is_cramped = memory_available(set->context) / 2 < workers * sizeof *summary;
    struct watch watch = {.context = set->context};
    if (is_cramped) return key_scan_in_order(set, &watch, sum_cells, &(struct summing){dims, summary});
    struct summary *parts = memory_new(set->context, workers, sizeof *parts);
    if (!parts) return NDLIFE_OUT_OF_MEMORY;
    for (unsigned worker = 0; worker < workers; worker++) parts[worker] = *summary;
    ndlife_status status = key_scan_in_parallel(set, &watch, sum_cells, &(struct summing){dims, parts});
    for (unsigned worker = 0; worker < workers; worker++) summary_merge(summary, dims, &parts[worker]);
    memory_free(set->context, parts);
    return status;
}

struct key_cursor {
    ndlife_cursor base;
    const struct key_set *set;
    struct box box;
    size_t next, end;
};

static size_t keep_in_box(const struct box *box, size_t dims, int64_t *cells, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!box_holds(box, (unsigned)dims, &cells[i * dims])) continue;
        if (kept != i) memcpy(&cells[kept * dims], &cells[i * dims], dims * sizeof *cells);
        kept++;
    }
    return kept;
}

static ndlife_status next_cells(ndlife_cursor *base, int64_t *cells, size_t capacity, size_t *count) {
    enum { CACHED_CELLS = 1024 };
    struct key_cursor *cursor = (struct key_cursor *)base;
    const struct key_set *set = cursor->set;
    struct watch watch = {.context = set->context};
    for (*count = 0; *count < capacity && cursor->next < cursor->end;) {
        size_t taken = MIN(capacity - *count, cursor->end - cursor->next);
        taken = MIN(taken, CACHED_CELLS);
        int64_t *room = &cells[*count * set->rule->dims];
        key_layout_unpack(set->layout, key_at(set->keys, cursor->next, set->key_bytes), taken, room);
        cursor->next += taken;
        size_t kept = keep_in_box(&cursor->box, set->rule->dims, room, taken);
        *count += kept;
        TRY(watch_tick(&watch, taken - kept)); /* the caller bounds the rest */
    }
    return NDLIFE_OK;
}

static void free_cursor(ndlife_cursor *base) {
    memory_free(((struct key_cursor *)base)->set->context, base);
}

/* The number of cells whose last coordinate is at most `limit`. */
static size_t count_up_to(const struct key_set *set, int64_t limit) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int64_t cell[ENGINE_MAX_DIMS];
        key_layout_unpack(set->layout, key_at(set->keys, middle, set->key_bytes), 1, cell);
        if (cell[set->rule->dims - 1] <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ndlife_status key_set_read(const struct key_set *set, const struct box *box, ndlife_cursor **cursor) {
    struct key_cursor *own = memory_new(set->context, 1, sizeof *own);
    if (!own) return NDLIFE_OUT_OF_MEMORY;
    int64_t min = box->min[set->rule->dims - 1], max = box->max[set->rule->dims - 1];
    size_t first = min == INT64_MIN ? 0 : count_up_to(set, min - 1);
    *own = (struct key_cursor){{next_cells, free_cursor}, set, *box, first, count_up_to(set, max)};
    *cursor = &own->base;
    return NDLIFE_OK;
}
