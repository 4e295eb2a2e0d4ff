/* What survey and ndlife-mpi take from the search command. */
#ifndef NDLIFE_APPS_CLI_COMMANDS_SEARCH_H
#define NDLIFE_APPS_CLI_COMMANDS_SEARCH_H

#include "apps/cli/options/options.h"

/* Refuses a command line that does not describe a range of soups. */
ndlife_status check_soup_options(const struct options *options, const char *command);

/* The command. Unless `prepare` is null, it gets a new search before that runs, and prints no error. */
typedef ndlife_status search_prepare_fn(ndlife_search *search);
ndlife_status search_with(ndlife_context *context, struct options *options, search_prepare_fn *prepare);

#endif
