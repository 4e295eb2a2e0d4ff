#include "apps/cli/options/engine_options.h"

#include "apps/cli/terminal/console.h"

#include <stdlib.h>
#include <string.h>

/* A variable that is set but empty counts as unset. */
static const char *option_or_variable(const char *option, const char *variable) {
    const char *value = getenv(variable);
    return option ? option : value && *value ? value : NULL;
}

bool engine_is_native(const char *engine) {
    return engine && strcmp(engine, "auto") != 0 && strcmp(engine, "opencl") != 0 &&
           strncmp(engine, "cl-", strlen("cl-")) != 0;
}

const char *device_wanted(const struct options *options) {
    return option_or_variable(options->device, "NDLIFE_DEVICE");
}

ndlife_status set_engine_options(ndlife_context *context, const struct options *options) {
    /* A native engine ignores NDLIFE_DEVICE, which is only a default, but the library refuses it with --device. */
    const char *device = engine_is_native(options->engine) ? options->device : device_wanted(options);
    const char *shape = option_or_variable(options->kernel_shape, "NDLIFE_KERNEL_SHAPE");
    if (options->engine) TRY(ndlife_set_engine(context, options->engine));
    if (device) TRY(ndlife_set_device(context, device));
    if (shape) TRY(ndlife_set_kernel_shape(context, shape));
    if (options->threads.given) TRY(ndlife_set_threads(context, (unsigned)options->threads.value));
    if (options->memory.given) TRY(ndlife_set_memory(context, options->memory.value));
    return NDLIFE_OK;
}
