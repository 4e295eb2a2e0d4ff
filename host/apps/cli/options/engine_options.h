/* The engine options, and the variables that stand in for them. */
#ifndef NDLIFE_APPS_CLI_OPTIONS_ENGINE_OPTIONS_H
#define NDLIFE_APPS_CLI_OPTIONS_ENGINE_OPTIONS_H

#include "apps/cli/options/options.h"

bool engine_is_native(const char *engine);
/* What --device or NDLIFE_DEVICE names, or null. */
const char *device_wanted(const struct options *options);
/* Fails as the library does. */
ndlife_status set_engine_options(ndlife_context *context, const struct options *options);

#endif
