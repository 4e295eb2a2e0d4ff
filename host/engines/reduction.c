#include "engines/reduction.h"

#include "common/reduce.h"

#include <string.h>

struct reduction_totals reduction_of_sums(size_t count) {
    return (struct reduction_totals){.are_sums = true, .count = count};
}

struct reduction_totals reduction_of_bounds(unsigned dims) {
    struct reduction_totals totals = {.count = 2 * (size_t)dims};
    memset(totals.values, 0xff, sizeof totals.values);
    return totals;
}

struct box reduction_bounds(const struct reduction_totals *totals) {
    struct box bounds = empty_box;
    for (size_t axis = 0; axis < totals->count / 2; axis++) {
        bounds.min[axis] = (int64_t)(totals->values[2 * axis] ^ SIGN_BIT);
        bounds.max[axis] = (int64_t)(~totals->values[2 * axis + 1] ^ SIGN_BIT);
    }
    return bounds;
}

ndlife_status reduction_add_groups(struct reduction_totals *totals, size_t groups, read_results_fn *read, void *user) {
    enum { READ_AT_ONCE = 6 * MAX_RESULT_GROUPS };
    uint64_t results[READ_AT_ONCE];
    for (size_t first = 0, all = groups * totals->count; first < all; first += READ_AT_ONCE) {
        size_t count = MIN(all - first, READ_AT_ONCE);
        TRY(read(user, first, count, results));
        for (size_t i = 0; i < count; i++) {
            uint64_t *total = &totals->values[(first + i) % totals->count];
            *total = combine(totals->are_sums ? SUM : LEAST, *total, results[i]);
        }
    }
    return NDLIFE_OK;
}
