/* Moves the slabs' edges so that the ranks have equal work. Every rank calls these together. */
#ifndef NDLIFE_APPS_MPI_BALANCE_H
#define NDLIFE_APPS_MPI_BALANCE_H

#include "apps/mpi/slab.h"

/* Whether the populations have changed enough since the latest balancing to call for another. */
bool slab_has_drifted(const struct slab *slab);
/* Moves the edges to where the work is. A failure leaves them where they were. */
ndlife_status slab_balance(struct slab *slab);
/* An empty world takes its layout from a sample of the soup. */
ndlife_status slab_add_soup(struct slab *slab, const struct soup *soup);

#endif
