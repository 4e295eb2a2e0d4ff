/* CMake has the linker wrap each call that opens a line here as WRAP...(name. */
#include "faults/inject.h"

#include <CL/cl.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct injector injector;
static bool is_resetting;
static cl_event failed_event;
static void (*report)(const char *, const void *, size_t, void *);
static void *report_user;

static bool strikes(enum fault fault, const char *call) {
    if (!injector.is_armed || injector.fault != fault || injector.calls_left-- != 0) return false;
    injector.struck = call;
    return true;
}

static bool refuses_memory(const char *call) {
    if (!strikes(FAULT_ALLOCATION, call)) return false;
    errno = ENOMEM;
    return true;
}

static cl_int set_up_error(const char *call) {
    return strikes(FAULT_SET_UP, call) ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

static cl_int refusal(const char *call) {
    if (strikes(FAULT_FULL, call)) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return strikes(FAULT_REFUSED, call) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static bool vanishes(const char *call) {
    return is_resetting |= strikes(FAULT_RESET, call);
}

static cl_int command_error(const char *call) {
    return vanishes(call) ? CL_SUCCESS : refusal(call);
}

static cl_int wait_error(const char *call) {
    cl_int error = vanishes(call) ? CL_OUT_OF_RESOURCES : refusal(call);
    is_resetting = false;
    injector.struck_a_wait |= error != CL_SUCCESS;
    return error;
}

static void *counted(void *object) {
    injector.live_objects += object != NULL;
    return object;
}

static cl_int with_event(const char *call, cl_int result, cl_event *event) {
    if (result || !event) return result;
    counted(*event);
    if (strikes(FAULT_EVENT, call)) failed_event = *event;
    if (strikes(FAULT_CALLBACK, call)) report(INJECTED_REPORT, NULL, 0, report_user);
    return CL_SUCCESS;
}

/* The kernel is null for a transfer. */
static bool is_dropped(const char *call, cl_kernel kernel) {
    injector.drops_everything |= strikes(FAULT_ALL_DROPPED, call);
    if (injector.drops_everything) return true;
    if (!kernel || !strikes(FAULT_DROPPED, call)) return false;
    char name[64] = "", *names = injector.dropped_kernels;
    (void)clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (!strstr(names, name))
        (void)snprintf(names + strlen(names), sizeof injector.dropped_kernels - strlen(names), "%s ", name);
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses): the linker's names
 */
#define LIST(...) __VA_ARGS__
#define WRAP(name, type, parameters)                                                                                   \
    __typeof__(name) __real_##name;                                                                                    \
    type __wrap_##name parameters
#define WRAP_ALLOCATION(name, type, failure, parameters, arguments)                                                    \
    WRAP(name, type, parameters) {                                                                                     \
        return refuses_memory(#name) ? failure : __real_##name arguments;                                              \
    }
#define WRAP_SET_UP(name, parameters, arguments)                                                                       \
    WRAP(name, cl_int, parameters) {                                                                                   \
        cl_int error = set_up_error(#name);                                                                            \
        return error ? error : __real_##name arguments;                                                                \
    }
#define WRAP_CREATE(name, type, error_of, parameters, arguments)                                                       \
    WRAP(name, type, (LIST parameters, cl_int * result)) {                                                             \
        *result = error_of(#name);                                                                                     \
        return *result ? NULL : counted(__real_##name(LIST arguments, result));                                        \
    }
#define WRAP_RELEASE(name, type)                                                                                       \
    WRAP(name, cl_int, (type object)) {                                                                                \
        injector.live_objects--;                                                                                       \
        return __real_##name(object);                                                                                  \
    }
#define WRAP_COMMAND(name, error_of, launched, parameters, arguments)                                                  \
    WRAP(name, cl_int,                                                                                                 \
         (cl_command_queue queue, LIST parameters, cl_uint count, const cl_event *events, cl_event *event)) {          \
        cl_int error = error_of(#name);                                                                                \
        if (error || is_resetting) return error;                                                                       \
        if (is_dropped(#name, launched))                                                                               \
            return with_event(#name, clEnqueueMarkerWithWaitList(queue, 0, NULL, event), event);                       \
        return with_event(#name, __real_##name(queue, LIST arguments, count, events, event), event);                   \
    }

// clang-format off
WRAP_ALLOCATION(malloc, void *, NULL, (size_t bytes), (bytes))
WRAP_ALLOCATION(calloc, void *, NULL, (size_t count, size_t size), (count, size))
WRAP_ALLOCATION(aligned_alloc, void *, NULL, (size_t alignment, size_t bytes), (alignment, bytes))
WRAP_ALLOCATION(mmap, void *, MAP_FAILED, (void *at, size_t bytes, int access, int flags, int file, off_t offset),
                (at, bytes, access, flags, file, offset))
WRAP_ALLOCATION(mremap, void *, MAP_FAILED, (void *at, size_t old_bytes, size_t bytes, int flags, ...),
                (at, old_bytes, bytes, flags))
WRAP_ALLOCATION(pthread_create, int, EAGAIN,
                (pthread_t *thread, const pthread_attr_t *attributes, void *(*work)(void *), void *user),
                (thread, attributes, work, user))

#define ANSWER size_t room, void *value, size_t *bytes
WRAP_SET_UP(clGetPlatformIDs, (cl_uint room, cl_platform_id *ids, cl_uint *count), (room, ids, count))
WRAP_SET_UP(clGetPlatformInfo, (cl_platform_id id, cl_uint what, ANSWER), (id, what, room, value, bytes))
WRAP_SET_UP(clGetDeviceIDs, (cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count),
            (id, type, room, ids, count))
WRAP_SET_UP(clGetKernelInfo, (cl_kernel kernel, cl_uint what, ANSWER), (kernel, what, room, value, bytes))
WRAP_SET_UP(clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id id, cl_uint what, ANSWER),
            (kernel, id, what, room, value, bytes))
WRAP_SET_UP(clBuildProgram,
            (cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
             void (*notify)(cl_program, void *), void *user),
            (program, count, ids, options, notify, user))

WRAP_CREATE(clCreateContext, cl_context, set_up_error,
            (const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
             void (*notify)(const char *, const void *, size_t, void *), void *user),
            (properties, count, ids, report = notify, report_user = user))
WRAP_CREATE(clCreateCommandQueue, cl_command_queue, set_up_error,
            (cl_context context, cl_device_id id, cl_command_queue_properties properties), (context, id, properties))
WRAP_CREATE(clCreateProgramWithSource, cl_program, set_up_error,
            (cl_context context, cl_uint count, const char **parts, const size_t *lengths),
            (context, count, parts, lengths))
WRAP_CREATE(clCreateBuffer, cl_mem, refusal, (cl_context context, cl_mem_flags flags, size_t bytes, void *over),
            (context, flags, bytes, over))

WRAP_RELEASE(clReleaseContext, cl_context)
WRAP_RELEASE(clReleaseCommandQueue, cl_command_queue)
WRAP_RELEASE(clReleaseProgram, cl_program)
WRAP_RELEASE(clReleaseKernel, cl_kernel)
WRAP_RELEASE(clReleaseMemObject, cl_mem)
WRAP_RELEASE(clReleaseEvent, cl_event)

WRAP_COMMAND(clEnqueueReadBuffer, wait_error, NULL, (cl_mem from, cl_bool waits, size_t offset, size_t bytes, void *to),
             (from, waits, offset, bytes, to))
WRAP_COMMAND(clEnqueueWriteBuffer, command_error, NULL,
             (cl_mem to, cl_bool waits, size_t offset, size_t bytes, const void *from),
             (to, waits, offset, bytes, from))
WRAP_COMMAND(clEnqueueCopyBuffer, command_error, NULL,
             (cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t bytes),
             (from, to, from_offset, to_offset, bytes))
WRAP_COMMAND(clEnqueueNDRangeKernel, command_error, kernel,
             (cl_kernel kernel, cl_uint axes, const size_t *offsets, const size_t *items, const size_t *group),
             (kernel, axes, offsets, items, group))

WRAP(clFinish, cl_int, (cl_command_queue queue)) {
    cl_int error = wait_error("clFinish");
    cl_int result = __real_clFinish(queue); /* even after an error, nothing is left running */
    return error ? error : result;
}

WRAP(clGetEventInfo, cl_int, (cl_event event, cl_uint what, ANSWER)) {
    cl_int error = __real_clGetEventInfo(event, what, room, value, bytes);
    if (event != failed_event || what != CL_EVENT_COMMAND_EXECUTION_STATUS) return error;
    *(cl_int *)value = CL_OUT_OF_RESOURCES;
    failed_event = NULL;
    return error;
}

/* One loop sets all of a launch's arguments, so the second stands for the rest. */
WRAP(clSetKernelArg, cl_int, (cl_kernel kernel, cl_uint index, size_t bytes, const void *value)) {
    cl_int error = index == 1 ? refusal("clSetKernelArg") : CL_SUCCESS;
    return error ? error : __real_clSetKernelArg(kernel, index, bytes, value);
}

WRAP(clCreateKernelsInProgram, cl_int, (cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)) {
    cl_int error = set_up_error("clCreateKernelsInProgram");
    if (!error) error = __real_clCreateKernelsInProgram(program, room, kernels, count);
    if (!error) injector.live_objects += *count;
    return error;
}

WRAP(clGetDeviceInfo, cl_int, (cl_device_id id, cl_uint what, ANSWER)) {
    cl_int error = set_up_error("clGetDeviceInfo");
    if (!error) error = __real_clGetDeviceInfo(id, what, room, value, bytes);
    if (error || !injector.poses_as_gpu) return error;
    if (what == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_HOST_UNIFIED_MEMORY) *(cl_bool *)value = CL_FALSE;
    return CL_SUCCESS;
}
// clang-format on
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
