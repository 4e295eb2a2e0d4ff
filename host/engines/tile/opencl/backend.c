#include "engines/tile/opencl/backend.h"

#include "base/memory.h"
#include "engines/tile/cpu/backend.h"
#include "engines/tile/opencl/buffers.h"
#include "engines/tile/opencl/launch.h"

#include <string.h>

static ndlife_status clear_table(struct tile_store *store) {
    if (store->on_device->in_place) TRY(tile_send_arrays(store));
    return tile_zero_from(store->on_device, store->on_device->arrays[TABLE], 0);
}

/* What a tile's step must move, with the borders of its neighbours left to the cache. Up to 3D it reads two states and
 * writes one. In 4D it moves the cells and a partial sum. From 5D it reads and writes one, taken at its full width. */
static void account_for_steps(const struct tile_store *store, uint64_t tiles) {
    struct device *device = store->on_device->device;
    const struct tile_params *params = &store->params;
    size_t cell_bytes = (params->dims <= 3 ? state_words(params, params->dims) : TILE_WORDS) * sizeof(u64),
           link_bytes = params->directions * sizeof(u32);
    u32 planes_moved = params->dims <= 3   ? 3
                       : params->dims == 4 ? 2 + square_planes(params->planes)
                                           : 2 * params->planes;
    profile_enter(device, STAGE_TILE_STEP);
    profile_add_bytes(device, tiles * (planes_moved * cell_bytes + link_bytes));
    profile_enter(device, STAGE_DIRECTORY);
    profile_add_bytes(device, tiles * (link_bytes + 3 * sizeof(u32))); /* and its dirty mask, and two lists */
}

static ndlife_status read_counters(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    u32 counters[COUNTERS];
    profile_enter(self->device, STAGE_DIRECTORY);
    TRY(buffer_read(self->device, self->counters, 0, sizeof counters, counters));
    account_for_steps(store, counters[STEPPED] - store->counters[STEPPED]);
    memcpy(store->counters, counters, sizeof counters);
    return NDLIFE_OK;
}

static ndlife_status zero_counters(struct tile_store *store, enum counter first, enum counter last) {
    struct device_tiles *self = store->on_device;
    return buffer_zero(self->device, self->counters, first * sizeof(u32), (last - first + 1) * sizeof(u32));
}

static ndlife_status read_results(struct tile_store *store, size_t first, size_t count, u64 *results) {
    struct device_tiles *self = store->on_device;
    return buffer_read(self->device, self->arrays[RESULTS], first * sizeof *results, count * sizeof *results, results);
}

static ndlife_status resize_staging(struct tile_store *store, size_t bytes) {
    struct device_tiles *self = store->on_device;
    struct buffer resized;
    TRY(buffer_create(self->device, bytes, &resized));
    buffer_release(self->device, &self->staging);
    self->staging = resized;
    return NDLIFE_OK;
}

static ndlife_status send_staging(struct tile_store *store, size_t bytes) {
    struct device_tiles *self = store->on_device;
    profile_enter(self->device, STAGE_UPLOAD);
    return buffer_write(self->device, self->staging, 0, bytes, store->staging.tiles);
}

static ndlife_status fetch_staging(struct tile_store *store, size_t bytes) {
    struct device_tiles *self = store->on_device;
    profile_enter(self->device, STAGE_DOWNLOAD);
    return buffer_read(self->device, self->staging, 0, bytes, store->staging.tiles);
}

static ndlife_status share_arrays(struct tile_store *store, bool *are_shared) {
    *are_shared = store->on_device->in_place;
    return *are_shared ? tile_synchronise_arrays(store) : NDLIFE_OK;
}

static void release_buffers(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    struct buffer *small[] = {&self->counters, &self->rule, &self->grid, &self->request, &self->staging};
    tile_release_arrays(store);
    for (size_t i = 0; i < COUNT_OF(small); i++) buffer_release(self->device, small[i]);
    memory_free(store->context, self);
    store->on_device = NULL;
}

static void release(struct tile_store *store) {
    release_buffers(store);
    tile_cpu_backend.release(store);
}

static const struct tile_backend opencl_backend = {.most_queued = 256,
                                                   .release = release,
                                                   .most_tiles = tile_most_on_device,
                                                   .grow = tile_grow_on_device,
                                                   .clear_table = clear_table,
                                                   .launch = tile_launch_on_device,
                                                   .read_counters = read_counters,
                                                   .zero_counters = zero_counters,
                                                   .read_results = read_results,
                                                   .resize_staging = resize_staging,
                                                   .send_staging = send_staging,
                                                   .fetch_staging = fetch_staging,
                                                   .share_arrays = share_arrays};

static ndlife_status send_new(struct device *device, const void *from, size_t bytes, struct buffer *buffer) {
    TRY(buffer_create(device, bytes, buffer));
    return buffer_write(device, *buffer, 0, bytes, from);
}

static ndlife_status upload(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    TRY(device_open(store->context, &self->device));
    self->in_place = self->device->shares_host_memory && !self->device->gpu_shape;
    TRY(tile_build_directory(store));
    TRY(tile_plan_pages(store));
    TRY(tile_send_arrays(store));
    TRY(send_new(self->device, store->rule_words, store->rule_word_count * sizeof *store->rule_words, &self->rule));
    TRY(send_new(self->device, &store->grid, sizeof store->grid, &self->grid));
    TRY(send_new(self->device, store->counters, sizeof store->counters, &self->counters));
    tile_request_box(store, &whole_lattice);
    self->sent_request = store->request;
    TRY(send_new(self->device, &store->request, sizeof store->request, &self->request));
    /* Staging for one tile is kept, so that the cells can still be read when the device is full. */
    return tile_open_staging(store, 0, 1);
}

static void tune_for_device(struct tile_store *store, const struct device *device) {
    /* With the waits for collections and for the population, a GPU then waits less than once in 8 generations. */
    enum { GPU_GENERATIONS_PER_WAIT = 32 };
    bool is_cpu = !strcmp(device->type, "cpu");
    if (device->gpu_shape) store->generations_per_wait = GPU_GENERATIONS_PER_WAIT;
    store->staging.most = is_cpu ? 1 << 11 : 1 << 15;
    if (!is_cpu) store->tiles_per_launch = 1 << 22;
}

ndlife_status tile_move_to_device(struct tile_store *store) {
    if (store->on_device) return NDLIFE_OK;
    TRY(tile_flush(store));
    tile_close_staging(store);
    store->on_device = memory_new(store->context, 1, sizeof *store->on_device);
    if (!store->on_device) return NDLIFE_OUT_OF_MEMORY;
    store->backend = &opencl_backend;
    ndlife_status status = upload(store);
    if (status) {
        release_buffers(store);
        store->backend = &tile_cpu_backend;
        return status;
    }
    tune_for_device(store, store->on_device->device);
    if (!store->on_device->in_place) tile_cpu_backend.release(store);
    return NDLIFE_OK;
}
