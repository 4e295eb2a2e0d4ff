/* Three axes as shaded cubes in a box, seen without perspective and with the third axis upwards. */
#ifndef NDLIFE_RENDER_CUBE_VIEW_H
#define NDLIFE_RENDER_CUBE_VIEW_H

#include "render/scene.h"

/* Positions in the box are counted in bins from its lowest corner. */
struct cube_view {
    struct scale scales[3];
    double right[3], down[3], near[3]; /* unit vectors: across the picture, down it, and towards the eye */
    double side;                       /* of a bin, in pixels */
    struct area outline;               /* of the box, from the view's corner */
    struct point origin;               /* the box's lowest corner, from the outline's */

    /* The edge of the box that carries each axis's labels. */
    struct ruler {
        double start[3];
        struct point outwards;
        struct ticks ticks;
    } rulers[3];
};

void cube_view_plan(struct cube_view *view, struct scene *scene);
/* Moves the camera of a view that was planned for a scene that turns. */
void cube_view_turn(struct cube_view *view, const struct scene *scene, double azimuth);
/* The walls and labels, without the cubes. */
void cube_view_draw_box(const struct cube_view *view, const struct scene *scene, struct canvas *canvas, int left,
                        int top);

static inline double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The length in bins of the box's projection on a unit vector. */
double cube_view_extent(const struct cube_view *view, const double direction[3]);
/* The position on this axis of the wall that is farther from the viewer. */
double cube_view_wall(const struct cube_view *view, unsigned axis);

#endif
