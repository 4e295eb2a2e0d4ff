/* The public life cycle and options of a context. */
#include "base/machine.h"
#include "base/pool.h"
#include "engines/registry.h"
#include "opencl/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024 };

const char *ndlife_version(void) {
    return NDLIFE_VERSION;
}

ndlife_context *ndlife_context_new(void) {
    ndlife_context *context = calloc(1, sizeof *context);
    if (!context) return NULL;
    *context = (ndlife_context){.engine_name = "auto",
                                .threads = machine_threads(),
                                .memory_cap = machine_free_memory() / 5 * 4,
                                .message_lock = PTHREAD_MUTEX_INITIALIZER};
    return context;
}

void ndlife_context_free(ndlife_context *context) {
    if (!context) return;
    device_close(context);
    pool_stop(context);
    pthread_mutex_destroy(&context->message_lock);
    free(context);
}

const char *ndlife_message(const ndlife_context *context) {
    return context->message;
}

ndlife_status ndlife_set_engine(ndlife_context *context, const char *name) {
    TRY(check_engine_name(context, name));
    snprintf(context->engine_name, sizeof context->engine_name, "%s", name);
    return NDLIFE_OK;
}

ndlife_status ndlife_set_device(ndlife_context *context, const char *device) {
    if (!*device || strlen(device) >= sizeof context->device_name)
        return FAIL(context, NDLIFE_BAD_INPUT, "a device is an index, gpu, cpu, or part of a name, not '%.40s'",
                    device);
    if (context->device) return FAIL(context, NDLIFE_BAD_INPUT, "the context has already opened a device");
    snprintf(context->device_name, sizeof context->device_name, "%s", device);
    return NDLIFE_OK;
}

ndlife_status ndlife_set_kernel_shape(ndlife_context *context, const char *shape) {
    bool gpu = !strcmp(shape, "gpu");
    if (!gpu && strcmp(shape, "cpu") != 0)
        return FAIL(context, NDLIFE_BAD_INPUT, "a kernel shape is cpu or gpu, not '%.40s'", shape);
    context->shape = gpu ? SHAPE_GPU : SHAPE_CPU;
    return NDLIFE_OK;
}

unsigned ndlife_default_threads(void) {
    return machine_threads();
}

ndlife_status ndlife_set_threads(ndlife_context *context, unsigned threads) {
    if (threads < 1 || threads > MAX_THREADS)
        return FAIL(context, NDLIFE_BAD_INPUT, "the number of threads must be 1 to %d", MAX_THREADS);
    pool_stop(context);
    context->threads = threads;
    context->threads_are_capped = true;
    return NDLIFE_OK;
}

ndlife_status ndlife_set_memory(ndlife_context *context, uint64_t bytes) {
    if (!bytes) return FAIL(context, NDLIFE_BAD_INPUT, "the memory limit must be above 0");
    // A cap above what is really there would end in a kill by the kernel.
    size_t there = context->memory_used + machine_free_memory() / 20 * 19;
    context->memory_cap = (size_t)MIN(bytes, there);
    context->device_memory_cap = bytes;
    context->memory_is_capped = true;
    return NDLIFE_OK;
}

ndlife_status ndlife_set_part(ndlife_context *context, unsigned index, unsigned count) {
    if (index >= count) return FAIL(context, NDLIFE_BAD_INPUT, "there is no part %u of %u", index, count);
    context->part_index = index;
    context->part_count = count;
    if (!context->memory_is_capped) context->memory_cap /= count;
    return NDLIFE_OK;
}

void ndlife_set_progress(ndlife_context *context, ndlife_progress_fn *progress, void *user) {
    context->progress = progress;
    context->progress_user = user;
}

void ndlife_set_cancel(ndlife_context *context, ndlife_cancel_fn *cancelled, void *user) {
    context->cancelled = cancelled;
    context->cancel_user = user;
}

void ndlife_set_warning(ndlife_context *context, ndlife_warning_fn *warning, void *user) {
    context->warning = warning;
    context->warning_user = user;
}
