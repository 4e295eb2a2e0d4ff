/* The engine that rank 0's program sees. It passes each operation on to the ranks' slabs. */
#ifndef NDLIFE_APPS_MPI_PROXY_H
#define NDLIFE_APPS_MPI_PROXY_H

#include "apps/mpi/session.h"

/* The context's `proxy_data` is the session. */
extern const struct engine_type mpi_engine;

/* Gives the program's options to every rank, once. */
struct session;
ndlife_status configure_ranks(struct session *session);

#endif
