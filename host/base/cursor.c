#include "base/cursor.h"

#include <stdlib.h>
#include <string.h>

struct ndlife_cursor {
    ndlife_context *context;
    unsigned dims, width; /* of a strip, in numbers */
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
    (*cursor)->width = dims + 1 + source->gives_states;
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

/* Makes a strip of each cell, in place. */
static void widen_cells(unsigned dims, unsigned width, int64_t *numbers, size_t count) {
    while (count--) {
        int64_t *strip = numbers + count * width, *cell = numbers + count * (width - 1);
        if (width > dims + 1) strip[dims + 1] = cell[dims];
        memmove(strip, cell, dims * sizeof *cell);
        strip[dims] = 1;
    }
}

static bool holds_strips(const ndlife_cursor *cursor) {
    return cursor->source->gives_strips || cursor->source->gives_states;
}

static ndlife_status refill(ndlife_cursor *cursor) {
    size_t count = 0;
    ndlife_status status = cursor->source->next(cursor->state, cursor->strips, BATCH_NUMBERS / cursor->width, &count);
    if (!cursor->source->gives_strips) widen_cells(cursor->dims, cursor->width, cursor->strips, count);
    cursor->next_strip = cursor->strips;
    cursor->end = cursor->strips + count * cursor->width;
    return status;
}

ndlife_status cursor_next_strips(ndlife_cursor *cursor, struct strip_batch *batch) {
    if (cursor->next_strip == cursor->end) TRY(refill(cursor));
    *batch = cursor->next_strip == cursor->end ? (struct strip_batch){0}
                                               : (struct strip_batch){cursor->next_strip, cursor->end, cursor->width};
    cursor->next_strip = cursor->end;
    return NDLIFE_OK;
}

/* `states` is null unless the source has them. */
ALWAYS_INLINE size_t expand_held(unsigned dims, ndlife_cursor *cursor, int64_t *restrict cells, uint8_t *states,
                                 size_t capacity) {
    size_t count = 0, width = cursor->width;
    int64_t *restrict strip = cursor->next_strip;
    for (; strip < cursor->end; strip += width) {
        uint64_t rest = strip_mask(strip, dims);
        size_t first = count;
        for (; rest && count < capacity; rest &= rest - 1, count++) {
            cells[count * dims] = strip[0] + __builtin_ctzll(rest);
            for (unsigned axis = 1; axis < dims; axis++) cells[count * dims + axis] = strip[axis];
        }
        if (states) memset(states + first, (int)strip[dims + 1], count - first);
        if (!rest) continue;
        strip[0] += __builtin_ctzll(rest);
        strip[dims] = (int64_t)(rest >> __builtin_ctzll(rest));
        break;
    }
    cursor->next_strip = strip;
    return count;
}

static ndlife_status next_cells(ndlife_cursor *cursor, int64_t *cells, uint8_t *states, size_t capacity,
                                size_t *count) {
    if (!capacity) return FAIL(cursor->context, NDLIFE_BAD_INPUT, "a cursor needs room for at least one cell");
    if (!holds_strips(cursor)) return cursor->source->next(cursor->state, cells, capacity, count);
    for (*count = 0; *count < capacity;) {
        if (cursor->next_strip == cursor->end) TRY(refill(cursor));
        if (cursor->next_strip == cursor->end) break;
        *count += BY_DIMS(expand_held, cursor->dims, cursor, cells + *count * cursor->dims,
                          states ? states + *count : NULL, capacity - *count);
    }
    return NDLIFE_OK;
}

ndlife_status ndlife_cursor_next(ndlife_cursor *cursor, int64_t *cells, size_t capacity, size_t *count) {
    return next_cells(cursor, cells, NULL, capacity, count);
}

ndlife_status ndlife_cursor_next_states(ndlife_cursor *cursor, int64_t *cells, uint8_t *states, size_t capacity,
                                        size_t *count) {
    if (cursor->source->gives_states) return next_cells(cursor, cells, states, capacity, count);
    TRY(next_cells(cursor, cells, NULL, capacity, count));
    memset(states, 1, *count);
    return NDLIFE_OK;
}

ndlife_status cursor_drain_states(ndlife_cursor *cursor, states_fn *take, void *user) {
    int64_t cells[BATCH_NUMBERS];
    uint8_t states[BATCH_NUMBERS];
    for (;;) {
        size_t count;
        TRY(context_check_cancel(cursor->context));
        TRY(ndlife_cursor_next_states(cursor, cells, states, BATCH_NUMBERS / cursor->dims, &count));
        if (!count) return NDLIFE_OK;
        TRY(take(user, cells, states, count));
    }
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
    if (!holds_strips(cursor)) return cursor_drain(cursor, pass_strips, &(struct strip_receiver){dims, take, user});
    for (struct strip_batch batch;;) {
        TRY(context_check_cancel(cursor->context));
        TRY(cursor_next_strips(cursor, &batch));
        if (!batch.next) return NDLIFE_OK;
        struct strips strips = {dims, (size_t)(batch.end - batch.next) / batch.width, batch.next, 0};
        TRY(cursor->source->gives_states ? strips_group_by_state(dims, strips.numbers, strips.count, take, user)
                                         : take(user, &strips));
    }
}
