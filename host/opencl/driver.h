/* What the files of this folder share: OpenCL's own objects and errors. */
#ifndef NDLIFE_OPENCL_DRIVER_H
#define NDLIFE_OPENCL_DRIVER_H

#include "opencl/profile.h"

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

struct timed_command {
    cl_event event;
    enum profile_stage stage;
};

struct profile {
    bool is_timed; /* the queue gives times */
    enum profile_stage stage;
    ndlife_stage_info stages[STAGE_UNREPORTED + 1];
    uint64_t host_waits;
    size_t pending_count;
    struct timed_command pending[1024];
};

struct driver {
    cl_device_id id;
    bool is_sub_device, is_cpu;
    cl_context context;
    cl_command_queue queue;
    bool is_busy;                   /* commands were queued since the last wait */
    cl_int loss;                    /* the error that lost the device, or 0 */
    size_t alignment;               /* of a buffer's start */
    size_t memory_cap, memory_used; /* by buffers */
    struct program *programs;
    struct profile profile;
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
const char *driver_error_name(cl_int error);
bool driver_is_full(cl_int error);

/* Makes the queue, or makes it anew if the context has turned profiling on or off. */
ndlife_status queue_match_profiling(struct device *device);
/* Fails if the device is lost. Call it before each command, and hand the command's result to one of the next three. */
ndlife_status queue_check(const struct device *device);
/* For a command that stays queued, one that has blocked, and one to wait for now. */
ndlife_status queue_note_command(struct device *device, cl_int result, const char *action);
ndlife_status queue_note_wait(struct device *device, cl_int result, const char *action);
ndlife_status queue_await_command(struct device *device, cl_int result, const char *action);
/* Waits for what is queued. A failure shows at the next command. */
void queue_drain(struct device *device);

/* Where the next command should put its event; null unless profiling. */
cl_event *profile_event(struct device *device);
void profile_add_launch(struct device *device);
/* Adds up and releases the events. The queue must be idle. */
void profile_collect(struct device *device);

#endif
