/* A labelled grid of flat slices. Each shows the first two axes, and the others pick its column and row in turn. */
#ifndef NDLIFE_RENDER_SHEET_H
#define NDLIFE_RENDER_SHEET_H

#include "render/scene.h"

/* Each level at least doubles the slices, so a sheet with more could not fit any picture. */
enum { MOST_LEVELS = 24 };

struct sheet {
    struct scale scales[2]; /* of a slice, across and down */
    int side;               /* of a cell, in pixels */

    /* The axes that tell slices apart, innermost first. Even levels run across, and odd ones down. */
    struct level {
        struct scale scale;
        int length, pitch; /* of the slices that share a value, without and with the gap after them */
        int label_room;
    } levels[MOST_LEVELS];
    unsigned level_count;
    int columns;   /* after which a lone level wraps */
    int row_pitch; /* of those wrapped rows */
    int left, top; /* of the first slice, from the view's corner */
};

/* False if a cell would get fewer pixels than this. */
bool sheet_plan(struct sheet *sheet, struct scene *scene, int least_side);
ndlife_status sheet_draw(const struct sheet *sheet, const struct scene *scene, ndlife_cursor *cursor,
                         struct canvas *canvas, int left, int top);

#endif
