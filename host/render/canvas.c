#include "render/canvas.h"

#include "base/context.h"

#include <math.h>

void canvas_blend(struct canvas *canvas, int x, int y, struct colour colour, float opacity) {
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height || opacity <= 0) return;
    struct colour *pixel = canvas_at(canvas, x, y);
    *pixel = colour_between(*pixel, colour, MIN(opacity, 1));
}

void canvas_fill(struct canvas *canvas, struct area area, struct colour colour) {
    int right = MIN(area.left + area.width, canvas->width), bottom = MIN(area.top + area.height, canvas->height);
    for (int y = MAX(area.top, 0); y < bottom; y++)
        for (int x = MAX(area.left, 0); x < right; x++) *canvas_at(canvas, x, y) = colour;
}

void canvas_outline(struct canvas *canvas, struct area area, int thickness, struct colour colour) {
    int left = area.left - thickness, across = area.width + 2 * thickness;
    canvas_fill(canvas, (struct area){left, area.top - thickness, across, thickness}, colour);
    canvas_fill(canvas, (struct area){left, area.top + area.height, across, thickness}, colour);
    canvas_fill(canvas, (struct area){left, area.top, thickness, area.height}, colour);
    canvas_fill(canvas, (struct area){area.left + area.width, area.top, thickness, area.height}, colour);
}

/* Walks the longer axis, and shades each pixel across it by its distance from the line. */
void canvas_line(struct canvas *canvas, struct point from, struct point to, double thickness, struct colour colour) {
    bool is_steep = fabs(to.y - from.y) > fabs(to.x - from.x);
    if (is_steep) {
        from = (struct point){from.y, from.x};
        to = (struct point){to.y, to.x};
    }
    if (fabs(to.x - from.x) < 0.5) return;
    double slope = (to.y - from.y) / (to.x - from.x), half_height = thickness / 2 * hypot(1, slope) + 0.5;
    for (int along = (int)lround(fmin(from.x, to.x)); along < lround(fmax(from.x, to.x)); along++) {
        double middle = from.y + slope * (along + 0.5 - from.x);
        for (int across = (int)floor(middle - half_height); across <= middle + half_height; across++)
            canvas_blend(canvas, is_steep ? across : along, is_steep ? along : across, colour,
                         (float)(half_height - fabs(across + 0.5 - middle)));
    }
}
