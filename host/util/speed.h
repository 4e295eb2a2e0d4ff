/* A spaceship's speed in the usual notation. */
#ifndef NDLIFE_UTIL_SPEED_H
#define NDLIFE_UTIL_SPEED_H

#include "ndlife.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct speed {
    char text[(NDLIFE_MAX_DIMS + 2) * sizeof "18446744073709551615"];
};

static inline uint64_t speed_divisor(uint64_t a, uint64_t b) {
    return b ? speed_divisor(b, a % b) : a;
}

static inline int speed_descending(const void *a, const void *b) {
    return (*(const uint64_t *)a < *(const uint64_t *)b) - (*(const uint64_t *)a > *(const uint64_t *)b);
}

/* In lowest terms: "c/4 diagonal", "2c/5 orthogonal" or "(2,1)c/6 oblique". */
static inline struct speed speed_of(const int64_t *shift, uint64_t period, unsigned dims) {
    uint64_t distances[NDLIFE_MAX_DIMS] = {0}, divisor = period ? period : 1;
    size_t axes = 0;
    for (unsigned axis = 0; axis < dims; axis++) {
        if (!shift[axis]) continue;
        distances[axes] = (uint64_t)imaxabs(shift[axis]);
        divisor = speed_divisor(divisor, distances[axes++]);
    }
    qsort(distances, axes, sizeof *distances, speed_descending);
    bool is_oblique = axes > 1 && distances[0] != distances[axes - 1];

    struct speed speed;
    char *out = speed.text;
    for (size_t i = 0; is_oblique && i < axes; i++)
        out += sprintf(out, "%c%" PRIu64 "%s", i ? ',' : '(', distances[i] / divisor, i + 1 < axes ? "" : ")");
    if (!is_oblique && distances[0] != divisor) out += sprintf(out, "%" PRIu64, distances[0] / divisor);
    *out++ = 'c';
    if (period != divisor) out += sprintf(out, "/%" PRIu64, period / divisor);
    sprintf(out, " %s", is_oblique ? "oblique" : axes > 1 ? "diagonal" : "orthogonal");
    return speed;
}

#endif
