/* On rank 0: a cursor over the whole world, which merges the ranks' cursors. */
#ifndef NDLIFE_APPS_MPI_MERGE_H
#define NDLIFE_APPS_MPI_MERGE_H

#include "apps/mpi/slab.h"

ndlife_status merge_open(struct slab *slab, const struct box *box, ndlife_cursor **cursor);

#endif
