/* What a view draws: a frame's cells or, where a tree holds too many of them to list, its cubes of one size. */
#ifndef NDLIFE_RENDER_MARKS_H
#define NDLIFE_RENDER_MARKS_H

#include "render/scene.h"

/* A cube stands at its lowest corner, in the lowest state of its cells. */
struct marks {
    size_t count;
    const int64_t *positions;
    const uint8_t *states;
    const uint64_t *populations; /* null if each mark is one cell */
};

typedef ndlife_status marks_fn(void *user, const struct marks *marks);
ndlife_status marks_visit(const struct frame_content *content, const struct scene *scene, marks_fn *take, void *user);

/* A tree with more cells than this is drawn by its cubes. */
enum { MOST_CELLS_OF_A_TREE = 1 << 26 };
/* Gives the content the tree of its cells, and chooses the cubes. `summary` is the content's: its bounds grow to the
 * cubes' faces, within the window, so that every bin holds as many. */
ndlife_status marks_use_tree(struct frame_content *content, const struct tree *tree, struct summary *summary);

#endif
