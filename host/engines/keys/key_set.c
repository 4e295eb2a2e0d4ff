/* The ways to change a key set. */
#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_scan.h"
#include "engines/keys/key_sort.h"

#include <string.h>

struct cost key_set_cost(const struct job *job, double blocks) {
    (void)blocks;
    const double seconds_a_neighbour = 2e-9;
    return (struct cost){.generation_seconds = job_neighbour_counts(job) * seconds_a_neighbour,
                         .bytes = job->population * sizeof(uint64_t)};
}

struct key_set key_set_empty(ndlife_context *context, const struct rule *rule) {
    return (struct key_set){
        .context = context, .rule = rule, .added = {.context = context, .dims = rule->dims}, .key_bytes = 4};
}

void key_set_free(struct key_set *set) {
    strip_log_empty(&set->added);
    memory_free(set->context, set->layout);
    memory_free(set->context, set->keys);
    *set = key_set_empty(set->context, set->rule);
}

ndlife_status key_set_copy(const struct key_set *set, struct key_set *empty) {
    if (!set->count) return NDLIFE_OK;
    struct key_set copy = *set;
    copy.rule = empty->rule;
    copy.added = empty->added;
    copy.layout = key_layout_copy(set->context, set->layout);
    copy.keys = memory_new(set->context, set->count, set->key_bytes);
    if (!copy.layout || !copy.keys) {
        key_set_free(&copy);
        return NDLIFE_OUT_OF_MEMORY;
    }
    memcpy(copy.keys, set->keys, set->count * set->key_bytes);
    *empty = copy;
    return NDLIFE_OK;
}

/* Keys in a new layout. */
struct packing {
    const struct key_layout *layout;
    void *keys;
    size_t count;
};

static void pack_at(void *user, unsigned worker, size_t first, int64_t *cells, size_t count) {
    (void)worker;
    const struct packing *packing = user;
    key_layout_pack(packing->layout, cells, count, key_at(packing->keys, first, packing->layout->key_bytes));
}

static ndlife_status pack_next(void *user, const int64_t *cells, size_t count) {
    struct packing *packing = user;
    key_layout_pack(packing->layout, cells, count, key_at(packing->keys, packing->count, packing->layout->key_bytes));
    packing->count += count;
    return NDLIFE_OK;
}

static ndlife_status pack_added(const struct key_set *set, struct packing *added) {
    if (!set->added.population) return NDLIFE_OK;
    added->keys = memory_new(set->context, set->added.population, added->layout->key_bytes);
    if (!added->keys) return NDLIFE_OUT_OF_MEMORY;
    TRY(strip_log_replay_cells(&set->added, pack_next, added));
    return keys_sort_distinct(set->context, added->keys, &added->count, added->layout->key_bytes);
}

/* Where a pass that rewrites all the keys puts them. In place it cannot stop half way, and so has no watch. A long pass
 * therefore writes a new array if the budget has room for one. */
struct rewriting {
    void *keys;
    size_t count;
    struct watch *watch;
};

static ndlife_status begin_rewriting(struct key_set *set, struct watch *watch, size_t capacity, size_t bytes,
                                     struct rewriting *rewriting) {
    enum { BRIEF_COORDINATES = 1 << 22, ROUNDING_BYTES = 4 << 20 };
    bool is_long = capacity * set->rule->dims > BRIEF_COORDINATES;
    bool has_room = capacity * bytes + ROUNDING_BYTES <= memory_available(set->context);
    bool in_place = bytes == set->key_bytes && !(is_long && has_room);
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
    ndlife_status status = key_scan_in_parallel(set, to.watch, pack_at, &(struct packing){added->layout, to.keys, 0});
    if (!status && added->count) status = keys_merge(to.watch, to.keys, &to.count, added->keys, added->count, bytes);
    return end_rewriting(set, &to, status);
}

/* Gives back the room of repeated or cleared cells. */
static void trim(struct key_set *set) {
    void *keys = set->keys ? memory_resize(set->context, set->keys, MAX(set->count, 1), set->key_bytes) : NULL;
    if (keys) set->keys = keys;
}

ndlife_status key_set_pack(struct key_set *set, uint64_t horizon) {
    struct key_layout *layout = NULL;
    TRY(key_survey(set, horizon, &layout));
    struct packing added = {.layout = layout};
    ndlife_status status = pack_added(set, &added);
    if (!status) status = repack(set, &added);
    memory_free(set->context, added.keys);
    memory_free(set->context, status ? layout : set->layout);
    if (status) return status;

    strip_log_empty(&set->added);
    set->layout = layout;
    set->key_bytes = layout->key_bytes;
    set->key_bits = layout->key_bits;
    set->generations_left = layout->generations;
    trim(set);
    return NDLIFE_OK;
}

struct clearing {
    const struct key_set *set;
    const struct box *box;
    struct strip_log kept_added;
    struct rewriting kept;
};

static ndlife_status keep_added(void *user, const int64_t *cells, size_t count) {
    struct clearing *clearing = user;
    unsigned dims = clearing->kept_added.dims;
    for (size_t i = 0; i < count; i++)
        if (!box_holds(clearing->box, dims, &cells[i * dims]))
            TRY(strip_log_add_cells(&clearing->kept_added, &cells[i * dims], 1));
    return NDLIFE_OK;
}

static void keep_keys(void *user, unsigned worker, size_t first, int64_t *cells, size_t count) {
    (void)worker;
    struct clearing *clearing = user;
    const struct key_set *set = clearing->set;
    size_t bytes = set->key_bytes;
    for (size_t i = 0; i < count; i++)
        if (!box_holds(clearing->box, set->rule->dims, &cells[i * set->rule->dims]))
            memmove(key_at(clearing->kept.keys, clearing->kept.count++, bytes), key_at(set->keys, first + i, bytes),
                    bytes);
}

static ndlife_status clear_keys(struct key_set *set, struct clearing *clearing) {
    struct watch watch = {.context = set->context};
    TRY(begin_rewriting(set, &watch, set->count, set->key_bytes, &clearing->kept));
    return end_rewriting(set, &clearing->kept, key_scan_in_order(set, clearing->kept.watch, keep_keys, clearing));
}

ndlife_status key_set_clear(struct key_set *set, const struct box *box) {
    struct clearing clearing = {set, box, {.context = set->context, .dims = set->rule->dims}, {0}};
    ndlife_status status = strip_log_replay_cells(&set->added, keep_added, &clearing);
    if (!status) status = clear_keys(set, &clearing);
    strip_log_empty(status ? &clearing.kept_added : &set->added);
    if (status) return status;
    set->added = clearing.kept_added;
    trim(set);
    return NDLIFE_OK;
}
