/* The table of ranks that --profile prints. */
#ifndef NDLIFE_APPS_MPI_TALLY_H
#define NDLIFE_APPS_MPI_TALLY_H

#include "apps/mpi/team.h"

/* Every rank calls this, and rank 0 prints to standard error. */
void tally_print(struct team *team);

#endif
