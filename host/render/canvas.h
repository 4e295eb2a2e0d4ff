/* An RGB image, the colours that all pictures use, and drawing primitives, which clip to the image. */
#ifndef NDLIFE_RENDER_CANVAS_H
#define NDLIFE_RENDER_CANVAS_H

#include <stddef.h>
#include <stdint.h>

struct colour {
    uint8_t red, green, blue;
};

#define BACKGROUND ((struct colour){255, 255, 255})
#define FOREGROUND ((struct colour){24, 28, 44})

struct colour colour_between(struct colour from, struct colour to, float part);
/* BACKGROUND at 0, FOREGROUND at 1. */
struct colour colour_grey(float darkness);
/* Gold at 0, through green and blue, to the indigo of a live cell at 1. It darkens steadily, to suit grey printing. */
struct colour colour_ramp(float part);
/* Cubes take only this much of the ramp, since its dark end would hide their shading. */
#define CUBE_RAMP 0.8F
struct colour colour_dimmed(struct colour colour, float brightness);

#define LABEL_GREY colour_grey(0.68F)
#define FRAME_GREY colour_grey(0.42F)
#define GRID_GREY colour_grey(0.11F)

/* In pixels, with y downwards. The centre of the first pixel is (0.5, 0.5). */
struct point {
    double x, y;
};

struct area {
    int left, top, width, height;
};

struct canvas {
    int width, height;
    struct colour *pixels;
};

static inline struct colour *canvas_at(const struct canvas *canvas, int x, int y) {
    return canvas->pixels + (size_t)y * (size_t)canvas->width + x;
}

void canvas_blend(struct canvas *canvas, int x, int y, struct colour colour, float opacity);
void canvas_fill(struct canvas *canvas, struct area area, struct colour colour);
/* Just outside the area. */
void canvas_outline(struct canvas *canvas, struct area area, int thickness, struct colour colour);
void canvas_line(struct canvas *canvas, struct point from, struct point to, double thickness, struct colour colour);

#endif
