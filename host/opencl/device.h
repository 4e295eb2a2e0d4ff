/* The context's OpenCL device: buffers, programs and launches on one in-order queue. Limits, budgets and driver
 * workarounds live behind these functions, and nothing above this folder calls OpenCL. */
#ifndef NDLIFE_OPENCL_DEVICE_H
#define NDLIFE_OPENCL_DEVICE_H

#include "base/context.h"

struct device {
    ndlife_context *context;
    char name[256];
    const char *type; /* "gpu", "cpu" or "accelerator" */
    bool gpu_shape;   /* which shape of kernel to run */
    bool shares_host_memory;
    bool is_simulator;
    bool is_tested;      /* CI runs this driver in this shape */
    unsigned loop_limit; /* the rounds after which the driver ends a work-item's loops; 0 if it never does */
    uint64_t pace_bytes; /* memory traffic that takes it a few tenths of a second at most */
    unsigned compute_units;
    size_t max_group_size; /* a power of two, at most 256 */
    size_t local_bytes;    /* what a kernel may take of local memory */
    size_t max_buffer_bytes;
    /* For world/guard.h: a bit for each known-answer test that the device has passed, and why one failed, if any did.
     */
    unsigned right_answers;
    char wrong_answer[768];
    struct driver *driver; /* OpenCL's own objects */
};

/* Opens the named or default device once, and keeps it in the context. */
ndlife_status device_open(ndlife_context *context, struct device **device);
void device_close(ndlife_context *context);
/* Whether the default device is a GPU. Starts OpenCL only if the machine may have one. */
bool device_default_is_gpu(ndlife_context *context);
/* Bytes that buffers may still take. */
size_t device_available(const struct device *device);
/* Waits for all that is queued. A failed wait, here or in a read, loses the device: every later command fails. */
ndlife_status device_finish(struct device *device);
/* Call before a launch with about this much memory traffic. If the queue would then hold more than `pace_bytes`, this
 * first waits for it and checks for cancellation. */
ndlife_status device_pace(struct device *device, uint64_t bytes);

/* A zeroed struct is no buffer. */
struct buffer {
    struct _cl_mem *memory;
    size_t bytes;
    void *host_block; /* what holds the contents on a CPU device */
    bool is_borrowed;
};

/* The contents are undefined, but the memory is really there. Any size from 0 up. */
ndlife_status buffer_create(struct device *device, size_t bytes, struct buffer *buffer);
/* A buffer over the caller's memory, which must be aligned as memory_new's is. A device that shares the host's memory
 * works on it in place. */
ndlife_status buffer_borrow(struct device *device, void *memory, size_t bytes, struct buffer *buffer);
/* Waits for the queue and leaves no buffer; accepts one that is none. */
void buffer_release(struct device *device, struct buffer *buffer);
/* Reads and writes wait; copies are queued. All accept 0 bytes. */
ndlife_status buffer_write(struct device *device, struct buffer buffer, size_t offset, size_t bytes, const void *from);
/* A write that is queued: `from` must stay as it is until the next call that waits. */
ndlife_status buffer_send(struct device *device, struct buffer buffer, size_t offset, size_t bytes, const void *from);
ndlife_status buffer_read(struct device *device, struct buffer buffer, size_t offset, size_t bytes, void *to);
/* Queued. Brings a borrowed buffer's memory up to date, which moves nothing on a device that works on it in place. */
ndlife_status buffer_synchronise(struct device *device, struct buffer buffer, void *memory);
ndlife_status buffer_copy(struct device *device, struct buffer from, size_t from_offset, struct buffer to,
                          size_t to_offset, size_t bytes);
/* Queued, as small writes. For more than a few pages, use a kernel. */
ndlife_status buffer_zero(struct device *device, struct buffer buffer, size_t offset, size_t bytes);

/* Builds `prelude` (#define lines or generated code) followed by `source`, an embedded file from kernel_sources.h.
 * Ahead of both it defines GPU_SHAPE (0 or 1) and GROUP_SIZE: 1 in the CPU shape, else the largest power of two up to
 * `group_size` with which every kernel fits the device. Programs are cached, and last as long as the device. */
struct program;
ndlife_status program_build(struct device *device, const char *prelude, const char *source, size_t group_size,
                            struct program **program);
size_t program_group_size(const struct program *program);
/* For tests: the launches so far of all programs whose prelude contains the text. */
uint64_t program_launches_with(const struct device *device, const char *text);

struct argument {
    size_t bytes;
    const void *value;
};
#define ARG_BUFFER(buffer) ((struct argument){sizeof(struct _cl_mem *), &(buffer).memory})
#define ARG_U32(number) ((struct argument){sizeof(uint32_t), &(uint32_t){number}})
#define ARG_U64(number) ((struct argument){sizeof(uint64_t), &(uint64_t){number}})

/* Queues `groups` work-groups (at least 1, and under 2^31 items in all) of the program's group size. The kernel
 * must use the macros of kernels/common/progress.h, whose parameters follow these arguments. */
ndlife_status program_launch(struct program *program, const char *kernel, size_t groups,
                             const struct argument *arguments, size_t count);
#define LAUNCH(program, kernel, groups, ...)                                                                           \
    program_launch(program, kernel, groups, (struct argument[]){__VA_ARGS__},                                          \
                   sizeof((struct argument[]){__VA_ARGS__}) / sizeof(struct argument))

#endif
