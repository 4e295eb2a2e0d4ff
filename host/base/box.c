#include "base/box.h"

#define ON_EVERY_AXIS(value)                                                                                           \
    { [0 ... NDLIFE_MAX_DIMS - 1] = (value) }

const struct box whole_lattice = {ON_EVERY_AXIS(INT64_MIN), ON_EVERY_AXIS(INT64_MAX)};
const struct box empty_box = {ON_EVERY_AXIS(INT64_MAX), ON_EVERY_AXIS(INT64_MIN)};

struct box box_between(unsigned dims, const int64_t *min, const int64_t *max) {
    struct box box = whole_lattice;
    for (unsigned axis = 0; axis < dims; axis++) {
        if (min) box.min[axis] = min[axis];
        if (max) box.max[axis] = max[axis];
    }
    return box;
}

void box_extend(struct box *box, unsigned dims, const int64_t *cells, size_t count) {
    for (unsigned axis = 0; axis < dims; axis++) {
        int64_t min = box->min[axis], max = box->max[axis];
        for (size_t i = 0; i < count; i++) {
            min = MIN(min, cells[i * dims + axis]);
            max = MAX(max, cells[i * dims + axis]);
        }
        box->min[axis] = min;
        box->max[axis] = max;
    }
}

void box_unite(struct box *box, unsigned dims, const struct box *other) {
    if (box_is_empty(other, dims)) return;
    box_extend(box, dims, other->min, 1);
    box_extend(box, dims, other->max, 1);
}

bool box_narrow(struct box *box, unsigned dims, const struct box *other) {
    for (unsigned axis = 0; axis < dims; axis++) {
        box->min[axis] = MAX(box->min[axis], other->min[axis]);
        box->max[axis] = MIN(box->max[axis], other->max[axis]);
    }
    return !box_is_empty(box, dims);
}

bool box_is_empty(const struct box *box, unsigned dims) {
    for (unsigned axis = 0; axis < dims; axis++)
        if (box->min[axis] > box->max[axis]) return true;
    return false;
}

bool box_covers(const struct box *box, unsigned dims, const struct box *other) {
    return box_is_empty(other, dims) || (box_holds(box, dims, other->min) && box_holds(box, dims, other->max));
}
