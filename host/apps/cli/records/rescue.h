/* A snapshot of last resort, for a result that could not be written where it was asked for. */
#ifndef NDLIFE_APPS_CLI_RECORDS_RESCUE_H
#define NDLIFE_APPS_CLI_RECORDS_RESCUE_H

#include "apps/cli/options/options.h"

/* Saves the world under a new name, and says where, or why it could not. Meanwhile `*file` is the open file, so that a
 * signal handler can remove its temporaries. */
void rescue_world(ndlife_context *context, const struct options *options, ndlife_world *world,
                  ndlife_checkpoint **file);

#endif
