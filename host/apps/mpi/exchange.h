/* Sends cells from one slab to another: halos, and the cells that change owner when the edges move. Every rank calls
 * these together. They give this rank's own status, and the caller makes the ranks agree. */
#ifndef NDLIFE_APPS_MPI_EXCHANGE_H
#define NDLIFE_APPS_MPI_EXCHANGE_H

#include "apps/mpi/slab.h"

/* Each rank gets from the others' slabs the cells that lie in its own slab of `layout`, widened by `halo`. */
ndlife_status slab_fetch(struct slab *slab, const struct layout *layout, uint64_t halo, uint64_t *bytes_sent);
/* Each rank gets all the cells within range of the limits of int64. */
ndlife_status slab_fetch_faces(struct slab *slab, uint64_t *bytes_sent);
/* Local. Visits this slab's cells that lie in another rank's halo. */
ndlife_status slab_visit_halo(struct slab *slab, unsigned rank, uint64_t halo, ndlife_state_strip_fn *visit,
                              void *user);

#endif
