/* Text on a canvas. It is UTF-8, and a character that the font lacks becomes a question mark. */
#ifndef NDLIFE_RENDER_LETTERING_H
#define NDLIFE_RENDER_LETTERING_H

#include "render/canvas.h"

/* A short line. What does not fit is dropped. */
struct label {
    char text[512];
};
__attribute__((format(printf, 2, 3))) void label_add(struct label *label, const char *format, ...);
/* With a true minus sign, and as 2.5e17 if it ends in a long row of zeros. */
struct label label_of_coordinate(int64_t coordinate);
struct label label_of_count(uint64_t count);
/* With commas, or as 1.23e45 once the digits are too many to take in. */
struct label label_of_decimal(const char *digits);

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
