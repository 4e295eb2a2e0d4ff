/* Pictures decoded by libpng and giflib, for tests of their pixels. */
#ifndef NDLIFE_TESTS_IMAGE_H
#define NDLIFE_TESTS_IMAGE_H

#include "support/check.h"

/* Colours are 0xRRGGBB. */
enum { WHITE = 0xffffff, LIVE = 0x242468 };

struct image {
    int width, height;
    int hundredths; /* for which a GIF shows it */
    uint32_t *pixels;
};

/* Each of these replaces what the image held, which starts zeroed. */
void image_of_png(struct image *image, const char *path);
/* The frame as a viewer shows it, over those before it. Returns how many the file has. */
int image_of_gif(struct image *image, const char *path, int frame);
void image_free(struct image *image);

uint32_t pixel_at(const struct image *image, int x, int y);
/* Neither white nor one of the greys of text and lines. */
bool is_coloured(uint32_t pixel);
unsigned brightness_of(uint32_t pixel);

/* The smallest box round the coloured pixels, and their number. */
struct patch {
    int left, top, width, height, count;
};
struct patch coloured_patch(const struct image *image);

/* The area, cut evenly, shows these cells, spelled ".#./..#/###". Only the middle of each is looked at. */
void assert_shows(const struct image *image, struct patch area, const char *rows);
bool rows_are_equal(const struct image *first, const struct image *second, int top, int bottom);

#endif
