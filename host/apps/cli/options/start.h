/* The world that a command starts from: a file, standard input or a soup. */
#ifndef NDLIFE_APPS_CLI_OPTIONS_START_H
#define NDLIFE_APPS_CLI_OPTIONS_START_H

#include "apps/cli/options/options.h"

/* Free the world after a failure too. */
ndlife_status start_world(ndlife_context *context, const struct options *options, ndlife_world **world);
/* The generations to step, from -g or --until; 0 for neither. */
ndlife_status generations_asked(const struct options *options, const ndlife_world *world, uint64_t *generations);

#endif
