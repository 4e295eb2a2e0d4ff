#include "engines/keys/key_sort.h"

#include "base/memory.h"
#include "engines/keys/key.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW_KEYS = 48 };

ALWAYS_INLINE void insertion_sort(void *keys, size_t count, size_t bytes) {
    for (size_t i = 1; i < count; i++) {
        struct key key = key_load(keys, i, bytes);
        size_t place = i;
        for (; place && key_less(key, key_load(keys, place - 1, bytes), bytes); place--)
            key_store(keys, place, key_load(keys, place - 1, bytes), bytes);
        key_store(keys, place, key, bytes);
    }
}

/* Long passes go a piece at a time, so that their inner loops need not tick the watch. */
static size_t piece_end(size_t first, size_t count) {
    return MIN(count, first + WATCH_INTERVAL);
}

ALWAYS_INLINE ndlife_status find_varying_bits(struct watch *watch, const void *keys, size_t count, struct key *found,
                                              size_t bytes) {
    struct key first = key_load(keys, 0, bytes), varying = key_of(0);
    for (size_t i = 1; i < count;) {
        size_t end = piece_end(i, count);
        TRY(watch_tick(watch, end - i));
        for (; i < end; i++) {
            struct key key = key_load(keys, i, bytes);
            for (size_t word = 0; word < key_words(bytes); word++)
                varying.word[word] |= key.word[word] ^ first.word[word];
        }
    }
    *found = varying;
    return NDLIFE_OK;
}

ALWAYS_INLINE ndlife_status sort_by_digit(struct watch *watch, const void *from, void *to, size_t count, unsigned shift,
                                          size_t bytes) {
    size_t places[DIGITS] = {0};
    for (size_t i = 0; i < count;) {
        size_t end = piece_end(i, count);
        TRY(watch_tick(watch, end - i));
        for (; i < end; i++) places[key_field(key_load(from, i, bytes), shift, DIGIT_BITS, bytes)]++;
    }
    for (size_t digit = 0, place = 0; digit < DIGITS; digit++) {
        size_t length = places[digit];
        places[digit] = place;
        place += length;
    }
    for (size_t i = 0; i < count;) {
        size_t end = piece_end(i, count);
        TRY(watch_tick(watch, end - i));
        for (; i < end; i++) {
            struct key key = key_load(from, i, bytes);
            key_store(to, places[key_field(key, shift, DIGIT_BITS, bytes)]++, key, bytes);
        }
    }
    return NDLIFE_OK;
}

/* Least significant digit first. Each digit starts at a bit in which the keys differ. */
ALWAYS_INLINE ndlife_status radix_sort(struct watch *watch, void *keys, void *scratch, size_t count, size_t bytes) {
    struct key varying;
    TRY(find_varying_bits(watch, keys, count, &varying, bytes));
    void *from = keys, *to = scratch;
    for (unsigned shift = 0; shift < 8 * bytes;) {
        if (!key_field(varying, shift, 1, bytes)) {
            shift++;
            continue;
        }
        TRY(sort_by_digit(watch, from, to, count, shift, bytes));
        void *sorted = to;
        to = from;
        from = sorted;
        shift += DIGIT_BITS;
    }
    for (size_t i = 0; from != keys && i < count; i = piece_end(i, count)) {
        TRY(watch_tick(watch, piece_end(i, count) - i));
        memcpy(key_at(keys, i, bytes), key_at(from, i, bytes), (piece_end(i, count) - i) * bytes);
    }
    return NDLIFE_OK;
}

ndlife_status keys_sort(struct watch *watch, void *keys, void *scratch, size_t count, size_t key_bytes) {
    if (count > FEW_KEYS) return BY_KEY_WIDTH(key_bytes, radix_sort, watch, keys, scratch, count);
    BY_KEY_WIDTH(key_bytes, insertion_sort, keys, count);
    return NDLIFE_OK;
}

ALWAYS_INLINE ndlife_status check_order(struct watch *watch, const void *keys, size_t count, bool *is_sorted,
                                        size_t bytes) {
    size_t i = 1;
    for (; i < count && !key_less(key_load(keys, i, bytes), key_load(keys, i - 1, bytes), bytes); i++)
        TRY(watch_tick(watch, 1));
    *is_sorted = i >= count;
    return NDLIFE_OK;
}

ALWAYS_INLINE ndlife_status drop_repeats(struct watch *watch, void *keys, size_t *count, size_t bytes) {
    size_t total = *count, kept = MIN(total, 1);
    for (size_t i = 1; i < total;) {
        size_t end = piece_end(i, total);
        TRY(watch_tick(watch, end - i));
        for (; i < end; i++) {
            struct key key = key_load(keys, i, bytes);
            if (key_mismatch(key, key_load(keys, kept - 1, bytes), bytes)) key_store(keys, kept++, key, bytes);
        }
    }
    *count = kept;
    return NDLIFE_OK;
}

ndlife_status keys_sort_distinct(ndlife_context *context, void *keys, size_t *count, size_t key_bytes) {
    struct watch watch = {.context = context};
    bool is_sorted;
    TRY(BY_KEY_WIDTH(key_bytes, check_order, &watch, keys, *count, &is_sorted));
    if (!is_sorted) {
        void *scratch = memory_new(context, *count, key_bytes);
        if (!scratch) return NDLIFE_OUT_OF_MEMORY;
        ndlife_status status = keys_sort(&watch, keys, scratch, *count, key_bytes);
        memory_free(context, scratch);
        TRY(status);
    }
    return BY_KEY_WIDTH(key_bytes, drop_repeats, &watch, keys, count);
}

ALWAYS_INLINE ndlife_status merge_from_the_end(struct watch *watch, void *keys, size_t *total, const void *more,
                                               size_t more_count, size_t bytes) {
    size_t count = *total;
    *total += more_count;
    while (more_count) {
        TRY(watch_tick(watch, 1));
        struct key key = key_load(more, more_count - 1, bytes);
        if (count && key_less(key, key_load(keys, count - 1, bytes), bytes))
            key = key_load(keys, --count, bytes);
        else
            more_count--;
        key_store(keys, count + more_count, key, bytes);
    }
    return drop_repeats(watch, keys, total, bytes);
}

ndlife_status keys_merge(struct watch *watch, void *keys, size_t *count, const void *more, size_t more_count,
                         size_t key_bytes) {
    return BY_KEY_WIDTH(key_bytes, merge_from_the_end, watch, keys, count, more, more_count);
}
