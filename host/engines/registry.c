#include "engines/registry.h"

#include "opencl/device.h"

#include <string.h>

extern const struct engine_type cl_sort_engine, cl_brick_engine, cl_tile_engine, cpu_hash_engine, cpu_brick_engine,
    cpu_tile_engine, fold_engine, hashlife_engine;

const struct engine_type *const engine_types[ENGINE_TYPES] = {&cl_sort_engine,  &cl_brick_engine,  &cl_tile_engine,
                                                              &cpu_hash_engine, &cpu_brick_engine, &cpu_tile_engine,
                                                              &fold_engine,     &hashlife_engine};
const struct engine_type *const general_engine = &cpu_hash_engine;

engine_set engine_set_of(const struct engine_type *type) {
    for (unsigned i = 0; i < ENGINE_TYPES; i++)
        if (type == engine_types[i]) return 1U << i;
    return 0;
}

const struct engine_type *engine_called(const char *name) {
    for (unsigned i = 0; i < ENGINE_TYPES; i++)
        if (!strcmp(name, engine_types[i]->name)) return engine_types[i];
    return NULL;
}

ndlife_status check_engine_name(ndlife_context *context, const char *name) {
    if (engine_called(name) || !strcmp(name, "auto") || !strcmp(name, "opencl") || !strcmp(name, "cpu"))
        return NDLIFE_OK;
    context_set_message(context, "unknown engine '%.40s'; choose from auto, opencl, cpu", name);
    for (unsigned i = 0; i < ENGINE_TYPES; i++)
        context_set_message(context, "%s, %s", context->message, engine_types[i]->name);
    return NDLIFE_BAD_INPUT;
}

bool engine_supports(const struct engine_type *type, const struct rule *rule) {
    return rule->dims <= type->most_dims && !type->refusal(rule);
}

const struct engine_type *named_engine(const ndlife_context *context) {
    return context->proxy_engine ? context->proxy_engine : engine_called(context->engine_name);
}

bool must_be_native(const ndlife_context *context) {
    const struct engine_type *named = named_engine(context);
    return named ? named->kind != ENGINE_OPENCL : !strcmp(context->engine_name, "cpu");
}

bool must_use_opencl(const ndlife_context *context) {
    return *context->device_name || (!must_be_native(context) && strcmp(context->engine_name, "auto") != 0);
}

static bool context_allows(const ndlife_context *context, const struct engine_type *type) {
    if (named_engine(context)) return type == named_engine(context);
    return type->kind == ENGINE_OPENCL ? !must_be_native(context) : !must_use_opencl(context);
}

/* For a rule that no allowed engine runs, in more dimensions than most engines have. */
static ndlife_status refuse_dims(ndlife_context *context, const struct rule *rule) {
    const struct engine_type *widest = engine_types[0];
    for (unsigned i = 1; i < ENGINE_TYPES; i++)
        if (engine_types[i]->most_dims > widest->most_dims) widest = engine_types[i];
    const char *reason = must_use_opencl(context) ? "it uses no OpenCL device" : widest->refusal(rule);
    return FAIL(context, NDLIFE_BAD_INPUT, "only %s runs more than %d dimensions, and %s", widest->name,
                ENGINE_MAX_DIMS, reason ? reason : "another engine is named");
}

ndlife_status allowed_engines(ndlife_context *context, const struct rule *rule, const char *rule_text,
                              engine_set *allowed) {
    const char *refusal = rule->dims <= general_engine->most_dims ? general_engine->refusal(rule) : NULL;
    if (refusal)
        return FAIL(context, NDLIFE_BAD_INPUT, "rule '%.80s' in %uD is too large for ndlife: %s", rule_text, rule->dims,
                    refusal);
    const struct engine_type *named = named_engine(context);
    refusal = named ? named->refusal(rule) : NULL;
    if (refusal) return FAIL(context, NDLIFE_BAD_INPUT, "%s cannot run this world: %s", named->name, refusal);
    *allowed = 0;
    if (named && named->kind == ENGINE_PROXY) return NDLIFE_OK;
    if (must_use_opencl(context) && must_be_native(context))
        return FAIL(context, NDLIFE_BAD_INPUT, "the engine '%s' uses no OpenCL device, so it cannot run on '%s'",
                    context->engine_name, context->device_name);
    for (unsigned i = 0; i < ENGINE_TYPES; i++)
        if (context_allows(context, engine_types[i]) && engine_supports(engine_types[i], rule)) *allowed |= 1U << i;
    if (!*allowed) return refuse_dims(context, rule);
    struct device *device;
    return must_use_opencl(context) ? device_open(context, &device) : NDLIFE_OK;
}
