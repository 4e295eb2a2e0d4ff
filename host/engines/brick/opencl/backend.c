/* Bricks on the OpenCL device. */
#include "engines/brick/store.h"
#include "engines/rule_circuit.h"
#include "kernel_sources.h"
#include "opencl/profile.h"

#include <stdio.h>

enum { BRICK_GROUP = 128 };

static ndlife_status open_device(struct brick_store *store) {
    enum { GROUPS_A_UNIT = 8 };
    TRY(device_open(store->context, &store->device));
    unsigned units = store->device->compute_units;
    store->grain = store->device->gpu_shape ? (struct brick_grain){.range_records = 2048,
                                                                   .ranges_a_group = 1,
                                                                   .most_groups = GROUPS_A_UNIT * units,
                                                                   .busy_groups = GROUPS_A_UNIT * units,
                                                                   .items = BRICK_GROUP}
                                            : brick_cpu_grain(units);
    return NDLIFE_OK;
}

static size_t available(const struct brick_store *store) {
    return device_available(store->device);
}

static size_t largest(const struct brick_store *store) {
    return store->device->max_buffer_bytes;
}

static ndlife_status create(struct brick_store *store, size_t bytes, struct brick_buffer *buffer) {
    return buffer_create(store->device, bytes, &buffer->on_device);
}

static void release(struct brick_store *store, struct brick_buffer *buffer) {
    buffer_release(store->device, &buffer->on_device);
}

static ndlife_status write_array(struct brick_store *store, enum brick_array array, size_t bytes, const void *from) {
    profile_enter(store->device, STAGE_UPLOAD);
    return buffer_write(store->device, store->buffers[array].on_device, 0, bytes, from);
}

static ndlife_status read_array(struct brick_store *store, enum brick_array array, size_t offset, size_t bytes,
                                void *to) {
    if (array != TOTALS && array != RESULTS) profile_enter(store->device, STAGE_DOWNLOAD);
    return buffer_read(store->device, store->buffers[array].on_device, offset, bytes, to);
}

static bool step_is_new(const struct brick_store *store) {
    return !store->step_program || store->step_key_words != step_key_words(&store->params);
}

static ndlife_status build(struct brick_store *store, enum brick_kernel kernel, struct program **program) {
    if (!store->general_program)
        TRY(program_build(store->device, "", brick_store_source, BRICK_GROUP, &store->general_program));
    *program = store->general_program;
    if (kernel != STEP) return NDLIFE_OK;
    *program = store->step_program;
    if (!step_is_new(store)) return NDLIFE_OK;
    char prelude[80];
    snprintf(prelude, sizeof prelude, "#define STEP_KEY_WORDS %u\n#define STEP_PLANES %u\n",
             step_key_words(&store->params),
             store->device->gpu_shape ? 0 : rule_circuit_most_planes(store->params.planes));
    TRY(program_build(store->device, prelude, brick_step_source, BRICK_GROUP, program));
    store->step_program = *program;
    store->step_key_words = step_key_words(&store->params);
    return NDLIFE_OK;
}

static const struct kernel {
    const char *name;
    enum profile_stage stage;
    unsigned touches; /* how often it must read or write a record in the live array, the slots or the next array */
} kernels[BRICK_KERNELS] = {
    [PLAN] = {"brick_plan", STAGE_PLAN, 0},        [STEP] = {"brick_step", STAGE_BRICK_STEP, 4},
    [GATHER] = {"brick_gather", STAGE_COMPACT, 2}, [REWRITE] = {"brick_rewrite", STAGE_EDIT, 2},
    [COUNT] = {"brick_count", STAGE_QUERY, 1},     [DIGEST] = {"brick_digest", STAGE_QUERY, 1},
    [BOUNDS] = {"brick_bounds", STAGE_QUERY, 1},   [DENSITY] = {"brick_density", STAGE_QUERY, 1},
};

static ndlife_status launch(struct brick_store *store, enum brick_kernel kernel, size_t groups, size_t records) {
    struct program *program;
    TRY(build(store, kernel, &program));
    struct argument arguments[1 + BRICK_ARRAYS] = {{sizeof store->params, &store->params}};
    /* An array that a kernel does not need may be absent. */
    for (enum brick_array array = 0; array < BRICK_ARRAYS; array++)
        arguments[1 + array] = ARG_BUFFER(store->buffers[store->buffers[array].bytes ? array : TOTALS].on_device);
    uint64_t bytes = records * record_bytes(store->params.key_words) * kernels[kernel].touches;
    TRY(device_pace(store->device, kernel == STEP ? bytes * store->params.dims : bytes));
    profile_enter(store->device, store->params.count ? kernels[kernel].stage : STAGE_SET_UP);
    profile_add_bytes(store->device, bytes);
    if (kernel == STEP && store->device->gpu_shape) { /* brick_step is then only the last pass */
        TRY(program_launch(program, "brick_emit", groups, arguments, COUNT_OF(arguments)));
        for (store->params.axis = store->params.dims - 1; store->params.axis; store->params.axis--)
            TRY(program_launch(program, "brick_pass", groups, arguments, COUNT_OF(arguments)));
    }
    return program_launch(program, kernels[kernel].name, groups, arguments, COUNT_OF(arguments));
}

const struct brick_backend brick_opencl_backend = {.open = open_device,
                                                   .available = available,
                                                   .largest = largest,
                                                   .create = create,
                                                   .release = release,
                                                   .write = write_array,
                                                   .read = read_array,
                                                   .launch = launch,
                                                   .step_is_new = step_is_new};
