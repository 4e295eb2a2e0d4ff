/* An RGB image, and drawing primitives, which clip to the image. */
#ifndef NDLIFE_RENDER_CANVAS_H
#define NDLIFE_RENDER_CANVAS_H

#include "render/theme.h"

#include <stddef.h>

/* In pixels, with y downwards. The centre of the first pixel is (0.5, 0.5). */
struct point {
    double x, y;
};

struct area {
    int left, top, width, height;
};

struct canvas {
    const struct theme *theme;
    int width, height;
    struct colour *pixels;
};

static inline struct colour *canvas_at(const struct canvas *canvas, int x, int y) {
    return canvas->pixels + (size_t)y * (size_t)canvas->width + x;
}

static inline struct colour canvas_grey(const struct canvas *canvas, float contrast) {
    return theme_grey(canvas->theme, contrast);
}

void canvas_blend(struct canvas *canvas, int x, int y, struct colour colour, float opacity);
void canvas_fill(struct canvas *canvas, struct area area, struct colour colour);
/* Just outside the area. */
void canvas_outline(struct canvas *canvas, struct area area, int thickness, struct colour colour);
void canvas_line(struct canvas *canvas, struct point from, struct point to, double thickness, struct colour colour);

#endif
