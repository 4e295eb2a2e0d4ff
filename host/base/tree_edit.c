#include "base/tree_edit.h"

#include "base/memory.h"

/* A function from nodes to nodes, which is worked out once for each. */
struct mapping {
    struct tree *tree;
    ndlife_status (*work_out)(struct mapping *mapping, uint32_t node, uint32_t *image);
    const void *argument;
    uint32_t *images; /* each plus 1, or 0 if it is not known */
    size_t capacity;
};

static ndlife_status map_node(struct mapping *mapping, uint32_t node, uint32_t *image) {
    *image = 0;
    if (!node) return NDLIFE_OK;
    if (node >= mapping->capacity) {
        const struct record_set *nodes = &mapping->tree->nodes;
        uint32_t *grown = memory_resize(nodes->context, mapping->images, nodes->capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        mapping->images = grown;
        mapping->capacity = nodes->capacity;
    }
    if (!mapping->images[node]) {
        TRY(mapping->work_out(mapping, node, image));
        mapping->images[node] = *image + 1;
    }
    *image = mapping->images[node] - 1;
    return NDLIFE_OK;
}

static ndlife_status map_root(struct mapping mapping) {
    struct tree *tree = mapping.tree;
    ndlife_status status = map_node(&mapping, tree->root, &tree->root);
    memory_free(tree->nodes.context, mapping.images);
    return status;
}

/* ---- Shifting ---- */

static ndlife_status shift_leaves(struct tree *tree, uint32_t node, const wide *offset, uint32_t *image) {
    uint8_t from[TREE_CHILDREN][TREE_LEAF_CELLS] = {0}, to[TREE_LEAF_CELLS];
    unsigned bits = tree->leaf_level, last = (1U << bits) - 1;
    for (unsigned i = 0; i < tree_children(tree); i++) tree_leaf_states(tree, tree_child(tree, node, i), from[i]);
    for (unsigned cell = 0; cell < tree_leaf_cells(tree); cell++) {
        unsigned child = 0, source = 0;
        for (unsigned axis = 0; axis < tree->dims; axis++) {
            unsigned at = tree_leaf_offset(tree, cell, axis) + ((unsigned)offset[axis] & last);
            child |= at >> bits << axis;
            source |= (at & last) << axis * bits;
        }
        to[cell] = from[child][source];
    }
    return tree_add_leaf(tree, to, image);
}

/* The cube of half a node's side that lies at an offset from its corner. The offset is taken modulo that side. */
static ndlife_status shift_node(struct mapping *mapping, uint32_t node, uint32_t *image) {
    struct tree *tree = mapping->tree;
    const wide *offset = mapping->argument;
    unsigned level = tree_level_of(tree, node) - 1;
    if (level == tree->leaf_level) return shift_leaves(tree, node, offset, image);
    unsigned skipped = 0, unaligned = 0; /* axes on which the offset has a quarter of the side, and has less */
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        skipped |= (unsigned)(offset[axis] >> (level - 1) & 1) << axis;
        unaligned |= (unsigned)((offset[axis] & (((wide)1 << (level - 1)) - 1)) != 0) << axis;
    }
    uint32_t children[TREE_CHILDREN];
    for (unsigned i = 0; i < tree_children(tree); i++) {
        uint32_t around[TREE_CHILDREN] = {0}, block;
        for (unsigned k = 0; k < tree_children(tree); k++) {
            unsigned high = (i & k) | (skipped & (i | k)), low = i ^ k ^ skipped; /* the sum, on every axis at once */
            if (!(k & ~unaligned)) around[k] = tree_child(tree, tree_child(tree, node, high), low);
        }
        children[i] = around[0];
        if (!unaligned) continue;
        TRY(tree_add_branch(tree, around, &block));
        TRY(map_node(mapping, block, &children[i]));
    }
    return tree_add_branch(tree, children, image);
}

/* Doubles the root's side, upwards. */
static ndlife_status widen(struct tree *tree) {
    uint32_t children[TREE_CHILDREN] = {tree->root};
    tree->level++;
    return tree_add_branch(tree, children, &tree->root);
}

/* The node of this level that holds a position. */
static uint32_t node_at(const struct tree *tree, const wide *position, unsigned level) {
    uint32_t node = tree->root;
    for (unsigned axis = 0; axis < tree->dims; axis++)
        if ((position[axis] - tree->corner[axis]) >> tree->level) return 0;
    for (unsigned above = tree->level; above > level; above--) {
        unsigned index = 0;
        for (unsigned axis = 0; axis < tree->dims; axis++)
            index |= (unsigned)((position[axis] - tree->corner[axis]) >> (above - 1) & 1) << axis;
        node = tree_child(tree, node, index);
    }
    return node;
}

ndlife_status tree_reframe(struct tree *tree, const wide *corner, unsigned level) {
    while (tree->level < level) TRY(widen(tree));
    uint32_t around[TREE_CHILDREN];
    wide offset[TREE_AXES], position[TREE_AXES] = {0};
    for (unsigned i = 0; i < tree_children(tree); i++) {
        for (unsigned axis = 0; axis < tree->dims; axis++)
            position[axis] = corner[axis] + ((wide)(i >> axis & 1) << level);
        around[i] = node_at(tree, position, level);
    }
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        offset[axis] = corner[axis] - tree->corner[axis];
        tree->corner[axis] = corner[axis];
    }
    tree->level = level;
    TRY(tree_add_branch(tree, around, &tree->root));
    return map_root((struct mapping){tree, shift_node, .argument = offset});
}

ndlife_status tree_centre_on(struct tree *tree, const int64_t *centre) {
    struct box bounds;
    TRY(tree_bounds(tree, &bounds));
    wide reach = 0, corner[TREE_AXES] = {0};
    for (unsigned axis = 0; tree->root && axis < tree->dims; axis++)
        reach = MAX(reach, MAX((wide)centre[axis] - bounds.min[axis], (wide)bounds.max[axis] - centre[axis] + 1));
    unsigned level = tree->leaf_level + 1;
    while ((wide)1 << (level - 1) < reach) level++;
    for (unsigned axis = 0; axis < tree->dims; axis++) corner[axis] = centre[axis] - ((wide)1 << (level - 1));
    return tree_reframe(tree, corner, level);
}

/* ---- Cropping ---- */

/* A plane across an axis, before this offset from the root's corner. It meets every node that it cuts alike. */
struct cut {
    unsigned axis;
    wide offset;
    bool keeps_upper;
};

static ndlife_status cut_node(struct mapping *mapping, uint32_t node, uint32_t *image) {
    struct tree *tree = mapping->tree;
    const struct cut *cut = mapping->argument;
    unsigned level = tree_level_of(tree, node);
    wide offset = cut->offset & (((wide)1 << level) - 1);
    if (level == tree->leaf_level) {
        uint8_t states[TREE_LEAF_CELLS];
        tree_leaf_states(tree, node, states);
        for (unsigned cell = 0; cell < tree_leaf_cells(tree); cell++)
            if ((tree_leaf_offset(tree, cell, cut->axis) >= offset) != cut->keeps_upper) states[cell] = 0;
        return tree_add_leaf(tree, states, image);
    }
    uint32_t children[TREE_CHILDREN];
    for (unsigned i = 0; i < tree_children(tree); i++) {
        bool is_upper = i >> cut->axis & 1;
        children[i] = tree_child(tree, node, i);
        if (is_upper == offset >> (level - 1))
            TRY(map_node(mapping, children[i], &children[i]));
        else if (is_upper != cut->keeps_upper)
            children[i] = 0;
    }
    return tree_add_branch(tree, children, image);
}

static ndlife_status cut_tree(struct tree *tree, struct cut cut) {
    if (cut.offset > 0 && cut.offset < (wide)1 << tree->level)
        return map_root((struct mapping){tree, cut_node, .argument = &cut});
    if ((cut.offset <= 0) != cut.keeps_upper) tree->root = 0;
    return NDLIFE_OK;
}

ndlife_status tree_crop(struct tree *tree, const struct box *box) {
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        TRY(cut_tree(tree, (struct cut){axis, box->min[axis] - tree->corner[axis], true}));
        TRY(cut_tree(tree, (struct cut){axis, (wide)box->max[axis] + 1 - tree->corner[axis], false}));
    }
    return NDLIFE_OK;
}

/* ---- Turning ---- */

/* Of a child or a leaf's cell, whose index has so many bits for each axis. */
static unsigned turn_index(const struct turn *turn, unsigned dims, unsigned bits, unsigned index) {
    unsigned turned = 0, last = (1U << bits) - 1;
    for (unsigned axis = 0; axis < dims; axis++)
        turned |= ((index >> turn->from[axis] * bits ^ (turn->negates[axis] ? last : 0)) & last) << axis * bits;
    return turned;
}

static ndlife_status turn_node(struct mapping *mapping, uint32_t node, uint32_t *image) {
    struct tree *tree = mapping->tree;
    const struct turn *turn = mapping->argument;
    if (tree_level_of(tree, node) == tree->leaf_level) {
        uint8_t from[TREE_LEAF_CELLS], to[TREE_LEAF_CELLS];
        tree_leaf_states(tree, node, from);
        for (unsigned cell = 0; cell < tree_leaf_cells(tree); cell++)
            to[turn_index(turn, tree->dims, tree->leaf_level, cell)] = from[cell];
        return tree_add_leaf(tree, to, image);
    }
    uint32_t children[TREE_CHILDREN];
    for (unsigned i = 0; i < tree_children(tree); i++)
        TRY(map_node(mapping, tree_child(tree, node, i), &children[turn_index(turn, tree->dims, 1, i)]));
    return tree_add_branch(tree, children, image);
}

ndlife_status tree_transform(struct tree *tree, const struct transform *transform) {
    struct box bounds;
    TRY(tree_bounds(tree, &bounds));
    if (tree->root) TRY(transform_box(tree->nodes.context, transform, &bounds));
    const struct tree before = *tree;
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        wide corner = before.corner[transform->turn.from[axis]];
        if (transform->turn.negates[axis]) corner = 1 - corner - ((wide)1 << tree->level);
        tree->corner[axis] = corner + transform->offset[axis];
    }
    return map_root((struct mapping){tree, turn_node, .argument = &transform->turn});
}
