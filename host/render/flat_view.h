/* A flat view of one or two axes: a square for each cell, or shades of density where many cells share a bin. */
#ifndef NDLIFE_RENDER_FLAT_VIEW_H
#define NDLIFE_RENDER_FLAT_VIEW_H

#include "render/scene.h"

struct flat_view {
    struct scale scales[2]; /* across and down; with one axis there is one bin down */
    int sides[2];           /* of a bin, in pixels */
    struct ticks ticks[2];
    struct area panel; /* from the view's corner */
};

void flat_view_plan(struct flat_view *view, struct scene *scene);
/* Raises the scene's peak to that of these cells. */
ndlife_status flat_view_measure(const struct flat_view *view, struct scene *scene, const struct frame_content *content);
ndlife_status flat_view_draw(const struct flat_view *view, const struct scene *scene,
                             const struct frame_content *content, struct canvas *canvas, int left, int top);

/* For any view of square cells. Grid lines separate cells that are large enough. */
void draw_lattice(const struct scene *scene, struct canvas *canvas, struct area panel, int side);
void draw_cell(const struct scene *scene, struct canvas *canvas, struct area cell, struct colour colour);

#endif
