#include "engines/tile/opencl/buffers.h"

#include "base/memory.h"
#include "engines/tile/cpu/backend.h"

ndlife_status tile_zero_from(struct device_tiles *self, struct buffer buffer, size_t offset) {
    size_t words = (buffer.bytes - offset) / sizeof(u32);
    size_t groups = MIN(words / 4096 + 1, (size_t)self->device->compute_units * GROUPS_PER_UNIT);
    return LAUNCH(self->directory, "tile_zero", groups, ARG_BUFFER(buffer), ARG_U64(offset / sizeof(u32)),
                  ARG_U64(words));
}

static size_t page_bytes(const struct tile_store *store) {
    return tile_array_bytes(&store->params, RECORDS, (size_t)1 << store->params.page_shift);
}

/* A buffer, and the part of an array that it holds at some capacity. */
struct piece {
    struct buffer *buffer;
    enum tile_array array;
    size_t offset, bytes;
};
enum { PIECES = MAX_PAGES + TILE_ARRAYS - 1 };

static struct piece piece_at(const struct tile_store *store, size_t index, size_t capacity) {
    enum tile_array array = index < MAX_PAGES ? RECORDS : (enum tile_array)(index - MAX_PAGES + 1);
    size_t bytes = tile_array_bytes(&store->params, array, capacity);
    if (array != RECORDS) return (struct piece){&store->on_device->arrays[array], array, 0, bytes};
    size_t offset = MIN(index * page_bytes(store), bytes);
    return (struct piece){&store->on_device->pages[index], array, offset, MIN(bytes - offset, page_bytes(store))};
}

static char *on_host(const struct tile_store *store, struct piece piece) {
    return (char *)store->arrays[piece.array] + piece.offset;
}

void tile_release_arrays(struct tile_store *store) {
    for (size_t index = 0; index < PIECES; index++)
        buffer_release(store->on_device->device, piece_at(store, index, 0).buffer);
}

ndlife_status tile_synchronise_arrays(struct tile_store *store) {
    struct device *device = store->on_device->device;
    profile_enter(device, STAGE_DOWNLOAD);
    for (size_t index = 0; index < PIECES; index++) {
        struct piece piece = piece_at(store, index, store->params.capacity);
        if (piece.buffer->memory) TRY(buffer_synchronise(device, *piece.buffer, on_host(store, piece)));
    }
    return device_finish(device);
}

ndlife_status tile_send_arrays(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    profile_enter(self->device, STAGE_UPLOAD);
    for (size_t index = 0; index < PIECES; index++) {
        struct piece piece = piece_at(store, index, store->params.capacity);
        if (!piece.bytes || piece.buffer->memory) continue;
        if (self->in_place) {
            TRY(buffer_borrow(self->device, on_host(store, piece), piece.bytes, piece.buffer));
        } else {
            TRY(buffer_create(self->device, piece.bytes, piece.buffer));
            TRY(buffer_write(self->device, *piece.buffer, 0, piece.bytes, on_host(store, piece)));
        }
    }
    return NDLIFE_OK;
}

static size_t most_by_buffer_limit(const struct tile_store *store) {
    const struct tile_params *params = &store->params;
    size_t widest = MAX(tile_array_bytes(params, LINKS, 1), tile_array_bytes(params, COORDINATES, 1));
    return MIN((size_t)MAX_PAGES << params->page_shift, store->on_device->device->max_buffer_bytes / widest);
}

static ndlife_status check_buffer_limit(const struct tile_store *store, size_t capacity) {
    const struct device *device = store->on_device->device;
    if (capacity <= most_by_buffer_limit(store)) return NDLIFE_OK;
    return FAIL(store->context, NDLIFE_OUT_OF_MEMORY,
                "out of memory: %s allows buffers of %s, which hold at most %zu tiles", device->name,
                bytes_in_words(device->max_buffer_bytes).text, most_by_buffer_limit(store));
}

ndlife_status tile_plan_pages(struct tile_store *store) {
    size_t most_bytes = store->on_device->device->max_buffer_bytes;
    for (store->params.page_shift = 30; store->params.page_shift && page_bytes(store) > most_bytes;)
        store->params.page_shift--;
    return check_buffer_limit(store, store->params.capacity);
}

size_t tile_most_on_device(const struct tile_store *store) {
    const struct device_tiles *self = store->on_device;
    const struct tile_params *params = &store->params;
    size_t spare = device_available(self->device);
    size_t held_twice = self->in_place ? 0 : tile_array_bytes(params, RECORDS, params->capacity) % page_bytes(store);
    return MIN(params->capacity + (spare - MIN(spare, held_twice)) / tile_bytes(params), most_by_buffer_limit(store));
}

static ndlife_status grow_piece(struct device_tiles *self, struct piece piece) {
    if (piece.bytes <= piece.buffer->bytes) return NDLIFE_OK;
    struct buffer grown;
    TRY(buffer_create(self->device, piece.bytes, &grown));
    ndlife_status status = buffer_copy(self->device, *piece.buffer, 0, grown, 0, piece.buffer->bytes);
    if (!status) status = tile_zero_from(self, grown, piece.buffer->bytes);
    buffer_release(self->device, status ? &grown : piece.buffer);
    if (!status) *piece.buffer = grown;
    return status;
}

/* The host's arrays grow without a copy, and their new pages cost nothing until they are used. The next launch
 * lends them to the device again. */
static ndlife_status grow_in_place(struct tile_store *store, u32 capacity) {
    TRY(tile_synchronise_arrays(store));
    tile_release_arrays(store);
    return tile_cpu_backend.grow(store, capacity);
}

ndlife_status tile_grow_on_device(struct tile_store *store, u32 capacity) {
    TRY(check_buffer_limit(store, capacity));
    profile_enter(store->on_device->device, STAGE_DIRECTORY);
    if (store->on_device->in_place) return grow_in_place(store, capacity);
    for (size_t index = 0; index < PIECES; index++) TRY(grow_piece(store->on_device, piece_at(store, index, capacity)));
    return NDLIFE_OK;
}
