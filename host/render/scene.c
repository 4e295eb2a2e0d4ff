#include "render/scene.h"

#include <math.h>

enum { THINNEST_PART = 16 };

static int margin_of(const struct scene *scene, unsigned axis, int bins) {
    return scene->em > 0 && !scene->is_windowed[axis] ? bins : 0;
}

struct scale scene_scale(const struct scene *scene, unsigned nth) {
    unsigned axis = scene->axes[nth];
    return scale_exact(axis, scene->extent.min[axis], scene->extent.max[axis], margin_of(scene, axis, 1));
}

int scene_marker_side(const struct scene *scene) {
    double spacing = sqrt((double)scene->viewport.width * scene->viewport.height / ((double)scene->markers + 1));
    return (int)fmax(1, fmin(spacing / MARKER_SPACING, (scene->shown == 3 ? 9 : 6) * scene->line));
}

static uint64_t whole_grains(const struct scene *scene, uint64_t step) {
    return DIVIDE_UP(step, scene->grain) * scene->grain;
}

void scene_bin(const struct scene *scene, struct scale *scales, uint64_t step, int thin_bins) {
    int longest = 0;
    step = whole_grains(scene, step);
    for (unsigned i = 0; i < scene->shown; i++) longest = MAX(longest, (int)(scales[i].max_offset / step) + 1);
    for (struct scale *scale = scales; scale < scales + scene->shown; scale++) {
        uint64_t own_step =
            MIN(step, whole_grains(scene, scale_step_for(scale, MIN(longest / THINNEST_PART, thin_bins))));
        /* Cubes cannot be stretched, so a thin box gets wide margins instead. */
        int bins = scene->shown == 3 ? longest : (int)(scale->max_offset / own_step);
        scale_set(scale, own_step, margin_of(scene, scale->axis, 1 + bins / MARGIN_PART));
    }
}

void scene_note_bins(struct scene *scene, const struct scale *scales) {
    scene->is_binned = true;
    for (unsigned i = 0; i < scene->shown; i++)
        label_add(&scene->note, "%s %s", i ? " ×" : " · blocks of", label_of_count(scales[i].step).text);
}

void scene_note_range(struct scene *scene, unsigned nth, const char *direction) {
    unsigned axis = scene->axes[nth];
    label_add(&scene->note, " · %s=%s…%s%s", axis_name(axis).text, label_of_coordinate(scene->extent.min[axis]).text,
              label_of_coordinate(scene->extent.max[axis]).text, direction);
}
