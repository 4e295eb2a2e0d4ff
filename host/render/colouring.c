#include "render/colouring.h"

#include "render/marks.h"
#include <math.h>

/* Offsets from the extent's corner stay exact where coordinates as doubles would not. */
static double offset_of(const struct scene *scene, unsigned axis, int64_t coordinate) {
    return (double)((uint64_t)coordinate - (uint64_t)scene->extent.min[axis]);
}

static double distance_of(const struct scene *scene, const int64_t *cell) {
    double sum = 0;
    for (unsigned axis = 0; axis < scene->dims; axis++) {
        double from_centre = offset_of(scene, axis, cell[axis]) - offset_of(scene, axis, scene->extent.max[axis]) / 2;
        sum += from_centre * from_centre;
    }
    return sqrt(sum);
}

uint8_t colouring_tone_by_position(const struct scene *scene, const int64_t *cell) {
    unsigned axis = scene->colouring.axis;
    bool is_distance = scene->colouring.kind == BY_DISTANCE;
    double value = is_distance ? distance_of(scene, cell) - scene->nearest : offset_of(scene, axis, cell[axis]);
    double span = is_distance ? scene->farthest - scene->nearest : offset_of(scene, axis, scene->extent.max[axis]);
    double part = span > 0 ? MAX(0, MIN(value / span, 1)) : 0.5;
    return (uint8_t)(LAST_TONE + 0.5 - part * (LAST_TONE - 1));
}

float hue_of_state(unsigned state, unsigned dying_states) {
    const float first_dying = 0.55F;
    if (state <= 1) return 1;
    return dying_states > 1 ? first_dying * (float)(dying_states + 1 - state) / (float)(dying_states - 1) : 0;
}

float hue_of_tone(const struct scene *scene, const struct theme *theme, unsigned tone) {
    if (!colouring_is_by_position(scene)) return hue_of_state(tone, scene->dying_states);
    return theme_hue_of_level(theme, (double)(LAST_TONE - tone) / (LAST_TONE - 1));
}

static ndlife_status measure_cells(void *user, const struct marks *marks) {
    struct scene *scene = user;
    for (size_t i = 0; i < marks->count; i++) {
        double distance = distance_of(scene, marks->positions + i * scene->dims);
        scene->nearest = MIN(scene->nearest, distance);
        scene->farthest = MAX(scene->farthest, distance);
    }
    return NDLIFE_OK;
}

ndlife_status colouring_measure(struct scene *scene, const struct frame_content *content) {
    return marks_visit(content, scene, measure_cells, scene);
}
