/* An array of keys that grows. It starts zeroed. */
#ifndef NDLIFE_ENGINES_CPU_HASH_KEY_LIST_H
#define NDLIFE_ENGINES_CPU_HASH_KEY_LIST_H

#include "base/memory.h"

struct key_list {
    void *keys;
    size_t count, capacity;
};

/* Ensures capacity for `more` keys after those that it holds. */
static inline ndlife_status key_list_reserve(struct key_list *list, ndlife_context *context, size_t more,
                                             size_t key_bytes) {
    size_t needed = list->count + more;
    if (list->keys && needed <= list->capacity) return NDLIFE_OK;
    size_t capacity = needed + MIN(needed / 8, memory_available(context) / 4 / key_bytes);
    void *keys = memory_resize(context, list->keys, capacity, key_bytes);
    if (!keys) return NDLIFE_OUT_OF_MEMORY;
    list->keys = keys;
    list->capacity = capacity;
    return NDLIFE_OK;
}

static inline void key_list_free(struct key_list *list, ndlife_context *context) {
    memory_free(context, list->keys);
    *list = (struct key_list){0};
}

#endif
