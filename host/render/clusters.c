#include "render/clusters.h"

#include "base/memory.h"
#include "common/hash.h"
#include "render/marks.h"

#include <limits.h>

enum { LEAST_CLUSTER = 8 };

static size_t viewport_pixels(const struct scene *scene) {
    return (size_t)scene->viewport.width * (size_t)scene->viewport.height;
}

/* Beyond the first limit, markers are one pixel wide in any case. */
static uint64_t most_clusters(const struct scene *scene, uint64_t population) {
    return MIN(viewport_pixels(scene) / ((size_t)4 * MARKER_SPACING * MARKER_SPACING), population / LEAST_CLUSTER);
}

bool clusters_are_possible(const struct scene *scene, const struct scale *scales, uint64_t population) {
    double capacity = (double)most_clusters(scene, population);
    for (unsigned i = 0; i < scene->axis_count; i++)
        capacity *= i < scene->shown ? (double)scales[i].step : (double)scene_scale(scene, i).max_offset + 1;
    return population && capacity >= (double)population;
}

/* Bins are hashed to bits. Those are hundreds of times as many as the bins that get counted, so few collide. */
struct counter {
    const struct scene *scene;
    const struct scale *scales;
    uint8_t *seen;
    uint64_t occupied, most;
};

/* Ends the visit once there are too many. */
static ndlife_status count_bins(void *user, const struct marks *marks) {
    struct counter *counter = user;
    const struct scene *scene = counter->scene;
    for (size_t i = 0; i < marks->count; i++) {
        uint64_t hash = 0;
        for (const struct scale *scale = counter->scales; scale < counter->scales + scene->shown; scale++)
            hash = digest_step(hash, (uint64_t)scale_bin(scale, marks->positions + i * scene->dims));
        size_t bit = hash % viewport_pixels(scene);
        counter->occupied += !(counter->seen[bit / CHAR_BIT] >> bit % CHAR_BIT & 1);
        counter->seen[bit / CHAR_BIT] |= (uint8_t)(1 << bit % CHAR_BIT);
    }
    return counter->occupied > counter->most ? NDLIFE_CANCELLED : NDLIFE_OK;
}

ndlife_status clusters_count(const struct scene *scene, const struct scale *scales, const struct frame_content *content,
                             uint64_t *markers) {
    uint64_t population = content->summary->population;
    struct counter counter = {scene, scales, memory_new(scene->context, DIVIDE_UP(viewport_pixels(scene), CHAR_BIT), 1),
                              .most = most_clusters(scene, population)};
    if (!counter.seen) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = marks_visit(content, scene, count_bins, &counter);
    memory_free(scene->context, counter.seen);
    bool are_few = counter.occupied <= counter.most;
    *markers = are_few ? counter.occupied : population;
    return are_few ? status : NDLIFE_OK;
}
