/* The glyphs that cmake/bake_font.c rasterised, at one large size. */
#ifndef NDLIFE_RENDER_FONT_H
#define NDLIFE_RENDER_FONT_H

enum { FONT_EM = 48 };

struct glyph {
    unsigned code;
    float advance;
    int left, top; /* from the glyph's origin, with top above the baseline */
    int width, height;
    const char *coverage; /* bytes from 0 to 255, by rows */
};

/* Ends with a code of 0. */
extern const struct glyph font_glyphs[];

#endif
