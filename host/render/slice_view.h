/* A labelled grid of flat slices. Each shows the first two axes, and the others pick its column and row in turn. */
#ifndef NDLIFE_RENDER_SLICE_VIEW_H
#define NDLIFE_RENDER_SLICE_VIEW_H

#include "render/scene.h"

/* Each level at least doubles the number of slices, so more levels could not fit any picture. */
enum { MOST_LEVELS = 24 };

struct slice_view {
    struct scale scales[2]; /* of a slice, across and down */
    int side;               /* of a cell, in pixels */

    /* A level is an axis that selects slices. Innermost first: even levels run across, and odd ones down. */
    struct level {
        struct scale scale;
        int length, pitch; /* of the slices that share a value, without and with the gap after them */
        int label_space;
    } levels[MOST_LEVELS];
    unsigned level_count;
    int columns;   /* slices in a row, if there is only one level and it wraps */
    int row_pitch; /* of those wrapped rows */
    int left, top; /* of the first slice, from the view's corner */
};

/* False if a cell would get fewer pixels than this. */
bool slice_view_plan(struct slice_view *view, struct scene *scene, int least_side);
ndlife_status slice_view_draw(const struct slice_view *view, const struct scene *scene,
                              const struct frame_content *content, struct canvas *canvas, int left, int top);

#endif
