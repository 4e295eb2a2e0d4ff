/* The surface that the eye sees of a stream of cubes: a depth buffer, which is then lit. */
#ifndef NDLIFE_RENDER_RELIEF_H
#define NDLIFE_RENDER_RELIEF_H

#include "render/space.h"

/* Samples along a pixel's side, and steps of nearness in the length of a sample. */
enum { SAMPLES = 2, DEPTH_STEPS = 16 };
/* Samples round the box, into which a sprite may reach. */
enum { BORDER = 8 };

/* A sample is 0 for nothing, else 4 * steps of nearness + the axis that the face looks along. That is a whole number,
 * kept in a float because every CPU can take the maximum of four of those at once. */
struct relief {
    const struct space *space;
    const struct scene *scene;
    int width, height; /* in samples, the border included */
    double side;       /* of a bin, in samples */
    double origin[3];  /* the box's lowest corner: across, down and near, in samples */
    float *samples;
    bool *footprint; /* of the cubes on the floor */

    /* A cube's own samples, for each fraction of a sample at which it can stand. */
    float *sprites;
    int phases, sprite_width, sprite_height;
};

/* Of the depth buffer. */
size_t relief_least_bytes(const struct space *space);
/* Free the relief, whatever this returns. */
ndlife_status relief_build(struct relief *relief, const struct space *space, const struct scene *scene,
                           ndlife_cursor *cursor);
void relief_free(struct relief *relief);
/* Paints the cubes and their shadow over the box's outline, which has this corner. */
ndlife_status relief_light(const struct relief *relief, struct canvas *canvas, int left, int top);

#endif
