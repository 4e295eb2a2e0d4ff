/* Packing and clearing the cells of a key set. */
#include "base/memory.h"
#include "base/pool.h"
#include "engines/keys/key.h"
#include "engines/keys/key_scan.h"
#include "engines/keys/key_sort.h"

#include <string.h>

/* Keys in a new layout. */
struct packing {
    const struct key_layout *layout;
    void *keys;
    size_t count;
};

struct repacking {
    const struct key_set *from;
    struct packing to;
};

static void repack_keys(void *user, unsigned worker, size_t first, size_t count) {
    (void)worker;
    const struct repacking *repacking = user;
    const struct key_set *from = repacking->from;
    const struct packing *to = &repacking->to;
    int64_t cells[SCAN_BATCH_KEYS * ENGINE_MAX_DIMS];
    uint8_t decays[SCAN_BATCH_KEYS];
    size_t with_decay = from->rule->dying_states ? count : 0;
    for (size_t i = 0; i < with_decay; i++) decays[i] = (uint8_t)key_layout_decay(from->layout, from->keys, first + i);
    key_layout_unpack(from->layout, key_at(from->keys, first, from->key_bytes), count, cells);
    key_layout_pack(to->layout, cells, count, key_at(to->keys, first, to->layout->key_bytes));
    for (size_t i = 0; i < with_decay; i++) key_layout_set_decay(to->layout, to->keys, first + i, decays[i]);
}

static ndlife_status pack_next(void *user, const int64_t *cells, size_t count) {
    struct packing *packing = user;
    key_layout_pack(packing->layout, cells, count, key_at(packing->keys, packing->count, packing->layout->key_bytes));
    packing->count += count;
    return NDLIFE_OK;
}

static ndlife_status pack_strips(void *user, const struct strips *strips) {
    struct packing *packing = user;
    size_t first = packing->count;
    TRY(strips_to_cells(strips, pack_next, packing));
    for (size_t i = first; strips->decay && i < packing->count; i++)
        key_layout_set_decay(packing->layout, packing->keys, i, strips->decay);
    return NDLIFE_OK;
}

/* Collects live cells until there is a task for each thread. */
struct parallel_packing {
    ndlife_context *context;
    struct packing *to;
    int64_t *cells;
    size_t count, capacity;
};

enum { TASK_CELLS = 1 << 12 };

static void pack_task(void *job, size_t task, unsigned worker) {
    (void)worker;
    const struct parallel_packing *packing = job;
    const struct key_layout *layout = packing->to->layout;
    size_t first = task * TASK_CELLS;
    key_layout_pack(layout, packing->cells + first * layout->dims, MIN(packing->count - first, TASK_CELLS),
                    key_at(packing->to->keys, packing->to->count + first, layout->key_bytes));
}

static void pack_collected(struct parallel_packing *packing) {
    pool_run(packing->context, DIVIDE_UP(packing->count, TASK_CELLS), pack_task, packing);
    packing->to->count += packing->count;
    packing->count = 0;
}

static ndlife_status collect_cells(void *user, const int64_t *cells, size_t count) {
    struct parallel_packing *packing = user;
    size_t dims = packing->to->layout->dims;
    if (packing->count + count > packing->capacity) pack_collected(packing);
    memcpy(packing->cells + packing->count * dims, cells, count * dims * sizeof *cells);
    packing->count += count;
    return NDLIFE_OK;
}

/* The log can only be read in order, so threads pay only where the layout's tables are too large for the cache. */
static ndlife_status pack_log(const struct key_set *set, struct packing *added) {
    enum { CACHED_TABLE_WORDS = 1 << 17, MOST_TASKS = 32 };
    _Static_assert((int)TASK_CELLS >= (int)BATCH_NUMBERS, "a batch of the log fits");
    ndlife_context *context = set->context;
    if (added->layout->table_words <= CACHED_TABLE_WORDS || set->rule->dying_states)
        return strip_log_replay(&set->added, pack_strips, added);
    size_t capacity = (size_t)MIN(4 * context->threads, MOST_TASKS) * TASK_CELLS;
    struct parallel_packing packing = {context, added, memory_new(context, capacity * set->rule->dims, sizeof(int64_t)),
                                       0, capacity};
    if (!packing.cells) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = strip_log_replay_cells(&set->added, collect_cells, &packing);
    if (!status) pack_collected(&packing);
    memory_free(context, packing.cells);
    return status;
}

static ndlife_status pack_added(const struct key_set *set, struct packing *added) {
    if (!set->added.population) return NDLIFE_OK;
    added->keys = memory_new(set->context, set->added.population, added->layout->key_bytes);
    if (!added->keys) return NDLIFE_OUT_OF_MEMORY;
    TRY(pack_log(set, added));
    return keys_sort_distinct(set->context, added->keys, &added->count, added->layout->key_bytes);
}

/* Where a pass that rewrites all the keys puts them. In place it cannot be cancelled, so has no watch. A long pass
 * therefore writes a new array if the budget allows. */
struct rewriting {
    void *keys;
    size_t count;
    struct watch *watch;
};

static ndlife_status begin_rewriting(struct key_set *set, struct watch *watch, size_t capacity, size_t bytes,
                                     struct rewriting *rewriting) {
    enum { BRIEF_COORDINATES = 1 << 22, ROUNDING_BYTES = 4 << 20 };
    bool is_long = capacity * set->rule->dims > BRIEF_COORDINATES;
    bool has_memory = capacity * bytes + ROUNDING_BYTES <= memory_available(set->context);
    bool in_place = bytes == set->key_bytes && !(is_long && has_memory);
    *rewriting = (struct rewriting){.keys = set->keys, .watch = in_place ? NULL : watch};
    if (in_place && capacity == set->count) return NDLIFE_OK;
    rewriting->keys = memory_resize(set->context, in_place ? set->keys : NULL, capacity, bytes);
    if (!rewriting->keys) return NDLIFE_OUT_OF_MEMORY;
    if (in_place) set->keys = rewriting->keys;
    return NDLIFE_OK;
}

static ndlife_status end_rewriting(struct key_set *set, const struct rewriting *rewriting, ndlife_status status) {
    if (rewriting->keys != set->keys) memory_free(set->context, status ? rewriting->keys : set->keys);
    TRY(status);
    set->keys = rewriting->keys;
    set->count = rewriting->count;
    return NDLIFE_OK;
}

/* Moves the keys to the layout of the added ones, and takes those in. */
static ndlife_status repack(struct key_set *set, struct packing *added) {
    size_t bytes = added->layout->key_bytes;
    if (!set->count) {
        memory_free(set->context, set->keys);
        set->keys = added->keys;
        set->count = added->count;
        added->keys = NULL;
        return NDLIFE_OK;
    }
    struct watch watch = {.context = set->context};
    struct rewriting to;
    TRY(begin_rewriting(set, &watch, set->count + added->count, bytes, &to));
    to.count = set->count;
    ndlife_status status =
        key_scan_in_parallel(set, to.watch, repack_keys, &(struct repacking){set, {added->layout, to.keys, 0}});
    if (!status && added->count) status = keys_merge(to.watch, to.keys, &to.count, added->keys, added->count, bytes);
    return end_rewriting(set, &to, status);
}

/* Of the keys of one cell, the first has the lowest state. */
ALWAYS_INLINE void keep_lowest_states(struct key_set *set, size_t bytes) {
    size_t kept = 0;
    struct key last = key_of(0);
    for (size_t i = 0; i < set->count; i++) {
        struct key key = key_load(set->keys, i, bytes);
        if (!kept || key_less(last, key, bytes)) key_store(set->keys, kept++, key, bytes);
        last = key_fill_low(key, set->layout->decay_bits);
    }
    set->count = kept;
}

/* Frees the memory of repeated or cleared cells. */
static void trim(struct key_set *set) {
    void *keys = set->keys ? memory_resize(set->context, set->keys, MAX(set->count, 1), set->key_bytes) : NULL;
    if (keys) set->keys = keys;
}

ndlife_status key_set_pack(struct key_set *set, uint64_t horizon) {
    struct key_layout *layout = NULL;
    TRY(key_layout_for_set(set, horizon, &layout));
    struct packing added = {.layout = layout};
    ndlife_status status = pack_added(set, &added);
    if (!status) status = repack(set, &added);
    memory_free(set->context, added.keys);
    if (status) {
        memory_free(set->context, layout);
        return status;
    }

    strip_log_empty(&set->added);
    key_set_adopt_layout(set, layout);
    if (added.count && set->rule->dying_states) BY_KEY_WIDTH(set->key_bytes, keep_lowest_states, set);
    trim(set);
    return NDLIFE_OK;
}

struct clearing {
    const struct key_set *set;
    const struct box *box;
    bool keeps_inside;
    struct strip_log kept_added;
    struct key_box fields;
    struct rewriting kept;
};

static ndlife_status keep_added(void *user, const struct strips *strips) {
    struct clearing *clearing = user;
    unsigned dims = strips->dims;
    int64_t kept[ENGINE_MAX_DIMS + 1];
    FOR_EACH_STRIP (strip, strips) {
        memcpy(kept, strip, dims * sizeof *strip);
        kept[dims] = 1;
        for (uint64_t rest = strip_mask(strip, dims); rest; rest &= rest - 1) {
            kept[0] = strip[0] + __builtin_ctzll(rest);
            if (box_holds(clearing->box, dims, kept) == clearing->keeps_inside)
                TRY(strip_log_add(&clearing->kept_added, &(struct strips){dims, 1, kept, strips->decay}));
        }
    }
    return NDLIFE_OK;
}

static void keep_keys(void *user, unsigned worker, size_t first, size_t count) {
    (void)worker;
    struct clearing *clearing = user;
    const struct key_set *set = clearing->set;
    struct rewriting *kept = &clearing->kept;
    kept->count += key_layout_filter(set->layout, &clearing->fields, clearing->keeps_inside,
                                     key_at(set->keys, first, set->key_bytes), count,
                                     key_at(kept->keys, kept->count, set->key_bytes));
}

static ndlife_status clear_keys(struct key_set *set, struct clearing *clearing) {
    if (!set->count) return NDLIFE_OK;
    clearing->fields = key_layout_box(set->layout, clearing->box);
    struct watch watch = {.context = set->context};
    TRY(begin_rewriting(set, &watch, set->count, set->key_bytes, &clearing->kept));
    return end_rewriting(set, &clearing->kept, key_scan_in_order(set, clearing->kept.watch, keep_keys, clearing));
}

ndlife_status key_set_keep(struct key_set *set, const struct box *box, bool inside) {
    struct clearing clearing = {.set = set,
                                .box = box,
                                .keeps_inside = inside,
                                .kept_added = {.context = set->context, .dims = set->rule->dims}};
    ndlife_status status = strip_log_replay(&set->added, keep_added, &clearing);
    if (!status) status = clear_keys(set, &clearing);
    strip_log_empty(status ? &clearing.kept_added : &set->added);
    if (status) return status;
    set->added = clearing.kept_added;
    trim(set);
    return NDLIFE_OK;
}
