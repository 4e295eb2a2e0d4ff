/* One generation of cpu-hash, shared among the threads. */
#ifndef NDLIFE_ENGINES_CPU_HASH_GENERATION_H
#define NDLIFE_ENGINES_CPU_HASH_GENERATION_H

#include "engines/keys/key_set.h"

/* What is kept from one generation to the next, for as long as the set keeps its layout. */
struct workspace;

ndlife_status workspace_new(const struct key_set *set, struct workspace **workspace);
/* The context's number when it was made. */
unsigned workspace_threads(const struct workspace *workspace);
void workspace_free(struct workspace *workspace);

/* Replaces the keys, which have no field of decay, by the next generation's. A failure leaves them as they were. */
ndlife_status generation_advance(struct workspace *workspace, struct key_set *set);

#endif
