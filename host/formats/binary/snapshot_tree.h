/* A tree as a snapshot's numbers. */
#ifndef NDLIFE_FORMATS_BINARY_SNAPSHOT_TREE_H
#define NDLIFE_FORMATS_BINARY_SNAPSHOT_TREE_H

#include "formats/binary/snapshot_input.h"

/* Gives a tree that has cells a root that the format can state, and counts the nodes under it. */
ndlife_status snapshot_tree_prepare(struct tree *tree, uint64_t *nodes);
ndlife_status snapshot_tree_put(const struct tree *tree, number_put_fn *put, void *user);
/* Delivers the tree to the sink. It trusts no number. */
ndlife_status snapshot_tree_take(struct snapshot_input *input, const struct snapshot_header *header, struct sink *sink,
                                 number_take_fn *take, void *user);

#endif
