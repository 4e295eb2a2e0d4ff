/* One or two axes, flat: crisp cells, or shades of density where many cells share a mark. */
#ifndef NDLIFE_RENDER_PLANE_H
#define NDLIFE_RENDER_PLANE_H

#include "render/scene.h"

struct plane {
    struct scale scales[2]; /* across and down; a strip has one bin down */
    int sides[2];           /* of a bin, in pixels */
    struct ticks ticks[2];
    struct area panel; /* from the view's corner */
};

void plane_plan(struct plane *plane, struct scene *scene);
/* Raises the scene's peak to that of these cells. */
ndlife_status plane_measure(const struct plane *plane, struct scene *scene, ndlife_cursor *cursor);
ndlife_status plane_draw(const struct plane *plane, const struct scene *scene, ndlife_cursor *cursor,
                         struct canvas *canvas, int left, int top);

/* For any view of square cells. Large ones stand apart on a grid. */
void draw_lattice(const struct scene *scene, struct canvas *canvas, struct area panel, int side);
void draw_cell(const struct scene *scene, struct canvas *canvas, struct area cell, struct colour colour);

#endif
