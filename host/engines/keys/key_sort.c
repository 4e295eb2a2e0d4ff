#include "engines/keys/key_sort.h"

#include "base/memory.h"
#include "base/pool.h"
#include "engines/keys/key.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW_KEYS = 48 };

ALWAYS_INLINE void insertion_sort(void *keys, size_t count, size_t bytes) {
    for (size_t i = 1; i < count; i++) {
        struct key key = key_load(keys, i, bytes);
        size_t at = i;
        for (; at && key_less(key, key_load(keys, at - 1, bytes), bytes); at--)
            key_store(keys, at, key_load(keys, at - 1, bytes), bytes);
        key_store(keys, at, key, bytes);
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
    size_t destinations[DIGITS] = {0};
    for (size_t i = 0; i < count;) {
        size_t end = piece_end(i, count);
        TRY(watch_tick(watch, end - i));
        for (; i < end; i++) destinations[key_field_at(from, i, shift, DIGIT_BITS, bytes)]++;
    }
    for (size_t digit = 0, at = 0; digit < DIGITS; digit++) {
        size_t length = destinations[digit];
        destinations[digit] = at;
        at += length;
    }
    for (size_t i = 0; i < count;) {
        size_t end = piece_end(i, count);
        TRY(watch_tick(watch, end - i));
        for (; i < end; i++) {
            struct key key = key_load(from, i, bytes);
            key_store(to, destinations[key_field_at(from, i, shift, DIGIT_BITS, bytes)]++, key, bytes);
        }
    }
    return NDLIFE_OK;
}

/* Least significant digit first, from `first_bit` up. Each digit starts at a bit in which the keys differ. */
ALWAYS_INLINE ndlife_status radix_sort(struct watch *watch, void *keys, void *scratch, size_t count, unsigned first_bit,
                                       size_t bytes) {
    struct key varying;
    TRY(find_varying_bits(watch, keys, count, &varying, bytes));
    void *from = keys, *to = scratch;
    ndlife_status status = NDLIFE_OK;
    for (unsigned shift = first_bit; shift < 8 * bytes;) {
        if (!key_field(varying, shift, 1, bytes)) {
            shift++;
            continue;
        }
        status = sort_by_digit(watch, from, to, count, shift, bytes);
        if (status) break;
        void *sorted = to;
        to = from;
        from = sorted;
        shift += DIGIT_BITS;
    }
    if (from != keys) memcpy(keys, from, count * bytes);
    return status;
}

static ndlife_status sort_from_bit(struct watch *watch, void *keys, void *scratch, size_t count, unsigned first_bit,
                                   size_t key_bytes) {
    if (count > FEW_KEYS) return BY_KEY_WIDTH(key_bytes, radix_sort, watch, keys, scratch, count, first_bit);
    BY_KEY_WIDTH(key_bytes, insertion_sort, keys, count);
    return NDLIFE_OK;
}

ndlife_status keys_sort(struct watch *watch, void *keys, void *scratch, size_t count, size_t key_bytes) {
    return sort_from_bit(watch, keys, scratch, count, 0, key_bytes);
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

/* An array that outgrows the cache is first partitioned in place by its top bits. The threads then sort the buckets,
 * each of which fits the cache if the keys are spread evenly. */
enum { CACHED_BYTES = 1 << 19, BUCKET_BYTES = 1 << 16, MOST_BUCKETS = 1 << 11, FIELD_BITS = 63 };

struct partition {
    ndlife_context *context;
    void *keys, *scratch;
    size_t key_bytes, buckets;
    unsigned first_bit; /* that a bucket is sorted by */
    unsigned shift;     /* a key's bucket is its field from this bit up, less `lowest` */
    uint64_t lowest;
    size_t starts[MOST_BUCKETS + 1];
    size_t worker_scratch; /* keys of scratch for each worker; 0 if each bucket has its own */
    atomic_int status;
};

ALWAYS_INLINE size_t bucket_of(const void *keys, size_t index, unsigned shift, uint64_t lowest, size_t bytes) {
    return key_field_at(keys, index, shift, FIELD_BITS, bytes) - lowest;
}

/* Divides the range from the least key to the greatest, which must differ. */
ALWAYS_INLINE ndlife_status choose_buckets(struct watch *watch, struct partition *partition, size_t count,
                                           size_t bytes) {
    struct key least = key_load(partition->keys, 0, bytes), greatest = least, differing = key_of(0);
    for (size_t i = 1; i < count;) {
        size_t end = piece_end(i, count);
        TRY(watch_tick(watch, end - i));
        for (; i < end; i++) {
            struct key key = key_load(partition->keys, i, bytes);
            if (key_less(key, least, bytes)) least = key;
            if (key_less(greatest, key, bytes)) greatest = key;
        }
    }
    for (size_t i = 0; i < key_words(bytes); i++) differing.word[i] = least.word[i] ^ greatest.word[i];
    size_t most = MIN(count * bytes / BUCKET_BYTES, MOST_BUCKETS);
    for (partition->shift = MAX(key_bit_length(differing, bytes), FIELD_BITS) - FIELD_BITS;; partition->shift++) {
        partition->lowest = key_field(least, partition->shift, FIELD_BITS, bytes);
        partition->buckets = key_field(greatest, partition->shift, FIELD_BITS, bytes) - partition->lowest + 1;
        if (partition->buckets <= most) return NDLIFE_OK;
    }
}

ALWAYS_INLINE ndlife_status partition_keys(struct watch *watch, struct partition *partition, size_t count,
                                           size_t bytes) {
    TRY(choose_buckets(watch, partition, count, bytes));
    void *keys = partition->keys;
    size_t *starts = partition->starts, next[MOST_BUCKETS];
    unsigned shift = partition->shift;
    uint64_t lowest = partition->lowest;
    for (size_t i = 0; i < count;) {
        size_t end = piece_end(i, count);
        TRY(watch_tick(watch, end - i));
        for (; i < end; i++) starts[bucket_of(keys, i, shift, lowest, bytes) + 1]++;
    }
    for (size_t bucket = 0; bucket < partition->buckets; bucket++) starts[bucket + 1] += next[bucket] = starts[bucket];
    /* Each swap puts one key in its bucket. The key that it displaces waits for a later round, so that the swaps do not
     * depend on each other and their cache misses overlap. */
    for (size_t left = count; left;) {
        for (size_t bucket = 0; bucket < partition->buckets; bucket++) {
            size_t i = next[bucket], end = piece_end(i, starts[bucket + 1]);
            TRY(watch_tick(watch, end - i));
            for (left -= end - i; i < end; i++) {
                size_t to = next[bucket_of(keys, i, shift, lowest, bytes)]++;
                struct key key = key_load(keys, i, bytes);
                key_store(keys, i, key_load(keys, to, bytes), bytes);
                key_store(keys, to, key, bytes);
                __builtin_prefetch((char *)key_at(keys, to, bytes) + 64);
            }
        }
    }
    return NDLIFE_OK;
}

static void sort_bucket(void *job, size_t bucket, unsigned worker) {
    struct partition *partition = job;
    if (partition->status) return;
    size_t bytes = partition->key_bytes, first = partition->starts[bucket];
    size_t count = partition->starts[bucket + 1] - first;
    void *scratch =
        key_at(partition->scratch, partition->worker_scratch ? worker * partition->worker_scratch : first, bytes);
    /* Many buckets may each be less work than a watch's interval, so each checks for cancellation at once. */
    struct watch watch = {partition->context, &partition->status, worker, partition->buckets > 1 ? WATCH_INTERVAL : 0};
    watch_report(&watch, sort_from_bit(&watch, key_at(partition->keys, first, bytes), scratch, count,
                                       partition->first_bit, bytes));
}

static ndlife_status sort_in_parallel(struct watch *watch, void *keys, size_t count, unsigned first_bit,
                                      size_t key_bytes) {
    ndlife_context *context = watch->context;
    bool is_sorted;
    TRY(BY_KEY_WIDTH(key_bytes, check_order, watch, keys, count, &is_sorted));
    if (is_sorted) return NDLIFE_OK;
    struct partition partition = {
        .context = context, .keys = keys, .key_bytes = key_bytes, .buckets = 1, .first_bit = first_bit};
    if (count * key_bytes > CACHED_BYTES)
        TRY(BY_KEY_WIDTH(key_bytes, partition_keys, watch, &partition, count));
    else
        partition.starts[1] = count;
    size_t largest = 0;
    for (size_t i = 0; i < partition.buckets; i++)
        largest = MAX(largest, partition.starts[i + 1] - partition.starts[i]);
    if (largest * context->threads < count) partition.worker_scratch = largest;
    partition.scratch = memory_new(context, MIN(largest * context->threads, count), key_bytes);
    if (!partition.scratch) return NDLIFE_OUT_OF_MEMORY;
    pool_run_watching(context, partition.buckets, sort_bucket, &partition, &partition.status);
    memory_free(context, partition.scratch);
    return (ndlife_status)partition.status;
}

ndlife_status keys_sort_distinct(ndlife_context *context, void *keys, size_t *count, size_t key_bytes) {
    struct watch watch = {.context = context};
    TRY(sort_in_parallel(&watch, keys, *count, 0, key_bytes));
    return BY_KEY_WIDTH(key_bytes, drop_repeats, &watch, keys, count);
}

ndlife_status records_sort(ndlife_context *context, void *records, size_t count, size_t record_bytes) {
    return sort_in_parallel(&(struct watch){.context = context}, records, count, 64, record_bytes);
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
