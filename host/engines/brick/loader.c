#include "engines/brick/loader.h"

#include "base/memory.h"
#include "common/hash.h"
#include "engines/keys/key_sort.h"

#include <string.h>

void loader_empty(struct brick_loader *loader) {
    memory_free(loader->context, loader->records);
    memory_free(loader->context, loader->recent);
    *loader = (struct brick_loader){.context = loader->context, .dims = loader->dims, .bounds = empty_box};
}

static ndlife_status resize(struct brick_loader *loader, size_t capacity, size_t key_words) {
    enum { MOST_RECENT = 1 << 14 };
    size_t slots = loader->recent_mask + 1;
    while (slots < MIN(capacity / 2, MOST_RECENT)) slots *= 2;
    size_t *recent = memory_resize(loader->context, loader->recent, slots, sizeof *recent);
    if (!recent) return NDLIFE_OUT_OF_MEMORY;
    loader->recent = recent;
    loader->recent_mask = slots - 1;
    u64 *records = memory_resize(loader->context, loader->records, capacity, record_bytes(key_words));
    if (!records) return NDLIFE_OUT_OF_MEMORY;
    loader->records = records;
    loader->capacity = capacity;
    return NDLIFE_OK;
}

/* In place, so wider records are moved from the end. */
static ndlife_status change_layout(struct brick_loader *loader, const struct brick_layout *layout) {
    size_t old_words = 1 + loader->layout.key_words, words = 1 + layout->key_words;
    if (!memcmp(layout, &loader->layout, sizeof *layout)) return NDLIFE_OK;
    if (loader->capacity && words > old_words) TRY(resize(loader, loader->capacity, layout->key_words));
    for (size_t done = 0; done < loader->count; done++) {
        size_t i = words > old_words ? loader->count - 1 - done : done;
        u64 record[1 + MAX_KEY_WORDS] = {loader->records[i * old_words]};
        repack_key(loader->dims, &loader->layout, loader->records + i * old_words + 1, layout, record + 1);
        memcpy(loader->records + i * words, record, words * sizeof *record);
    }
    loader->layout = *layout;
    return NDLIFE_OK;
}

/* Sorts the records, and joins those of one brick. */
static ndlife_status sort(struct brick_loader *loader) {
    u32 words = (u32)loader->layout.key_words;
    TRY(records_sort(loader->context, loader->records, loader->count, record_bytes(words)));
    u64 *last = loader->records, *end = last + loader->count * (1 + words);
    for (const u64 *record = last + 1 + words; record < end; record += 1 + words) {
        if (!is_key_less(last + 1, record + 1, words)) {
            *last |= *record;
            continue;
        }
        last += 1 + words;
        for (u32 i = 0; i <= words; i++) last[i] = record[i];
    }
    loader->count = (size_t)(last - loader->records) / (1 + words) + 1;
    return NDLIFE_OK;
}

/* Repeats are left for the last sort, unless memory is running short. */
static ndlife_status make_room(struct brick_loader *loader) {
    size_t bytes = record_bytes(loader->layout.key_words), available = memory_available(loader->context);
    if (loader->count && loader->capacity * bytes > available / 4) TRY(sort(loader));
    if (loader->count < loader->capacity / 2) return NDLIFE_OK;
    return resize(loader, loader->capacity + loader->capacity / 2 + 16, loader->layout.key_words);
}

ndlife_status loader_expect(struct brick_loader *loader, const struct box *bounds, double bricks) {
    box_unite(&loader->bounds, loader->dims, bounds);
    struct brick_layout layout = brick_layout_for(loader->dims, &loader->bounds);
    TRY(change_layout(loader, &layout));
    double affordable = (double)memory_available(loader->context) / 2 / (double)record_bytes(layout.key_words);
    size_t capacity = loader->count + (size_t)MIN(1.25 * bricks, affordable);
    return capacity > loader->capacity ? resize(loader, capacity, layout.key_words) : NDLIFE_OK;
}

/* Each new layout allows for twice the extent, so that input which keeps spreading needs few of them. */
static ndlife_status make_layout_hold(struct brick_loader *loader, const struct strips *strips) {
    strips_extend_box(strips, &loader->bounds);
    if (brick_layout_holds(&loader->layout, loader->dims, &loader->bounds)) return NDLIFE_OK;
    struct box wider = loader->bounds;
    for (unsigned axis = 0; axis < loader->dims; axis++) {
        int64_t half = (int64_t)(((uint64_t)wider.max[axis] - (uint64_t)wider.min[axis]) / 2);
        if (__builtin_sub_overflow(wider.min[axis], half, &wider.min[axis])) wider.min[axis] = INT64_MIN;
        if (__builtin_add_overflow(wider.max[axis], half, &wider.max[axis])) wider.max[axis] = INT64_MAX;
    }
    struct brick_layout layout = brick_layout_for(loader->dims, &wider);
    return change_layout(loader, &layout);
}

/* The record after the last has been filled in. This keeps it, or adds its cells to a recent one with its key. */
ALWAYS_INLINE void keep_record(struct brick_loader *loader, u32 words) {
    u64 *record = loader->records + loader->count * (1 + words), hash = 0;
    for (u32 i = 1; i <= words; i++) hash = (hash + (record[i] ^ record[i] >> 32)) * GOLDEN_GAMMA;
    size_t *recent = &loader->recent[hash >> 40 & loader->recent_mask];
    /* An old record would only be a cache miss. */
    u64 *other =
        loader->records + (loader->count - *recent <= loader->recent_mask ? *recent : loader->count) * (1 + words);
    bool is_repeat = other != record;
    for (u32 i = 1; i <= words; i++) is_repeat &= other[i] == record[i];
    if (is_repeat)
        *other |= *record;
    else
        *recent = loader->count++;
}

ALWAYS_INLINE ndlife_status add_in(unsigned dims, struct brick_loader *loader, const struct strips *strips, u32 words) {
    u32 row_bits = brick_field(dims, 0).bits, row_length = 1U << row_bits;
    FOR_EACH_STRIP (strip, strips) {
        for (u64 rest = strip_mask(strip, dims); rest;) {
            if (loader->count == loader->capacity) TRY(make_room(loader));
            u64 *record = loader->records + loader->count * (1 + words), key[MAX_KEY_WORDS];
            u32 skipped = LOWEST_BIT(rest), bit = 0;
            for (u32 i = 0; i < words; i++) key[i] = 0;
            for (unsigned axis = 0; axis < dims; axis++) {
                struct field field = brick_field(dims, axis);
                i64 at = strip[axis] + (axis ? 0 : skipped);
                bit |= ((u32)at & ((1U << field.bits) - 1)) << field.shift;
                if (words == 1)
                    *key |= ((u64)(at >> field.bits) - loader->layout.origins[axis]) << loader->layout.shifts[axis];
                else
                    put_brick_coordinate(&loader->layout, key, axis, at >> field.bits);
            }
            u64 row = rest >> skipped & ((UINT64_C(1) << (row_length - bit % row_length)) - 1);
            rest ^= row << skipped;
            *record = row << bit;
            for (u32 i = 0; i < words; i++) record[1 + i] = key[i];
            keep_record(loader, words);
        }
    }
    return NDLIFE_OK;
}

ndlife_status loader_add(void *user, const struct strips *strips) {
    struct brick_loader *loader = user;
    TRY(make_layout_hold(loader, strips));
    u32 words = (u32)loader->layout.key_words;
    return words == 1 ? BY_DIMS(add_in, loader->dims, loader, strips, 1) : add_in(loader->dims, loader, strips, words);
}

ndlife_status loader_flush(struct brick_loader *loader, struct brick_store *store) {
    if (loader->count) {
        TRY(brick_make_layout_hold(store, &loader->bounds));
        TRY(change_layout(loader, &store->request.layout));
        TRY(resize(loader, loader->count, loader->layout.key_words));
        TRY(sort(loader));
        TRY(brick_add(store, loader->records, loader->count, &loader->bounds));
    }
    loader_empty(loader);
    return NDLIFE_OK;
}
