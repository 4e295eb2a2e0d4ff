#include "render/clusters.h"

#include "base/memory.h"
#include "common/hash.h"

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
ndlife_status clusters_count(const struct scene *scene, const struct scale *scales, uint64_t population,
                             ndlife_cursor *cursor, uint64_t *markers) {
    size_t bits = viewport_pixels(scene), count = 1;
    uint8_t *seen = memory_new(scene->context, DIVIDE_UP(bits, CHAR_BIT), 1);
    if (!seen) return NDLIFE_OUT_OF_MEMORY;
    uint64_t occupied = 0, most = most_clusters(scene, population);
    ndlife_status status = NDLIFE_OK;
    for (int64_t cells[BATCH_NUMBERS]; !status && count && occupied <= most;) {
        status = context_check_cancel(scene->context);
        if (!status) status = ndlife_cursor_next(cursor, cells, BATCH_NUMBERS / scene->dims, &count);
        for (size_t i = 0; !status && i < count; i++) {
            uint64_t hash = 0;
            for (const struct scale *scale = scales; scale < scales + scene->shown; scale++)
                hash = digest_step(hash, (uint64_t)scale_bin(scale, cells + i * scene->dims));
            size_t bit = hash % bits;
            occupied += !(seen[bit / CHAR_BIT] >> bit % CHAR_BIT & 1);
            seen[bit / CHAR_BIT] |= (uint8_t)(1 << bit % CHAR_BIT);
        }
    }
    memory_free(scene->context, seen);
    *markers = occupied <= most ? occupied : population;
    return status;
}
