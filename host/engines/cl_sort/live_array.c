#include "engines/cl_sort/live_array.h"

#include "base/memory.h"
#include "opencl/profile.h"

enum { MOST_PAGE_KEYS = 1 << 30, LEAST_PAGE_KEYS = 1 << 10 };

static size_t page_capacity(const struct live_array *array, const struct page *page) {
    return page->keys.bytes / array->key_bytes;
}

size_t live_array_largest_page(const struct live_array *array) {
    return MAX(MIN(array->device->max_buffer_bytes / array->key_bytes, MOST_PAGE_KEYS), 1);
}

static ndlife_status add_page(struct live_array *array, size_t capacity) {
    struct page *pages = memory_resize(array->device->context, array->pages, array->page_count + 1, sizeof *pages);
    if (!pages) return NDLIFE_OUT_OF_MEMORY;
    array->pages = pages;
    pages[array->page_count].count = 0;
    TRY(buffer_create(array->device, capacity * array->key_bytes, &pages[array->page_count].keys));
    array->page_count++;
    array->capacity += capacity;
    return NDLIFE_OK;
}

static void empty_pages(struct live_array *array) {
    for (size_t i = 0; i < array->page_count; i++) array->pages[i].count = 0;
    array->count = 0;
}

void live_array_trim(struct live_array *array) {
    while (array->page_count && !array->pages[array->page_count - 1].count) {
        struct page *last = &array->pages[--array->page_count];
        array->capacity -= page_capacity(array, last);
        buffer_release(array->device, &last->keys);
    }
}

void live_array_release(struct live_array *array) {
    empty_pages(array);
    live_array_trim(array);
    if (array->pages) memory_free(array->device->context, array->pages);
    array->pages = NULL;
}

ndlife_status live_array_upload(struct live_array *array, const void *keys, size_t count) {
    profile_enter(array->device, STAGE_UPLOAD);
    while (array->count < count) {
        TRY(add_page(array, MIN(count - array->count, live_array_largest_page(array))));
        struct page *page = &array->pages[array->page_count - 1];
        TRY(buffer_write(array->device, page->keys, 0, page->keys.bytes,
                         (const char *)keys + array->count * array->key_bytes));
        page->count = (uint32_t)page_capacity(array, page);
        array->count += page->count;
    }
    return NDLIFE_OK;
}

ndlife_status live_array_download(const struct live_array *array, void *keys) {
    profile_enter(array->device, STAGE_DOWNLOAD);
    char *next = keys;
    for (size_t i = 0; i < array->page_count; i++) {
        size_t bytes = array->pages[i].count * array->key_bytes;
        TRY(buffer_read(array->device, array->pages[i].keys, 0, bytes, next));
        next += bytes;
    }
    return NDLIFE_OK;
}

/* Every page costs launches, so the buffers are also released if the keys would not fit the first one. */
void live_array_recycle(struct live_array *array, size_t expected) {
    empty_pages(array);
    if (!array->page_count) return;
    bool too_small = page_capacity(array, array->pages) < MIN(expected + expected / 8, live_array_largest_page(array));
    if (too_small || array->capacity > 4 * expected + LEAST_PAGE_KEYS) live_array_release(array);
}

ndlife_status live_array_grow(struct live_array *array, size_t wanted, size_t most_bytes) {
    size_t taken = array->capacity * array->key_bytes, available = device_available(array->device);
    size_t affordable = MIN(most_bytes - MIN(taken, most_bytes), available - available / 8) / array->key_bytes;
    if (affordable < MIN(wanted, LEAST_PAGE_KEYS))
        return FAIL(array->device->context, NDLIFE_OUT_OF_MEMORY,
                    "out of memory on %s: the next generation needs more than %s for its cells", array->device->name,
                    bytes_in_words(taken).text);
    return add_page(array, MIN(MIN(MAX(wanted, LEAST_PAGE_KEYS), affordable), live_array_largest_page(array)));
}

ndlife_status live_array_append(struct live_array *array, uint32_t count, size_t page_keys, size_t most_bytes,
                                key_writer_fn *write, const void *source) {
    for (uint32_t first = 0; first < count;) {
        if (array->count == array->capacity) TRY(live_array_grow(array, MAX(count - first, page_keys), most_bytes));
        struct page *page = array->pages;
        while (page->count == page_capacity(array, page)) page++;
        uint32_t written = (uint32_t)MIN(count - first, page_capacity(array, page) - page->count);
        TRY(write(source, first, written, page->keys, page->count));
        page->count += written;
        array->count += written;
        first += written;
    }
    return NDLIFE_OK;
}
