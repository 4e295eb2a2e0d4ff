/* What describes a soup or a swarm, and the little that the two have in common. See soup.h. */
#ifndef NDLIFE_BASE_SOUP_RECIPE_H
#define NDLIFE_BASE_SOUP_RECIPE_H

#include "base/box.h"

#include <math.h>

/* The most draws of a soup, and the most cells of a swarm. */
#define SOUP_MOST_POSITIONS (UINT64_C(1) << 44)

/* What a swarm copies. */
struct swarm_pattern {
    const int64_t *cells; /* whoever keeps the description beyond a call must copy these */
    size_t count;         /* 0 for a soup of random blocks */
    struct box bounds;
    bool is_turned; /* each copy gets a random orientation */
    unsigned decay; /* of all its cells, as in struct strips */
};

/* The arguments of ndlife_world_add_soup or ndlife_world_add_swarm. */
struct soup {
    unsigned dims;
    uint64_t seed, copies, spread;
    struct box box; /* only the cells in it are made */

    /* Random blocks have the first four, and a swarm the last. */
    unsigned axes;
    uint64_t size[NDLIFE_MAX_DIMS];  /* 1 on the axes that the soup does not have */
    int64_t origin[NDLIFE_MAX_DIMS]; /* added to every cell; it centres the soup on a grid */
    double density;
    struct swarm_pattern pattern;
};

static inline bool soup_is_swarm(const struct soup *soup) {
    return soup->pattern.count > 0;
}

/* Which of the at most 64 positions from this cell to `last_x` lie in the box, as a mask. */
static inline uint64_t soup_row_in_box(const struct soup *soup, const int64_t *cell, int64_t last_x) {
    for (unsigned axis = 1; axis < soup->dims; axis++)
        if (cell[axis] < soup->box.min[axis] || cell[axis] > soup->box.max[axis]) return 0;
    int64_t first = MAX(cell[0], soup->box.min[0]), last = MIN(last_x, soup->box.max[0]);
    return first > last ? 0 : UINT64_MAX >> (63 - (last - first)) << (first - cell[0]);
}

/* The expected size of the union of the copies, if each fills any of `reachable` blocks with the same chance. */
static inline double soup_union_size(uint64_t copies, double filled_by_one, double reachable) {
    return reachable * -expm1((double)copies * log1p(-MIN(filled_by_one / reachable, 1)));
}

#endif
