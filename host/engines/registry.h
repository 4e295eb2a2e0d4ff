/* The table of engines, and which of them a context's options allow. */
#ifndef NDLIFE_ENGINES_REGISTRY_H
#define NDLIFE_ENGINES_REGISTRY_H

#include "engines/engine.h"

enum { ENGINE_TYPES = 8 };
extern const struct engine_type *const engine_types[ENGINE_TYPES];
/* A native engine that runs every rule that any other does, within its dimensions. */
extern const struct engine_type *const general_engine;

/* Bit i stands for engine_types[i]. */
typedef unsigned engine_set;

/* Empty for an engine that is not in the table. */
engine_set engine_set_of(const struct engine_type *type);
/* Null if there is none. */
const struct engine_type *engine_called(const char *name);
/* Accepts an engine's name, "auto", "opencl" and "cpu". */
ndlife_status check_engine_name(ndlife_context *context, const char *name);
bool engine_supports(const struct engine_type *type, const struct rule *rule);

/* The one engine that the context asks for; null when it leaves a choice. */
const struct engine_type *named_engine(const ndlife_context *context);
bool must_be_native(const ndlife_context *context);
bool must_use_opencl(const ndlife_context *context);
/* The engines that the context allows and that support the rule; none for a proxy. Fails if there is no way to run the
 * rule, or no device to run it on. */
ndlife_status allowed_engines(ndlife_context *context, const struct rule *rule, const char *rule_text,
                              engine_set *allowed);

#endif
