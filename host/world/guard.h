/* The guard that keeps worlds off a device whose kernels do not build, or give wrong answers. */
#ifndef NDLIFE_WORLD_GUARD_H
#define NDLIFE_WORLD_GUARD_H

#include "engines/engine.h"

/* Call before an engine may run kernels. On a driver or in a shape that CI does not cover, the first such call for each
 * kind of world runs a known answer there. */
ndlife_status guard_engine(ndlife_context *context, const struct engine_type *type, const struct rule *rule);
bool guard_has_refused(const ndlife_context *context);

#endif
