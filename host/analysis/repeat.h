/* Detects when a world repeats an earlier generation, perhaps shifted. A hash of each generation's shape suggests a
 * repeat, and a comparison cell by cell confirms it. A compact world is hashed without listing it, is compared by
 * classes, and cannot be shifted along its symmetric axes. Nor can any world along a bounded axis, but on a plain
 * torus. */
#ifndef NDLIFE_ANALYSIS_REPEAT_H
#define NDLIFE_ANALYSIS_REPEAT_H

#include "analysis/shape.h"

ndlife_status world_shape(ndlife_world *world, struct shape *shape);
/* For two generations of one world. */
ndlife_status worlds_match(ndlife_world *earlier, ndlife_world *later, struct match *match);

/* The hashes of the generations so far. Starts as {.context = context}. */
struct history {
    ndlife_context *context;
    struct history_entry *slots; /* an open-addressing table */
    size_t capacity;
    uint64_t count;
};

/* Says whether the latest generation really repeats the one with this index. */
typedef ndlife_status confirm_fn(void *user, uint64_t index, bool *repeats);
/* Adds the next generation, whose index counts from 0. Earlier ones with the same hash go to `confirm` until it accepts
 * one. */
ndlife_status history_add(struct history *history, uint64_t hash, confirm_fn *confirm, void *user);
void history_free(struct history *history);

#endif
