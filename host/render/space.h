/* Three axes as shaded cubes in a box, seen without perspective and with the third axis upwards. */
#ifndef NDLIFE_RENDER_SPACE_H
#define NDLIFE_RENDER_SPACE_H

#include "render/scene.h"

/* Places in the box are counted in bins from its lowest corner. */
struct space {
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

void space_plan(struct space *space, struct scene *scene);
ndlife_status space_draw(const struct space *space, const struct scene *scene, ndlife_cursor *cursor,
                         struct canvas *canvas, int left, int top);

static inline double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The length in bins of the box's shadow on a unit vector. */
double space_extent(const struct space *space, const double direction[3]);
/* Where the box's far wall crosses an axis. */
double space_wall(const struct space *space, unsigned axis);

#endif
