#include "render/scene.h"

#include <math.h>

enum { THINNEST_PART = 16 };

static int margin_of(const struct scene *scene, unsigned axis, int bins) {
    return scene->em > 0 && !scene->is_framed[axis] ? bins : 0;
}

struct scale scene_scale(const struct scene *scene, unsigned nth) {
    unsigned axis = scene->axes[nth];
    return scale_exact(axis, scene->camera.min[axis], scene->camera.max[axis], margin_of(scene, axis, 1));
}

int scene_mark(const struct scene *scene) {
    double spacing = sqrt((double)scene->room.width * scene->room.height / ((double)scene->population + 1));
    return (int)fmax(1, fmin(spacing / 10, 6 * scene->line));
}

void scene_bin(const struct scene *scene, struct scale *scales, uint64_t step, int thin_bins) {
    int longest = 0;
    for (unsigned i = 0; i < scene->shown; i++) longest = MAX(longest, (int)(scales[i].reach / step) + 1);
    for (struct scale *scale = scales; scale < scales + scene->shown; scale++) {
        uint64_t own_step = MIN(step, scale_step_for(scale, MIN(longest / THINNEST_PART, thin_bins)));
        /* Cubes cannot be stretched, so only its margins give a thin box some body. */
        int bins = scene->shown == 3 ? longest : (int)(scale->reach / own_step);
        scale_set(scale, own_step, margin_of(scene, scale->axis, 1 + bins / MARGIN_PART));
    }
}

void scene_note_bins(struct scene *scene, const struct scale *scales) {
    scene->is_binned = true;
    for (unsigned i = 0; i < scene->shown; i++)
        label_add(&scene->note, "%s %s", i ? " ×" : " · blocks of", label_of_count(scales[i].step).text);
}
