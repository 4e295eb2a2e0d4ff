/* Where a reader delivers a pattern: first its dimension, rule and generation, then the cells. */
#ifndef NDLIFE_FORMATS_SINK_H
#define NDLIFE_FORMATS_SINK_H

#include "base/tree.h"
#include "io/source.h"
#include "world/compact.h"

enum { LONGEST_RULE = 1 << 16 };

struct sink {
    /* The reader sets these, and then calls sink_begin. */
    unsigned dims;
    uint64_t generation;
    uint64_t rule_line; /* 0 if the file names no rule */
    /* If not 0, the rule is LifeHistory or its like, with so many states, and `rule` is the one beneath it. */
    unsigned history_states;
    char rule[LONGEST_RULE];
    /* The file states no position, so its cells count from 0, and a grid centres them. It may have a size, which takes
     * in its dead margins and can be set until the reader returns. */
    bool is_unplaced;
    bool is_sized_by_cells; /* their own span counts instead, as Golly has it for MCell */
    bool has_placed_layers; /* so only x and y are centred */
    uint64_t size[NDLIFE_MAX_DIMS];

    /* The receiver sets these. `begin` may raise `stride` above `dims`, to have the cells padded with zeros. */
    ndlife_status (*begin)(void *user, struct sink *sink);
    strips_fn *take;
    /* Takes the place of `take` for a folded snapshot, as world_load_compact. */
    ndlife_status (*take_folded)(void *user, const struct compact_form *form, number_take_fn *take, void *reader,
                                 const char **flaw);
    /* And for a tree, which it may change. */
    ndlife_status (*take_tree)(void *user, struct tree *tree);
    void *user;
    unsigned asked_dims; /* by the caller, or 0 */
    unsigned most_dims, stride;
    const ndlife_world *world; /* by `begin`; its rule may not be the file's */

    /* Strips of `stride` axes that the receiver has yet to get. Starts zeroed, and the padding is never written. */
    size_t used;
    int64_t batch[BATCH_NUMBERS];
    /* The same for dying cells, with the state after each strip. */
    size_t dying_count;
    int64_t dying[BATCH_NUMBERS];
};

/* `text` is from the source's current line. The rule is only stored here; the receiver validates it. After sink_begin,
 * a value that differs from the earlier one is refused. */
ndlife_status sink_set_rule(struct sink *sink, struct source *source, struct span text);
ndlife_status sink_set_generation(struct sink *sink, struct source *source, struct span text);
/* Whether the file's own rule has dying states. */
ndlife_status sink_rule_has_dying_states(const struct sink *sink, struct source *source, bool *has);
/* For formats that number their states, after sink_begin: gives the state that a number in the current line stands for,
 * or refuses it. */
ndlife_status sink_state_of(const struct sink *sink, struct source *source, int64_t number, unsigned *state);

ndlife_status refuse_changed_field(struct source *source, const char *key, struct span value);
ndlife_status refuse_far_cell(struct source *source);

static inline bool sink_has_begun(const struct sink *sink) {
    return sink->stride > 0;
}

ndlife_status sink_begin(struct sink *sink);
/* Called by the receiver, once the reader has returned. */
ndlife_status sink_flush(struct sink *sink);

/* The strips have the file's dims. */
ndlife_status sink_put_strips(struct sink *sink, const struct strips *strips);
/* Adds the cells of any mask, whose bit 0 is at `position`. Only the live ones need be within int64. Those that fit
 * the latest strip join it. */
ndlife_status sink_put_mask(struct sink *sink, const int64_t *position, uint64_t mask);
/* The same for cells in any state that the rule has. State 0 adds nothing. */
ndlife_status sink_put_state(struct sink *sink, const int64_t *position, uint64_t mask, unsigned state);
/* The same, refusing a cell that is beyond int64. */
ndlife_status sink_put_wide(struct sink *sink, struct source *source, const wide *position, uint64_t mask,
                            unsigned state);

/* In place of all those, a tree with all the cells, in states that the rule has. It refuses a cell beyond int64. */
ndlife_status sink_put_tree(struct sink *sink, struct source *source, struct tree *tree);

static inline ndlife_status sink_put(struct sink *sink, const int64_t *cell) {
    return sink_put_mask(sink, cell, 1);
}

#endif
