/* The world that a command starts from: a file or standard input, copies of one, or a soup, and the files
 * that are placed beside it. */
#ifndef NDLIFE_APPS_CLI_OPTIONS_START_H
#define NDLIFE_APPS_CLI_OPTIONS_START_H

#include "apps/cli/options/options.h"

/* The cells that a swarm copies. */
struct pattern_cells {
    int64_t *cells;
    uint8_t *states;
    size_t count;
};

void pattern_cells_free(struct pattern_cells *pattern);

/* Whether the start is copies of a file. */
bool start_is_swarm(const struct options *options);
/* For such a start: an empty world with the file's rule and generation, and the file's cells. Free both after a failure
 * too. */
ndlife_status start_swarm_parts(ndlife_context *context, const struct options *options, ndlife_world **empty,
                                struct pattern_cells *pattern);

/* Free the world after a failure too. */
ndlife_status start_world(ndlife_context *context, const struct options *options, ndlife_world **world);
/* Whether the start reads this file. */
bool start_reads(const struct options *options, const char *path);
/* Refuses the box of an option if it names an axis that the world lacks. */
ndlife_status check_window(const char *option, const struct window *window, const ndlife_world *world);
/* Replaces the world by its part in the box of --window. */
ndlife_status keep_window(ndlife_context *context, const struct window *window, ndlife_world **world);
/* The generations to step, from -g or --until; 0 for neither. */
ndlife_status generations_asked(const struct options *options, const ndlife_world *world, uint64_t *generations);

/* The soups that the options describe, under a rule that may be null. */
ndlife_search_settings start_search_settings(const struct options *options, const char *rule);

#endif
