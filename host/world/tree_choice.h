/* When a world that has a choice takes the engine with a tree, and when it leaves. No estimate can tell how regular a
 * pattern is, so that engine is tried, and timed against the others. */
#ifndef NDLIFE_WORLD_TREE_CHOICE_H
#define NDLIFE_WORLD_TREE_CHOICE_H

#include "world/jump.h"

/* For a world that is no tree, after a slice of a step that has `left` generations to go. It may move to the tree. */
ndlife_status tree_choice_after_slice(ndlife_world *world, uint64_t generations, double seconds, uint64_t left);
/* As jump_on, but the world moves away if it may, once the tree has lost enough time or has run out of memory. */
ndlife_status tree_choice_jump_on(ndlife_world *world, struct jumps *jumps);
/* The generations that the other engines should plan for, out of so many. */
uint64_t tree_choice_horizon(const ndlife_world *world, uint64_t horizon);

#endif
