/* A whole program, from its arguments to its exit status. ndlife and ndlife-mpi differ only in their main.c. */
#ifndef NDLIFE_APPS_CLI_PROGRAM_H
#define NDLIFE_APPS_CLI_PROGRAM_H

#include <ndlife.h>

struct command;

struct program {
    const char *name, *purpose;
    const struct command *const *commands; /* ends with a null pointer */
};

/* Call first. A context that prints warnings and is cancelled by signals; null if memory is exhausted. */
ndlife_context *program_context(void);
int program_run(const struct program *program, ndlife_context *context, int argc, char **argv);

#endif
