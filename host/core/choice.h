/* The table of engines, and the choice among them. */
#ifndef NDLIFE_CORE_CHOICE_H
#define NDLIFE_CORE_CHOICE_H

#include "engines/engine.h"

struct job {
    const struct rule *rule;
    uint64_t population, generations;
};

ndlife_status check_engine_name(ndlife_context *context, const char *name);
/* The engine that the context names; null when it leaves a choice. */
const struct engine_type *named_engine(const ndlife_context *context);
/* Fails if what the context asks for cannot run the rule, or has no device to run on. */
ndlife_status check_engine_request(ndlife_context *context, const struct rule *rule);
/* The fastest engine for the job among those that the context allows. */
const struct engine_type *choose_engine(ndlife_context *context, const struct job *job);

#endif
