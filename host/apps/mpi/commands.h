/* Those of ndlife's commands that make sense over many ranks. */
#ifndef NDLIFE_APPS_MPI_COMMANDS_H
#define NDLIFE_APPS_MPI_COMMANDS_H

#include "apps/cli/program.h"

extern const struct program mpi_program;

#endif
