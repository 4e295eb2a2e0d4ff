#include "engines/hashlife/nodes.h"

#include "base/memory.h"
#include "engines/rule_circuit.h"
#include "engines/table_circuit.h"

ndlife_status hashlife_start(struct hashlife *tree, ndlife_context *context, const struct rule *rule) {
    enum { FIRST_CAPACITY = 64 };
    unsigned dims = rule->dims;
    u32 countdown_planes = rule->dying_states ? 32 - (u32)__builtin_clz(rule->dying_states) : 0;
    struct state_planes planes = {rule_states(rule), countdown_planes, leaf_words(dims)};
    size_t words = (size_t)planes.stride * (1 + countdown_planes), rule_words;
    *tree = (struct hashlife){.tables = {{.shape = branch_shape(dims)}, {.shape = {.key = words}}},
                              .added = {.shape = {words, TREE_MOST_DIMS}},
                              .context = context,
                              .dims = dims,
                              .leaf_level = leaf_level(dims),
                              .planes = planes,
                              .rule = {.variant = tile_variant_for(rule), .planes = planes},
                              .level = leaf_level(dims) + 1};
    TRY(simd_level(context, &tree->simd));
    tree->rule.words = (rule->has_table ? table_circuit_words : rule_circuit_words)(context, rule, &rule_words);
    if (!tree->rule.words) return NDLIFE_OUT_OF_MEMORY;
    TRY(table_resize(context, &tree->tables[BRANCHES], FIRST_CAPACITY));
    return table_resize(context, &tree->tables[LEAVES], FIRST_CAPACITY);
}

void hashlife_free(struct hashlife *tree) {
    for (unsigned i = 0; i < TABLES; i++) table_free(tree->context, &tree->tables[i]);
    table_free(tree->context, &tree->added);
    memory_free(tree->context, tree->rule.words);
}

static ndlife_status put_node(struct hashlife *tree, struct table *table, const void *key, node_id *id) {
    *id = 0;
    if (key_is_zero(key, table->shape.key)) return NDLIFE_OK;
    if (table->count == table->capacity) TRY(hashlife_grow(tree, table));
    return table_put(tree->context, table, key, id);
}

ndlife_status hashlife_leaf(struct hashlife *tree, const u64 *words, node_id *id) {
    TRY(put_node(tree, &tree->tables[LEAVES], words, id));
    if (*id) *id |= LEAF_BIT;
    return NDLIFE_OK;
}

ndlife_status hashlife_branch(struct hashlife *tree, const node_id *children, node_id *id) {
    return put_node(tree, &tree->tables[BRANCHES], children, id);
}

struct cube cube_about_centre(const struct hashlife *tree, node_id id, unsigned level) {
    struct cube cube = {.id = id, .level = level};
    for (unsigned axis = 0; axis < tree->dims; axis++)
        cube.corner[axis] = tree_centre(tree->dims, axis) - ((coordinate)1 << (level - 1));
    return cube;
}

struct cube hashlife_root(const struct hashlife *tree) {
    return cube_about_centre(tree, tree->root, tree->level);
}

ndlife_status hashlife_widen(struct hashlife *tree, struct cube *root, unsigned level) {
    unsigned last = (1U << tree->dims) - 1;
    while (root->level < level) {
        node_id children[MOST_CHILDREN], id;
        for (unsigned child = 0; child <= last; child++) {
            node_id around[MOST_CHILDREN] = {0};
            around[last - child] = branch_at(tree, root->id)->children[child];
            TRY(hashlife_branch(tree, around, &children[child]));
        }
        TRY(hashlife_branch(tree, children, &id));
        *root = cube_about_centre(tree, id, root->level + 1);
    }
    return NDLIFE_OK;
}

/* Finds the grandchildren at a branch's centre, and says whether all the others are empty. */
static bool is_central(const struct hashlife *tree, node_id id, node_id *inner) {
    unsigned last = (1U << tree->dims) - 1;
    for (unsigned child = 0; child <= last; child++) {
        const node_id *parts = branch_at(tree, branch_at(tree, id)->children[child])->children;
        for (unsigned part = 0; part <= last; part++)
            if (parts[part] && part != last - child) return false;
        inner[child] = parts[last - child];
    }
    return true;
}

ndlife_status hashlife_set_root(struct hashlife *tree, node_id id, unsigned level) {
    for (node_id inner[MOST_CHILDREN]; level > tree->leaf_level + 1 && is_central(tree, id, inner); level--)
        TRY(hashlife_branch(tree, inner, &id));
    tree->root = id;
    tree->level = level;
    return NDLIFE_OK;
}

int cube_cuts(const struct hashlife *tree, const struct cube *cube, const struct box *box) {
    if (!cube->id) return OUTSIDE_THE_BOX;
    int cuts = 0;
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        coordinate first = cube->corner[axis], last = cube_last(cube, axis);
        int64_t min = box->min[axis], max = box->max[axis];
        if (first > max || last < min || min > max) return OUTSIDE_THE_BOX;
        cuts |= ((first < min && min > INT64_MIN) | (last > max && max < INT64_MAX) << 1) << 2 * axis;
    }
    return cuts;
}

void cube_mask(const struct hashlife *tree, const struct cube *cube, const struct box *box, u64 *mask) {
    memset(mask, 0xff, tree->planes.stride * sizeof *mask);
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        coordinate first = cube->corner[axis], last = cube_last(cube, axis);
        if (first >= box->min[axis] && last <= box->max[axis]) continue;
        u32 low = (u32)(MAX(first, box->min[axis]) - first), high = (u32)(MIN(last, box->max[axis]) - first);
        for (u32 index = 0; index < tree->planes.stride; index++)
            mask[index] &= field_mask(leaf_field(tree->dims, axis), low, high, index);
    }
}
