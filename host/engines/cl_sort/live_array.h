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

/* The most keys that one buffer can hold. */
size_t live_array_largest_page(const struct live_array *array);
/* Leaves the array empty and ready for more. */
void live_array_release(struct live_array *array);
ndlife_status live_array_upload(struct live_array *array, const void *keys, size_t count);
ndlife_status live_array_download(const struct live_array *array, void *keys);

/* Drops the keys, and keeps the buffers if they suit about `expected` keys. */
void live_array_recycle(struct live_array *array, size_t expected);
/* Adds an empty page for `wanted` keys, or as many as memory and `most_bytes` for the whole array allow. */
ndlife_status live_array_grow(struct live_array *array, size_t wanted, size_t most_bytes);
/* Queues the writing of `count` of a source's keys, from number `first` on, to to[at] and after. */
typedef ndlife_status key_writer_fn(const void *source, uint32_t first, uint32_t count, struct buffer to, uint32_t at);
/* Appends `count` keys. A new page holds at least `page_keys` if memory allows, and the whole array stays within
 * `most_bytes`. */
ndlife_status live_array_append(struct live_array *array, uint32_t count, size_t page_keys, size_t most_bytes,
                                key_writer_fn *write, const void *source);
/* Releases the pages that are still empty. */
void live_array_trim(struct live_array *array);

#endif
