#include "render/theme.h"

#include "util/macros.h"

const struct theme light_theme = {
    .background = {255, 255, 255},
    .foreground = {24, 28, 44},
    .ramp = {{250, 208, 92}, {140, 200, 124}, {48, 166, 164}, {48, 106, 178}, {36, 36, 104}},
    .shadow = {24, 28, 44},
    .shadow_opacity = 0.13F,
    .live_name = "blue",
    .dying_name = "green",
    .last_name = "gold"};

const struct theme dark_theme = {
    .background = {20, 22, 32},
    .foreground = {230, 233, 242},
    .ramp = {{104, 84, 226}, {200, 76, 190}, {255, 112, 104}, {255, 200, 84}, {255, 244, 170}},
    .is_dark = true,
    .shadow = {0, 0, 0},
    .shadow_opacity = 0.55F,
    .live_name = "gold",
    .dying_name = "red",
    .last_name = "violet"};

static uint8_t channel_between(uint8_t from, uint8_t to, float part) {
    return (uint8_t)((float)from + (float)(to - from) * part + 0.5F);
}

struct colour colour_between(struct colour from, struct colour to, float part) {
    return (struct colour){channel_between(from.red, to.red, part), channel_between(from.green, to.green, part),
                           channel_between(from.blue, to.blue, part)};
}

struct colour colour_dimmed(struct colour colour, float brightness) {
    return colour_between((struct colour){28, 10, 48}, colour, brightness);
}

struct colour theme_grey(const struct theme *theme, float contrast) {
    return colour_between(theme->background, theme->foreground, contrast);
}

struct colour theme_ramp(const struct theme *theme, float hue) {
    size_t last = COUNT_OF(theme->ramp) - 1;
    float position = MIN(MAX(hue, 0), 1) * (float)last;
    size_t stop = MIN((size_t)position, last - 1);
    return colour_between(theme->ramp[stop], theme->ramp[stop + 1], position - (float)stop);
}
