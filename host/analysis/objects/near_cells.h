/* Finds the cells that share a neighbour: those within twice the range of each other on every axis. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_NEAR_CELLS_H
#define NDLIFE_ANALYSIS_OBJECTS_NEAR_CELLS_H

#include "analysis/objects/near_boxes.h"

/* Gives the index of each cell in output order, or leaves the list empty if they are in that order already. */
ndlife_status find_output_order(ndlife_context *context, unsigned dims, const int64_t *cells, size_t count,
                                word_list *order);

/* Cells in output order form a tree: layers of the last axis, and so on down to rows, and runs of near cells in those.
 * Node i of an axis has a coordinate, and its children are nodes children[i] to children[i + 1] - 1 of the axis before.
 * For a run, `children` has the first cell, and `coordinates` the first and the last x. It starts zeroed. */
struct cell_tree {
    index_list children[OBJECT_MAX_DIMS];
    LIST(int64_t) coordinates[OBJECT_MAX_DIMS];
};

void cell_tree_free(struct cell_tree *tree, ndlife_context *context);

/* In output order, with their sets. */
struct cell_sets {
    const struct space *space;
    const int64_t *cells;
    size_t count;
    uint32_t *parents;
};

/* Joins the sets of near cells. The tree is scratch. */
ndlife_status join_near_cells(const struct cell_sets *sets, struct cell_tree *tree, bool may_use_pool);
/* The same across the edges of a torus. The list must be empty. */
ndlife_status join_across_edges(const struct cell_sets *sets, struct box_list *list);

#endif
