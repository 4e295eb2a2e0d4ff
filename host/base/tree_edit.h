/* Changes to a tree as a whole, in time that grows with its distinct nodes. The cells must be within int64. After a
 * failure the tree can only be freed. */
#ifndef NDLIFE_BASE_TREE_EDIT_H
#define NDLIFE_BASE_TREE_EDIT_H

#include "base/tree.h"
#include "base/turn.h"

/* Gives the same cells a root with this corner and level, which must hold them. */
ndlife_status tree_reframe(struct tree *tree, const wide *corner, unsigned level);
/* Gives them the smallest root above a leaf whose upper halves begin at this point. */
ndlife_status tree_centre_on(struct tree *tree, const int64_t *centre);
/* Keeps the cells in the box. */
ndlife_status tree_crop(struct tree *tree, const struct box *box);
/* The transform has the tree's dimension. It fails as transform_box does. */
ndlife_status tree_transform(struct tree *tree, const struct transform *transform);

#endif
