/* One round: a slab gets its halos, steps, and is trimmed. */
#ifndef NDLIFE_APPS_MPI_ROUND_H
#define NDLIFE_APPS_MPI_ROUND_H

#include "apps/mpi/slab.h"

ndlife_status slab_run_round(struct slab *slab, uint64_t generations);

#endif
