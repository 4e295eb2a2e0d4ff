/* The engine of rank 0's front context, whose worlds are spread over the ranks. */
#ifndef NDLIFE_APPS_MPI_SPREAD_H
#define NDLIFE_APPS_MPI_SPREAD_H

#include "apps/mpi/team.h"

/* The context's `proxy_data` is the team. */
extern const struct engine_type spread_engine;

#endif
