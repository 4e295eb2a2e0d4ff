/* Steps a world in rounds. A rank fetches a halo whose width is the round's generations times the range, steps, and
 * trims the halo off again. Errors from the halo's outer side have no time to reach the slab. */
#ifndef NDLIFE_APPS_MPI_STEPPING_H
#define NDLIFE_APPS_MPI_STEPPING_H

#include "apps/mpi/slab.h"

/* Every rank calls this together. */
ndlife_status slab_step(struct slab *slab, uint64_t generations, uint64_t horizon);

#endif
