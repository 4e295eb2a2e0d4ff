#include "engines/fold/workspace.h"

#include "base/memory.h"

#include <string.h>

enum { FEWEST_SLOTS = 256 };

void workspace_release(struct workspace *workspace) {
    memory_free(workspace->context, workspace->nodes.at);
    memory_free(workspace->context, workspace->stack.at);
    memory_free(workspace->context, workspace->scratch.at);
    memory_free(workspace->context, workspace->index);
    memory_free(workspace->context, workspace->memo);
}

/* A table that an earlier, larger task left would cost more to wipe than to grow again. */
static void *clear_table(ndlife_context *context, void *table, size_t *slots, size_t *used, size_t slot_bytes) {
    if (*used && *slots > MAX(32 * *used, FEWEST_SLOTS)) {
        memory_free(context, table);
        *slots = *used = 0;
        return NULL;
    }
    if (*used) memset(table, 0, *slots * slot_bytes);
    *used = 0;
    return table;
}

void workspace_clear(struct workspace *workspace) {
    workspace->nodes.used = workspace->stack.used = 0;
    workspace->index = clear_table(workspace->context, workspace->index, &workspace->index_slots,
                                   &workspace->index_used, sizeof *workspace->index);
    workspace->memo = clear_table(workspace->context, workspace->memo, &workspace->memo_slots, &workspace->memo_used,
                                  sizeof *workspace->memo);
}

node_id workspace_fail(struct workspace *workspace, ndlife_status status) {
    workspace->status = status;
    if (workspace->shared_status) *workspace->shared_status = (int)status;
    return NO_NODE;
}

void workspace_poll(struct workspace *workspace) {
    if (workspace->shared_status && !workspace->status) workspace->status = (ndlife_status)*workspace->shared_status;
    if (!workspace->status && workspace->is_calling_thread && context_check_cancel(workspace->context))
        workspace_fail(workspace, NDLIFE_CANCELLED);
}

bool words_grow(struct workspace *workspace, struct words *words, size_t more) {
    if (workspace->status) return false;
    size_t capacity = words->used + words->used / 2 + more + FEWEST_SLOTS;
    uint64_t *grown = memory_resize(workspace->context, words->at, capacity, sizeof *grown);
    if (!grown) return workspace_fail(workspace, NDLIFE_OUT_OF_MEMORY);
    words->at = grown;
    words->capacity = capacity;
    return true;
}

static node_id new_words(struct workspace *workspace, size_t count) {
    struct words *nodes = &workspace->nodes;
    size_t first = MAX(nodes->used, FIRST_NODE);
    if (first + count > UINT32_MAX)
        return workspace_fail(workspace, FAIL(workspace->context, NDLIFE_OUT_OF_MEMORY,
                                              "out of memory: fold has at most 32 GiB of nodes for one patch"));
    if (!workspace_tick(workspace) || !words_reserve(workspace, nodes, FIRST_NODE + count)) return NO_NODE;
    nodes->used = first + count;
    return (node_id)first;
}

node_id workspace_keep(struct workspace *workspace, const uint64_t *words, size_t count) {
    node_id kept = new_words(workspace, count);
    if (kept) memcpy(node_at(workspace, kept), words, count * sizeof *words);
    return kept;
}

/* Small tables grow fourfold, since rehashing costs more than their memory. */
static void *larger_table(struct workspace *workspace, size_t *slots, size_t slot_bytes) {
    enum { SMALL_SLOTS = 1 << 16 };
    size_t wanted = MAX(*slots * (*slots < SMALL_SLOTS ? 4 : 2), FEWEST_SLOTS);
    void *table = memory_new(workspace->context, wanted, slot_bytes);
    if (table)
        *slots = wanted;
    else
        workspace_fail(workspace, NDLIFE_OUT_OF_MEMORY);
    return table;
}

static bool grow_index(struct workspace *workspace) {
    size_t old_slots = workspace->index_slots;
    uint64_t *old = workspace->index, *index = larger_table(workspace, &workspace->index_slots, sizeof *index);
    if (!index) return false;
    size_t mask = workspace->index_slots - 1;
    for (size_t i = 0; i < old_slots && workspace_tick(workspace); i++) {
        if (!old[i]) continue;
        size_t slot = old[i] >> 32;
        while (index[slot & mask]) slot++;
        index[slot & mask] = old[i];
    }
    memory_free(workspace->context, old);
    workspace->index = index;
    return !workspace->status;
}

static inline uint64_t multiply_and_fold(uint64_t a, uint64_t b) {
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* One multiplication for each two words, and the multiplications are independent. */
static uint64_t hash_of(uint64_t header, const uint64_t *body, size_t length) {
    const uint64_t step = UINT64_C(0x9e3779b97f4a7c15), other = UINT64_C(0xbf58476d1ce4e5b9);
    uint64_t hash = header, salt = step;
    for (size_t i = 0; i + 1 < length; i += 2, salt += step)
        hash += multiply_and_fold(body[i] ^ salt, body[i + 1] ^ other);
    if (length % 2) hash += multiply_and_fold(body[length - 1] ^ salt, other);
    return multiply_and_fold(hash, step) >> 32;
}

static bool is_node(const uint64_t *node, uint64_t header, const uint64_t *body) {
    if (*node != header) return false;
    for (uint32_t i = 0; i < (uint32_t)header; i++)
        if (node[1 + i] != body[i]) return false;
    return true;
}

static node_id new_node(struct workspace *workspace, uint64_t header, const uint64_t *body) {
    size_t length = (uint32_t)header;
    node_id node = new_words(workspace, 1 + length);
    if (!node) return NO_NODE;
    uint64_t *words = node_at(workspace, node);
    *words = header;
    memcpy(words + 1, body, length * sizeof *body);
    return node;
}

node_id node_intern(struct workspace *workspace, uint64_t header, const uint64_t *body) {
    if (workspace->skips_sharing) return new_node(workspace, header, body);
    if (workspace->status || (2 * workspace->index_used >= workspace->index_slots && !grow_index(workspace)))
        return NO_NODE;
    size_t length = (uint32_t)header, mask = workspace->index_slots - 1;
    uint64_t hash = hash_of(header, body, length), slot = hash;
    for (uint64_t entry; (entry = workspace->index[slot & mask]); slot++)
        if (entry >> 32 == hash && is_node(node_at(workspace, (node_id)entry), header, body)) return (node_id)entry;
    node_id node = new_node(workspace, header, body);
    if (!node) return NO_NODE;
    workspace->index[slot & mask] = hash << 32 | node;
    workspace->index_used++;
    return node;
}

static void grow_memo(struct workspace *workspace) {
    size_t old_slots = workspace->memo_slots;
    struct memo_entry *old = workspace->memo, *memo = larger_table(workspace, &workspace->memo_slots, sizeof *old);
    if (!memo) return;
    workspace->memo = memo;
    for (size_t i = 0; i < old_slots && workspace_tick(workspace); i++)
        if (old[i].key.first) *memo_slot(workspace, old[i].key) = old[i];
    memory_free(workspace->context, old);
}

node_id memo_store(struct workspace *workspace, struct memo_key key, node_id node) {
    if (workspace->skips_sharing) return node;
    if (workspace_tick(workspace) && 2 * workspace->memo_used >= workspace->memo_slots) grow_memo(workspace);
    if (workspace->status) return NO_NODE;
    *memo_slot(workspace, key) = (struct memo_entry){key, node};
    workspace->memo_used++;
    return node;
}
