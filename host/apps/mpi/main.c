/* ndlife-mpi: those of ndlife's commands that make sense over many ranks. */
#include "apps/cli/command.h"
#include "apps/cli/commands/search.h"
#include "apps/cli/program.h"
#include "apps/mpi/job.h"
#include "apps/mpi/shared_search.h"

static struct command shared_search_command;

static const struct command *const commands[] = {
    &run_command, &info_command, &convert_command, &identify_command, &shared_search_command, &devices_command, NULL};

static const struct program mpi_program = {
    "ndlife-mpi",
    "runs one world or search over all the ranks of an MPI job, with the options and results of ndlife.\n"
    "Where an example says ndlife, put: mpirun -n 4 ndlife-mpi",
    commands};

static ndlife_status search_on_ranks(ndlife_context *context, struct options *options) {
    return search_with(context, options, share_search);
}

static int run_command_line(ndlife_context *context, int argc, char **argv) {
    shared_search_command = search_command;
    shared_search_command.run = search_on_ranks;
    return program_run(&mpi_program, context, argc, argv);
}

int main(int argc, char **argv) {
    return job_run(run_command_line, program_context(), argc, argv);
}
