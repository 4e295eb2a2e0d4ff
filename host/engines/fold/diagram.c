#include "engines/fold/diagram.h"

#include "base/memory.h"

#include <string.h>

node_id node_finish(struct workspace *workspace, size_t mark, unsigned height, bool is_unsaturated) {
    size_t length = workspace->stack.used - mark;
    workspace->stack.used = mark;
    return length ? node_intern(workspace, node_header(length, height, is_unsaturated), workspace->stack.at + mark)
                  : NO_NODE;
}

node_id leaf_of(struct workspace *workspace, const uint64_t *plane) {
    return plane_is_empty(plane) ? NO_NODE : node_intern(workspace, node_header(PLANE_WORDS, 0, false), plane);
}

node_id diagram_slice(struct workspace *workspace, node_id node, uint32_t distance, uint32_t farthest) {
    const uint64_t *words = node_at(workspace, node);
    uint32_t at = edges_below(words, distance), length = node_length(words);
    unsigned height = node_height(words);
    // The classes that begin with the distance lose their first edge, and those that begin above it a later one.
    node_id rest = at < length && edge_distance(words[1 + at]) == distance ? edge_child(words[++at]) : NO_NODE;
    if (height == 1 || at == length || edge_distance(words[1 + at]) > farthest) return rest;
    size_t mark = workspace->stack.used;
    bool is_unsaturated = rest && node_is_unsaturated(node_at(workspace, rest));
    for (uint32_t i = 1; rest && i <= node_length(node_at(workspace, rest)); i++)
        words_push(workspace, &workspace->stack, node_at(workspace, rest)[i]);
    for (; at < length; at++) {
        uint64_t edge = node_at(workspace, node)[1 + at];
        if (edge_distance(edge) > farthest) break;
        node_id child = diagram_remove(workspace, edge_child(edge), distance);
        is_unsaturated |= child && node_is_unsaturated(node_at(workspace, child));
        push_edge(workspace, edge_distance(edge), child);
    }
    return node_finish(workspace, mark, height - 1, is_unsaturated);
}

node_id diagram_remove(struct workspace *workspace, node_id node, uint32_t distance) {
    const uint64_t *words = node_at(workspace, node);
    if (node_height(words) == 1 || node_farthest(words) <= distance)
        return diagram_slice(workspace, node, distance, UINT32_MAX);
    struct memo_key key = {node, distance, REMOVE};
    node_id result;
    if (memo_find(workspace, key, &result)) return result;
    return memo_store(workspace, key, diagram_slice(workspace, node, distance, UINT32_MAX));
}

node_id diagram_of_flat(struct workspace *workspace, unsigned height, const uint64_t *plane) {
    node_id node = leaf_of(workspace, plane);
    for (unsigned i = 1; i <= height && node; i++)
        node = node_intern(workspace, node_header(1, i, false), &(uint64_t){edge_to(0, node)});
    return node;
}

node_id diagram_unite(struct workspace *workspace, node_id first, node_id second) {
    if (!first || !second) return first | second;
    unsigned height = node_height(node_at(workspace, first));
    if (!height) {
        uint64_t plane[PLANE_WORDS];
        for (unsigned i = 0; i < PLANE_WORDS; i++)
            plane[i] = node_at(workspace, first)[1 + i] | node_at(workspace, second)[1 + i];
        return leaf_of(workspace, plane);
    }
    struct memo_key key = {first, second, UNITE};
    node_id result;
    if (memo_find(workspace, key, &result)) return result;
    size_t mark = workspace->stack.used;
    struct merge merge = merge_of(workspace, (node_id[3]){first, second});
    node_id children[3];
    for (uint32_t distance; merge_next(workspace, &merge, &distance, children);)
        push_edge(workspace, distance, diagram_unite(workspace, children[0], children[1]));
    return memo_store(workspace, key, node_finish(workspace, mark, height, false));
}

struct freezing {
    struct workspace *workspace;
    struct words out;
    uint64_t extent[PLANE_WORDS];
};

static node_id freeze(struct freezing *freezing, node_id node) {
    struct workspace *workspace = freezing->workspace;
    struct memo_key key = {node, workspace->serial, FREEZE};
    node_id copy;
    if (memo_find(workspace, key, &copy)) return copy;
    const uint64_t *words = node_at(workspace, node), *body = words + 1;
    uint32_t length = node_length(words);
    size_t mark = workspace->stack.used;
    if (node_height(words)) {
        for (uint32_t i = 0; i < length; i++)
            push_edge(workspace, edge_distance(body[i]), freeze(freezing, edge_child(body[i])));
        body = workspace->stack.at + mark;
    } else {
        for (unsigned i = 0; i < PLANE_WORDS; i++) freezing->extent[i] |= body[i];
    }
    workspace->stack.used = mark;
    struct words *out = &freezing->out;
    if (workspace->status || !words_reserve(workspace, out, 1 + length)) return NO_NODE;
    copy = (node_id)out->used;
    out->at[copy] = *words;
    memcpy(out->at + copy + 1, body, length * sizeof *body);
    out->used += 1 + length;
    return memo_store(workspace, key, copy);
}

/* Overwrites each header with the paths below it. */
static uint32_t count_classes(uint64_t *words, node_id root) {
    for (uint32_t at = 1, length; at <= root; at += 1 + length) {
        uint64_t paths = !node_height(words + at);
        length = node_length(words + at);
        for (uint32_t i = 1; node_height(words + at) && i <= length; i++) paths += words[edge_child(words[at + i])];
        words[at] = MIN(paths, UINT32_MAX);
    }
    return (uint32_t)words[root];
}

struct frozen *diagram_freeze(struct workspace *workspace, node_id root, unsigned own_axes) {
    if (!root) return NULL;
    struct freezing freezing = {.workspace = workspace, .out = workspace->scratch};
    freezing.out.used = 0;
    words_push(workspace, &freezing.out, 0);
    workspace->serial++;
    root = freeze(&freezing, root);
    workspace->scratch = freezing.out;
    if (!root) return NULL;
    size_t bytes = freezing.out.used * sizeof(uint64_t);
    struct frozen *frozen = memory_new(workspace->context, sizeof *frozen + bytes, 1);
    if (!frozen) {
        workspace_fail(workspace, NDLIFE_OUT_OF_MEMORY);
        return NULL;
    }
    memcpy(frozen->words, freezing.out.at, bytes);
    frozen->root = root;
    frozen->size = (uint32_t)freezing.out.used;
    frozen->touches = patch_touches(own_axes, freezing.extent);
    frozen->classes = count_classes(freezing.out.at, root);
    return frozen;
}

node_id diagram_thaw(struct workspace *workspace, const struct frozen *frozen, const uint64_t *mask) {
    workspace->scratch.used = 0;
    if (!frozen || !words_reserve(workspace, &workspace->scratch, frozen->size)) return NO_NODE;
    uint64_t *thawed = workspace->scratch.at;
    for (uint32_t at = 1; at < frozen->size && workspace_tick(workspace); at += 1 + node_length(frozen->words + at)) {
        const uint64_t *node = frozen->words + at;
        if (!node_height(node)) {
            uint64_t plane[PLANE_WORDS];
            for (unsigned i = 0; i < PLANE_WORDS; i++) plane[i] = node[1 + i] & (mask ? mask[i] : UINT64_MAX);
            thawed[at] = leaf_of(workspace, plane);
            continue;
        }
        size_t mark = workspace->stack.used;
        for (uint32_t i = 1; i <= node_length(node); i++)
            push_edge(workspace, edge_distance(node[i]), (node_id)thawed[edge_child(node[i])]);
        thawed[at] = node_finish(workspace, mark, node_height(node), false);
    }
    return workspace->status ? NO_NODE : (node_id)thawed[frozen->root];
}
