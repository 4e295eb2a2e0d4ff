/* Growing arrays, a sort that needs no memory, and disjoint sets. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_LISTS_H
#define NDLIFE_ANALYSIS_OBJECTS_LISTS_H

#include "base/memory.h"

/* Starts zeroed. Free `items` with memory_free. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a type */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        union {                                                                                                        \
            type *items;                                                                                               \
            void *block;                                                                                               \
        };                                                                                                             \
        size_t count, capacity;                                                                                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

typedef LIST(uint32_t) index_list;
typedef LIST(uint64_t) word_list;
typedef LIST(char) text_list;

#define NO_INDEX UINT32_MAX

static inline ndlife_status list_reserve(ndlife_context *context, void **block, size_t *capacity, size_t count,
                                         size_t size) {
    if (*block && count <= *capacity) return NDLIFE_OK;
    size_t larger = MAX(count, *capacity + *capacity / 2 + 16);
    void *moved = memory_resize(context, *block, larger, size);
    if (!moved) return NDLIFE_OUT_OF_MEMORY;
    *block = moved;
    *capacity = larger;
    return NDLIFE_OK;
}

/* Makes room for so many items in all. */
#define RESERVE(context, list, total)                                                                                  \
    list_reserve(context, &(list).block, &(list).capacity, total, sizeof *(list).items)
#define RESIZE(context, list, total)                                                                                   \
    (RESERVE(context, list, total) ? NDLIFE_OUT_OF_MEMORY : ((list).count = (total), NDLIFE_OK))
#define APPEND(context, list, ...)                                                                                     \
    (RESERVE(context, list, (list).count + 1) ? NDLIFE_OUT_OF_MEMORY                                                   \
                                              : ((list).items[(list).count++] = (__VA_ARGS__), NDLIFE_OK))

/* Shell's sort, since qsort calls malloc. A null `precedes` sorts by value. */
typedef bool precedes_fn(const void *user, uint64_t a, uint64_t b);
ALWAYS_INLINE void sort_words(uint64_t *words, size_t count, precedes_fn *precedes, const void *user) {
    for (size_t gap = count; gap > 1;) {
        gap = gap < 12 ? 1 : gap * 2 / 5 | 1;
        for (size_t i = gap; i < count; i++) {
            uint64_t word = words[i];
            size_t at = i;
            for (; at >= gap && (precedes ? precedes(user, word, words[at - gap]) : word < words[at - gap]); at -= gap)
                words[at] = words[at - gap];
            words[at] = word;
        }
    }
}

/* Disjoint sets of indices, as an array of parents. A set's root is its least member, and no parent is above its child.
 */
static inline ndlife_status sets_reset(ndlife_context *context, index_list *parents, size_t count) {
    TRY(RESIZE(context, *parents, count));
    for (uint32_t i = 0; i < count; i++) parents->items[i] = i;
    return NDLIFE_OK;
}

static inline uint32_t set_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
}

/* False if they were one already. */
static inline bool sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = set_root(parents, a);
    b = set_root(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
    return a != b;
}

/* Links the members of each set in ascending order from its root, in `next`, and leaves the root as every parent. */
static inline ndlife_status sets_link(ndlife_context *context, index_list *parents, index_list *next) {
    TRY(RESIZE(context, *next, parents->count));
    uint32_t *root = parents->items;
    for (size_t i = 0; i < parents->count; i++) {
        root[i] = root[root[i]];
        next->items[i] = NO_INDEX;
    }
    for (uint32_t i = (uint32_t)parents->count; i--;) {
        if (root[i] == i) continue;
        next->items[i] = next->items[root[i]];
        next->items[root[i]] = i;
    }
    return NDLIFE_OK;
}

#endif
