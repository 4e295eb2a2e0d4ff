/* What every layer shares: the options, the failure message, the memory budget and the threads. */
#ifndef NDLIFE_BASE_CONTEXT_H
#define NDLIFE_BASE_CONTEXT_H

#include "util/macros.h"

#include <pthread.h>
#include <stdatomic.h>

enum kernel_shape { SHAPE_BY_DEVICE, SHAPE_CPU, SHAPE_GPU };

/* Lowered by tests, so that small inputs take the paths of huge ones. 0 leaves a limit alone. */
struct test_limits {
    size_t range_keys;        /* emitted keys in one key range of a cell engine */
    size_t buffer_bytes;      /* one OpenCL buffer */
    size_t local_bytes;       /* local memory of a group */
    size_t group_size;        /* work-items in a group */
    bool counts_by_intervals; /* in cpu-hash, however small the box, diamond or disc */
};

/* Replaces malloc while the pool's threads run. memory.c explains why. */
struct task_heap {
    bool is_in_use;
    pthread_mutex_t lock;    /* exists only while it is in use */
    struct chunk *chunk;     /* that the next small block is cut from */
    struct header *deferred; /* blocks from malloc that tasks have freed */
};

struct ndlife_context {
    char engine_name[16];
    char device_name[128]; /* empty when none is named */
    enum kernel_shape shape;
    unsigned threads;
    bool threads_are_capped, memory_is_capped; /* by the caller, not by the defaults */
    struct test_limits limits;
    /* If not null, it holds every world, whatever engine is named. `proxy_data` is for its own use. */
    const struct engine_type *proxy_engine;
    void *proxy_data;
    unsigned part_index, part_count; /* of ndlife_set_part; a count of 0 if the worlds are whole */

    uint64_t device_memory_cap; /* as asked for, when capped */
    size_t memory_cap;
    atomic_size_t memory_used;
    atomic_size_t memory_elsewhere; /* on a device that has its own */
    atomic_size_t memory_peak;      /* of both together */
    struct task_heap task_heap;
    bool profiling;

    struct pool *pool;     /* started on first use */
    struct device *device; /* opened on first use */

    ndlife_progress_fn *progress;
    ndlife_cancel_fn *cancelled;
    ndlife_warning_fn *warning;
    void *progress_user, *cancel_user, *warning_user;

    pthread_mutex_t message_lock;
    char message[1024];
};

/* Replaces the message; the arguments may include the old one. Safe on any thread. */
__attribute__((format(printf, 2, 3))) void context_set_message(ndlife_context *context, const char *format, ...);
__attribute__((format(printf, 2, 3))) void context_warn(ndlife_context *context, const char *format, ...);
/* NDLIFE_CANCELLED if the caller wants long work to end. Pool tasks use watch.h instead. */
ndlife_status context_check_cancel(ndlife_context *context);

/* Sets the message and evaluates to the status: `return FAIL(context, NDLIFE_BAD_INPUT, "...")`. */
#define FAIL(context, status, ...) (context_set_message(context, __VA_ARGS__), (ndlife_status)(status))

#endif
