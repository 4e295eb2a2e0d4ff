/* Cells out of the slabs: each rank has an outlet for each open cursor, and rank 0 merges what they give. */
#ifndef NDLIFE_APPS_MPI_OUTLET_H
#define NDLIFE_APPS_MPI_OUTLET_H

#include "apps/mpi/orders.h"

struct parcel {
    ndlife_status status;
    size_t count; /* 0 at the end */
    union {
        int64_t cells[PARCEL_NUMBERS];
        struct cause failure;
    };
};

/* Every rank opens one. The other three are local. */
ndlife_status outlet_open(struct slab *slab, uint64_t name, const struct box *box);
void outlet_fill(struct team *team, uint64_t name, struct parcel *parcel);
/* Sends rank 0 the next parcel. */
void outlet_send(struct team *team, uint64_t name);
void outlet_close(struct team *team, uint64_t name);

/* merge.c, on rank 0: a cursor over the whole world. */
ndlife_status merge_open(struct slab *slab, const struct box *box, ndlife_cursor **cursor);

#endif
