/* Worlds whose engine keeps a tree, and the exchange of trees with them. */
#ifndef NDLIFE_WORLD_TREES_H
#define NDLIFE_WORLD_TREES_H

#include "base/tree.h"
#include "world/world.h"

static inline bool world_is_tree(const ndlife_world *world) {
    return world->engine && world->engine->type->tree;
}

/* The engine with a tree that the world may use, or null. */
const struct engine_type *world_tree_engine(const ndlife_world *world);

/* Copies the cells in the box from a world that is a tree. The tree is the caller's to free, whatever this returns. */
ndlife_status world_get_tree(ndlife_world *world, const struct box *box, ndlife_context *context, struct tree *tree);
/* Fills a new world that has a tree engine and the tree's dimension. It may change the tree's root. The cells must be
 * within int64, and in states that the rule has. */
ndlife_status world_set_tree(ndlife_world *world, struct tree *tree);
/* For any other world: hands over the cells with its dimension, unless they are too many for the memory. */
ndlife_status world_list_tree(const ndlife_world *world, const struct tree *tree, strips_fn *take, void *user);
/* Of a world that is a tree. Unlike the digest, it is quick at any size. */
ndlife_status world_hash_tree(ndlife_world *world, uint64_t *hash);

/* For a world that is a tree: whether the cells in the box could fit the memory in an engine that lists them. */
ndlife_status world_tree_is_listable(ndlife_world *world, const struct box *box, bool *is_listable);
/* Whether a snapshot of so many of its cells should hold a tree. Unless the engine was named,
 * few cells are listed, so that the file does not depend on the speed of the machine. */
bool world_saves_tree(const ndlife_world *world, uint64_t population);

#endif
