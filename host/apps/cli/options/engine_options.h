/* The engine options, and the environment variables that give their defaults. */
#ifndef NDLIFE_APPS_CLI_OPTIONS_ENGINE_OPTIONS_H
#define NDLIFE_APPS_CLI_OPTIONS_ENGINE_OPTIONS_H

#include "apps/cli/options/options.h"

/* Whether this value of -e rules out OpenCL. Null means "auto". */
bool engine_is_native(const char *engine);
/* What --device or NDLIFE_DEVICE names, or null. */
const char *device_wanted(const struct options *options);
/* Prints no error: the message is in the context. */
ndlife_status set_engine_options(ndlife_context *context, const struct options *options);

#endif
