/* Those of ndlife's commands that make sense over many ranks. */
#ifndef NDLIFE_MPI_COMMANDS_H
#define NDLIFE_MPI_COMMANDS_H

#include "cli/program.h"

extern const struct program mpi_program;

#endif
