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

ALWAYS_INLINE struct key varying_bits(const void *keys, size_t count, size_t bytes) {
    struct key first = key_load(keys, 0, bytes), varying = key_of(0);
    for (size_t i = 1; i < count; i++) {
        struct key key = key_load(keys, i, bytes);
        for (size_t word = 0; word < key_words(bytes); word++) varying.word[word] |= key.word[word] ^ first.word[word];
    }
    return varying;
}

ALWAYS_INLINE void sort_by_digit(const void *from, void *to, size_t count, unsigned shift, size_t bytes) {
    size_t places[DIGITS] = {0};
    for (size_t i = 0; i < count; i++) places[key_field(key_load(from, i, bytes), shift, DIGIT_BITS, bytes)]++;
    for (size_t digit = 0, place = 0; digit < DIGITS; digit++) {
        size_t length = places[digit];
        places[digit] = place;
        place += length;
    }
    for (size_t i = 0; i < count; i++) {
        struct key key = key_load(from, i, bytes);
        key_store(to, places[key_field(key, shift, DIGIT_BITS, bytes)]++, key, bytes);
    }
}

/* Least significant digit first. Each digit starts at a bit in which the keys differ. */
ALWAYS_INLINE void radix_sort(void *keys, void *scratch, size_t count, size_t bytes) {
    struct key varying = varying_bits(keys, count, bytes);
    void *from = keys, *to = scratch;
    for (unsigned shift = 0; shift < 8 * bytes;) {
        if (!key_field(varying, shift, 1, bytes)) {
            shift++;
            continue;
        }
        sort_by_digit(from, to, count, shift, bytes);
        void *sorted = to;
        to = from;
        from = sorted;
        shift += DIGIT_BITS;
    }
    if (from != keys) memcpy(keys, from, count * bytes);
}

void keys_sort(void *keys, void *scratch, size_t count, size_t key_bytes) {
    if (count <= FEW_KEYS)
        BY_KEY_WIDTH(key_bytes, insertion_sort, keys, count);
    else
        BY_KEY_WIDTH(key_bytes, radix_sort, keys, scratch, count);
}

ALWAYS_INLINE bool in_order(const void *keys, size_t count, size_t bytes) {
    for (size_t i = 1; i < count; i++)
        if (key_less(key_load(keys, i, bytes), key_load(keys, i - 1, bytes), bytes)) return false;
    return true;
}

ALWAYS_INLINE size_t drop_repeats(void *keys, size_t count, size_t bytes) {
    size_t kept = MIN(count, 1);
    for (size_t i = 1; i < count; i++) {
        struct key key = key_load(keys, i, bytes);
        if (key_mismatch(key, key_load(keys, kept - 1, bytes), bytes)) key_store(keys, kept++, key, bytes);
    }
    return kept;
}

ndlife_status keys_sort_distinct(ndlife_context *context, void *keys, size_t *count, size_t key_bytes) {
    if (!BY_KEY_WIDTH(key_bytes, in_order, keys, *count)) {
        void *scratch = memory_new(context, *count, key_bytes);
        if (!scratch) return NDLIFE_OUT_OF_MEMORY;
        keys_sort(keys, scratch, *count, key_bytes);
        memory_free(context, scratch);
    }
    *count = BY_KEY_WIDTH(key_bytes, drop_repeats, keys, *count);
    return NDLIFE_OK;
}

ALWAYS_INLINE size_t merge_from_the_end(void *keys, size_t count, const void *more, size_t more_count, size_t bytes) {
    size_t total = count + more_count;
    for (; more_count; more_count--) {
        struct key key = key_load(more, more_count - 1, bytes);
        for (; count && key_less(key, key_load(keys, count - 1, bytes), bytes); count--)
            key_store(keys, count + more_count - 1, key_load(keys, count - 1, bytes), bytes);
        key_store(keys, count + more_count - 1, key, bytes);
    }
    return drop_repeats(keys, total, bytes);
}

size_t keys_merge(void *keys, size_t count, const void *more, size_t more_count, size_t key_bytes) {
    return BY_KEY_WIDTH(key_bytes, merge_from_the_end, keys, count, more, more_count);
}
