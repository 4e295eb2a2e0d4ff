/* A generation's sorted keys on the device, in as many buffers as they need. */
#ifndef NDLIFE_ENGINES_CL_SORT_LIVE_ARRAY_H
#define NDLIFE_ENGINES_CL_SORT_LIVE_ARRAY_H

#include "opencl/device.h"

struct page {
    struct buffer keys;
    uint32_t count;
};

/* Starts as {.device = device, .key_bytes = key_bytes}. */
struct live_array {
    struct device *device;
    size_t key_bytes;
    struct page *pages;
    size_t page_count;
    size_t count, capacity; /* in keys */
};

/* Leaves the array empty and ready for more. */
void live_array_release(struct live_array *array);
ndlife_status live_array_upload(struct live_array *array, const void *keys, size_t count);
ndlife_status live_array_download(const struct live_array *array, void *keys);

/* Drops the keys, and keeps the buffers if they suit about `expected` keys. */
void live_array_recycle(struct live_array *array, size_t expected);
/* The page to append to, and how many keys it still takes. A new page holds `wanted` keys if memory allows, and the
 * whole array stays within `most_bytes`. */
ndlife_status live_array_make_room(struct live_array *array, size_t wanted, size_t most_bytes, struct page **page,
                                   uint32_t *room);
/* Releases the pages that are still empty. */
void live_array_trim(struct live_array *array);

#endif
