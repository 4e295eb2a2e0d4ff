/* One thread's hash table of neighbour counts, which finds the next generation in a range of keys. */
#ifndef NDLIFE_ENGINES_CPU_HASH_COUNTER_H
#define NDLIFE_ENGINES_CPU_HASH_COUNTER_H

#include "engines/cpu_hash/key_list.h"
#include "engines/cpu_hash/stencil.h"
#include "engines/keys/key.h"

/* Starts zeroed, and serves one stencil. */
struct counter {
    _Alignas(64) size_t slots; /* a power of two */
    uint64_t *table;           /* all zero between two windows */
    uint32_t *filled;          /* slots in use */
    uint32_t *spilling;        /* those of them that add to the next block */
    size_t *starts, *ends;     /* each strip's share of the live keys in the present window */
    size_t quota;              /* live keys that one strip may bring to a window */
    struct key_list scratch;
};

/* Appends the next generation's cells to `born`, in order: those in blocks after the one that holds `after`, up to
 * and including the one that holds `last`. A null pointer leaves that end open. */
ndlife_status counter_run(struct counter *counter, const struct key_set *set, const struct stencil *stencil,
                          const struct key *after, const struct key *last, struct key_list *born);
void counter_free(struct counter *counter, ndlife_context *context);

#endif
