#include "world/trees.h"

#include "base/memory.h"
#include "base/tree_edit.h"
#include "common/hash.h"
#include "world/edit.h"
#include "world/placement.h"

#include <inttypes.h>
#include <limits.h>

_Static_assert((int)TREE_AXES == TREE_MOST_DIMS, "every engine's tree can be exchanged");

/* Processes cannot share a tree. */
const struct engine_type *world_tree_engine(const ndlife_world *world) {
    if (world->context->part_count && world_has_choice(world)) return NULL;
    for (unsigned i = 0; i < ENGINE_TYPES; i++)
        if (world->placement.allowed >> i & 1 && engine_types[i]->tree) return engine_types[i];
    return NULL;
}

/* ---- From an engine ---- */

/* The engine's nodes are distinct and not empty, so they keep their numbers. */
static ndlife_status put_node(void *user, const struct tree_node *node) {
    struct tree *tree = user;
    tree->level = node->level;
    if (node->states) return tree_add_leaf(tree, node->states, &tree->root);
    uint32_t children[TREE_CHILDREN];
    for (unsigned i = 0; i < tree_children(tree); i++) children[i] = (uint32_t)node->children[i];
    return tree_add_branch(tree, children, &tree->root);
}

ndlife_status world_get_tree(ndlife_world *world, const struct box *box, ndlife_context *context, struct tree *tree) {
    *tree = tree_start(context, world->rule.dims, rule_states(&world->rule));
    TRY(world_ensure_engine(world, 0));
    TRY(world->engine->type->tree->save(world->engine, tree->leaf_level, put_node, tree));
    for (unsigned axis = 0; axis < tree->dims; axis++)
        tree->corner[axis] = tree_centre(tree->dims, axis) - ((wide)1 << (tree->level - 1));
    return box_covers(box, tree->dims, &world->bounds) ? NDLIFE_OK : tree_crop(tree, box);
}

struct hasher {
    unsigned dims, leaf_level;
    uint64_t hash;
};

static ndlife_status hash_node(void *user, const struct tree_node *node) {
    struct hasher *hasher = user;
    for (unsigned i = 0; i < 1U << hasher->dims * (node->states ? hasher->leaf_level : 1); i++)
        hasher->hash = digest_step(hasher->hash, node->states ? node->states[i] : node->children[i]);
    return NDLIFE_OK;
}

ndlife_status world_hash_tree(ndlife_world *world, uint64_t *hash) {
    struct hasher hasher = {world->rule.dims, tree_most_leaf_level(world->rule.dims), 0};
    TRY(world->engine->type->tree->save(world->engine, hasher.leaf_level, hash_node, &hasher));
    *hash = hasher.hash;
    return NDLIFE_OK;
}

/* ---- To an engine ---- */

struct node_list {
    const struct tree *tree;
    uint32_t taken;
    uint8_t states[TREE_LEAF_CELLS];
};

static ndlife_status take_node(void *user, struct tree_node *node) {
    struct node_list *list = user;
    const struct tree *tree = list->tree;
    *node = (struct tree_node){0};
    if (list->taken == tree->root) return NDLIFE_OK;
    node->level = tree_level_of(tree, ++list->taken);
    if (node->level == tree->leaf_level) {
        tree_leaf_states(tree, list->taken, list->states);
        node->states = list->states;
    }
    for (unsigned i = 0; !node->states && i < tree_children(tree); i++)
        node->children[i] = tree_child(tree, list->taken, i);
    return NDLIFE_OK;
}

ndlife_status world_set_tree(ndlife_world *world, struct tree *tree) {
    if (!tree->root) return NDLIFE_OK;
    const struct engine_type *type = world_tree_engine(world);
    int64_t centre[TREE_AXES];
    for (unsigned axis = 0; axis < tree->dims; axis++) centre[axis] = tree_centre(tree->dims, axis);
    TRY(tree_centre_on(tree, centre));
    struct engine *engine;
    const char *flaw = NULL;
    TRY(engine_new(type, world->context, &world->rule, &engine));
    ndlife_status status = type->tree->load(engine, take_node, &(struct node_list){.tree = tree}, &flaw);
    engine_free(status ? engine : world->engine);
    if (flaw) return FAIL(world->context, status, "%s", flaw);
    TRY(status);
    world->engine = engine;
    world->placement.began_as_tree = true;
    world->bounds = whole_lattice;
    return world_begin_edit(world);
}

ndlife_status world_list_tree(const ndlife_world *world, const struct tree *tree, strips_fn *take, void *user) {
    uint64_t population = tree_population(tree, tree->root);
    /* No engine lists a cell in less than a bit. */
    if (population / CHAR_BIT <= world->context->memory_cap) return tree_visit(tree, world->rule.dims, take, user);
    return FAIL(world->context, NDLIFE_BAD_INPUT,
                "the pattern has %s%" PRIu64 " live cells, more than the memory can hold; it cannot stay a tree with "
                "this engine, rule or dimension",
                population == UINT64_MAX ? "at least " : "", population);
}

/* ---- Size ---- */

ndlife_status world_tree_is_listable(ndlife_world *world, const struct box *box, bool *is_listable) {
    enum { POSITIONS_A_BYTE = 4 }; /* in two generations */
    struct tree tree;
    uint64_t leaves = 0;
    ndlife_status status = world_get_tree(world, box, world->context, &tree);
    if (!status) status = tree_count_cubes(&tree, tree.leaf_level, &leaves);
    *is_listable = (double)leaves * tree_leaf_cells(&tree) / POSITIONS_A_BYTE <= (double)world->context->memory_cap;
    tree_free(&tree);
    return status;
}

bool world_saves_tree(const ndlife_world *world, uint64_t population) {
    uint64_t most_listed = !world_has_choice(world) ? 0 : world->placement.began_as_tree ? 1 << 16 : 1 << 24;
    return world_is_tree(world) && population > most_listed;
}
