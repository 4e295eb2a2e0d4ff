#include "engines/cpu_hash/decay.h"

#include "base/watch.h"
#include "engines/keys/key.h"

/* Its axes point into the tables of the whole set's. */
static struct key_layout *layout_without_decay(const struct key_set *whole) {
    struct key_layout *layout = memory_new(whole->context, 1, sizeof *layout);
    if (!layout) return NULL;
    *layout = *whole->layout;
    for (unsigned axis = 0; axis < layout->dims; axis++) layout->axes[axis].shift -= layout->decay_bits;
    layout->key_bits -= layout->decay_bits;
    layout->decay_bits = 0;
    return layout;
}

ALWAYS_INLINE ndlife_status list_live(const struct key_set *whole, struct key_set *live, size_t bytes) {
    struct watch watch = {.context = whole->context};
    unsigned bits = whole->layout->decay_bits;
    size_t count = 0;
    for (size_t i = 0; i < whole->count; i++) count += !key_field_at(whole->keys, i, 0, bits, bytes);
    live->keys = memory_new(whole->context, count + 1, bytes);
    if (!live->keys) return NDLIFE_OUT_OF_MEMORY;
    for (size_t i = 0; i < whole->count; i++) {
        TRY(watch_tick(&watch, 1));
        struct key key = key_load(whole->keys, i, bytes);
        key_store(live->keys, live->count, key_shift_down(key, bits, bytes), bytes);
        live->count += !key_field(key, 0, bits, bytes);
    }
    return NDLIFE_OK;
}

static ndlife_status fill(struct live_cells *live, const struct key_set *whole) {
    *live = (struct live_cells){.set = key_set_empty(whole->context, whole->rule), .capacity = whole->count};
    struct key_layout *layout = layout_without_decay(whole);
    if (!layout) return NDLIFE_OUT_OF_MEMORY;
    key_set_adopt_layout(&live->set, layout);
    return BY_KEY_WIDTH(whole->key_bytes, list_live, whole, &live->set);
}

ndlife_status live_cells_new(const struct key_set *whole, struct live_cells **live) {
    struct live_cells *made = memory_new(whole->context, 1, sizeof *made);
    ndlife_status status = made ? fill(made, whole) : NDLIFE_OUT_OF_MEMORY;
    if (status) live_cells_free(made);
    *live = status ? NULL : made;
    return status;
}

void live_cells_free(struct live_cells *live) {
    if (!live) return;
    ndlife_context *context = live->set.context;
    key_list_free(&live->merged, context);
    key_set_free(&live->set);
    memory_free(context, live);
}

ALWAYS_INLINE ndlife_status merge(struct live_cells *live, const struct key_set *whole, size_t bytes) {
    struct watch watch = {.context = whole->context};
    unsigned bits = whole->layout->decay_bits, dying_states = whole->rule->dying_states;
    void *living = live->set.keys, *merged = live->merged.keys;
    size_t candidates = live->set.count, next = 0, kept = 0, count = 0;
    for (size_t i = 0; i <= whole->count; i++) {
        TRY(watch_tick(&watch, 1));
        struct key old = i < whole->count ? key_load(whole->keys, i, bytes) : key_invert(key_of(0), bytes);
        struct key position = key_shift_down(old, bits, bytes);
        for (; next < candidates && (i == whole->count || key_less(key_load(living, next, bytes), position, bytes));
             next++) {
            struct key born = key_load(living, next, bytes);
            key_store(living, kept++, born, bytes);
            key_store(merged, count++, key_shift_up(born, bits, bytes), bytes);
        }
        if (i == whole->count) break;
        uint64_t decay = key_field(old, 0, bits, bytes);
        bool is_candidate = next < candidates && !key_mismatch(key_load(living, next, bytes), position, bytes);
        bool survives = is_candidate && !decay;
        next += is_candidate;
        if (survives) key_store(living, kept++, position, bytes);
        old.word[0] += !survives;
        key_store(merged, count, old, bytes);
        count += survives || decay < dying_states;
    }
    live->set.count = kept;
    live->merged.count = count;
    return NDLIFE_OK;
}

ndlife_status decay_advance(struct live_cells *live, struct key_set *whole) {
    enum { MOST_EXCESS = 8, SMALL_CAPACITY = 1 << 12 };
    size_t most = whole->count + live->set.count;
    if (live->merged.capacity > MOST_EXCESS * most + SMALL_CAPACITY) key_list_free(&live->merged, whole->context);
    TRY(key_list_reserve(&live->merged, whole->context, most, whole->key_bytes));
    TRY(BY_KEY_WIDTH(whole->key_bytes, merge, live, whole));
    struct key_list merged = live->merged;
    live->merged = (struct key_list){whole->keys, 0, live->capacity};
    live->capacity = merged.capacity;
    whole->keys = merged.keys;
    key_set_end_generation(whole, merged.count);
    return NDLIFE_OK;
}
