/* The guard that keeps worlds off a device whose kernels do not build, or give wrong answers. */
#ifndef NDLIFE_ANALYSIS_SELFTEST_H
#define NDLIFE_ANALYSIS_SELFTEST_H

#include "engines/known_answers.h"

/* What ndlife_context_new really makes: a context, and what the core has learnt of its device. */
struct guarded_context {
    ndlife_context context;
    bool passed[KNOWN_ANSWERS];
    char failure[768]; /* empty while there has been none */
};

/* Before an OpenCL engine first steps such a world on a driver or in a shape that CI does not cover, runs a known
 * answer there. */
ndlife_status guard_engine(ndlife_context *context, const struct engine_type *type, unsigned dims);
bool guard_has_refused(const ndlife_context *context);

#endif
