/* Where a reader delivers a pattern: first what the file says of it, then the cells. */
#ifndef NDLIFE_FORMATS_SINK_H
#define NDLIFE_FORMATS_SINK_H

#include "io/source.h"
#include "world/compact.h"

enum { SINK_NUMBERS = 1 << 15, LONGEST_RULE = 1 << 16 };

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
    cells_fn *take;
    /* Takes the place of `take` for a folded snapshot, as world_load_compact. */
    ndlife_status (*take_folded)(void *user, const struct compact_form *form, number_take_fn *take, void *reader,
                                 const char **flaw);
    void *user;
    unsigned most_dims, stride;

    size_t used;
    int64_t batch[SINK_NUMBERS];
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

static inline ndlife_status sink_advance(struct sink *sink) {
    sink->used += sink->stride;
    return sink->used + sink->stride > SINK_NUMBERS ? sink_flush(sink) : NDLIFE_OK;
}

static inline ndlife_status sink_put(struct sink *sink, const int64_t *cell) {
    for (unsigned axis = 0; axis < sink->dims; axis++) sink->batch[sink->used + axis] = cell[axis];
    return sink_advance(sink);
}

static inline ndlife_status sink_put_xy(struct sink *sink, int64_t x, int64_t y) {
    sink->batch[sink->used] = x;
    sink->batch[sink->used + 1] = y;
    return sink_advance(sink);
}

static inline ndlife_status sink_put_wide(struct sink *sink, struct source *source, wide x, wide y) {
    return x == (int64_t)x && y == (int64_t)y ? sink_put_xy(sink, (int64_t)x, (int64_t)y) : refuse_far_cell(source);
}

#endif
