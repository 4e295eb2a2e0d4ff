/* Trees to and from the form of engine.h, whose leaves are smaller than ours, and from one engine to another. A node
 * below our leaves is kept as a leaf with its cells in the lowest corner. */
#include "base/memory.h"
#include "engines/hashlife/operations.h"

enum { MOST_SMALL_CELLS = 256 };

/* Where the upper halves that a child's index names begin, in the leaf of a node of this level. */
static u32 child_bit(const struct hashlife *tree, unsigned level, unsigned child) {
    u32 bit = 0;
    for (unsigned axis = 0; axis < tree->dims; axis++)
        bit |= (child >> axis & 1) << (axis * tree->leaf_level + level - 1);
    return bit;
}

/* The bit of a small leaf's cell, counted x fastest. */
static u32 cell_bit(const struct hashlife *tree, unsigned level, u32 cell) {
    u32 bit = 0;
    for (unsigned axis = 0; axis < tree->dims; axis++)
        bit |= (cell >> axis * level & ((1U << level) - 1)) << axis * tree->leaf_level;
    return bit;
}

struct saving {
    struct hashlife *tree;
    unsigned leaf_level;
    node_put_fn *put;
    void *user;
    uint64_t count;
    struct table branches; /* from an id to its number */
    struct table small;    /* from a leaf's words and then a level, to its number */
    struct watch watch;
};

static ndlife_status put_node(struct saving *saving, const struct tree_node *node, struct table *table, const u64 *key,
                              uint64_t *number) {
    u32 index;
    TRY(watch_tick(&saving->watch, 256));
    TRY(table_put(saving->tree->context, table, key, &index));
    *number = *table_data(table, index) = ++saving->count;
    return saving->put(saving->user, node);
}

static void take_child(const struct hashlife *tree, const u64 *words, unsigned level, unsigned child, u64 *part) {
    u32 bit = child_bit(tree, level, child), stride = tree->planes.stride;
    memset(part, 0, leaf_bytes(tree));
    for (u32 index = 0; index + bit / 64 < stride; index++) {
        u64 mask = ~0UL;
        for (unsigned axis = 0; axis < tree->dims; axis++)
            mask &= field_mask(leaf_field(tree->dims, axis), 0, (1U << (level - 1)) - 1, index);
        for (u32 at = index; mask && at < leaf_bytes(tree) / sizeof *part; at += stride)
            part[at] = words[at + bit / 64] >> bit % 64 & mask;
    }
}

/* `key` has the words, and room for two more. */
/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status save_small(struct saving *saving, u64 *key, unsigned level, uint64_t *number) {
    const struct hashlife *tree = saving->tree;
    size_t words = leaf_bytes(tree) / sizeof *key;
    key[words] = key[words + 1] = level;
    u32 known = table_find(&saving->small, key);
    *number = known ? *table_data(&saving->small, known) : 0;
    if (known || key_is_zero(key, words)) return NDLIFE_OK;
    uint8_t states[MOST_SMALL_CELLS];
    struct tree_node node = {.level = level, .states = level == saving->leaf_level ? states : NULL};
    for (u32 cell = 0; node.states && cell < 1U << level * tree->dims; cell++) {
        u32 bit = cell_bit(tree, level, cell);
        bool is_occupied = occupied_cells(tree->planes, key + bit / 64) >> bit % 64 & 1;
        states[cell] = is_occupied ? (uint8_t)cells_like(tree->planes, key + bit / 64, bit % 64).state : 0;
    }
    for (unsigned child = 0; !node.states && child < 1U << tree->dims; child++) {
        u64 part[MOST_LEAF_WORDS + 2];
        take_child(tree, key, level, child, part);
        TRY(save_small(saving, part, level - 1, &node.children[child]));
    }
    return put_node(saving, &node, &saving->small, key, number);
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status save_node(struct saving *saving, node_id id, unsigned level, uint64_t *number) {
    const struct hashlife *tree = saving->tree;
    if (id & LEAF_BIT) {
        u64 words[MOST_LEAF_WORDS + 2];
        memcpy(words, leaf_at(tree, id), leaf_bytes(tree));
        return save_small(saving, words, level, number);
    }
    const u64 key[] = {id, 0};
    u32 known = id ? table_find(&saving->branches, key) : 0;
    *number = known ? *table_data(&saving->branches, known) : 0;
    if (known || !id) return NDLIFE_OK;
    struct tree_node node = {.level = level};
    for (unsigned child = 0; child < 1U << tree->dims; child++)
        TRY(save_node(saving, branch_at(tree, id)->children[child], level - 1, &node.children[child]));
    return put_node(saving, &node, &saving->branches, key, number);
}

ndlife_status hashlife_save(struct engine *engine, unsigned leaf_level, node_put_fn *put, void *user) {
    struct hashlife *tree = tree_of(engine);
    struct saving saving = {.tree = tree,
                            .leaf_level = leaf_level,
                            .put = put,
                            .user = user,
                            .branches = {.shape = {1, 2}},
                            .small = {.shape = {1, tree->tables[LEAVES].shape.key + 2}},
                            .watch = {.context = tree->context}};
    uint64_t root;
    ndlife_status status = save_node(&saving, tree->root, tree->level, &root);
    table_free(tree->context, &saving.branches);
    table_free(tree->context, &saving.small);
    return status;
}

struct loading {
    struct hashlife *tree;
    const char **flaw;
    struct loaded {
        node_id id;
        unsigned level;
    } * nodes; /* by number */
    size_t count, capacity;
};

static ndlife_status refuse(struct loading *loading, const char *flaw) {
    *loading->flaw = flaw;
    return FAIL(loading->tree->context, NDLIFE_BAD_INPUT, "%s", flaw);
}

static ndlife_status load_leaf(struct loading *loading, const struct tree_node *node, node_id *id) {
    struct hashlife *tree = loading->tree;
    if (node->level > tree_most_leaf_level(tree->dims)) return refuse(loading, "a leaf is too large");
    u64 words[MOST_LEAF_WORDS];
    memset(words, 0, leaf_bytes(tree));
    u32 cells = 1U << node->level * tree->dims, side = 1U << node->level;
    for (u32 first = 0; first < cells; first += side) {
        u32 bit = cell_bit(tree, node->level, first);
        for (const uint8_t *state = node->states + first; state < node->states + first + side; state++, bit++) {
            words[bit / 64] |= (u64)(*state == 1) << bit % 64;
            if (*state >= tree->planes.states) return refuse(loading, "a cell is in a state that the rule lacks");
            if (*state > 1) leaf_add(tree->planes, words + bit / 64, UINT64_C(1) << bit % 64, *state);
        }
    }
    return hashlife_leaf(tree, words, id);
}

static ndlife_status load_branch(struct loading *loading, const struct tree_node *node, node_id *id) {
    struct hashlife *tree = loading->tree;
    node_id children[MOST_CHILDREN];
    for (unsigned child = 0; child < 1U << tree->dims; child++) {
        uint64_t number = node->children[child];
        if (number > loading->count) return refuse(loading, "a node comes before its child");
        if (number && loading->nodes[number - 1].level + 1 != node->level)
            return refuse(loading, "a node's child has the wrong level");
        children[child] = number ? loading->nodes[number - 1].id : 0;
    }
    if (node->level > tree->leaf_level) return hashlife_branch(tree, children, id);
    u64 words[MOST_LEAF_WORDS];
    memset(words, 0, leaf_bytes(tree));
    for (unsigned child = 0; child < 1U << tree->dims; child++) {
        u32 bit = child_bit(tree, node->level, child);
        const u64 *part = leaf_at(tree, children[child]);
        for (size_t i = bit / 64; i < leaf_bytes(tree) / sizeof *words; i++) words[i] |= part[i - bit / 64] << bit % 64;
    }
    return hashlife_leaf(tree, words, id);
}

static ndlife_status load_node(struct loading *loading, const struct tree_node *node) {
    if (node->level > TREE_MOST_LEVEL) return refuse(loading, "a node's level is too high");
    if (loading->count == loading->capacity) {
        size_t capacity = 2 * loading->capacity + 64;
        struct loaded *nodes = memory_resize(loading->tree->context, loading->nodes, capacity, sizeof *nodes);
        if (!nodes) return NDLIFE_OUT_OF_MEMORY;
        loading->nodes = nodes;
        loading->capacity = capacity;
    }
    struct loaded loaded = {.level = node->level};
    TRY((node->states ? load_leaf : load_branch)(loading, node, &loaded.id));
    loading->nodes[loading->count++] = loaded;
    return NDLIFE_OK;
}

/* Each part of a small root goes to the inner corner of a leaf. */
static ndlife_status surround_small_root(struct hashlife *tree, struct loaded *root) {
    unsigned last = (1U << tree->dims) - 1;
    node_id children[MOST_CHILDREN];
    for (unsigned child = 0; child <= last; child++) {
        u64 part[MOST_LEAF_WORDS], words[MOST_LEAF_WORDS] = {0};
        u32 bit = 0;
        for (unsigned level = root->level; level <= tree->leaf_level; level++)
            bit |= child_bit(tree, level, last - child);
        take_child(tree, leaf_at(tree, root->id), root->level, child, part);
        for (size_t i = bit / 64; i < leaf_bytes(tree) / sizeof *words; i++) words[i] = part[i - bit / 64] << bit % 64;
        TRY(hashlife_leaf(tree, words, &children[child]));
    }
    root->level = tree->leaf_level + 1;
    return hashlife_branch(tree, children, &root->id);
}

static ndlife_status load_nodes(struct loading *loading, node_take_fn *take, void *user) {
    struct hashlife *tree = loading->tree;
    struct watch watch = {.context = tree->context};
    for (;;) {
        struct tree_node node = {0};
        TRY(take(user, &node));
        if (!node.level) break;
        TRY(watch_tick(&watch, 64));
        TRY(load_node(loading, &node));
    }
    if (!loading->count) return NDLIFE_OK;
    struct loaded root = loading->nodes[loading->count - 1];
    if (root.level <= tree->leaf_level) TRY(surround_small_root(tree, &root));
    struct cube cube = cube_about_centre(tree, root.id, root.level);
    ndlife_status status = hashlife_check_range(tree, &cube);
    if (status == NDLIFE_OUT_OF_RANGE) return refuse(loading, "a cell is past the range of int64 coordinates");
    return status ? status : hashlife_set_root(tree, root.id, root.level);
}

ndlife_status hashlife_load(struct engine *engine, node_take_fn *take, void *user, const char **flaw) {
    struct loading loading = {.tree = tree_of(engine), .flaw = flaw};
    ndlife_status status = load_nodes(&loading, take, user);
    memory_free(engine->context, loading.nodes);
    return status;
}

struct copying {
    const struct hashlife *from;
    struct hashlife *to;
    struct table copies; /* from a branch's id to that of its copy */
    struct watch watch;
};

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status copy_node(struct copying *copying, node_id id, node_id *copy) {
    if (!id || id & LEAF_BIT) return hashlife_leaf(copying->to, leaf_at(copying->from, id), copy);
    const u64 key[] = {id, 0};
    u32 index = table_find(&copying->copies, key);
    if (!index) {
        node_id children[MOST_CHILDREN];
        TRY(watch_tick(&copying->watch, 64));
        for (unsigned child = 0; child < 1U << copying->from->dims; child++)
            TRY(copy_node(copying, branch_at(copying->from, id)->children[child], &children[child]));
        TRY(hashlife_branch(copying->to, children, copy));
        TRY(table_put(copying->to->context, &copying->copies, key, &index));
        *table_data(&copying->copies, index) = *copy;
    }
    *copy = (node_id)*table_data(&copying->copies, index);
    return NDLIFE_OK;
}

ndlife_status hashlife_copy(struct engine *engine, struct engine *empty) {
    struct copying copying = {tree_of(engine), tree_of(empty), {.shape = {1, 2}}, {.context = empty->context}};
    node_id root;
    ndlife_status status = copy_node(&copying, copying.from->root, &root);
    table_free(empty->context, &copying.copies);
    return status ? status : hashlife_set_root(copying.to, root, copying.from->level);
}
