/* Each cell is stored as its difference from the one before. A byte below MANY_AXES is a step of that much along x
 * alone. Any other is MANY_AXES + n, and is followed by the differences on the first n axes as zigzag varints. */
#include "base/stage.h"

#include "base/memory.h"
#include "base/zigzag.h"

#include <string.h>

enum { MANY_AXES = 128, MAX_VARINT_BYTES = 10 };

static uint8_t *put_difference(uint8_t *at, uint64_t difference) {
    uint64_t rest = zigzag_encode(difference);
    for (; rest >= 128; rest >>= 7) *at++ = (uint8_t)(rest | 128);
    *at++ = (uint8_t)rest;
    return at;
}

static uint64_t take_difference(const uint8_t **at) {
    uint64_t zigzag = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        zigzag |= (uint64_t)(byte & 127) << shift;
        if (byte < 128) return zigzag_decode(zigzag);
    }
}

static uint8_t *put_cell(uint8_t *at, unsigned dims, const int64_t *cell, const int64_t *last) {
    unsigned axes = dims;
    while (axes > 1 && cell[axes - 1] == last[axes - 1]) axes--;
    uint64_t step = (uint64_t)cell[0] - (uint64_t)last[0];
    if (axes == 1 && step < MANY_AXES) {
        *at++ = (uint8_t)step;
        return at;
    }
    *at++ = (uint8_t)(MANY_AXES + axes);
    for (unsigned axis = 0; axis < axes; axis++) at = put_difference(at, (uint64_t)cell[axis] - (uint64_t)last[axis]);
    return at;
}

static ndlife_status reserve(struct stage *stage, size_t bytes) {
    if (stage->used + bytes <= stage->capacity) return NDLIFE_OK;
    size_t capacity = stage->used + stage->used / 4 + bytes;
    uint8_t *grown = memory_resize(stage->context, stage->bytes, capacity, 1);
    if (!grown) return NDLIFE_OUT_OF_MEMORY;
    stage->bytes = grown;
    stage->capacity = capacity;
    return NDLIFE_OK;
}

ndlife_status stage_add(struct stage *stage, const int64_t *cells, size_t count) {
    unsigned dims = stage->dims;
    while (count) {
        size_t batch = MIN(count, BATCH_NUMBERS / dims);
        TRY(reserve(stage, batch * (1 + dims * MAX_VARINT_BYTES)));
        uint8_t *at = stage->bytes + stage->used;
        const int64_t *last = stage->last;
        for (size_t i = 0; i < batch; i++, last = cells, cells += dims) at = put_cell(at, dims, cells, last);
        memcpy(stage->last, last, dims * sizeof *last);
        stage->used = (size_t)(at - stage->bytes);
        stage->count += batch;
        count -= batch;
    }
    return NDLIFE_OK;
}

ndlife_status stage_replay(const struct stage *stage, batch_fn *take, void *user) {
    unsigned dims = stage->dims;
    int64_t cells[BATCH_NUMBERS];
    uint64_t cell[NDLIFE_MAX_DIMS] = {0};
    const uint8_t *at = stage->bytes;
    for (uint64_t left = stage->count; left;) {
        size_t batch = (size_t)MIN(left, BATCH_NUMBERS / dims);
        for (size_t i = 0; i < batch; i++) {
            unsigned first = *at++;
            if (first < MANY_AXES) cell[0] += first;
            for (unsigned axis = 0; MANY_AXES + axis < first; axis++) cell[axis] += take_difference(&at);
            for (unsigned axis = 0; axis < dims; axis++) cells[i * dims + axis] = (int64_t)cell[axis];
        }
        TRY(context_check_cancel(stage->context));
        TRY(take(user, cells, batch));
        left -= batch;
    }
    return NDLIFE_OK;
}

void stage_empty(struct stage *stage) {
    memory_free(stage->context, stage->bytes);
    *stage = (struct stage){.context = stage->context, .dims = stage->dims};
}
