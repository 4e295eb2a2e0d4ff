/* Dying states in cpu-hash. The counting sees only the live cells, as under a rule of two states. One merge with the
 * last generation then drops the births on dying cells, and ages each cell that does not survive. */
#ifndef NDLIFE_ENGINES_CPU_HASH_DECAY_H
#define NDLIFE_ENGINES_CPU_HASH_DECAY_H

#include "engines/cpu_hash/key_list.h"
#include "engines/keys/key_set.h"

/* The live cells of a set, in keys without the field of decay. They last as long as the set keeps its layout. */
struct live_cells {
    struct key_set set;
    struct key_list merged; /* the whole set's next keys */
    size_t capacity;        /* of its present ones */
};

ndlife_status live_cells_new(const struct key_set *whole, struct live_cells **live);
/* Accepts a null pointer. */
void live_cells_free(struct live_cells *live);

/* Once the live cells have advanced, makes the next generation of both. A failure leaves the whole set as it was, and
 * the live cells fit only to be freed. */
ndlife_status decay_advance(struct live_cells *live, struct key_set *whole);

#endif
