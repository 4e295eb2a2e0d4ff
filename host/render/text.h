/* Text on a canvas. It is UTF-8, and a character that the font lacks becomes a question mark. */
#ifndef NDLIFE_RENDER_TEXT_H
#define NDLIFE_RENDER_TEXT_H

#include "render/canvas.h"
#include "util/label.h"

/* `em` is the font size in pixels. */
double text_width(const char *text, double em);
/* The text, ending in an ellipsis if it had to be cut. */
struct label text_within(const char *text, double em, double width);

/* Values of `anchor`: the fraction of the text's width to the left of `at`. A digit's middle is level with `at`. */
#define FROM_LEFT 0.0
#define CENTRED 0.5
#define FROM_RIGHT 1.0
void text_draw(struct canvas *canvas, const char *text, struct point at, double anchor, double em,
               struct colour colour);

#endif
