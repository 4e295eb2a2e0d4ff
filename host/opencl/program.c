/* Building programs and launching their kernels. */
#include "opencl/binary_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KERNELS = 32, SMALLEST_RETRY_AFTER_ERROR = 32 };

static const char options[] = "-cl-std=CL1.2 -w";

/* POCL 3.1 can decide a branch that directly follows a barrier once for the whole group, and so drop the stores of a
 * ragged tail. An empty instruction keeps the optimiser from putting a branch there. */
static const char workarounds[] = "#ifdef POCL_DEVICE_ADDRESS_BITS\n"
                                  "#define barrier(fences) do { barrier(fences); __asm__ volatile(\"\"); } while (0)\n"
                                  "#endif\n";

struct program {
    struct program *next;
    struct device *device;
    const char *source;
    size_t wanted_group_size, group_size;
    uint64_t launches;
    cl_program handle;
    cl_uint kernel_count;
    cl_kernel kernels[MAX_KERNELS];
    char kernel_names[MAX_KERNELS][64];
    char prelude[];
};

static void release_handles(struct program *program) {
    while (program->kernel_count) {
        cl_kernel kernel = program->kernels[--program->kernel_count];
        if (kernel) clReleaseKernel(kernel);
    }
    if (program->handle) clReleaseProgram(program->handle);
    program->handle = NULL;
}

void programs_free(struct program *programs) {
    while (programs) {
        struct program *next = programs->next;
        release_handles(programs);
        free(programs);
        programs = next;
    }
}

/* Adds the compiler's first error to the message. */
static void quote_build_log(const struct program *program) {
    cl_device_id id = program->device->driver->id;
    size_t bytes = 0;
    if (clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes)) return;
    char *log = calloc(bytes + 1, 1);
    if (log && !clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL)) {
        const char *error = strstr(log, "error"), *line = error ? error : log + strspn(log, "\r\n");
        ndlife_context *context = program->device->context;
        if (*line) context_set_message(context, "%s: %.*s", context->message, (int)strcspn(line, "\r\n"), line);
    }
    free(log);
}

static ndlife_status create_kernels(struct program *program) {
    cl_uint count = 0;
    cl_int result = clCreateKernelsInProgram(program->handle, MAX_KERNELS, program->kernels, &count);
    if (!result) program->kernel_count = count;
    for (cl_uint i = 0; i < count && !result; i++)
        if (!program->kernels[i]) result = CL_INVALID_KERNEL; /* Oclgrind reports success with null kernels */
    for (cl_uint i = 0; i < count && !result; i++)
        result = clGetKernelInfo(program->kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof *program->kernel_names,
                                 program->kernel_names[i], NULL);
    return driver_check(program->device, result, "create kernels");
}

static ndlife_status build_handle(struct program *program) {
    cl_int result = clBuildProgram(program->handle, 0, NULL, options, NULL, NULL);
    ndlife_status status = driver_check(program->device, result, "build kernels");
    if (!status) return create_kernels(program);
    quote_build_log(program);
    return status;
}

static ndlife_status build_from_source(struct program *program, const char **parts, cl_uint count) {
    cl_int result;
    program->handle = clCreateProgramWithSource(program->device->driver->context, count, parts, NULL, &result);
    TRY(driver_check(program->device, result, "create a program"));
    return build_handle(program);
}

static ndlife_status compile(struct program *program) {
    struct device *device = program->device;
    char shape[96];
    (void)snprintf(shape, sizeof shape, "#define GPU_SHAPE %d\n#define GROUP_SIZE %zu\n%s", device->gpu_shape,
                   program->group_size, device->loop_limit ? "#define LOOPS_ARE_LIMITED\n" : "");
    const char *parts[] = {workarounds, shape, program->prelude, "\n", program->source};
    struct cache_entry entry = cache_entry_for(device, options, parts, COUNT_OF(parts));
    ndlife_status status = NDLIFE_OK;
    program->handle = cache_entry_load(device, &entry);
    if (!program->handle || build_handle(program) || !program->kernel_count) {
        release_handles(program);
        status = build_from_source(program, parts, COUNT_OF(parts));
        if (!status) cache_entry_save(device, &entry, program->handle);
    }
    cache_entry_free(&entry);
    return status;
}

static ndlife_status check_fit(const struct program *program, bool *fits) {
    cl_device_id id = program->device->driver->id;
    *fits = true;
    for (cl_uint i = 0; i < program->kernel_count && *fits; i++) {
        cl_kernel kernel = program->kernels[i];
        size_t items = 0;
        cl_ulong bytes = 0;
        cl_int result = clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items, NULL);
        if (!result)
            result = clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
        TRY(driver_check(program->device, result, "tell a kernel's limits"));
        *fits = items >= program->group_size && bytes <= program->device->local_bytes;
    }
    return NDLIFE_OK;
}

/* Halves the group until the kernels fit. Some compilers report too much local memory as a failed build. */
static ndlife_status compile_to_fit(struct program *program) {
    struct device *device = program->device;
    size_t largest = device->gpu_shape ? MIN(program->wanted_group_size, device->max_group_size) : 1;
    program->group_size = 1;
    while (program->group_size * 2 <= largest) program->group_size *= 2;
    for (; program->group_size; program->group_size /= 2) {
        ndlife_status status = compile(program);
        bool fits = false;
        if (!status) status = check_fit(program, &fits);
        if (!status && fits) return NDLIFE_OK;
        release_handles(program);
        if (status == NDLIFE_OUT_OF_MEMORY) return status;
        TRY(context_check_cancel(device->context));
        if (status && program->group_size <= SMALLEST_RETRY_AFTER_ERROR) return status;
    }
    return FAIL(device->context, NDLIFE_DEVICE_FAILURE, "the kernels do not fit %s at any group size", device->name);
}

ndlife_status program_build(struct device *device, const char *prelude, const char *source, size_t group_size,
                            struct program **program) {
    for (*program = device->driver->programs; *program; *program = (*program)->next)
        if ((*program)->source == source && (*program)->wanted_group_size == group_size &&
            !strcmp((*program)->prelude, prelude))
            return NDLIFE_OK;

    TRY(device_finish(device)); /* so that what the driver reports of the build is not blamed on a command */
    size_t prelude_bytes = strlen(prelude) + 1;
    struct program *built = malloc(sizeof *built + prelude_bytes);
    if (!built) return FAIL(device->context, NDLIFE_OUT_OF_MEMORY, "out of memory while building kernels");
    *built = (struct program){.device = device, .source = source, .wanted_group_size = group_size};
    memcpy(built->prelude, prelude, prelude_bytes);
    ndlife_status status = compile_to_fit(built);
    if (status) {
        free(built);
        return status;
    }
    built->next = device->driver->programs;
    *program = device->driver->programs = built;
    return NDLIFE_OK;
}

size_t program_group_size(const struct program *program) {
    return program->group_size;
}

uint64_t program_launches_with(const struct device *device, const char *text) {
    uint64_t launches = 0;
    for (const struct program *program = device->driver->programs; program; program = program->next)
        if (strstr(program->prelude, text)) launches += program->launches;
    return launches;
}

static cl_int enqueue(struct program *program, const char *name, size_t groups, const struct argument *arguments,
                      size_t count, cl_event *event) {
    /* Drivers differ on empty launches, and some drop huge ones in silence. */
    if (!groups || groups > INT32_MAX / MAX(program->group_size, PROGRESS_PER_GROUP))
        return CL_INVALID_GLOBAL_WORK_SIZE;
    cl_uint index = 0;
    while (index < program->kernel_count && strcmp(program->kernel_names[index], name) != 0) index++;
    if (index == program->kernel_count) return CL_INVALID_KERNEL_NAME;
    struct progress *progress = &program->device->driver->progress;
    const struct argument last[] = {ARG_BUFFER(*progress), ARG_U32(progress->expected[progress->latest])};
    for (cl_uint i = 0; i < count + COUNT_OF(last); i++) {
        struct argument argument = i < count ? arguments[i] : last[i - count];
        cl_int result = clSetKernelArg(program->kernels[index], i, argument.bytes, argument.value);
        if (result) return result;
    }
    size_t items = groups * program->group_size;
    cl_int result = clEnqueueNDRangeKernel(program->device->driver->queue, program->kernels[index], 1, NULL, &items,
                                           &program->group_size, 0, NULL, event);
    if (result) return result;
    program->launches++;
    progress->latest = !progress->latest;
    progress->expected[progress->latest] += (uint32_t)groups * PROGRESS_PER_GROUP;
    return CL_SUCCESS;
}

ndlife_status program_launch(struct program *program, const char *kernel, size_t groups,
                             const struct argument *arguments, size_t count) {
    cl_event *event;
    TRY(queue_begin_command(program->device, &event));
    profile_add_launch(program->device);
    cl_int result = enqueue(program, kernel, groups, arguments, count, event);
    char action[96] = "";
    if (result) (void)snprintf(action, sizeof action, "launch %s", kernel);
    return queue_note_command(program->device, result, action);
}
