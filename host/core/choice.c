#include "core/choice.h"

#include "opencl/device.h"

#include <string.h>

static const struct engine_type *const engines[] = {&cl_sort_engine, &cpu_hash_engine};

static const struct engine_type *engine_called(const char *name) {
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        if (!strcmp(name, engines[i]->name)) return engines[i];
    return NULL;
}

ndlife_status check_engine_name(ndlife_context *context, const char *name) {
    if (engine_called(name) || !strcmp(name, "auto") || !strcmp(name, "opencl") || !strcmp(name, "cpu"))
        return NDLIFE_OK;
    context_set_message(context, "unknown engine '%.40s'; choose from auto, opencl, cpu", name);
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        context_set_message(context, "%s, %s", context->message, engines[i]->name);
    return NDLIFE_BAD_INPUT;
}

const struct engine_type *named_engine(const ndlife_context *context) {
    return engine_called(context->engine_name);
}

static bool must_be_native(const ndlife_context *context) {
    const struct engine_type *named = named_engine(context);
    return named ? !named->uses_opencl : !strcmp(context->engine_name, "cpu");
}

static bool must_use_opencl(const ndlife_context *context) {
    return *context->device_name || (!must_be_native(context) && strcmp(context->engine_name, "auto") != 0);
}

ndlife_status check_engine_request(ndlife_context *context, const struct rule *rule) {
    const struct engine_type *named = named_engine(context);
    const char *refusal = named ? named->refusal(rule) : NULL;
    if (refusal) return FAIL(context, NDLIFE_BAD_INPUT, "%s cannot run this world: %s", named->name, refusal);
    if (!must_use_opencl(context)) return NDLIFE_OK;
    if (must_be_native(context))
        return FAIL(context, NDLIFE_BAD_INPUT, "the engine '%s' uses no OpenCL device, so it cannot run on '%s'",
                    context->engine_name, context->device_name);
    struct device *device;
    return device_open(context, &device);
}

const struct engine_type *choose_engine(ndlife_context *context, const struct job *job) {
    if (named_engine(context)) return named_engine(context);
    double keys = (double)job->population * (double)rule_neighbours(job->rule);
    bool large = keys >= 1e6 && keys * (double)job->generations >= 1e9;
    bool opencl = must_use_opencl(context) || (!must_be_native(context) && large && device_default_is_gpu(context));
    return opencl ? &cl_sort_engine : &cpu_hash_engine;
}
