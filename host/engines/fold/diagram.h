/* A decision diagram that maps each class of cells to a patch of bits or counts.
 *
 * A class is the cells that reflections and permutations of the folded axes turn into each other. It is named by its
 * distances from 0 on those axes, largest first, which label a path of edges from the root to a leaf. A node's height
 * is the number of edges from it to a leaf. A node's edges ascend by distance, none has a larger distance than the edge
 * above it, and empty subtrees are left out. Equal subtrees are stored once, which makes a diagram far smaller than a
 * list of its classes. */
#ifndef NDLIFE_ENGINES_FOLD_DIAGRAM_H
#define NDLIFE_ENGINES_FOLD_DIAGRAM_H

#include "engines/fold/patch.h"
#include "engines/fold/workspace.h"

enum { MOST_DISTANCE = INT32_MAX };

/* A node of counts is unsaturated if some count below it is neither 0 nor at the ceiling. */
static inline uint64_t node_header(size_t length, unsigned height, bool is_unsaturated) {
    return length | (uint64_t)height << 32 | (uint64_t)is_unsaturated << 40;
}

static inline uint32_t node_length(const uint64_t *node) {
    return (uint32_t)*node;
}

static inline unsigned node_height(const uint64_t *node) {
    return (uint8_t)(*node >> 32);
}

static inline bool node_is_unsaturated(const uint64_t *node) {
    return *node >> 40 & 1;
}

static inline uint64_t edge_to(uint32_t distance, node_id child) {
    return distance * (UINT64_C(1) << 32) | child;
}

static inline uint32_t edge_distance(uint64_t edge) {
    return (uint32_t)(edge >> 32);
}

static inline node_id edge_child(uint64_t edge) {
    return (node_id)edge;
}

static inline uint32_t node_farthest(const uint64_t *node) {
    return node_height(node) ? edge_distance(node[node_length(node)]) : 0;
}

/* The number of the node's edges that are shorter than the distance. */
static inline uint32_t edges_below(const uint64_t *node, uint64_t distance) {
    uint32_t low = 0, high = node_length(node);
    while (high - low > 8) {
        uint32_t middle = low + (high - low) / 2;
        if (edge_distance(node[1 + middle]) < distance)
            low = middle + 1;
        else
            high = middle;
    }
    while (high > low && edge_distance(node[high]) >= distance) high--;
    return high;
}

/* Walks the edges of up to three nodes of equal height together. Any may be NO_NODE. */
struct merge {
    uint32_t at[3], end[3];
};

static inline struct merge merge_of(const struct workspace *workspace, const node_id nodes[3]) {
    struct merge merge;
    for (unsigned i = 0; i < 3; i++) {
        merge.at[i] = nodes[i] + 1;
        merge.end[i] = merge.at[i] + (nodes[i] ? node_length(node_at(workspace, nodes[i])) : 0);
    }
    return merge;
}

/* Gives the next distance and each node's child there; false at the end. */
static inline bool merge_next(const struct workspace *workspace, struct merge *merge, uint32_t *distance,
                              node_id children[3]) {
    uint64_t edges[3];
    for (unsigned i = 0; i < 3; i++)
        edges[i] = merge->at[i] < merge->end[i] ? *node_at(workspace, merge->at[i]) : UINT64_MAX;
    *distance = edge_distance(MIN(MIN(edges[0], edges[1]), edges[2]));
    if (*distance == UINT32_MAX) return false;
    for (unsigned i = 0; i < 3; i++) {
        bool is_taken = edge_distance(edges[i]) == *distance;
        children[i] = is_taken ? edge_child(edges[i]) : NO_NODE;
        merge->at[i] += is_taken;
    }
    return true;
}

/* A node is made by noting the size of the stack, pushing its edges in order, and finishing it. */
static inline void push_edge(struct workspace *workspace, uint32_t distance, node_id child) {
    if (child) words_push(workspace, &workspace->stack, edge_to(distance, child));
}

node_id node_finish(struct workspace *workspace, size_t mark, unsigned height, bool is_unsaturated);
node_id leaf_of(struct workspace *workspace, const uint64_t *plane);

/* Fixes one axis at the distance, which leaves a diagram one lower. Only classes up to `farthest` are kept. */
node_id diagram_slice(struct workspace *workspace, node_id node, uint32_t distance, uint32_t farthest);
/* The same, memoised, and for all classes. */
node_id diagram_remove(struct workspace *workspace, node_id node, uint32_t distance);
/* The plane's cells, in the class whose distances are all 0. */
node_id diagram_of_flat(struct workspace *workspace, unsigned height, const uint64_t *plane);
/* The cells of both. */
node_id diagram_unite(struct workspace *workspace, node_id first, node_id second);

/* A diagram of cells on its own, outside any workspace. Nodes begin at word 1, each after its children, in an order
 * that depends only on the cells. */
struct frozen {
    node_id root;
    uint32_t size;
    uint32_t touches; /* as patch_touches gives for all the leaves together */
    uint32_t classes; /* saturates at UINT32_MAX */
    uint64_t words[];
};

/* Null for NO_NODE, as after a failure. Free it with memory_free. */
struct frozen *diagram_freeze(struct workspace *workspace, node_id root, unsigned own_axes);
/* Keeps only the positions in the mask, unless that is null. */
node_id diagram_thaw(struct workspace *workspace, const struct frozen *frozen, const uint64_t *mask);

#endif
