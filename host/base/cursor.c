#include "base/cursor.h"

#include <stdlib.h>

struct ndlife_cursor {
    ndlife_context *context;
    unsigned dims;
    const struct cursor_source *source;
    void *state;
    unsigned *open_cursors;

    /* Strips that are being given out as coordinates. The first may have lost some of its cells. */
    int64_t *next_strip, *end;
    int64_t strips[BATCH_NUMBERS];
};

/* Outside the budget, so that a world that has filled it can still be read. */
ndlife_status cursor_new(ndlife_context *context, unsigned dims, const struct cursor_source *source, void *state,
                         ndlife_cursor **cursor) {
    *cursor = calloc(1, sizeof **cursor);
    if (!*cursor) {
        source->free(state);
        return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory");
    }
    (*cursor)->context = context;
    (*cursor)->dims = dims;
    (*cursor)->source = source;
    (*cursor)->state = state;
    return NDLIFE_OK;
}

void cursor_count_in(ndlife_cursor *cursor, unsigned *open_cursors) {
    cursor->open_cursors = open_cursors;
    ++*open_cursors;
}

void ndlife_cursor_free(ndlife_cursor *cursor) {
    if (!cursor) return;
    cursor->source->free(cursor->state);
    if (cursor->open_cursors) --*cursor->open_cursors;
    free(cursor);
}

static ndlife_status refill(ndlife_cursor *cursor) {
    size_t count = 0;
    ndlife_status status =
        cursor->source->next(cursor->state, cursor->strips, BATCH_NUMBERS / (cursor->dims + 1), &count);
    cursor->next_strip = cursor->strips;
    cursor->end = cursor->strips + count * (cursor->dims + 1);
    return status;
}

ALWAYS_INLINE size_t expand_held(unsigned dims, ndlife_cursor *cursor, int64_t *restrict cells, size_t capacity) {
    size_t count = 0;
    int64_t *restrict strip = cursor->next_strip;
    for (; strip < cursor->end; strip += dims + 1) {
        uint64_t rest = strip_mask(strip, dims);
        for (; rest && count < capacity; rest &= rest - 1, count++) {
            cells[count * dims] = strip[0] + __builtin_ctzll(rest);
            for (unsigned axis = 1; axis < dims; axis++) cells[count * dims + axis] = strip[axis];
        }
        if (!rest) continue;
        strip[0] += __builtin_ctzll(rest);
        strip[dims] = (int64_t)(rest >> __builtin_ctzll(rest));
        break;
    }
    cursor->next_strip = strip;
    return count;
}

ndlife_status ndlife_cursor_next(ndlife_cursor *cursor, int64_t *cells, size_t capacity, size_t *count) {
    if (!capacity) return FAIL(cursor->context, NDLIFE_BAD_INPUT, "a cursor needs room for at least one cell");
    if (!cursor->source->gives_strips) return cursor->source->next(cursor->state, cells, capacity, count);
    for (*count = 0; *count < capacity;) {
        if (cursor->next_strip == cursor->end) TRY(refill(cursor));
        if (cursor->next_strip == cursor->end) break;
        *count += BY_DIMS(expand_held, cursor->dims, cursor, cells + *count * cursor->dims, capacity - *count);
    }
    return NDLIFE_OK;
}

ndlife_status cursor_drain(ndlife_cursor *cursor, cells_fn *take, void *user) {
    int64_t cells[BATCH_NUMBERS];
    for (;;) {
        size_t count;
        TRY(context_check_cancel(cursor->context));
        TRY(ndlife_cursor_next(cursor, cells, BATCH_NUMBERS / cursor->dims, &count));
        if (!count) return NDLIFE_OK;
        TRY(take(user, cells, count));
    }
}

struct strip_receiver {
    unsigned dims;
    strips_fn *take;
    void *user;
};

static ndlife_status pass_strips(void *user, const int64_t *cells, size_t count) {
    const struct strip_receiver *receiver = user;
    return cells_to_strips(receiver->dims, cells, count, receiver->take, receiver->user);
}

ndlife_status cursor_drain_strips(ndlife_cursor *cursor, strips_fn *take, void *user) {
    unsigned dims = cursor->dims;
    if (!cursor->source->gives_strips)
        return cursor_drain(cursor, pass_strips, &(struct strip_receiver){dims, take, user});
    for (;;) {
        TRY(context_check_cancel(cursor->context));
        if (cursor->next_strip == cursor->end) TRY(refill(cursor));
        if (cursor->next_strip == cursor->end) return NDLIFE_OK;
        struct strips strips = {dims, (size_t)(cursor->end - cursor->next_strip) / (dims + 1), cursor->next_strip};
        cursor->next_strip = cursor->end;
        TRY(take(user, &strips));
    }
}
