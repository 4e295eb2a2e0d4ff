/* The queries of a key set, and its cursor. */
#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_scan.h"

#include <string.h>

static size_t keep_in_box(const struct box *box, size_t dims, int64_t *cells, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!box_holds(box, (unsigned)dims, &cells[i * dims])) continue;
        if (kept != i) memcpy(&cells[kept * dims], &cells[i * dims], dims * sizeof *cells);
        kept++;
    }
    return kept;
}

/* What a worker has found. */
struct tally {
    uint64_t sum;
    struct box bounds;
};

struct reduction {
    enum query { COUNT, BOUNDS, DIGEST } query;
    unsigned dims;
    const struct box *box; /* null for the whole lattice */
    struct tally *tallies; /* one a worker */
};

static void reduce_cells(void *user, unsigned worker, size_t first, int64_t *cells, size_t count) {
    (void)first;
    const struct reduction *reduction = user;
    struct tally *tally = &reduction->tallies[worker];
    if (reduction->box) count = keep_in_box(reduction->box, reduction->dims, cells, count);
    if (reduction->query == BOUNDS)
        box_extend(&tally->bounds, reduction->dims, cells, count);
    else
        tally->sum += reduction->query == COUNT ? count : cells_digest(reduction->dims, cells, count);
}

static ndlife_status reduce(const struct key_set *set, const struct box *box, enum query query, struct tally *total) {
    unsigned dims = set->rule->dims, workers = set->context->threads;
    struct reduction reduction = {query, dims, box_covers(box, dims, &whole_lattice) ? NULL : box, total};
    *total = (struct tally){.bounds = empty_box};
    struct watch watch = {.context = set->context};
    /* A world that has filled the memory must still answer. */
    if (memory_available(set->context) / 2 < workers * sizeof *total)
        return key_scan_in_order(set, &watch, reduce_cells, &reduction);
    reduction.tallies = memory_new(set->context, workers, sizeof *total);
    if (!reduction.tallies) return NDLIFE_OUT_OF_MEMORY;
    for (unsigned worker = 0; worker < workers; worker++) reduction.tallies[worker] = *total;
    ndlife_status status = key_scan_in_parallel(set, &watch, reduce_cells, &reduction);
    for (unsigned worker = 0; worker < workers; worker++) {
        total->sum += reduction.tallies[worker].sum;
        box_unite(&total->bounds, dims, &reduction.tallies[worker].bounds);
    }
    memory_free(set->context, reduction.tallies);
    return status;
}

ndlife_status key_set_count(const struct key_set *set, const struct box *box, struct big *count) {
    struct tally total = {.sum = set->count};
    if (!box_covers(box, set->rule->dims, &whole_lattice)) TRY(reduce(set, box, COUNT, &total));
    *count = (struct big){{total.sum}};
    return NDLIFE_OK;
}

ndlife_status key_set_bounds(const struct key_set *set, const struct box *box, struct box *bounds) {
    struct tally total;
    TRY(reduce(set, box, BOUNDS, &total));
    *bounds = total.bounds;
    return NDLIFE_OK;
}

ndlife_status key_set_digest(const struct key_set *set, const struct box *box, uint64_t *digest) {
    struct tally total;
    TRY(reduce(set, box, DIGEST, &total));
    *digest = total.sum;
    return NDLIFE_OK;
}

struct key_cursor {
    const struct key_set *set;
    struct box box;
    size_t next, end;
};

static ndlife_status next_cells(void *state, int64_t *cells, size_t capacity, size_t *count) {
    enum { CACHED_CELLS = 1024 };
    struct key_cursor *cursor = state;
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

static void free_cursor(void *state) {
    struct key_cursor *cursor = state;
    memory_free(cursor->set->context, cursor);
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
    static const struct cursor_source source = {.next = next_cells, .free = free_cursor};
    struct key_cursor *own = memory_new(set->context, 1, sizeof *own);
    if (!own) return NDLIFE_OUT_OF_MEMORY;
    int64_t min = box->min[set->rule->dims - 1], max = box->max[set->rule->dims - 1];
    size_t first = min == INT64_MIN ? 0 : count_up_to(set, min - 1);
    *own = (struct key_cursor){set, *box, first, count_up_to(set, max)};
    return cursor_new(set->context, set->rule->dims, &source, own, cursor);
}
