/* Cells as a tree of cubes in which equal cubes are stored once. It is the form in which files, pictures and worlds
 * exchange patterns that are too large to list. A node of level L is a cube of side 2^L, and node 0 is empty at any
 * level. Nodes never change, and children have lower numbers than their parents. */
#ifndef NDLIFE_BASE_TREE_H
#define NDLIFE_BASE_TREE_H

#include "base/record_set.h"
#include "base/strips.h"

enum { TREE_AXES = 4, TREE_CHILDREN = 1 << TREE_AXES, TREE_LEAF_CELLS = 64 };

struct tree {
    unsigned dims;       /* 2 to TREE_AXES */
    unsigned leaf_level; /* floor(6 / dims) */
    unsigned planes;     /* the bits of a state less 1 */
    struct record_set nodes;
    uint32_t root;
    unsigned level;         /* of the root */
    wide corner[TREE_AXES]; /* its lowest */
};

/* An empty tree, which holds no memory yet. */
struct tree tree_start(ndlife_context *context, unsigned dims, unsigned states);
void tree_free(struct tree *tree);

static inline unsigned tree_children(const struct tree *tree) {
    return 1U << tree->dims;
}

static inline unsigned tree_leaf_cells(const struct tree *tree) {
    return 1U << tree->dims * tree->leaf_level;
}

/* The coordinate within a leaf of its cell with this index. */
static inline unsigned tree_leaf_offset(const struct tree *tree, unsigned cell, unsigned axis) {
    return cell >> axis * tree->leaf_level & ((1U << tree->leaf_level) - 1);
}

/* ---- Nodes ---- */

/* These give a node's number, which is 0 if it has no cells. `states` has one for each cell, x fastest. Bit k of a
 * child's index is set in the upper half of axis k, and the children must have the same level. */
ndlife_status tree_add_leaf(struct tree *tree, const uint8_t *states, uint32_t *node);
ndlife_status tree_add_branch(struct tree *tree, const uint32_t *children, uint32_t *node);

/* Of a node that is not empty. */
unsigned tree_level_of(const struct tree *tree, uint32_t node);
unsigned tree_lowest_state(const struct tree *tree, uint32_t node);
/* These take node 0 too. The population stops at UINT64_MAX. */
uint64_t tree_population(const struct tree *tree, uint32_t node);
uint32_t tree_child(const struct tree *tree, uint32_t branch, unsigned index);
uint64_t tree_leaf_mask(const struct tree *tree, uint32_t leaf);
void tree_leaf_states(const struct tree *tree, uint32_t leaf, uint8_t *states);

/* ---- Queries. Only the visits take time that grows with the cells. ---- */

/* NDLIFE_OUT_OF_RANGE if a cell is past int64. */
ndlife_status tree_bounds(const struct tree *tree, struct box *bounds);
/* How many cubes of a level, from the leaves' up, hold cells. It stops at UINT64_MAX. */
ndlife_status tree_count_cubes(const struct tree *tree, unsigned level, uint64_t *count);
/* A lower bound on the runs of cells along x. */
ndlife_status tree_count_runs(const struct tree *tree, uint64_t *count);

/* Hands over each distinct node under the root once, as a depth-first walk finishes them. `places` gives the place in
 * that order, from 1, of this node and the earlier ones, and 0 for node 0. */
typedef ndlife_status tree_node_fn(void *user, uint32_t node, const uint32_t *places);
ndlife_status tree_walk(const struct tree *tree, tree_node_fn *take, void *user);
/* Hands over each cube of a level that holds cells, with its lowest corner. */
typedef ndlife_status tree_cube_fn(void *user, uint32_t node, const wide *corner);
ndlife_status tree_visit_cubes(const struct tree *tree, unsigned level, tree_cube_fn *take, void *user);
/* Hands over the cells, which must be within int64, with zeros on any further axes up to `dims`. */
ndlife_status tree_visit(const struct tree *tree, unsigned dims, strips_fn *take, void *user);

#endif
