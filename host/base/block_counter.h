/* Estimates how many aligned blocks some cells fill, to within about a tenth and in constant memory (HyperLogLog). */
#ifndef NDLIFE_BASE_BLOCK_COUNTER_H
#define NDLIFE_BASE_BLOCK_COUNTER_H

#include "base/strips.h"

/* Starts as {.sides = sides}, which has the side of a block on each axis. */
struct block_counter {
    const int64_t *sides;
    uint64_t greatest_hashes[256]; /* of the blocks in each bucket */
};

/* Takes a struct block_counter, and never fails. */
strips_fn block_counter_add;
double block_counter_estimate(const struct block_counter *counter);
/* About what share of the blocks that either has counted, the other has not (MinHash). */
double block_counter_difference(const struct block_counter *a, const struct block_counter *b);

#endif
