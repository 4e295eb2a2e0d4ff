/* Advice to the kernel about a regular file that is written or read once, from front to back. None of it changes what
 * is read or written, so failures are ignored.
 *
 * A huge file is dropped from the page cache as it passes. Reusing a few pages is much faster than filling gigabytes of
 * fresh ones, above all in a virtual machine, and the cache keeps its other files. */
#ifndef NDLIFE_IO_PAGE_CACHE_H
#define NDLIFE_IO_PAGE_CACHE_H

#include <stdbool.h>
#include <stdint.h>

/* All zeros gives no advice. */
struct page_cache {
    enum { NO_ADVICE, WRITE_BEHIND, DROP_BEHIND } policy;
    bool is_huge;
    uint64_t passed, advised; /* bytes */
};

/* For a file that will be synced. The disk then works during the writing, and not only after it. */
struct page_cache page_cache_for_writing(uint64_t least_bytes);
/* For a descriptor that was just opened. A file that is already cached stays so. */
struct page_cache page_cache_for_reading(int fd);
/* Call after each read or write. */
void page_cache_advance(struct page_cache *cache, int fd, uint64_t bytes);

#endif
