#ifndef NDLIFE_BASE_TREE_BUILD_H
#define NDLIFE_BASE_TREE_BUILD_H

#include "base/cursor.h"
#include "base/tree.h"

/* Fills an empty 2D tree from a cursor. Its root, of level 66 at most, must already be placed to hold the cells. */
ndlife_status tree_build_2d(struct tree *tree, ndlife_cursor *cursor);

#endif
