/* Where a reader delivers a pattern: first what the file says of it, then the cells. */
#ifndef NDLIFE_FORMATS_SINK_H
#define NDLIFE_FORMATS_SINK_H

#include "io/source.h"
#include "world/compact.h"

enum { LONGEST_RULE = 1 << 16 };

/* Positions in a file can pass int64 between live cells. */
typedef __int128 wide;

struct sink {
    /* The reader sets these, and then calls sink_begin. */
    unsigned dims;
    uint64_t generation;
    uint64_t rule_line; /* 0 if the file names no rule */
    bool has_history;   /* the rule is LifeHistory or its like, and `rule` is the one beneath it */
    char rule[LONGEST_RULE];

    /* The receiver sets these. `begin` may raise `stride` above `dims`, to have the cells padded with zeros. */
    ndlife_status (*begin)(void *user, struct sink *sink);
    strips_fn *take;
    /* Takes the place of `take` for a folded snapshot, as world_load_compact. */
    ndlife_status (*take_folded)(void *user, const struct compact_form *form, number_take_fn *take, void *reader,
                                 const char **flaw);
    void *user;
    unsigned most_dims, stride;

    /* Strips of `stride` axes that the receiver has yet to get. Starts zeroed, and the padding is never written. */
    size_t used;
    int64_t batch[BATCH_NUMBERS];
};

/* Take the text from the source's current line. The rule is only kept; the receiver judges it. Once the cells
 * have begun, these may only repeat what is known. */
ndlife_status sink_set_rule(struct sink *sink, struct source *source, struct span text);
ndlife_status sink_set_generation(struct sink *sink, struct source *source, struct span text);
/* For formats that number their states. */
ndlife_status sink_judge_state(const struct sink *sink, struct source *source, int64_t state, bool *is_live);

ndlife_status refuse_late_fact(struct source *source, const char *key, struct span value);
ndlife_status refuse_far_cell(struct source *source);

static inline bool sink_has_begun(const struct sink *sink) {
    return sink->stride > 0;
}

ndlife_status sink_begin(struct sink *sink);
/* Called by the receiver, once the reader has returned. */
ndlife_status sink_flush(struct sink *sink);

/* The strips have the file's dims. */
ndlife_status sink_put_strips(struct sink *sink, const struct strips *strips);

ALWAYS_INLINE ndlife_status sink_append(struct sink *sink, unsigned dims, const int64_t *cell, uint64_t mask) {
    unsigned stride = sink->stride;
    if (sink->used + stride + 1 > BATCH_NUMBERS) TRY(sink_flush(sink));
    int64_t *strip = sink->batch + sink->used;
    sink->used += stride + 1;
    for (unsigned axis = 0; axis < dims; axis++) strip[axis] = cell[axis];
    strip[stride] = (int64_t)mask;
    return NDLIFE_OK;
}

/* Adds one cell, to the latest strip if it fits there. */
ALWAYS_INLINE ndlife_status sink_put_cell(struct sink *sink, unsigned dims, const int64_t *cell) {
    if (!sink->used) return sink_append(sink, dims, cell, 1);
    int64_t *latest = sink->batch + sink->used - (sink->stride + 1);
    uint64_t offset = (uint64_t)cell[0] - (uint64_t)latest[0];
    bool fits = offset < 64 && cell[0] >= latest[0];
    for (unsigned axis = 1; fits && axis < dims; axis++) fits = cell[axis] == latest[axis];
    if (!fits) return sink_append(sink, dims, cell, 1);
    latest[sink->stride] |= (int64_t)(UINT64_C(1) << offset);
    return NDLIFE_OK;
}

static inline ndlife_status sink_put(struct sink *sink, const int64_t *cell) {
    return sink_put_cell(sink, sink->dims, cell);
}

static inline ndlife_status sink_put_xy(struct sink *sink, int64_t x, int64_t y) {
    return sink_put_cell(sink, 2, (int64_t[2]){x, y});
}

static inline ndlife_status sink_put_wide(struct sink *sink, struct source *source, wide x, wide y) {
    return x == (int64_t)x && y == (int64_t)y ? sink_put_xy(sink, (int64_t)x, (int64_t)y) : refuse_far_cell(source);
}

#endif
