#include "engines/brick/layout.h"

#include <string.h>

/* A step moves a splitter by a brick and then searches a brick beyond it, and the result must still be a key. */
enum { LEAST_MARGIN = 3, LEAST_GENERATIONS = 8 };

typedef unsigned __int128 extent;

void brick_sides(unsigned dims, int64_t *sides) {
    for (unsigned axis = 0; axis < dims; axis++) sides[axis] = 1 << brick_field(dims, axis).bits;
}

static uint64_t first_brick(unsigned dims, const struct box *bounds, unsigned axis) {
    return (uint64_t)(bounds->min[axis] >> brick_field(dims, axis).bits);
}

static extent bricks_across(unsigned dims, const struct box *bounds, unsigned axis) {
    return (extent)((uint64_t)(bounds->max[axis] >> brick_field(dims, axis).bits) - first_brick(dims, bounds, axis)) +
           1;
}

static extent spare_values(const struct brick_layout *layout, unsigned dims, const struct box *bounds, unsigned axis) {
    return ((extent)1 << layout->bits[axis]) - bricks_across(dims, bounds, axis);
}

/* The axis whose margins last for the fewest generations, among those that can take another bit; else `dims`. */
static unsigned tightest_axis(const struct brick_layout *layout, unsigned dims, const struct box *bounds) {
    unsigned tightest = dims;
    extent least = ~(extent)0;
    for (unsigned axis = 0; axis < dims; axis++) {
        extent cells = spare_values(layout, dims, bounds, axis) << brick_field(dims, axis).bits;
        if (layout->bits[axis] >= 64 || cells >= least) continue;
        least = cells;
        tightest = axis;
    }
    return tightest;
}

struct brick_layout brick_layout_for(unsigned dims, const struct box *bounds) {
    static const struct box origin = {{0}, {0}};
    if (box_is_empty(bounds, dims)) bounds = &origin;
    struct brick_layout layout = {0};
    uint64_t total = 0;
    for (unsigned axis = 0; axis < dims; axis++) {
        extent margin = LEAST_MARGIN + ((extent)LEAST_GENERATIONS >> brick_field(dims, axis).bits);
        while ((extent)1 << layout.bits[axis] < bricks_across(dims, bounds, axis) + 2 * margin) layout.bits[axis]++;
        total += layout.bits[axis];
    }
    layout.key_words = total / 64 + 1;
    for (unsigned axis; ++total < 64 * layout.key_words && (axis = tightest_axis(&layout, dims, bounds)) < dims;)
        layout.bits[axis]++;
    for (unsigned axis = 0; axis < dims; axis++) {
        if (axis) layout.shifts[axis] = layout.shifts[axis - 1] + layout.bits[axis - 1];
        layout.masks[axis] = (uint64_t)(((extent)1 << layout.bits[axis]) - 1);
        uint64_t margin = (uint64_t)(spare_values(&layout, dims, bounds, axis) / 2);
        layout.origins[axis] = layout.bits[axis] > 64 ? 0 : first_brick(dims, bounds, axis) - margin;
    }
    return layout;
}

bool brick_layout_holds(const struct brick_layout *layout, unsigned dims, const struct box *bounds) {
    if (!layout->key_words) return false;
    for (unsigned axis = 0; axis < dims; axis++) {
        if (layout->bits[axis] > 64) continue;
        uint64_t first = first_brick(dims, bounds, axis) - layout->origins[axis];
        if (first < LEAST_MARGIN ||
            first + bricks_across(dims, bounds, axis) + LEAST_MARGIN > (extent)1 << layout->bits[axis])
            return false;
    }
    return true;
}

static void negate(u64 *to, const u64 *key) {
    bool carry = true;
    for (unsigned i = 0; i < MAX_KEY_WORDS; i++) to[i] = add_with_carry(~key[i], 0, &carry);
}

void brick_set_layout(struct brick_request *request, unsigned dims, const struct brick_layout *layout) {
    request->layout = *layout;
    memset(request->offsets, 0, sizeof request->offsets);
    memset(request->halo, 0, sizeof request->halo);
    for (unsigned axis = 0; axis < dims; axis++) {
        u64 word = layout->shifts[axis] / 64, bit = UINT64_C(1) << layout->shifts[axis] % 64;
        request->offsets[axis][FROM_BELOW][word] = bit;
        negate(request->offsets[axis][FROM_ABOVE], request->offsets[axis][FROM_BELOW]);
        if (axis + 1 < dims) request->halo[1][word] |= bit;
    }
    negate(request->halo[0], request->halo[1]);
}
