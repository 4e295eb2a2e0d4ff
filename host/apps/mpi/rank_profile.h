/* The table of ranks that --profile prints. */
#ifndef NDLIFE_APPS_MPI_RANK_PROFILE_H
#define NDLIFE_APPS_MPI_RANK_PROFILE_H

#include "apps/mpi/session.h"

/* Every rank calls this, and rank 0 prints to standard error. */
void rank_profile_print(struct session *session);

#endif
