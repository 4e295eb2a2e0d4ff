/* The colours of all pictures, on a light background or a dark one. */
#ifndef NDLIFE_RENDER_THEME_H
#define NDLIFE_RENDER_THEME_H

#include <stdbool.h>
#include <stdint.h>

struct colour {
    uint8_t red, green, blue;
};

struct theme {
    struct colour background, foreground;
    struct colour ramp[5]; /* its contrast with the background grows steadily, to suit grey printing */
    bool is_dark;
    struct colour shadow;
    float shadow_opacity;
    const char *live_name, *dying_name, *last_name; /* of the colours of state 1, state 2 and the last state */
};

extern const struct theme light_theme, dark_theme;

struct colour colour_between(struct colour from, struct colour to, float part);
struct colour colour_dimmed(struct colour colour, float brightness);

/* Values of `contrast`. */
#define BACKGROUND 0.0F
#define GRID_GREY 0.11F
#define EDGE_GREY 0.28F
#define FRAME_GREY 0.42F
#define LABEL_GREY 0.68F
#define FOREGROUND 1.0F
struct colour theme_grey(const struct theme *theme, float contrast);

/* A hue runs from 0 to 1, which is the colour of a live cell. */
struct colour theme_ramp(const struct theme *theme, float hue);
/* Cubes take only this much of the ramp, since its end would hide their shading. */
#define CUBE_RAMP 0.8F

/* For a height, or another quantity from 0 to 1. High levels are gold in either theme. */
static inline float theme_hue_of_level(const struct theme *theme, double level) {
    return (float)(theme->is_dark ? level : 1 - level);
}

#endif
