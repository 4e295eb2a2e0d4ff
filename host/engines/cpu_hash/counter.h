/* One thread's hash table of neighbour counts, which finds the next generation in a range of keys. */
#ifndef NDLIFE_ENGINES_CPU_HASH_COUNTER_H
#define NDLIFE_ENGINES_CPU_HASH_COUNTER_H

#include "engines/cpu_hash/counter_state.h"

/* About what one counter takes. */
size_t counter_bytes(const struct key_set *set, const struct stencil *stencil);
/* Appends the range's cells of the next generation to `born`, in order. */
ndlife_status counter_run(struct counter *counter, const struct range *range);
void counter_free(struct counter *counter, ndlife_context *context);

#endif
