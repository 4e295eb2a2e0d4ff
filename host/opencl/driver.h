/* What the files of this folder share: OpenCL's own objects and errors. */
#ifndef NDLIFE_OPENCL_DRIVER_H
#define NDLIFE_OPENCL_DRIVER_H

#include "opencl/device.h"

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

/* A device that a platform offers. */
struct candidate {
    cl_platform_id platform;
    cl_device_id id;
    const char *type;
    char name[256], platform_name[256];
};

struct driver {
    cl_device_id id;
    bool is_sub_device, is_cpu;
    cl_context context;
    cl_command_queue queue;
    size_t alignment;               /* of a buffer's start */
    size_t memory_cap, memory_used; /* by buffers */
    struct program *programs;
};

/* The named device, or else the default. */
ndlife_status candidate_choose(ndlife_context *context, struct candidate *chosen);
/* An integer property of any width; 0 if the driver does not tell. */
uint64_t device_number(cl_device_id id, cl_device_info property);
/* Call before OpenCL starts. */
void kernel_cache_make_writable(ndlife_context *context);
void programs_free(struct program *programs);

/* Turns an OpenCL result into a status. `action` completes "OpenCL failed to ...". */
ndlife_status driver_check(const struct device *device, cl_int result, const char *action);

#endif
