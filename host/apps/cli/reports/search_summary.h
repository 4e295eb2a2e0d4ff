/* A search's result, in the form that the options ask for. */
#ifndef NDLIFE_APPS_CLI_REPORTS_SEARCH_SUMMARY_H
#define NDLIFE_APPS_CLI_REPORTS_SEARCH_SUMMARY_H

#include "apps/cli/options/options.h"

/* The rate is 0 if no soup was run. */
ndlife_status print_search(ndlife_context *context, const struct options *options, ndlife_search *search,
                           double soups_a_second);

#endif
