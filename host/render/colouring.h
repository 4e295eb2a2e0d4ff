/* What a cell's colour shows: its state, its distance from the centre, or its coordinate on an axis. */
#ifndef NDLIFE_RENDER_COLOURING_H
#define NDLIFE_RENDER_COLOURING_H

#include "render/scene.h"

/* A tone is the quantity shown, as a byte from 1 up. Where cells share a place the lowest tone shows: the lowest state,
 * or the greatest distance or coordinate. */
enum { LAST_TONE = 255 };

static inline bool colouring_is_by_position(const struct scene *scene) {
    return scene->colouring.kind == BY_DISTANCE || scene->colouring.kind == BY_AXIS;
}

uint8_t colouring_tone_by_position(const struct scene *scene, const int64_t *cell);

static inline uint8_t colouring_tone(const struct scene *scene, const int64_t *cell, uint8_t state) {
    return colouring_is_by_position(scene) ? colouring_tone_by_position(scene, cell) : state;
}

/* These give a place on the theme's ramp. Live cells are at 1, and dying ones run from well below that down to 0. */
float hue_of_state(unsigned state, unsigned dying_states);
float hue_of_tone(const struct scene *scene, const struct theme *theme, unsigned tone);

/* Widens the scene's range of distances to hold those of these cells. */
ndlife_status colouring_measure(struct scene *scene, const struct frame_content *content);

#endif
