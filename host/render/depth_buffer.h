/* The nearest cube at each sample of the picture. lighting.c turns that into colours. */
#ifndef NDLIFE_RENDER_DEPTH_BUFFER_H
#define NDLIFE_RENDER_DEPTH_BUFFER_H

#include "render/cube_view.h"

/* Samples along a pixel's side, and depth steps in the length of one sample. */
enum { SAMPLES = 2, DEPTH_STEPS = 16 };
/* Spare samples on each side, since a sprite may overhang the box. */
enum { BORDER = 8 };

/* A sample is 0 for no cube, else 4 * nearness in depth steps + the axis that the visible face is normal to. This
 * integer is kept in a float, since every CPU has a vector maximum of floats. */
struct depth_buffer {
    const struct cube_view *view;
    const struct scene *scene;
    int width, height; /* in samples, the border included */
    double side;       /* of a bin, in samples */
    double origin[3];  /* the box's lowest corner: across, down and near, in samples */
    float *samples;
    uint8_t *tones;  /* of each sample's cube; null if colour shows height */
    bool *footprint; /* for each bin of the floor, whether a cube is above it */

    /* The samples of one cube, for each of phases * phases offsets within a sample. */
    float *sprites;
    int phases, sprite_width, sprite_height;
};

/* The size of `samples` alone. */
size_t depth_buffer_least_bytes(const struct cube_view *view);
/* Free the buffer, whatever this returns. */
ndlife_status depth_buffer_build(struct depth_buffer *buffer, const struct cube_view *view, const struct scene *scene,
                                 const struct frame_content *content);
void depth_buffer_free(struct depth_buffer *buffer);

#endif
