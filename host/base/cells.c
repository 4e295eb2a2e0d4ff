#include "base/cells.h"

struct box box_between(unsigned dims, const int64_t *min, const int64_t *max) {
    struct box box;
    for (unsigned axis = 0; axis < NDLIFE_MAX_DIMS; axis++) {
        box.min[axis] = min && axis < dims ? min[axis] : INT64_MIN;
        box.max[axis] = max && axis < dims ? max[axis] : INT64_MAX;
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

bool box_narrow(struct box *box, unsigned dims, const struct box *other) {
    bool is_left = true;
    for (unsigned axis = 0; axis < dims; axis++) {
        box->min[axis] = MAX(box->min[axis], other->min[axis]);
        box->max[axis] = MIN(box->max[axis], other->max[axis]);
        is_left &= box->min[axis] <= box->max[axis];
    }
    return is_left;
}

struct summary summary_of_nothing(void) {
    struct summary summary = {0};
    for (unsigned axis = 0; axis < NDLIFE_MAX_DIMS; axis++) {
        summary.bounds.min[axis] = INT64_MAX;
        summary.bounds.max[axis] = INT64_MIN;
    }
    return summary;
}

void summary_add(struct summary *summary, unsigned dims, const int64_t *cells, size_t count) {
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = 0;
        for (unsigned axis = 0; axis < dims; axis++) hash = digest_step(hash, (uint64_t)cells[i * dims + axis]);
        digest += hash;
    }
    summary->digest += digest;
    summary->population += count;
    box_extend(&summary->bounds, dims, cells, count);
}

void summary_merge(struct summary *summary, unsigned dims, const struct summary *part) {
    if (!part->population) return;
    summary->population += part->population;
    summary->digest += part->digest;
    box_extend(&summary->bounds, dims, part->bounds.min, 1);
    box_extend(&summary->bounds, dims, part->bounds.max, 1);
}

ndlife_status cursor_drain(ndlife_context *context, ndlife_cursor *cursor, unsigned dims, batch_fn *take, void *user) {
    int64_t cells[BATCH_NUMBERS];
    for (;;) {
        size_t count;
        TRY(context_check_cancel(context));
        TRY(cursor->next(cursor, cells, BATCH_NUMBERS / dims, &count));
        if (!count) return NDLIFE_OK;
        TRY(take(user, cells, count));
    }
}
