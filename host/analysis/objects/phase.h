/* One generation of a small pattern, in a form that is the same wherever the pattern lies. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_PHASE_H
#define NDLIFE_ANALYSIS_OBJECTS_PHASE_H

#include "analysis/objects/lists.h"
#include "analysis/objects/tally.h"
#include "base/watch.h"
#include "rule/rule.h"

enum { STATE_BITS = 8, STATE_MASK = (1 << STATE_BITS) - 1, NO_WALL = 1 << 30 };

/* What the phases of one classifier share. A cell is a word: its state in the low bits, and then a field an axis. */
struct space {
    ndlife_context *context;
    struct watch *watch;
    const struct rule *rule;
    unsigned dims, bits;
    int32_t range;
    int32_t max_size;               /* of a phase on any axis, which leaves room in a field for a step or a turn */
    int32_t sides[OBJECT_MAX_DIMS]; /* of a torus; 0 where no phase is long enough to go round */
    index_list profile;             /* scratch */
};

void space_init(struct space *space, ndlife_context *context, const struct rule *rule);

static inline unsigned field_shift(const struct space *space, unsigned axis) {
    return STATE_BITS + axis * space->bits;
}

static inline int32_t cell_coordinate(const struct space *space, uint64_t cell, unsigned axis) {
    return (int32_t)(cell >> field_shift(space, axis) & ((UINT64_C(1) << space->bits) - 1));
}

/* What to add to a cell to move it along an axis. */
static inline uint64_t cell_step(const struct space *space, unsigned axis, int64_t distance) {
    return (uint64_t)distance << field_shift(space, axis);
}

static inline int32_t modulo(int64_t number, int32_t side) {
    return (int32_t)((number % side + side) % side);
}

/* Where a phase's lowest corner is, and the first and last coordinates inside any walls, counted from that corner. */
struct frame {
    int32_t origin[OBJECT_MAX_DIMS];
    int32_t walls[2][OBJECT_MAX_DIMS]; /* -NO_WALL and NO_WALL if none is near */
    bool wraps;                        /* round the space's sides */
};

/* At the origin of the unbounded lattice. */
struct frame open_frame(void);
/* With its origin lower by the range, so that a step makes no negative coordinate. */
struct frame frame_widened(const struct space *space, const struct frame *frame);

/* Once normalised, the cells ascend and touch 0 on each axis. On a torus they are also cut open at the widest gap. */
struct phase {
    word_list cells;
    int32_t size[OBJECT_MAX_DIMS];
    struct frame frame;
};

static inline int32_t phase_side(const struct space *space, const struct phase *phase, unsigned axis) {
    return phase->frame.wraps ? space->sides[axis] : 0;
}

/* The cells must be sorted, and within one side of a torus. The origin moves so that they stay where they were. */
ndlife_status phase_normalise(struct space *space, struct phase *phase);
ndlife_status phase_copy(const struct space *space, const struct phase *phase, struct phase *copy);
void phase_sort(struct phase *phase);
bool phase_fits(const struct space *space, const struct phase *phase);
/* Wherever they lie. */
bool phases_equal(const struct phase *a, const struct phase *b);

/* The index of a cell that is counted from `origin` and not from the phase's own. It must be there. */
uint32_t phase_index(const struct space *space, const struct phase *phase, uint64_t cell, const int32_t *origin);
/* Moves the cells round a torus and sorts them, but leaves the frame alone. */
void phase_rotate(const struct space *space, struct phase *phase, const int32_t *move);
/* Whether a move round a torus leaves the same cells. */
bool phase_is_invariant(const struct space *space, const struct phase *phase, const int32_t *move);
/* The number of cells in each of the first `length` layers along an axis. */
void phase_profile(const struct space *space, const struct phase *phase, unsigned axis, uint32_t *counts,
                   int32_t length);

#endif
