#include "render/scene.h"

#include <math.h>

enum { THINNEST_PART = 16, MARGIN_PART = 60 };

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

void scene_bin(struct scene *scene, struct scale *scales, unsigned count, uint64_t step) {
    int longest = 0;
    for (unsigned i = 0; i < count; i++) longest = MAX(longest, (int)(scales[i].reach / step) + 1);
    label_add(&scene->note, " · blocks of");
    for (unsigned i = 0; i < count; i++) {
        uint64_t fine_step = scale_step_for(&scales[i], (double)longest / THINNEST_PART);
        scale_set(&scales[i], MIN(step, fine_step), margin_of(scene, scales[i].axis, 1 + longest / MARGIN_PART));
        label_add(&scene->note, "%s %s", i ? " ×" : "", label_of_count(scales[i].step).text);
    }
    scene->is_binned = true;
}
