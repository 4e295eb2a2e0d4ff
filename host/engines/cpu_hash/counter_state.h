/* The hash table of counter.h, and the range of keys that it is run on. */
#ifndef NDLIFE_ENGINES_CPU_HASH_COUNTER_STATE_H
#define NDLIFE_ENGINES_CPU_HASH_COUNTER_STATE_H

#include "base/watch.h"
#include "engines/cpu_hash/key_list.h"
#include "engines/cpu_hash/stencil.h"

/* Starts zeroed, and serves one stencil. */
struct counter {
    _Alignas(64) size_t slots; /* a power of two */
    uint64_t *table;           /* all zero between two windows */
    uint32_t *filled;          /* slots in use */
    uint32_t *carrying;        /* those of them that add to the next block */
    size_t *starts, *ends;     /* each segment's share of the live keys in the present window */
    size_t quota;              /* live keys that one segment may bring to a window */
    struct key_list scratch;
};

/* The blocks after the one that holds the key `after`, up to and including the one that holds `last`. */
struct range {
    const struct key_set *set;
    const struct stencil *stencil;
    const void *after, *last; /* null leaves that end open */
    struct key_list *born;
    struct watch *watch;
};

#endif
