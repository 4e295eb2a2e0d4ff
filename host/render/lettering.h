/* Text on a canvas. It is UTF-8, and a character that the font lacks becomes a question mark. */
#ifndef NDLIFE_RENDER_LETTERING_H
#define NDLIFE_RENDER_LETTERING_H

#include "render/canvas.h"
#include "util/label.h"

/* `em` is the size of the type in pixels. */
double text_width(const char *text, double em);
/* The text, ending in an ellipsis if it had to be cut. */
struct label text_within(const char *text, double em, double width);

/* The part of a text's width that lies to the left of its point, which is level with the middle of a digit. */
#define FROM_LEFT 0.0
#define CENTRED 0.5
#define FROM_RIGHT 1.0
void text_draw(struct canvas *canvas, const char *text, struct point at, double anchor, double em,
               struct colour colour);

#endif
