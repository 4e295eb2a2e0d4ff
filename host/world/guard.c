#include "world/guard.h"

#include "engines/known_answers.h"
#include "opencl/device.h"

#include <stdio.h>
#include <string.h>

/* The guard adds seconds to a first run, and on a simulator minutes to every run. */
static bool needs_guard(const struct device *device) {
    return (!device->is_tested || strcmp(device->type, "cpu") != 0) && !device->is_simulator;
}

bool guard_has_refused(const ndlife_context *context) {
    return context->device && *context->device->wrong_answer;
}

ndlife_status guard_engine(ndlife_context *context, const struct engine_type *type, const struct rule *rule) {
    if (type->kind != ENGINE_OPENCL) return NDLIFE_OK;
    struct device *device;
    TRY(device_open(context, &device));
    size_t index = known_answer_like(type, rule);
    if (!needs_guard(device) || device->right_answers >> index & 1) return NDLIFE_OK;
    if (!guard_has_refused(context)) {
        ndlife_status status = known_answer_check(context, &known_answers[index], type);
        if (!status) device->right_answers |= 1U << index;
        if (status != NDLIFE_DEVICE_FAILURE) return status; /* a lack of memory or time is no verdict */
        snprintf(device->wrong_answer, sizeof device->wrong_answer,
                 "%.100s did not pass the self-test of %.16s (%.600s)", device->name, type->name, context->message);
    }
    return FAIL(context, NDLIFE_DEVICE_FAILURE, "%s; please report the output of 'ndlife selftest'",
                device->wrong_answer);
}
