/* One thread's memory for building diagrams (see diagram.h): a table that stores each node once, and a memo of the
 * results of operations on nodes.
 *
 * A failure is kept in `status`. From then on every new node and every memo result is NO_NODE, so that a recursion ends
 * at once and only its caller needs to check. */
#ifndef NDLIFE_ENGINES_FOLD_WORKSPACE_H
#define NDLIFE_ENGINES_FOLD_WORKSPACE_H

#include "base/context.h"

/* Where a node's words begin: a header, and then edges or planes. */
typedef uint32_t node_id;

/* The third part of a memo key is one of these operations, or a node if the operation is a sum of three. */
enum { NO_NODE, FREEZE, REMOVE, COUNT_OWN, COUNT_FOLDED, APPLY, UNITE, COUNT_ALL, COUNT_WINDOW, FIRST_NODE };

struct memo_key {
    uint32_t first, second, third;
};

struct memo_entry {
    struct memo_key key;
    node_id node;
};

struct words {
    uint64_t *at;
    size_t used, capacity;
};

struct workspace {
    _Alignas(64) ndlife_context *context;
    ndlife_status status;
    atomic_int *shared_status; /* of all the workspaces that do one job; may be null */
    bool is_calling_thread;    /* only that thread may call the cancel function */
    bool skips_sharing;        /* makes nodes without looking for duplicates, and bypasses the memo */
    uint32_t ticks, serial;

    struct words nodes, stack, scratch;
    uint64_t *index; /* the upper half of a hash, and a node */
    struct memo_entry *memo;
    size_t index_slots, index_used, memo_slots, memo_used;
};

void workspace_release(struct workspace *workspace);
/* Forgets all nodes and memo entries. */
void workspace_clear(struct workspace *workspace);
/* The message must be set. Returns NO_NODE. */
node_id workspace_fail(struct workspace *workspace, ndlife_status status);
/* Notices cancellation, and the failures of other threads. */
void workspace_poll(struct workspace *workspace);

/* For work that makes no nodes; false once it should end. */
static inline bool workspace_tick(struct workspace *workspace) {
    if (++workspace->ticks % 4096 == 0) workspace_poll(workspace);
    return !workspace->status;
}

bool words_grow(struct workspace *workspace, struct words *words, size_t more);

static inline bool words_reserve(struct workspace *workspace, struct words *words, size_t more) {
    return words->used + more <= words->capacity || words_grow(workspace, words, more);
}

static inline void words_push(struct workspace *workspace, struct words *words, uint64_t word) {
    if (words_reserve(workspace, words, 1)) words->at[words->used++] = word;
}

/* Valid until the next node is made. */
static inline uint64_t *node_at(const struct workspace *workspace, node_id node) {
    return workspace->nodes.at + node;
}

/* The one node with this header and body. The header's lower half is the body's length. */
node_id node_intern(struct workspace *workspace, uint64_t header, const uint64_t *body);
/* Stores other data, such as a number, for as long as the nodes. */
node_id workspace_keep(struct workspace *workspace, const uint64_t *words, size_t count);

static inline struct memo_entry *memo_slot(const struct workspace *workspace, struct memo_key key) {
    uint64_t hash = ((uint64_t)key.first << 32 | key.second) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32 ^ key.third) * UINT64_C(0xbf58476d1ce4e5b9);
    for (size_t slot = hash >> 32;; slot++) {
        struct memo_entry *entry = &workspace->memo[slot & (workspace->memo_slots - 1)];
        const struct memo_key *stored = &entry->key;
        if (!stored->first ||
            (stored->first == key.first && stored->second == key.second && stored->third == key.third))
            return entry;
    }
}

/* A key's first part is never 0. */
static inline bool memo_find(const struct workspace *workspace, struct memo_key key, node_id *node) {
    *node = NO_NODE;
    if (workspace->status || workspace->skips_sharing || !workspace->memo_slots) return workspace->status;
    const struct memo_entry *entry = memo_slot(workspace, key);
    *node = entry->node;
    return entry->key.first;
}

/* Returns the node. */
node_id memo_store(struct workspace *workspace, struct memo_key key, node_id node);

#endif
