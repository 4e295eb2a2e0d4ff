#include "base/record_set.h"

#include "base/memory.h"
#include "common/hash.h"

#include <string.h>

enum { FIRST_CAPACITY = 64, RECORDS_BETWEEN_POLLS = 1 << 16 };

static uint32_t *slot_of(const struct record_set *set, const uint64_t *record) {
    uint64_t hash = 0;
    for (unsigned i = 0; i < set->width; i++) hash = digest_step(hash, record[i]);
    for (;; hash++) {
        uint32_t *slot = &set->slots[hash & (2 * set->capacity - 1)];
        if (!*slot || !memcmp(record_set_at(set, *slot), record, set->width * sizeof *record)) return slot;
    }
}

static ndlife_status grow(struct record_set *set) {
    size_t capacity = MAX(2 * set->capacity, FIRST_CAPACITY);
    if (capacity > UINT32_MAX) return FAIL(set->context, NDLIFE_OUT_OF_MEMORY, "out of memory: over 2^31 nodes");
    uint64_t *words = memory_resize(set->context, set->words, capacity, set->width * sizeof *words);
    if (!words) return NDLIFE_OUT_OF_MEMORY;
    set->words = words;
    uint32_t *slots = memory_new(set->context, 2 * capacity, sizeof *slots);
    if (!slots) return NDLIFE_OUT_OF_MEMORY;
    memory_free(set->context, set->slots);
    set->slots = slots;
    set->capacity = capacity;
    for (uint32_t number = 1; number <= set->last; number++) *slot_of(set, record_set_at(set, number)) = number;
    return NDLIFE_OK;
}

ndlife_status record_set_add(struct record_set *set, const uint64_t *record, uint32_t *number) {
    if (set->last + 1 >= set->capacity) TRY(grow(set));
    uint32_t *slot = slot_of(set, record);
    bool is_new = !*slot;
    if (is_new) {
        *slot = ++set->last;
        memcpy(set->words + (size_t)*slot * set->width, record, set->width * sizeof *record);
    }
    *number = *slot;
    return is_new && set->last % RECORDS_BETWEEN_POLLS == 0 ? context_check_cancel(set->context) : NDLIFE_OK;
}

void record_set_free(struct record_set *set) {
    memory_free(set->context, set->words);
    memory_free(set->context, set->slots);
    *set = (struct record_set){.context = set->context, .width = set->width};
}
