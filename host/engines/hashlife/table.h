/* Records of one size, each stored once and known by its index. Several threads may add to a table at once. */
#ifndef NDLIFE_ENGINES_HASHLIFE_TABLE_H
#define NDLIFE_ENGINES_HASHLIFE_TABLE_H

#include "base/context.h"
#include "common/hash.h"

#include <string.h>

#define TABLE_IS_FULL UINT32_MAX
enum { TABLE_MOST_RECORDS = 1 << 30, TABLE_MOST_SLOT_BYTES = 12 /* for each record */ };

/* A record is some words of data, at first zero, and then its key. In words, of which the key has an even number. */
struct record_shape {
    size_t data, key;
};

/* Record 0 is all zeros, and so is any that a thread claimed but did not fill. No such key may be added. */
struct table {
    u64 *records;
    u32 *slots; /* open addressing: a record's index within `mask`, and more bits of its hash above that */
    u32 mask, capacity;
    struct record_shape shape;
    _Alignas(64) u32 count;
};

/* The free records that one thread has claimed. */
struct claim {
    u32 next, end;
    bool is_shared; /* whether other threads use the table meanwhile */
};

/* A table starts as {.shape = shape}, and needs this before any other use. A failure leaves it usable. */
ndlife_status table_resize(ndlife_context *context, struct table *table, size_t capacity);
void table_free(ndlife_context *context, struct table *table);
/* Rebuilds the slots from the records. */
void table_rehash(struct table *table);
/* False if the table is full. */
bool table_claim(struct table *table, struct claim *claim);
void table_release(struct table *table, struct claim *claim);
/* Finds or adds a key on one thread, and grows the table if need be. */
ndlife_status table_put(ndlife_context *context, struct table *table, const void *key, u32 *index);
/* 0 if the key is not there. */
u32 table_find(const struct table *table, const void *key);

ALWAYS_INLINE u64 *table_data(const struct table *table, u32 index) {
    return table->records + index * (table->shape.data + table->shape.key);
}

ALWAYS_INLINE u64 *table_key(const struct table *table, u32 index) {
    return table_data(table, index) + table->shape.data;
}

ALWAYS_INLINE u64 key_word(const void *key, size_t index) {
    u64 bits;
    memcpy(&bits, (const char *)key + index * sizeof bits, sizeof bits);
    return bits;
}

ALWAYS_INLINE bool key_is_zero(const void *key, size_t words) {
    u64 any = 0;
    for (size_t i = 0; i < words; i++) any |= key_word(key, i);
    return !any;
}

ALWAYS_INLINE bool keys_are_equal(const void *a, const void *b, size_t words) {
    u64 differences = 0;
    for (size_t i = 0; i < words; i++) differences |= key_word(a, i) ^ key_word(b, i);
    return !differences;
}

ALWAYS_INLINE u64 folded_product(u64 a, u64 b) {
    unsigned __int128 product = (unsigned __int128)a * b;
    return (u64)product ^ (u64)(product >> 64);
}

ALWAYS_INLINE u64 key_hash(const void *key, size_t words) {
    u64 sum = 0;
    for (size_t i = 0; i < words; i += 2)
        sum += folded_product(key_word(key, i) ^ (i + 1) * GOLDEN_GAMMA,
                              key_word(key, i + 1) ^ (i + 1) * UINT64_C(0xd1342543de82ef95));
    return folded_product(sum, GOLDEN_GAMMA);
}

ALWAYS_INLINE u32 slot_tag(const struct table *table, u64 hash) {
    return (u32)(hash >> 32) & ~table->mask;
}

ALWAYS_INLINE void table_prefetch(const struct table *table, u64 hash) {
    __builtin_prefetch(&table->slots[hash & table->mask]);
}

/* Fetches the record that the first two slots suggest, once those have arrived. */
ALWAYS_INLINE void table_prefetch_record(const struct table *table, struct record_shape shape, u64 hash) {
    u32 at = (u32)hash & table->mask, tag = slot_tag(table, hash);
    u32 first = __atomic_load_n(&table->slots[at], __ATOMIC_RELAXED) ^ tag;
    u32 second = __atomic_load_n(&table->slots[(at + 1) & table->mask], __ATOMIC_RELAXED) ^ tag;
    u32 index = MIN(first, second) & -(u32)(MIN(first, second) <= table->mask);
    for (size_t word = 0; word < MIN(shape.data + shape.key, 16); word += 8)
        __builtin_prefetch(table->records + index * (shape.data + shape.key) + word);
}

/* Finds or adds a key, or gives TABLE_IS_FULL. `shape` is the table's, as a constant where that is possible. */
ALWAYS_INLINE u32 table_intern(struct table *table, struct record_shape shape, struct claim *claim, const void *key,
                               u64 hash) {
    u32 mask = table->mask, tag = slot_tag(table, hash);
    for (u32 at = (u32)hash & mask;; at = (at + 1) & mask) {
        u32 slot = __atomic_load_n(&table->slots[at], __ATOMIC_ACQUIRE);
        if (!slot) {
            if (claim->next == claim->end && !table_claim(table, claim)) return TABLE_IS_FULL;
            u64 *record = table->records + claim->next * (shape.data + shape.key);
            memset(record, 0, shape.data * sizeof *record);
            memcpy(record + shape.data, key, shape.key * sizeof *record);
            if (!claim->is_shared) table->slots[at] = tag | claim->next;
            if (!claim->is_shared || __atomic_compare_exchange_n(&table->slots[at], &slot, tag | claim->next, false,
                                                                 __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
                return claim->next++;
        }
        u32 index = slot ^ tag;
        if (index <= mask &&
            keys_are_equal(table->records + index * (shape.data + shape.key) + shape.data, key, shape.key))
            return index;
    }
}

#endif
