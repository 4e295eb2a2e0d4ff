/* The staging buffer and the request, through which the host talks to the access kernels. */
#include "base/memory.h"
#include "engines/tile/store.h"

#include <string.h>

void tile_close_staging(struct tile_store *store) {
    memory_free(store->context, store->staging.tiles);
    store->staging = (struct tile_staging){.most = store->staging.most};
}

static ndlife_status resize(struct tile_store *store, size_t capacity) {
    size_t bytes = packed_bytes(&store->params);
    struct packed_tile *tiles = memory_new(store->context, capacity, bytes + 2 * sizeof(u32));
    if (!tiles) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = store->backend->resize_staging(store, capacity * bytes);
    if (status) {
        memory_free(store->context, tiles);
        return status;
    }
    tile_close_staging(store);
    store->staging.tiles = tiles;
    store->staging.slots = (u32 *)tile_staged(store, (u32)capacity);
    store->staging.capacity = (u32)capacity;
    return NDLIFE_OK;
}

ndlife_status tile_open_staging(struct tile_store *store, size_t tiles, size_t least) {
    struct tile_staging *staging = &store->staging;
    if (staging->is_being_read)
        return FAIL(store->context, NDLIFE_BAD_INPUT, "cells on a device cannot be read while they are being visited");
    if (staging->waiting) return NDLIFE_OK;
    size_t wanted = MAX(MIN(tiles, staging->most), least);
    for (; staging->capacity < MAX(wanted / 2, least); wanted = MAX(wanted / 2, least)) {
        ndlife_status status = resize(store, wanted);
        if (status != NDLIFE_OUT_OF_MEMORY || wanted == least) return status;
    }
    return NDLIFE_OK;
}

void tile_request_box(struct tile_store *store, const struct box *box) {
    struct tile_request *request = &store->request;
    request->is_boxed = !box_covers(box, store->params.dims, &whole_lattice);
    memcpy(request->min, box->min, sizeof request->min);
    memcpy(request->max, box->max, sizeof request->max);
    store->range = (struct access){.count = store->params.capacity};
}
