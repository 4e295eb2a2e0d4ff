#include "formats/binary/snapshot_tree.h"

#include "base/memory.h"
#include "base/tree_edit.h"
#include "base/varint.h"

enum { HIGHEST_LEVEL = 64 };

/* ---- Writing ---- */

static ndlife_status note_place(void *nodes, uint32_t node, const uint32_t *places) {
    *(uint64_t *)nodes = places[node];
    return NDLIFE_OK;
}

ndlife_status snapshot_tree_prepare(struct tree *tree, uint64_t *nodes) {
    bool fits = tree->level <= HIGHEST_LEVEL;
    wide lowest[TREE_AXES];
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        lowest[axis] = INT64_MIN;
        fits &= tree->corner[axis] >= INT64_MIN;
    }
    if (!fits) TRY(tree_reframe(tree, lowest, HIGHEST_LEVEL));
    return tree_walk(tree, note_place, nodes);
}

struct writer {
    const struct tree *tree;
    number_put_fn *put;
    void *user;
};

static ndlife_status put_leaf(const struct writer *writer, uint32_t leaf) {
    const struct tree *tree = writer->tree;
    TRY(writer->put(writer->user, 0));
    TRY(writer->put(writer->user, tree_leaf_mask(tree, leaf)));
    if (!tree->planes) return NDLIFE_OK;
    uint8_t states[TREE_LEAF_CELLS];
    tree_leaf_states(tree, leaf, states);
    for (unsigned cell = 0; cell < tree_leaf_cells(tree); cell++)
        if (states[cell]) TRY(writer->put(writer->user, states[cell] - 1U));
    return NDLIFE_OK;
}

static ndlife_status put_node(void *user, uint32_t node, const uint32_t *places) {
    const struct writer *writer = user;
    const struct tree *tree = writer->tree;
    if (tree_level_of(tree, node) == tree->leaf_level) return put_leaf(writer, node);
    unsigned count = 0;
    for (unsigned i = 0; i < tree_children(tree); i++) count += tree_child(tree, node, i) != 0;
    TRY(writer->put(writer->user, count));
    for (unsigned i = 0, next = 0; i < tree_children(tree); i++) {
        uint32_t child = tree_child(tree, node, i);
        if (!child) continue;
        TRY(writer->put(writer->user, i - next));
        TRY(writer->put(writer->user, places[node] - places[child] - 1));
        next = i + 1;
    }
    return NDLIFE_OK;
}

ndlife_status snapshot_tree_put(const struct tree *tree, number_put_fn *put, void *user) {
    TRY(tree_walk(tree, put_node, &(struct writer){tree, put, user}));
    for (unsigned axis = 0; axis < tree->dims; axis++) TRY(put(user, zigzag_encode((uint64_t)tree->corner[axis])));
    return NDLIFE_OK;
}

/* ---- Reading ---- */

struct reader {
    struct snapshot_input *input;
    const struct snapshot_header *header;
    struct sink *sink;
    number_take_fn *take;
    void *user;
    struct tree tree;
    uint32_t *nodes; /* the tree's number for each of the file's */
    size_t count, capacity;
};

static ndlife_status take_leaf(struct reader *reader, uint32_t *node) {
    uint64_t mask;
    uint8_t states[TREE_LEAF_CELLS] = {0};
    TRY(reader->take(reader->user, &mask));
    if (!mask || mask >> 1 >> (tree_leaf_cells(&reader->tree) - 1))
        return input_refuse(reader->input, "a leaf of its tree is impossible");
    for (; mask; mask &= mask - 1) {
        uint64_t decay = 0;
        unsigned state;
        if (reader->header->states > 2) TRY(reader->take(reader->user, &decay));
        if (decay >= reader->header->states - 1) return input_refuse(reader->input, "a state is impossible");
        TRY(sink_state_of(reader->sink, reader->input->source, (int64_t)decay + 1, &state));
        states[__builtin_ctzll(mask)] = (uint8_t)state;
    }
    return tree_add_leaf(&reader->tree, states, node);
}

static ndlife_status take_branch(struct reader *reader, uint64_t count, uint32_t *node) {
    struct tree *tree = &reader->tree;
    uint32_t children[TREE_CHILDREN] = {0};
    for (uint64_t next = 0, level = 0, gap, link; count--; next++) {
        TRY(reader->take(reader->user, &gap));
        TRY(reader->take(reader->user, &link));
        if (gap >= tree_children(tree) - next || link >= reader->count)
            return input_refuse(reader->input, "a node of its tree has an impossible child");
        next += gap;
        children[next] = reader->nodes[reader->count - 1 - link];
        if (!level) level = tree_level_of(tree, children[next]);
        if (level != tree_level_of(tree, children[next]) || level == HIGHEST_LEVEL)
            return input_refuse(reader->input, "a node of its tree has an impossible level");
    }
    return tree_add_branch(tree, children, node);
}

static ndlife_status take_node(struct reader *reader) {
    if (reader->count == reader->capacity) {
        size_t capacity = 2 * reader->capacity + 64;
        uint32_t *grown = memory_resize(reader->tree.nodes.context, reader->nodes, capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        reader->nodes = grown;
        reader->capacity = capacity;
    }
    uint64_t children;
    TRY(reader->take(reader->user, &children));
    TRY(children ? take_branch(reader, children, &reader->tree.root) : take_leaf(reader, &reader->tree.root));
    reader->nodes[reader->count++] = reader->tree.root;
    return NDLIFE_OK;
}

static ndlife_status take_tree(struct reader *reader) {
    struct tree *tree = &reader->tree;
    while (reader->count < reader->header->records) TRY(take_node(reader));
    if (!tree->root) return input_refuse(reader->input, "its tree has no root");
    tree->level = tree_level_of(tree, tree->root);
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        uint64_t code;
        TRY(reader->take(reader->user, &code));
        tree->corner[axis] = (int64_t)zigzag_decode(code);
    }
    return sink_put_tree(reader->sink, reader->input->source, tree);
}

ndlife_status snapshot_tree_take(struct snapshot_input *input, const struct snapshot_header *header, struct sink *sink,
                                 number_take_fn *take, void *user) {
    ndlife_context *context = input->source->context;
    struct reader reader = {input, header, sink,
                            take,  user,   .tree = tree_start(context, header->dims, ndlife_world_states(sink->world))};
    ndlife_status status = take_tree(&reader);
    memory_free(context, reader.nodes);
    tree_free(&reader.tree);
    return status;
}
