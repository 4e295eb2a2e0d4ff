/* ndlife-mpi: those of ndlife's commands that make sense over many ranks. */
#include "apps/cli/command.h"
#include "apps/cli/program.h"
#include "apps/mpi/job.h"

static const struct command *const commands[] = {&run_command,      &info_command,    &convert_command,
                                                 &identify_command, &devices_command, NULL};

static const struct program mpi_program = {
    "ndlife-mpi",
    "runs one world over all the ranks of an MPI job, with the options and results of ndlife.\n"
    "Where an example says ndlife, put: mpirun -n 4 ndlife-mpi",
    commands};

static int run_command_line(ndlife_context *context, int argc, char **argv) {
    return program_run(&mpi_program, context, argc, argv);
}

int main(int argc, char **argv) {
    return job_run(run_command_line, program_context(), argc, argv);
}
