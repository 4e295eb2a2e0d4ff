/* Counting the cells that diagrams stand for, without listing them. */
#ifndef NDLIFE_ENGINES_FOLD_CENSUS_H
#define NDLIFE_ENGINES_FOLD_CENSUS_H

#include "engines/fold/atlas.h"

/* A box, as it bears on the folded axes of an atlas. */
struct window {
    const struct atlas *atlas;
    struct box box;
    size_t limbs; /* that hold the cells of one patch */
    /* The folded axes on which the box may cut cells off, last first. The rest are free. */
    unsigned narrow_axes[NDLIFE_MAX_DIMS], narrow_count;
    /* Every distance that occurs, ascending. Listed only for narrow axes, or on request. */
    uint32_t *distances;
    size_t distance_count;
    uint64_t binomials[NDLIFE_MAX_DIMS][NDLIFE_MAX_DIMS];
};

ndlife_status window_new(const struct atlas *atlas, const struct box *box, bool with_distances, struct window **made);
void window_free(struct window *window);
/* The patch's diagram with only the positions in the window. */
node_id window_thaw(const struct window *window, struct workspace *workspace, const struct patch *patch);
/* Whether a diagram of the first folded axes, as many as its order, has a cell in the window. */
bool window_meets(const struct window *window, struct workspace *workspace, node_id node);

ndlife_status atlas_census(const struct atlas *atlas, const struct box *box, struct census *census);

#endif
