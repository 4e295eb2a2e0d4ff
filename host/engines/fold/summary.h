/* Population and bounds of the cells that diagrams stand for, without listing them. */
#ifndef NDLIFE_ENGINES_FOLD_SUMMARY_H
#define NDLIFE_ENGINES_FOLD_SUMMARY_H

#include "engines/fold/patch_map.h"

/* As struct summary, for populations past 64 bits. */
struct big_summary {
    struct big population;
    struct box bounds;
};

/* A box, prepared for counting or reading the cells of a patch map. */
struct window {
    const struct patch_map *map;
    struct box box;
    size_t limbs; /* enough for the population of one patch */
    /* The folded axes on which the box may exclude cells, last first. The others are called free. */
    unsigned narrow_axes[NDLIFE_MAX_DIMS], narrow_count;
    /* Every distance that occurs, ascending. Listed only for narrow axes, or on request. */
    uint32_t *distances;
    size_t distance_count;
    uint64_t binomials[NDLIFE_MAX_DIMS][NDLIFE_MAX_DIMS];
};

ndlife_status window_new(const struct patch_map *map, const struct box *box, bool with_distances, struct window **made);
void window_free(struct window *window);
/* The patch's diagram with only the positions in the window. */
node_id window_thaw(const struct window *window, struct workspace *workspace, const struct patch *patch);
/* Whether the diagram has a cell in the window. A diagram of height h covers the first h folded axes. */
bool window_has_cells(const struct window *window, struct workspace *workspace, node_id node);

ndlife_status patch_map_summarise(const struct patch_map *map, const struct box *box, struct big_summary *summary);

#endif
