/* The life of an MPI job: rank 0 runs a program, on a context whose worlds are shared out among all the ranks. */
#ifndef NDLIFE_APPS_MPI_JOB_H
#define NDLIFE_APPS_MPI_JOB_H

#include "ndlife.h"

/* Returns the exit code. */
typedef int job_program_fn(ndlife_context *context, int argc, char **argv);

/* The `main` of every rank. It takes over the context, which may be null if memory ran out. */
int job_run(job_program_fn *program, ndlife_context *context, int argc, char **argv);

#endif
