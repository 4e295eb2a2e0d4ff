#include "render/palette.h"

#include "base/context.h"

#include <limits.h>
#include <string.h>

enum { GREYS = 19, FLAT_HUES = 64, CUBE_HUES = 19, CUBE_SHADES = 12 };
_Static_assert(GREYS + CUBE_HUES * CUBE_SHADES < MOST_COLOURS, "the palette holds them");

static float part_of(int index, int count) {
    return (float)index / (float)(count - 1);
}

void palette_start(struct palette *palette, const struct theme *theme, bool has_cubes) {
    struct colour *colour = palette->colours;
    for (int i = 0; i < GREYS; i++) *colour++ = theme_grey(theme, part_of(i, GREYS));
    for (int i = 0; !has_cubes && i < FLAT_HUES; i++) *colour++ = theme_ramp(theme, part_of(i, FLAT_HUES));
    for (int i = 0; has_cubes && i < CUBE_HUES * CUBE_SHADES; i++)
        *colour++ = colour_dimmed(theme_ramp(theme, CUBE_RAMP * part_of(i / CUBE_SHADES, CUBE_HUES)),
                                  1 - 0.68F * part_of(i % CUBE_SHADES, CUBE_SHADES));
    if (has_cubes && theme->is_dark)
        *colour++ = colour_between(theme->background, theme->shadow, theme->shadow_opacity);
    palette->count = (unsigned)(colour - palette->colours);
    memset(palette->memo, 0xff, sizeof palette->memo);
}

static uint8_t nearest(const struct palette *palette, struct colour wanted) {
    unsigned best = 0;
    int least = INT_MAX;
    for (unsigned i = 0; i < palette->count; i++) {
        struct colour colour = palette->colours[i];
        int red = colour.red - wanted.red, green = colour.green - wanted.green, blue = colour.blue - wanted.blue;
        int distance = 2 * red * red + 4 * green * green + 3 * blue * blue;
        if (distance < least) best = i;
        least = MIN(least, distance);
    }
    return (uint8_t)best;
}

void palette_apply(struct palette *palette, const struct canvas *canvas, uint8_t *indices) {
    for (const struct colour *pixel = canvas->pixels; pixel < canvas_at(canvas, 0, canvas->height); pixel++) {
        uint32_t key = (uint32_t)(pixel->red << 16 | pixel->green << 8 | pixel->blue);
        size_t slot = key * UINT32_C(0x9e3779b1) >> (32 - PALETTE_MEMO_BITS);
        if (palette->memo[slot].key != key) {
            palette->memo[slot].key = key;
            palette->memo[slot].index = nearest(palette, *pixel);
        }
        *indices++ = palette->memo[slot].index;
    }
}
