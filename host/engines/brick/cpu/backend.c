/* Bricks in host memory, with the kernels compiled as C and run on the context's threads. */
#include "base/memory.h"
#include "base/pool.h"
#include "base/simd.h"
#include "engines/brick/cpu/job.h"

#include <string.h>

pool_task_fn brick_kernels_baseline, brick_kernels_avx2, brick_kernels_avx512;

static ndlife_status open_host(struct brick_store *store) {
    static pool_task_fn *const kernels[SIMD_LEVELS] = {brick_kernels_baseline, brick_kernels_avx2,
                                                       brick_kernels_avx512};
    enum simd_level level;
    TRY(simd_level(store->context, &level));
    store->native_kernels = kernels[level];
    store->grain = brick_cpu_grain(store->context->threads);
    return NDLIFE_OK;
}

static size_t available(const struct brick_store *store) {
    return memory_available(store->context);
}

static size_t largest(const struct brick_store *store) {
    (void)store;
    return SIZE_MAX / 8;
}

static ndlife_status create(struct brick_store *store, size_t bytes, struct brick_buffer *buffer) {
    buffer->on_host = memory_new(store->context, bytes, 1);
    return buffer->on_host ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

static void release(struct brick_store *store, struct brick_buffer *buffer) {
    memory_free(store->context, buffer->on_host);
}

static ndlife_status write_array(struct brick_store *store, enum brick_array array, size_t bytes, const void *from) {
    memcpy(store->buffers[array].on_host, from, bytes);
    return NDLIFE_OK;
}

static ndlife_status read_array(struct brick_store *store, enum brick_array array, size_t offset, size_t bytes,
                                void *to) {
    const char *from = store->buffers[array].on_host;
    memcpy(to, from + offset, bytes);
    return NDLIFE_OK;
}

/* An array that a kernel does not need may be absent. */
static void *array_of(const struct brick_store *store, enum brick_array array) {
    return store->buffers[store->buffers[array].bytes ? array : TOTALS].on_host;
}

static ndlife_status launch(struct brick_store *store, enum brick_kernel kernel, size_t groups, size_t records) {
    if (records >= store->grain.range_records) TRY(context_check_cancel(store->context));
    struct brick_job job = {{store->params, array_of(store, REQUEST), array_of(store, RULE), array_of(store, LIVE),
                             array_of(store, ADDED), array_of(store, NEXT), array_of(store, SPLITTERS),
                             array_of(store, SCRATCH), array_of(store, SLOTS), array_of(store, TALLIES),
                             array_of(store, TOTALS), array_of(store, RESULTS)},
                            kernel,
                            (u32)groups};
    pool_run(store->context, groups, store->native_kernels, &job);
    return NDLIFE_OK;
}

static bool never(const struct brick_store *store) {
    (void)store;
    return false;
}

const struct brick_backend brick_cpu_backend = {.open = open_host,
                                                .available = available,
                                                .largest = largest,
                                                .create = create,
                                                .release = release,
                                                .write = write_array,
                                                .read = read_array,
                                                .launch = launch,
                                                .step_is_new = never};
