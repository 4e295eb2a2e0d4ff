#include "base/overlay.h"

#include "base/watch.h"

/* What is left of a cursor's batch. The first strip loses its cells as they are handed over. */
struct reader {
    ndlife_cursor *cursor;
    struct strip_batch batch;
};

/* Negative if only the first has cells before the other begins, positive the other way round, and else 0. */
ALWAYS_INLINE int order_of(unsigned dims, const int64_t *first, const int64_t *second) {
    if (!first || !second) return first ? -1 : 1;
    for (unsigned axis = dims - 1; axis; axis--)
        if (first[axis] != second[axis]) return first[axis] < second[axis] ? -1 : 1;
    return strip_last_x(first, dims) < second[0] ? -1 : strip_last_x(second, dims) < first[0];
}

/* Removes the cells up to `last_x` from the reader's strip, and returns them. */
ALWAYS_INLINE uint64_t take_up_to(unsigned dims, struct strip_batch *batch, int64_t last_x) {
    int64_t *strip = batch->next;
    uint64_t taken = strip_mask(strip, dims) & UINT64_MAX >> (63 - (last_x - strip[0]));
    uint64_t rest = strip_mask(strip, dims) ^ taken;
    if (rest) {
        strip[0] += __builtin_ctzll(rest);
        strip[dims] = (int64_t)(rest >> __builtin_ctzll(rest));
    } else {
        batch->next += batch->width;
    }
    return taken;
}

/* Takes the cells up to the end of the strip that ends first. */
ALWAYS_INLINE void take_overlay(unsigned dims, struct reader *readers, int order, int64_t *position,
                                struct overlay *overlay) {
    unsigned begin = order > 0, end = order < 0 ? 1 : 2;
    int64_t first_x = INT64_MAX, last_x = INT64_MAX;
    for (unsigned i = begin; i < end; i++) {
        first_x = MIN(first_x, readers[i].batch.next[0]);
        last_x = MIN(last_x, strip_last_x(readers[i].batch.next, dims));
    }
    position[0] = first_x;
    for (unsigned axis = 1; axis < dims; axis++) position[axis] = readers[begin].batch.next[axis];
    for (unsigned i = begin; i < end; i++) {
        struct strip_batch *batch = &readers[i].batch;
        int64_t shift = batch->next[0] - first_x;
        overlay->decays[i] = batch->width > dims + 1 ? (unsigned)batch->next[dims + 1] - 1 : 0;
        overlay->masks[i] = take_up_to(dims, batch, last_x) << shift;
    }
}

ALWAYS_INLINE ndlife_status walk(unsigned dims, struct watch *watch, struct reader *readers, overlay_fn *take,
                                 void *user) {
    for (int64_t position[NDLIFE_MAX_DIMS];;) {
        for (struct reader *reader = readers; reader < readers + 2; reader++)
            if (reader->batch.next && reader->batch.next == reader->batch.end)
                TRY(cursor_next_strips(reader->cursor, &reader->batch));
        if (!readers[0].batch.next && !readers[1].batch.next) return NDLIFE_OK;
        struct overlay overlay = {.position = position};
        take_overlay(dims, readers, order_of(dims, readers[0].batch.next, readers[1].batch.next), position, &overlay);
        TRY(take(user, &overlay));
        TRY(watch_tick(watch, 1));
    }
}

ndlife_status cursors_overlay(ndlife_context *context, unsigned dims, ndlife_cursor *const cursors[2], overlay_fn *take,
                              void *user) {
    struct reader readers[] = {{.cursor = cursors[0]}, {.cursor = cursors[1]}};
    for (unsigned i = 0; i < COUNT_OF(readers); i++) TRY(cursor_next_strips(cursors[i], &readers[i].batch));
    return BY_DIMS(walk, dims, &(struct watch){.context = context}, readers, take, user);
}
