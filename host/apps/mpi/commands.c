#include "apps/mpi/commands.h"

#include "apps/cli/command.h"

static const struct command *const commands[] = {&run_command,      &info_command,    &convert_command,
                                                 &identify_command, &devices_command, NULL};

const struct program mpi_program = {
    "ndlife-mpi",
    "runs one world over all the ranks of an MPI job, with the options and results of ndlife.\n"
    "Where an example says ndlife, put: mpirun -n 4 ndlife-mpi",
    commands};
