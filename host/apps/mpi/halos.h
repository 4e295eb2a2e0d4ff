/* A round's halos, packed whole so that they can travel while the rank steps. */
#ifndef NDLIFE_APPS_MPI_HALOS_H
#define NDLIFE_APPS_MPI_HALOS_H

#include "apps/mpi/slab.h"

struct halos {
    struct slab *slab;
    struct comm_message *out, *in; /* one for each rank */
    uint64_t *sizes;
    struct comm_transfer *transfer;
    double packing_seconds;
};

/* Every rank calls this. It starts the transfer, unless some rank fails or has little memory to spare for the copies.
 * Call halos_free in any case, and after a start only once the transfer is over. */
bool halos_start(struct slab *slab, uint64_t width, struct halos *halos);
/* Waits for the transfer, and adds the cells that came. */
ndlife_status halos_add(struct halos *halos, ndlife_world *world);
void halos_free(struct halos *halos);

#endif
