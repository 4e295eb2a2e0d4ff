/* A fixed table of colours for a kind of view, so that an animation does not flicker. */
#ifndef NDLIFE_RENDER_PALETTE_H
#define NDLIFE_RENDER_PALETTE_H

#include "render/canvas.h"

#include <stdbool.h>

/* GIF needs one index of its 256 to mean "as in the last frame". */
enum { MOST_COLOURS = 255, PALETTE_MEMO_BITS = 14 };

struct palette {
    unsigned count;
    struct colour colours[MOST_COLOURS];
    struct {
        uint32_t key; /* a colour, packed */
        uint8_t index;
    } memo[1 << PALETTE_MEMO_BITS];
};

void palette_start(struct palette *palette, const struct theme *theme, bool has_cubes);
/* Stores the index of each pixel's nearest colour. */
void palette_apply(struct palette *palette, const struct canvas *canvas, uint8_t *indices);

#endif
