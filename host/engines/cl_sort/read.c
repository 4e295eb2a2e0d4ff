/* A cursor over keys on the device. It downloads them in batches, and only those in its box. */
#include "base/memory.h"
#include "engines/cl_sort/query.h"
#include "engines/cl_sort/scan.h"
#include "engines/keys/key.h"
#include "opencl/profile.h"

enum { BATCH_BYTES = 1 << 20 };

struct reader {
    struct device_keys keys;
    /* The source of the batches: a piece that `scan` filters into `staging` or, for the whole lattice, a page. */
    struct device_scan scan;
    struct buffer staging;
    size_t pages_begun;
    uint32_t taken, total; /* of the source's keys */

    void *batch;
    size_t capacity, next, count; /* in keys */
};

/* Leaves a `total` of 0 at the end. */
static ndlife_status next_source(struct reader *reader) {
    const struct live_array *live = reader->keys.live;
    reader->taken = reader->total = 0;
    if (!reader->scan.device) {
        while (!reader->total && reader->pages_begun < live->page_count)
            reader->total = live->pages[reader->pages_begun++].count;
        return NDLIFE_OK;
    }
    while (!reader->total) {
        struct device_scan advanced = reader->scan; /* so that a failure skips no piece */
        if (!scan_next_piece(&advanced)) break;
        TRY(scan_count(&advanced, &reader->total));
        reader->scan = advanced;
    }
    return NDLIFE_OK;
}

static ndlife_status next_batch(struct reader *reader) {
    const struct live_array *live = reader->keys.live;
    profile_enter(live->device, STAGE_DOWNLOAD);
    reader->next = reader->count = 0;
    if (reader->taken == reader->total) TRY(next_source(reader));
    uint32_t count = (uint32_t)MIN(reader->total - reader->taken, reader->capacity);
    if (!count) return NDLIFE_OK;
    bool is_filtered = reader->scan.device;
    if (is_filtered) TRY(scan_write(&reader->scan, reader->taken, count, reader->staging, 0));
    TRY(buffer_read(live->device, is_filtered ? reader->staging : live->pages[reader->pages_begun - 1].keys,
                    is_filtered ? 0 : reader->taken * live->key_bytes, count * live->key_bytes, reader->batch));
    reader->taken += count;
    reader->count = count;
    return NDLIFE_OK;
}

static ndlife_status next_cells(void *state, int64_t *cells, size_t capacity, size_t *count) {
    struct reader *reader = state;
    const struct key_layout *layout = reader->keys.layout;
    for (*count = 0; *count < capacity;) {
        if (reader->next == reader->count) TRY(next_batch(reader));
        size_t taken = MIN(capacity - *count, reader->count - reader->next);
        if (!taken) break;
        key_layout_unpack_states(layout, key_at(reader->batch, reader->next, layout->key_bytes), taken,
                                 cells + *count * key_layout_unpacked_numbers(layout));
        reader->next += taken;
        *count += taken;
    }
    return NDLIFE_OK;
}

static void free_reader(void *state) {
    struct reader *reader = state;
    struct device *device = reader->keys.live->device;
    scan_close(&reader->scan);
    buffer_release(device, &reader->staging);
    memory_free(device->context, reader->batch);
    memory_free(device->context, reader);
}

static ndlife_status open_reader(struct reader *reader, const struct box *box) {
    const struct live_array *live = reader->keys.live;
    struct device *device = live->device;
    size_t bytes = MIN(MIN(BATCH_BYTES, device->max_buffer_bytes), memory_available(device->context) / 4);
    reader->capacity = MAX(MIN(bytes / live->key_bytes, live->count), 1);
    reader->batch = memory_new(device->context, reader->capacity, live->key_bytes);
    if (!reader->batch) return NDLIFE_OUT_OF_MEMORY;
    struct key_request request = key_request_for(reader->keys.layout, KEEP_INSIDE, box);
    if (request.filter == KEEP_ALL) return NDLIFE_OK;
    profile_enter(device, STAGE_DOWNLOAD);
    TRY(scan_open_keys(&reader->scan, live, &request, 1));
    return buffer_create(device, reader->capacity * live->key_bytes, &reader->staging);
}

ndlife_status device_keys_read(struct device_keys keys, const struct box *box, ndlife_cursor **cursor) {
    static const struct cursor_source plain = {.next = next_cells, .free = free_reader},
                                      with_states = {.gives_states = true, .next = next_cells, .free = free_reader};
    ndlife_context *context = keys.live->device->context;
    struct reader *reader = memory_new(context, 1, sizeof *reader);
    if (!reader) return NDLIFE_OUT_OF_MEMORY;
    reader->keys = keys;
    ndlife_status status = open_reader(reader, box);
    if (!status)
        return cursor_new(context, keys.layout->dims, keys.layout->decay_bits ? &with_states : &plain, reader, cursor);
    free_reader(reader);
    return status;
}
