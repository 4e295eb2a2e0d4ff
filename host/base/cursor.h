/* Cells in output order, which is by last axis first. A cursor's source gives strips or coordinates, whichever it has,
 * and the reader takes whichever it needs. */
#ifndef NDLIFE_BASE_CURSOR_H
#define NDLIFE_BASE_CURSOR_H

#include "base/strips.h"

struct cursor_source {
    bool gives_strips;
    /* Each strip or cell has one more number at its end: its state, from 1. A strip then stops before the next cell of
     * another state, so that the cells stay in order. Without this, all are live. */
    bool gives_states;
    /* Stores up to `capacity` strips or cells. A count of 0 is the end. */
    ndlife_status (*next)(void *state, int64_t *numbers, size_t capacity, size_t *count);
    void (*free)(void *state);
};

/* The cursor owns the state, which is freed at once on failure. ndlife_cursor_next and ndlife_cursor_free serve it. */
ndlife_status cursor_new(ndlife_context *context, unsigned dims, const struct cursor_source *source, void *state,
                         ndlife_cursor **cursor);
/* Keeps `*open_cursors` one higher until the cursor is freed. */
void cursor_count_in(ndlife_cursor *cursor, unsigned *open_cursors);

/* Strips in output order, each of `width` numbers: dims + 1, and then its state if the source has those. */
struct strip_batch {
    int64_t *next, *end; /* null at the end of the cursor */
    unsigned width;
};
/* The caller may change the strips, which last until the cursor is next used. */
ndlife_status cursor_next_strips(ndlife_cursor *cursor, struct strip_batch *batch);

/* These deliver all that is left, and check for cancellation. The cursor stays open. Strips never overlap, but where
 * they begin and end depends on the source, and they are in order only among those of one state. */
ndlife_status cursor_drain(ndlife_cursor *cursor, cells_fn *take, void *user);
ndlife_status cursor_drain_states(ndlife_cursor *cursor, states_fn *take, void *user);
ndlife_status cursor_drain_strips(ndlife_cursor *cursor, strips_fn *take, void *user);

#endif
