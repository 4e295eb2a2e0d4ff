/* What the files of this folder share: OpenCL's own objects and errors. */
#ifndef NDLIFE_OPENCL_DRIVER_H
#define NDLIFE_OPENCL_DRIVER_H

#include "common/progress.h"
#include "opencl/device.h"
#include "opencl/stage.h"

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
    char name[256], version[256], driver_version[256], platform_name[256], platform_version[256];
    bool is_pocl;
    unsigned sharers; /* once chosen: the parts of the world that run on it, this one included */
};

struct queued_command {
    cl_event event;
    enum profile_stage stage;
};

struct profile {
    bool is_timed; /* the queue gives times */
    enum profile_stage stage;
    ndlife_stage_info stages[STAGE_UNREPORTED + 1];
    uint64_t host_waits;
    uint64_t bytes_to_device, bytes_from_device; /* since the device was opened */
};

/* The counters of kernels/common/progress.h. */
struct progress {
    cl_mem memory;
    uint32_t expected[2];          /* once all that is queued has run */
    unsigned latest;               /* the counter of the latest launch */
    uint32_t seen[PROGRESS_WORDS]; /* at the latest wait */
};

/* What the driver has told the context's callback, worded to end a message; or empty. */
struct driver_report {
    char text[256];
};

struct driver {
    struct candidate candidate;
    cl_device_id id; /* the candidate's, or a part of it */
    bool is_cpu;
    cl_context context;
    cl_command_queue queue;
    size_t queued_count; /* since the last wait */
    struct queued_command queued[1024];
    uint64_t unpaced_bytes; /* given to device_pace since the last wait */
    struct progress progress;
    pthread_mutex_t report_lock; /* the callback may come on any thread */
    struct driver_report report;
    char loss[384];                 /* why the device was lost; empty while it works */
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
/* Drivers run code from caches, so no other user may be able to write to one. */
bool folder_is_private(const char *path);
void programs_free(struct program *programs);

/* Turns an OpenCL result into a status. `action` completes "OpenCL failed to ...". */
ndlife_status driver_check(const struct device *device, cl_int result, const char *action);
const char *driver_error_name(cl_int error);
bool driver_is_full(cl_int error);
/* The context's callback. It keeps the first report until that is taken. */
void CL_CALLBACK driver_note_report(const char *text, const void *details, size_t detail_bytes, void *driver);
struct driver_report driver_take_report(struct driver *driver);

ndlife_status queue_create(struct device *device);
void queue_release(struct device *device);
/* Makes the queue anew if the context has turned profiling on or off. */
ndlife_status queue_match_profiling(struct device *device);
/* Fails if the device is lost. Call it before each command, give the command `event`, and hand its result to one of the
 * next three. */
ndlife_status queue_begin_command(struct device *device, cl_event **event);
/* For a command that stays queued, and one to wait for now. */
ndlife_status queue_note_command(struct device *device, cl_int result, const char *action);
ndlife_status queue_await_command(struct device *device, cl_int result, const char *action);
/* Some drivers wait inside any read, so one that fails counts as a failed wait. */
ndlife_status queue_await_read(struct device *device, cl_int result);
/* Waits for what is queued. A failure shows at the next command. */
void queue_drain(struct device *device);

void profile_add_transfer(struct device *device, uint64_t to_device, uint64_t from_device);
void profile_add_launch(struct device *device);
/* The command must have ended. */
void profile_add_time(struct device *device, const struct queued_command *command);

#endif
