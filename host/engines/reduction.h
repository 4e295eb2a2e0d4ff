/* The host's half of a reduction by a kernel: combining the few results that each group leaves. */
#ifndef NDLIFE_ENGINES_REDUCTION_H
#define NDLIFE_ENGINES_REDUCTION_H

#include "engines/engine.h"

/* The most groups in such a launch. */
enum { MAX_RESULT_GROUPS = 1024 };

struct reduction_totals {
    bool are_sums; /* else each is the least of its results */
    size_t count;  /* of results from each group */
    uint64_t values[2 * ENGINE_MAX_DIMS];
};

struct reduction_totals reduction_of_sums(size_t count);
/* A group leaves two results an axis: the least coordinate, and the complement of the greatest, both counted from
 * INT64_MIN. */
struct reduction_totals reduction_of_bounds(unsigned dims);
struct box reduction_bounds(const struct reduction_totals *totals);

typedef ndlife_status read_results_fn(void *user, size_t first, size_t count, uint64_t *results);
ndlife_status reduction_add_groups(struct reduction_totals *totals, size_t groups, read_results_fn *read, void *user);

#endif
