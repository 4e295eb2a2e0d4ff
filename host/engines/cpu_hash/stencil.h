/* A rule in the form that cpu-hash counts with.
 *
 * A block is a few cells with consecutive keys, whose tallies are the lanes of one 64-bit word. A tally is twice the
 * cell's live neighbours, plus one if it lives; under a rule with a table it is their arrangement. A segment is a few
 * consecutive offsets, so that a live cell adds to all their tallies at once. */
#ifndef NDLIFE_ENGINES_CPU_HASH_STENCIL_H
#define NDLIFE_ENGINES_CPU_HASH_STENCIL_H

#include "engines/keys/key_set.h"

struct stencil {
    unsigned lanes, lane_bits;
    bool *lives;           /* by tally */
    size_t rough_segments; /* exact for a box */

    size_t segments;   /* 0 until they are cut */
    void *offsets;     /* the first of each segment, as keys */
    uint64_t *weights; /* what each segment adds, from the lowest lane up */
};

/* It needs freeing after a failure below too. */
struct stencil stencil_of(const struct rule *rule);
/* Fills in `lives`, once. */
ndlife_status stencil_tabulate(struct stencil *stencil, const struct key_set *set);
/* For the set's present layout, once. Only hashing needs the segments, and a long range has very many. */
ndlife_status stencil_cut(struct stencil *stencil, const struct key_set *set);
void stencil_free(struct stencil *stencil, ndlife_context *context);

#endif
