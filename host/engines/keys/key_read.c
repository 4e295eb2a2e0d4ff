/* The queries of a key set, and its cursor. */
#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_scan.h"

/* Holds SCAN_BATCH_KEYS keys of any width. */
union key_batch {
    uint32_t narrow[SCAN_BATCH_KEYS];
    uint64_t wide[SCAN_BATCH_KEYS * KEY_MAX_WORDS];
};

/* What a worker has found. */
struct tally {
    _Alignas(64) uint64_t sum;                             /* of cells, or of their hashes */
    uint64_t least[ENGINE_MAX_DIMS], end[ENGINE_MAX_DIMS]; /* each field's least value, and its greatest plus one */
};

struct reduction {
    enum query { COUNT, BOUNDS, DIGEST } query;
    const struct key_set *set;
    bool is_whole; /* the box holds every key */
    struct key_box box;
    struct tally *tallies; /* one a worker */
};

ALWAYS_INLINE void bound_fields(const struct key_layout *layout, const void *keys, size_t count, struct tally *tally,
                                size_t bytes) {
    for (unsigned axis = 0; axis < layout->dims; axis++) {
        uint64_t least = tally->least[axis], end = tally->end[axis];
        for (size_t i = 0; i < count; i++) {
            uint64_t value = key_field_at(keys, i, layout->axes[axis].shift, layout->axes[axis].bits, bytes);
            least = MIN(least, value);
            end = MAX(end, value + 1);
        }
        tally->least[axis] = least;
        tally->end[axis] = end;
    }
}

static void reduce_keys(void *user, unsigned worker, size_t first, size_t count) {
    const struct reduction *reduction = user;
    const struct key_layout *layout = reduction->set->layout;
    struct tally *tally = &reduction->tallies[worker];
    union key_batch inside;
    const void *keys = key_at(reduction->set->keys, first, layout->key_bytes);
    if (!reduction->is_whole) {
        count = key_layout_filter(layout, &reduction->box, true, keys, count, &inside);
        keys = &inside;
    }
    if (reduction->query == DIGEST) {
        int64_t cells[SCAN_BATCH_KEYS * ENGINE_MAX_DIMS];
        key_layout_unpack(layout, keys, count, cells);
        if (!layout->decay_bits) tally->sum += cells_digest(layout->dims, cells, count);
        for (size_t i = 0; layout->decay_bits && i < count; i++)
            tally->sum += cell_hash(layout->dims, cells + i * layout->dims, 1 + key_layout_decay(layout, keys, i));
        return;
    }
    tally->sum += count;
    if (reduction->query == BOUNDS) BY_KEY_WIDTH(layout->key_bytes, bound_fields, layout, keys, count, tally);
}

static ndlife_status reduce(const struct key_set *set, const struct box *box, enum query query, struct tally *total) {
    unsigned dims = set->rule->dims, workers = set->context->threads;
    *total = (struct tally){0};
    if (!set->count) return NDLIFE_OK;
    for (unsigned axis = 0; axis < dims; axis++) total->least[axis] = UINT64_MAX;
    struct reduction reduction = {query, set, box_covers(box, dims, &whole_lattice), key_layout_box(set->layout, box),
                                  total};
    struct watch watch = {.context = set->context};
    /* A world that has filled the memory must still answer. */
    if (memory_available(set->context) / 2 < workers * sizeof *total)
        return key_scan_in_order(set, &watch, reduce_keys, &reduction);
    reduction.tallies = memory_new(set->context, workers, sizeof *total);
    if (!reduction.tallies) return NDLIFE_OUT_OF_MEMORY;
    for (unsigned worker = 0; worker < workers; worker++) reduction.tallies[worker] = *total;
    ndlife_status status = key_scan_in_parallel(set, &watch, reduce_keys, &reduction);
    for (unsigned worker = 0; worker < workers; worker++) {
        total->sum += reduction.tallies[worker].sum;
        for (unsigned axis = 0; axis < dims; axis++) {
            total->least[axis] = MIN(total->least[axis], reduction.tallies[worker].least[axis]);
            total->end[axis] = MAX(total->end[axis], reduction.tallies[worker].end[axis]);
        }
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
    *bounds = empty_box;
    for (unsigned axis = 0; total.sum && axis < set->rule->dims; axis++) {
        bounds->min[axis] = key_layout_coordinate(set->layout, axis, total.least[axis]);
        bounds->max[axis] = key_layout_coordinate(set->layout, axis, total.end[axis] - 1);
    }
    return NDLIFE_OK;
}

ndlife_status key_set_digest(const struct key_set *set, const struct box *box, uint64_t *digest) {
    struct tally total;
    TRY(reduce(set, box, DIGEST, &total));
    *digest = total.sum;
    return NDLIFE_OK;
}

struct binning {
    const struct key_set *set;
    const struct density_grid *grid; /* null to bin by state */
    struct key_box box;
    uint64_t *counts;
};

/* Copies those of up to SCAN_BATCH_KEYS keys that are in the box, and counts them. */
static size_t keys_in_box(const struct key_set *set, const struct key_box *box, size_t first, size_t count,
                          union key_batch *inside) {
    return key_layout_filter(set->layout, box, true, key_at(set->keys, first, set->key_bytes), count, inside);
}

static void bin_keys(void *user, unsigned worker, size_t first, size_t count) {
    (void)worker;
    const struct binning *binning = user;
    const struct key_layout *layout = binning->set->layout;
    union key_batch inside;
    int64_t cells[SCAN_BATCH_KEYS * ENGINE_MAX_DIMS];
    count = keys_in_box(binning->set, &binning->box, first, count, &inside);
    if (binning->grid) key_layout_unpack(layout, &inside, count, cells);
    for (size_t i = 0; i < count; i++)
        binning->counts[binning->grid ? density_bin(binning->grid, layout->dims, &cells[i * layout->dims])
                                      : key_layout_decay(layout, &inside, i)]++;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the scan writes the counts */
ndlife_status key_set_bin(const struct key_set *set, const struct box *box, const struct density_grid *grid,
                          uint64_t *counts) {
    if (!set->count) return NDLIFE_OK;
    struct binning binning = {set, grid, key_layout_box(set->layout, box), counts};
    return key_scan_in_order(set, &(struct watch){.context = set->context}, bin_keys, &binning);
}

struct key_cursor {
    const struct key_set *set;
    struct key_box box;
    size_t next, end;
};

static ndlife_status next_cells(void *state, int64_t *cells, size_t capacity, size_t *count) {
    struct key_cursor *cursor = state;
    const struct key_set *set = cursor->set;
    struct watch watch = {.context = set->context};
    for (*count = 0; *count < capacity && cursor->next < cursor->end;) {
        size_t taken = MIN(capacity - *count, cursor->end - cursor->next);
        taken = MIN(taken, SCAN_BATCH_KEYS);
        union key_batch inside;
        size_t kept = keys_in_box(set, &cursor->box, cursor->next, taken, &inside);
        key_layout_unpack_states(set->layout, &inside, kept, &cells[*count * key_layout_unpacked_numbers(set->layout)]);
        cursor->next += taken;
        *count += kept;
        TRY(watch_tick(&watch, taken - kept)); /* the caller bounds the rest */
    }
    return NDLIFE_OK;
}

static void free_cursor(void *state) {
    struct key_cursor *cursor = state;
    memory_free(cursor->set->context, cursor);
}

/* The number of keys whose last field is below the value. */
static size_t count_below(const struct key_set *set, uint64_t value) {
    const struct axis_layout *axis = &set->layout->axes[set->rule->dims - 1];
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (key_field_at(set->keys, middle, axis->shift, axis->bits, set->key_bytes) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ndlife_status key_set_read(const struct key_set *set, const struct box *box, ndlife_cursor **cursor) {
    static const struct cursor_source plain = {.next = next_cells, .free = free_cursor},
                                      with_states = {.gives_states = true, .next = next_cells, .free = free_cursor};
    struct key_cursor *own = memory_new(set->context, 1, sizeof *own);
    if (!own) return NDLIFE_OUT_OF_MEMORY;
    own->set = set;
    if (set->count) {
        unsigned last = set->rule->dims - 1;
        own->box = key_layout_box(set->layout, box);
        own->next = count_below(set, own->box.low[last]);
        own->end = count_below(set, own->box.low[last] + own->box.length[last]);
    }
    return cursor_new(set->context, set->rule->dims, set->count && set->layout->decay_bits ? &with_states : &plain, own,
                      cursor);
}
