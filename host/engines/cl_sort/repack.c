#include "engines/cl_sort/repack.h"

#include "base/memory.h"
#include "base/watch.h"
#include "engines/cl_sort/scan.h"
#include "opencl/profile.h"

/* The host reads this much of a bitmap far sooner than it repacks a key. */
enum { MOST_BITMAP_WORDS_A_KEY = 16 };

struct repacking {
    struct device_keys keys;
    struct device_scan scan;
    uint32_t *host_bitmap;
    struct buffer bitmap;
    struct occupancy axes[ENGINE_MAX_DIMS];

    struct key_layout *layout;
    struct key_request host_packing;
    struct buffer packing, tables;
};

static ndlife_status mark_values(struct repacking *work, size_t words) {
    struct device *device = work->scan.device;
    work->host_bitmap = memory_new(device->context, words, sizeof *work->host_bitmap);
    if (!work->host_bitmap) return NDLIFE_OUT_OF_MEMORY;
    TRY(buffer_create(device, words * sizeof *work->host_bitmap, &work->bitmap));
    TRY(buffer_send(device, work->bitmap, 0, work->bitmap.bytes, work->host_bitmap));
    while (scan_next_piece(&work->scan)) TRY(scan_queue(&work->scan, "mark_values", &ARG_BUFFER(work->bitmap), 1));
    return buffer_read(device, work->bitmap, 0, work->bitmap.bytes, work->host_bitmap);
}

static uint64_t coordinate_at(const struct repacking *work, unsigned axis, size_t word, int bit) {
    return biased(key_layout_coordinate(work->keys.layout, axis, 32 * word + (unsigned)bit));
}

static void find_bounds(struct repacking *work, unsigned axis, const uint32_t *bitmap, size_t words) {
    size_t first = 0, last = words - 1;
    while (first < last && !bitmap[first]) first++;
    while (first < last && !bitmap[last]) last--;
    work->axes[axis].first = coordinate_at(work, axis, first, __builtin_ctz(bitmap[first]));
    work->axes[axis].last = coordinate_at(work, axis, last, 31 - __builtin_clz(bitmap[last]));
}

static ndlife_status list_coordinates(struct repacking *work, unsigned axis, const uint32_t *bitmap, size_t words) {
    struct watch watch = {.context = work->scan.device->context};
    struct occupancy *occupancy = &work->axes[axis];
    size_t count = 0;
    for (size_t word = 0; word < words; word++) count += POPCOUNT(bitmap[word]);
    occupancy->coordinates = memory_new(watch.context, count, sizeof *occupancy->coordinates);
    if (!occupancy->coordinates) return NDLIFE_OUT_OF_MEMORY;
    for (size_t word = 0; word < words; word++) {
        for (uint32_t rest = bitmap[word]; rest; rest &= rest - 1)
            occupancy->coordinates[occupancy->count++] = coordinate_at(work, axis, word, __builtin_ctz(rest));
        TRY(watch_tick(&watch, 1 + POPCOUNT(bitmap[word])));
    }
    return NDLIFE_OK;
}

static ndlife_status choose_layout(struct repacking *work, const struct rule *rule, uint64_t horizon) {
    const uint32_t *bitmaps[ENGINE_MAX_DIMS + 1] = {work->host_bitmap};
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        size_t words = bitmap_words(work->keys.layout->axes[axis].bits);
        bitmaps[axis + 1] = bitmaps[axis] + words;
        find_bounds(work, axis, bitmaps[axis], words);
    }
    bool is_dense = key_layout_is_dense(rule, work->axes, work->keys.live->count, horizon);
    for (unsigned axis = 0; !is_dense && axis < rule->dims; axis++)
        TRY(list_coordinates(work, axis, bitmaps[axis], (size_t)(bitmaps[axis + 1] - bitmaps[axis])));
    return key_layout_new(work->scan.device->context, rule, work->axes, horizon, &work->layout);
}

static ndlife_status write_repacked(const void *source, uint32_t first, uint32_t count, struct buffer to, uint32_t at) {
    const struct repacking *work = source;
    const struct argument more[] = {ARG_U32(first),
                                    ARG_U32(count),
                                    ARG_BUFFER(to),
                                    ARG_U32(at),
                                    ARG_BUFFER(*work->keys.tables),
                                    ARG_BUFFER(work->packing),
                                    ARG_BUFFER(work->tables)};
    return scan_queue(&work->scan, "repack_keys", more, COUNT_OF(more));
}

static ndlife_status move_keys(struct repacking *work, struct live_array *to) {
    struct device *device = work->scan.device;
    to->key_bytes = work->layout->key_bytes;
    TRY(device_keys_upload_tables(work->keys));
    TRY(device_keys_upload_tables((struct device_keys){to, work->layout, &work->tables}));
    work->host_packing = key_request_to_pack(work->layout);
    TRY(buffer_create(device, work->scan.request.bytes, &work->packing));
    TRY(buffer_send(device, work->packing, 0, work->packing.bytes, &work->host_packing));
    size_t count = work->keys.live->count;
    for (scan_rewind(&work->scan); scan_next_piece(&work->scan);)
        TRY(live_array_append(to, work->scan.count, count + count / 4 - to->count, SIZE_MAX, write_repacked, work));
    return device_finish(device);
}

static void release_work(struct repacking *work) {
    struct device *device = work->keys.live->device;
    scan_close(&work->scan);
    buffer_release(device, &work->bitmap);
    buffer_release(device, &work->packing);
    buffer_release(device, &work->tables);
    memory_free(device->context, work->host_bitmap);
    for (unsigned axis = 0; axis < ENGINE_MAX_DIMS; axis++) memory_free(device->context, work->axes[axis].coordinates);
}

ndlife_status device_keys_repack(struct device_keys keys, const struct rule *rule, uint64_t horizon,
                                 struct key_layout **layout, struct live_array *to) {
    *layout = NULL;
    uint64_t words = 0;
    for (unsigned axis = 0; axis < rule->dims; axis++) words += bitmap_words(keys.layout->axes[axis].bits);
    if (words > MOST_BITMAP_WORDS_A_KEY * keys.live->count) return NDLIFE_OK;

    profile_enter(keys.live->device, STAGE_EDIT);
    struct repacking work = {.keys = keys};
    struct key_request request = key_request_for(keys.layout, KEEP_ALL, NULL);
    ndlife_status status = scan_open_keys(&work.scan, keys.live, &request, 0);
    if (!status) status = mark_values(&work, words);
    if (!status) status = choose_layout(&work, rule, horizon);
    if (!status) status = move_keys(&work, to);
    release_work(&work);
    if (status) {
        live_array_release(to);
        memory_free(to->device->context, work.layout);
    }
    *layout = status ? NULL : work.layout;
    return status;
}
