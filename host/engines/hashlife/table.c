#include "engines/hashlife/table.h"

#include "base/memory.h"

static size_t record_bytes(const struct table *table) {
    return (table->shape.data + table->shape.key) * sizeof(u64);
}

/* A batch's slots are fetched while its hashes are computed. */
ALWAYS_INLINE void enter_records(struct table *table, size_t key_words) {
    enum { BATCH = 32 };
    u32 *slots = table->slots, mask = table->mask;
    for (u32 first = 1; first < table->count; first += BATCH) {
        u64 hashes[BATCH];
        u32 indices[BATCH], count = 0;
        for (u32 index = first; index < MIN(first + BATCH, table->count); index++) {
            if (key_is_zero(table_key(table, index), key_words)) continue;
            hashes[count] = key_hash(table_key(table, index), key_words);
            table_prefetch(table, hashes[count]);
            indices[count++] = index;
        }
        for (u32 i = 0; i < count; i++) {
            u32 at = (u32)hashes[i] & mask;
            while (slots[at]) at = (at + 1) & mask;
            slots[at] = slot_tag(table, hashes[i]) | indices[i];
        }
    }
}

static void enter_all(struct table *table) {
    switch (table->shape.key) {
    case 2: enter_records(table, 2); break;
    case 16: enter_records(table, 16); break;
    default: enter_records(table, table->shape.key); break;
    }
}

void table_rehash(struct table *table) {
    memset(table->slots, 0, ((size_t)table->mask + 1) * sizeof *table->slots);
    enter_all(table);
}

static ndlife_status resize_records(ndlife_context *context, struct table *table, size_t capacity) {
    u64 *records = memory_resize(context, table->records, capacity, record_bytes(table));
    if (!records) return NDLIFE_OUT_OF_MEMORY;
    table->records = records;
    return NDLIFE_OK;
}

static ndlife_status resize_slots(ndlife_context *context, struct table *table, size_t capacity) {
    size_t count = 2, old_count = table->slots ? (size_t)table->mask + 1 : 0;
    while (2 * count < 3 * capacity) count *= 2;
    if (count == old_count) return NDLIFE_OK;
    u32 *slots = memory_resize(context, table->slots, count, sizeof *slots);
    if (!slots) return NDLIFE_OUT_OF_MEMORY;
    memset(slots, 0, MIN(count, old_count) * sizeof *slots);
    table->slots = slots;
    table->mask = (u32)(count - 1);
    enter_all(table);
    return NDLIFE_OK;
}

ndlife_status table_resize(ndlife_context *context, struct table *table, size_t capacity) {
    table->count = MAX(table->count, 1);
    capacity = MIN(MAX(capacity, table->count), TABLE_MOST_RECORDS);
    if (capacity == table->capacity) return NDLIFE_OK;
    TRY(resize_records(context, table, capacity));
    table->capacity = (u32)MIN(table->capacity, capacity);
    TRY(resize_slots(context, table, capacity));
    table->capacity = (u32)capacity;
    return NDLIFE_OK;
}

void table_free(ndlife_context *context, struct table *table) {
    memory_free(context, table->records);
    memory_free(context, table->slots);
    *table = (struct table){.shape = table->shape};
}

/* Shared claims shrink with the room that is left, or one thread would find a table full that others had hardly used.
 */
bool table_claim(struct table *table, struct claim *claim) {
    enum { MOST_SHARED = 512, SHARES = 64 };
    u32 first = __atomic_load_n(&table->count, __ATOMIC_RELAXED), end;
    do {
        u32 room = table->capacity - first;
        end = first + (claim->is_shared ? MIN(DIVIDE_UP(room, SHARES), MOST_SHARED) : room);
    } while (!__atomic_compare_exchange_n(&table->count, &first, end, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    claim->next = first;
    claim->end = end;
    return first < end;
}

void table_release(struct table *table, struct claim *claim) {
    if (claim->end == table->count)
        table->count = claim->next;
    else
        memset(table_data(table, claim->next), 0, (claim->end - claim->next) * record_bytes(table));
    claim->next = claim->end = 0;
}

ndlife_status table_put(ndlife_context *context, struct table *table, const void *key, u32 *index) {
    enum { FIRST_CAPACITY = 32 };
    if (table->count == TABLE_MOST_RECORDS)
        return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory: hashlife holds at most 2^30 nodes");
    if (table->count >= table->capacity)
        TRY(table_resize(context, table, MAX(2 * (size_t)table->capacity, FIRST_CAPACITY)));
    struct claim claim = {.next = table->count, .end = table->count + 1};
    *index = table_intern(table, table->shape, &claim, key, key_hash(key, table->shape.key));
    table->count = claim.next;
    return NDLIFE_OK;
}

u32 table_find(const struct table *table, const void *key) {
    if (!table->capacity) return 0;
    u64 hash = key_hash(key, table->shape.key);
    for (u32 at = (u32)hash & table->mask; table->slots[at]; at = (at + 1) & table->mask) {
        u32 index = table->slots[at] ^ slot_tag(table, hash);
        if (index <= table->mask && keys_are_equal(table_key(table, index), key, table->shape.key)) return index;
    }
    return 0;
}
