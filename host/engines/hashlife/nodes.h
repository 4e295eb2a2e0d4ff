/* The world as a tree of cubes, in which equal ones are stored once. engine.h defines levels and the root's place. */
#ifndef NDLIFE_ENGINES_HASHLIFE_NODES_H
#define NDLIFE_ENGINES_HASHLIFE_NODES_H

#include "engines/engine.h"
#include "engines/hashlife/leaf.h"
#include "engines/hashlife/table.h"

/* An index in the table of branches or, with LEAF_BIT, in that of leaves. 0 is the empty node of any level. */
typedef u32 node_id;
#define LEAF_BIT (UINT32_C(1) << 31)
#define NO_NODE UINT32_MAX

/* The root's cube is larger than int64's range. */
typedef __int128 coordinate;

enum { MOST_CHILDREN = 1 << TREE_MOST_DIMS, MOST_LEVELS = 68 /* a jump adds two to the 65 that cover int64 */ };

/* A branch is kept if it was under way when a jump stopped. The next collection then spares it and its results. */
enum { MOST_USES = 63, IS_KEPT };

/* A result is the central cube of half the side, some generations on. It is stored plus 1, so 0 is unknown. */
struct __attribute__((may_alias)) branch {
    u32 full_result;    /* after a quarter of the side's generations */
    u32 partial_result; /* after fewer, if `epoch` is that of the branch's level */
    u32 population;     /* saturating; 0 if not yet counted */
    uint16_t epoch;
    bool is_busy; /* a thread is computing a result */
    u8 uses;      /* of its results lately, up to MOST_USES; or IS_KEPT */
    node_id children[];
};

enum { BRANCHES, LEAVES, TABLES };

struct hashlife {
    struct table tables[TABLES];
    struct table added; /* the cells that wait for `prepare`, as leaves keyed by their corners */
    ndlife_context *context;
    unsigned dims, leaf_level;
    struct state_planes planes; /* of a leaf */
    struct leaf_rule rule;
    enum simd_level simd;
    node_id root;
    unsigned level;       /* the least that holds the cells, and above leaf_level */
    double alone_until;   /* the time before which jumps use one thread */
    unsigned collections; /* since a jump last ended */
    struct partial_step {
        u64 generations;
        uint16_t epoch; /* changes when they do */
    } partial_steps[MOST_LEVELS];
};

ALWAYS_INLINE struct record_shape branch_shape(unsigned dims) {
    return (struct record_shape){sizeof(struct branch) / sizeof(u64), (sizeof(node_id) << dims) / sizeof(u64)};
}

ALWAYS_INLINE struct branch *branch_in(unsigned dims, const struct hashlife *tree, node_id id) {
    return (struct branch *)(tree->tables[BRANCHES].records + id * (branch_shape(dims).data + branch_shape(dims).key));
}

/* Pointers into the tables last until a node is added. Those of the empty node lead to zeros. */
ALWAYS_INLINE struct branch *branch_at(const struct hashlife *tree, node_id id) {
    return branch_in(tree->dims, tree, id);
}

ALWAYS_INLINE const u64 *leaf_at(const struct hashlife *tree, node_id id) {
    return tree->tables[LEAVES].records + (id & ~LEAF_BIT) * tree->tables[LEAVES].shape.key;
}

static inline size_t leaf_bytes(const struct hashlife *tree) {
    return tree->tables[LEAVES].shape.key * sizeof(u64);
}

/* A node at its place in the lattice. */
struct cube {
    coordinate corner[TREE_MOST_DIMS];
    node_id id;
    unsigned level;
};

static inline coordinate cube_last(const struct cube *cube, unsigned axis) {
    return cube->corner[axis] + (((coordinate)1 << cube->level) - 1);
}

static inline struct cube cube_child(const struct hashlife *tree, const struct cube *cube, unsigned child) {
    struct cube part = {.id = branch_at(tree, cube->id)->children[child], .level = cube->level - 1};
    for (unsigned axis = 0; axis < tree->dims; axis++)
        part.corner[axis] = cube->corner[axis] + ((coordinate)(child >> axis & 1) << part.level);
    return part;
}

/* nodes.c */
ndlife_status hashlife_start(struct hashlife *tree, ndlife_context *context, const struct rule *rule);
void hashlife_free(struct hashlife *tree);
/* These never collect garbage, so ids stay valid. */
ndlife_status hashlife_leaf(struct hashlife *tree, const u64 *words, node_id *id);
ndlife_status hashlife_branch(struct hashlife *tree, const node_id *children, node_id *id);
struct cube cube_about_centre(const struct hashlife *tree, node_id id, unsigned level);
struct cube hashlife_root(const struct hashlife *tree);
/* Surrounds a root with empty space, up to a level. */
ndlife_status hashlife_widen(struct hashlife *tree, struct cube *root, unsigned level);
/* Takes any cube about the centre, above leaf_level, and trims the empty space around it. */
ndlife_status hashlife_set_root(struct hashlife *tree, node_id id, unsigned level);

/* Which sides of a box pass through a cube: bit 2k for the lower one on axis k, and the next for the upper. */
enum { OUTSIDE_THE_BOX = -1 };
/* An empty cube is outside every box. Sides at the ends of int64 cut nothing, since no cell is beyond them. */
int cube_cuts(const struct hashlife *tree, const struct cube *cube, const struct box *box);
/* Marks the cells of a leaf's cube that are in a box that it meets. */
void cube_mask(const struct hashlife *tree, const struct cube *cube, const struct box *box, u64 *mask);

/* collect.c */
/* Grows a full table, without collecting. */
ndlife_status hashlife_grow(struct hashlife *tree, struct table *table);
/* Grows the tables or collects garbage, which renumbers the nodes. It spares the root, the most used branches with
 * their results, and one more, whose id it updates. */
ndlife_status hashlife_make_room(struct hashlife *tree, node_id *spared);
/* Drops all but the root, and gives the memory back. */
void hashlife_shrink(struct hashlife *tree);

#endif
