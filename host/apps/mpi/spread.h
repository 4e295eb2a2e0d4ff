/* The engine of rank 0's front context, whose worlds are spread over the ranks. */
#ifndef NDLIFE_APPS_MPI_SPREAD_H
#define NDLIFE_APPS_MPI_SPREAD_H

#include "apps/mpi/team.h"

struct spread_type {
    struct engine_type type;
    struct team *team;
};

struct spread_type spread_type_of(struct team *team);

#endif
