#include "io/page_cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HUGE_BYTES = 512 << 20, BYTES_BETWEEN_ADVICE = 8 << 20 };

struct page_cache page_cache_for_writing(uint64_t least_bytes) {
    return (struct page_cache){.policy = WRITE_BEHIND, .is_huge = least_bytes >= HUGE_BYTES};
}

/* One page from the middle stands for the file. */
static bool is_cached(int fd, off_t size) {
    off_t page_bytes = sysconf(_SC_PAGESIZE);
    void *page = mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, size / 2 / page_bytes * page_bytes);
    if (page == MAP_FAILED) return true;
    unsigned char is_resident = 1;
    mincore(page, 1, &is_resident);
    munmap(page, 1);
    return is_resident & 1;
}

struct page_cache page_cache_for_reading(int fd) {
    struct stat file;
    if (fstat(fd, &file) || !S_ISREG(file.st_mode) || file.st_size < HUGE_BYTES) return (struct page_cache){0};
    posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
    return (struct page_cache){.policy = is_cached(fd, file.st_size) ? NO_ADVICE : DROP_BEHIND, .is_huge = true};
}

void page_cache_advance(struct page_cache *cache, int fd, uint64_t bytes) {
    cache->passed += bytes;
    if (cache->policy == NO_ADVICE || cache->passed - cache->advised < BYTES_BETWEEN_ADVICE) return;
    cache->advised = cache->passed;
    if (cache->policy == WRITE_BEHIND) sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    /* From the start each time, since pages that are still being written are skipped. */
    if (cache->is_huge || cache->passed >= HUGE_BYTES) posix_fadvise(fd, 0, (off_t)cache->passed, POSIX_FADV_DONTNEED);
}
