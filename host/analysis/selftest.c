/* ndlife_selftest: every known answer, through every engine and kernel shape. */
#include "engines/known_answers.h"
#include "engines/registry.h"
#include "opencl/device.h"
#include "util/clock.h"

#include <string.h>

struct selftest {
    ndlife_context *context;
    ndlife_check_fn *visit;
    void *user;
    unsigned checks, failures;
};

/* Only a thorough check includes the cases that repeat a kernel at another key width. The kernel shape that the device
 * would not choose by itself gets the shorter one. */
static ndlife_status check_cases(ndlife_context *trial, const struct engine_type *type, bool is_thorough) {
    for (const struct known_answer *known = known_answers; known < known_answers + KNOWN_ANSWERS; known++) {
        TRY(context_check_cancel(trial));
        if (known_answer_suits(known, type) && (is_thorough || !known->repeats_kernels))
            TRY(known_answer_check(trial, known, type));
    }
    return NDLIFE_OK;
}

/* Checks the wanted engines of one kind: the native ones for a null shape. */
static ndlife_status check_engines(struct selftest *test, ndlife_context *trial, const char *shape, bool is_thorough) {
    const struct engine_type *named = named_engine(test->context);
    for (size_t i = 0; i < ENGINE_TYPES; i++) {
        const struct engine_type *type = engine_types[i];
        if ((named && named != type) || type->kind != (shape ? ENGINE_OPENCL : ENGINE_NATIVE)) continue;
        double start = clock_seconds();
        ndlife_status status = check_cases(trial, type, is_thorough);
        if (status == NDLIFE_CANCELLED) return FAIL(test->context, status, "interrupted");
        test->checks++;
        if (status) test->failures++;
        if (test->visit)
            test->visit(test->user, type->name, shape, status ? trial->message : NULL, clock_seconds() - start);
    }
    return NDLIFE_OK;
}

static const char *shape_name(bool gpu_shape) {
    return gpu_shape ? "gpu" : "cpu";
}

/* A device keeps the shape that it was opened with, so the other one needs a context of its own. */
static ndlife_status check_other_shape(struct selftest *test, bool gpu_shape) {
    const ndlife_context *context = test->context;
    ndlife_context *trial = ndlife_context_new();
    if (!trial) return FAIL(test->context, NDLIFE_OUT_OF_MEMORY, "out of memory");
    memcpy(trial->device_name, context->device_name, sizeof trial->device_name);
    trial->limits = context->limits;
    trial->shape = gpu_shape ? SHAPE_GPU : SHAPE_CPU;
    if (context->threads_are_capped) ndlife_set_threads(trial, context->threads);
    if (context->memory_is_capped) ndlife_set_memory(trial, context->device_memory_cap);
    ndlife_set_cancel(trial, context->cancelled, context->cancel_user);
    ndlife_status status = check_engines(test, trial, shape_name(gpu_shape), false);
    ndlife_context_free(trial);
    return status;
}

static void note_device(void *found, const ndlife_device_info *device) {
    (void)device;
    *(bool *)found = true;
}

static ndlife_status check_device(struct selftest *test) {
    ndlife_context *context = test->context;
    bool has_device = must_use_opencl(context);
    if (!has_device) TRY(ndlife_list_devices(context, note_device, &has_device));
    if (!has_device) return NDLIFE_OK;
    struct device *device;
    TRY(device_open(context, &device));
    TRY(check_engines(test, context, shape_name(device->gpu_shape), true));
    if (device->loop_limit)
        context_warn(
            context,
            "%s ends a kernel's loops after %u rounds, so it runs only the gpu shape, and fails on very large worlds",
            device->name, device->loop_limit);
    bool has_other_shape = context->shape == SHAPE_BY_DEVICE && !device->loop_limit;
    return has_other_shape ? check_other_shape(test, !device->gpu_shape) : NDLIFE_OK;
}

ndlife_status ndlife_selftest(ndlife_context *context, ndlife_check_fn *visit, void *user) {
    struct selftest test = {.context = context, .visit = visit, .user = user};
    if (strcmp(context->engine_name, "opencl") != 0) TRY(check_engines(&test, context, NULL, true));
    if (!must_be_native(context)) TRY(check_device(&test));
    if (!test.failures) return NDLIFE_OK;
    return FAIL(context, NDLIFE_DEVICE_FAILURE, "%u of %u checks failed", test.failures, test.checks);
}
