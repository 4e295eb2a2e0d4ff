/* Large blocks are mapped, and small ones come from malloc, except while the pool's threads run. glibc gives each
 * thread that calls malloc or free an arena of its own, which takes 64 MiB of address space and keeps freed memory
 * outside the budget. So tasks cut their small blocks from mapped chunks, which are charged whole. */
#include "base/memory.h"

#include "base/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HEADER_BYTES = 128, // also the alignment, which is what OpenCL asks of a host pointer
    PAGE_BYTES = 4096,
    MAPPED_BYTES = 256 << 10,    // blocks this large bypass malloc, so that freeing them shrinks the process
    TASK_MAPPED_BYTES = 8 << 10, // the same in a task
    CHUNK_BYTES = 64 << 10,
    HUGE_PAGE_BYTES = 2 << 20,
    HUGE_BYTES = 2 * HUGE_PAGE_BYTES, // blocks this large get huge pages
};

enum origin { FROM_MALLOC, FROM_CHUNK, MAPPED };

struct header {
    size_t bytes; // as asked for
    enum origin origin;
    struct chunk *chunk;
    struct header *next_deferred;
};

/* The start of a mapping that blocks are cut from in turn. It is unmapped when the last of them is freed. */
struct chunk {
    size_t used_bytes, live_blocks;
};

static struct header *header_of(void *block) {
    return (struct header *)((char *)block - HEADER_BYTES);
}

/* The bytes that a block occupies. A large one is rounded up to whole huge pages, so that the kernel aligns it. */
static size_t footprint(size_t bytes, enum origin origin) {
    size_t unit = origin != MAPPED ? HEADER_BYTES : bytes < HUGE_BYTES ? PAGE_BYTES : HUGE_PAGE_BYTES;
    return DIVIDE_UP(bytes + HEADER_BYTES, unit) * unit;
}

struct byte_words bytes_in_words(uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024; unit++) amount /= 1024;
    struct byte_words words;
    snprintf(words.text, sizeof words.text, "%.*f %s", unit > 0 && amount < 100, amount, units[unit]);
    return words;
}

static size_t held(const ndlife_context *context) {
    return context->memory_used + context->memory_elsewhere;
}

static void raise_peak(ndlife_context *context) {
    size_t now = held(context), peak = context->memory_peak;
    while (now > peak && !atomic_compare_exchange_weak(&context->memory_peak, &peak, now)) continue;
}

uint64_t ndlife_take_peak_memory(ndlife_context *context) {
    return atomic_exchange(&context->memory_peak, held(context));
}

void memory_note_elsewhere(ndlife_context *context, size_t bytes) {
    context->memory_elsewhere = bytes;
    raise_peak(context);
}

ndlife_status memory_charge(ndlife_context *context, size_t bytes) {
    size_t used = context->memory_used;
    do {
        if (used > context->memory_cap || bytes > context->memory_cap - used)
            return FAIL(context, NDLIFE_OUT_OF_MEMORY,
                        "out of memory: %s more needed with %s in use, and the limit is %s", bytes_in_words(bytes).text,
                        bytes_in_words(used).text, bytes_in_words(context->memory_cap).text);
    } while (!atomic_compare_exchange_weak(&context->memory_used, &used, used + bytes));
    raise_peak(context);
    return NDLIFE_OK;
}

void memory_refund(ndlife_context *context, size_t bytes) {
    context->memory_used -= bytes;
}

size_t memory_available(const ndlife_context *context) {
    size_t used = context->memory_used;
    return context->memory_cap - MIN(used, context->memory_cap);
}

/* A size that overflows saturates, so that no budget allows it. */
static size_t product(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX / 2 : MIN(bytes, SIZE_MAX / 2);
}

static void *refused_by_system(ndlife_context *context, size_t charged) {
    memory_refund(context, charged);
    context_set_message(context, "out of memory: the system refused %s more", bytes_in_words(charged).text);
    return NULL;
}

static void *map(ndlife_context *context, size_t total) {
    if (memory_charge(context, total)) return NULL;
    void *start = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start != MAP_FAILED ? start : refused_by_system(context, total);
}

static void unmap(ndlife_context *context, void *start, size_t total) {
    munmap(start, total);
    memory_refund(context, total);
}

static struct header *take_from_malloc(ndlife_context *context, size_t total) {
    if (memory_charge(context, total)) return NULL;
    void *start = aligned_alloc(HEADER_BYTES, total);
    return start ? memset(start, 0, total) : refused_by_system(context, total);
}

static void return_to_malloc(ndlife_context *context, struct header *header) {
    struct task_heap *heap = &context->task_heap;
    if (!heap->is_in_use) {
        memory_refund(context, footprint(header->bytes, FROM_MALLOC));
        free(header);
        return;
    }
    pthread_mutex_lock(&heap->lock);
    header->next_deferred = heap->deferred;
    heap->deferred = header;
    pthread_mutex_unlock(&heap->lock);
}

static struct header *take_from_chunk(ndlife_context *context, size_t total) {
    struct task_heap *heap = &context->task_heap;
    struct header *header = NULL;
    pthread_mutex_lock(&heap->lock);
    if (!heap->chunk || heap->chunk->used_bytes + total > CHUNK_BYTES) {
        heap->chunk = map(context, CHUNK_BYTES);
        if (heap->chunk) heap->chunk->used_bytes = HEADER_BYTES;
    }
    if (heap->chunk) {
        header = (struct header *)((char *)heap->chunk + heap->chunk->used_bytes);
        header->chunk = heap->chunk;
        heap->chunk->used_bytes += total;
        heap->chunk->live_blocks++;
    }
    pthread_mutex_unlock(&heap->lock);
    return header;
}

static void return_to_chunk(ndlife_context *context, struct chunk *chunk) {
    struct task_heap *heap = &context->task_heap;
    if (heap->is_in_use) pthread_mutex_lock(&heap->lock);
    bool is_empty = !--chunk->live_blocks;
    if (is_empty && heap->chunk == chunk) heap->chunk = NULL;
    if (heap->is_in_use) pthread_mutex_unlock(&heap->lock);
    if (is_empty) unmap(context, chunk, CHUNK_BYTES);
}

void memory_begin_tasks(ndlife_context *context) {
    pthread_mutex_init(&context->task_heap.lock, NULL);
    context->task_heap.is_in_use = true;
}

void memory_end_tasks(ndlife_context *context) {
    struct task_heap *heap = &context->task_heap;
    heap->is_in_use = false;
    pthread_mutex_destroy(&heap->lock);
    for (struct header *header; (header = heap->deferred);) {
        heap->deferred = header->next_deferred;
        return_to_malloc(context, header);
    }
}

static enum origin origin_for(const ndlife_context *context, size_t bytes) {
    if (context->task_heap.is_in_use) return bytes < TASK_MAPPED_BYTES ? FROM_CHUNK : MAPPED;
    return bytes < MAPPED_BYTES ? FROM_MALLOC : MAPPED;
}

static void *block_at(struct header *header, size_t bytes, enum origin origin) {
#if defined(MADV_HUGEPAGE) && defined(MADV_POPULATE_WRITE)
    // Both ways avoid a page fault for every small page.
    if (origin == MAPPED)
        madvise(header, footprint(bytes, origin), bytes >= HUGE_BYTES ? MADV_HUGEPAGE : MADV_POPULATE_WRITE);
#endif
    header->bytes = bytes;
    header->origin = origin;
    return (char *)header + HEADER_BYTES;
}

void *memory_new(ndlife_context *context, size_t count, size_t size) {
    size_t bytes = product(count, size);
    enum origin origin = origin_for(context, bytes);
    size_t total = footprint(bytes, origin);
    struct header *header = origin == MAPPED       ? map(context, total)
                            : origin == FROM_CHUNK ? take_from_chunk(context, total)
                                                   : take_from_malloc(context, total);
    return header ? block_at(header, bytes, origin) : NULL;
}

void memory_free(ndlife_context *context, void *block) {
    if (!block) return;
    struct header *header = header_of(block);
    switch (header->origin) {
    case FROM_MALLOC: return_to_malloc(context, header); break;
    case FROM_CHUNK: return_to_chunk(context, header->chunk); break;
    case MAPPED: unmap(context, header, footprint(header->bytes, MAPPED)); break;
    }
}

#ifdef MREMAP_MAYMOVE
static void *remap(ndlife_context *context, void *block, size_t bytes) {
    size_t old_bytes = header_of(block)->bytes, old_total = footprint(old_bytes, MAPPED);
    size_t total = footprint(bytes, MAPPED), growth = total - MIN(total, old_total);
    if (memory_charge(context, growth)) return NULL;
    void *start = mremap(header_of(block), old_total, total, MREMAP_MAYMOVE);
    if (start == MAP_FAILED) return refused_by_system(context, growth);
    memory_refund(context, old_total + growth - total);
    block = block_at(start, bytes, MAPPED);
    // The slack stays zero, in case the block grows into it.
    if (bytes < old_bytes) memset((char *)block + bytes, 0, MIN(old_bytes, total - HEADER_BYTES) - bytes);
    return block;
}
#endif

void *memory_resize(ndlife_context *context, void *block, size_t count, size_t size) {
    size_t bytes = product(count, size), kept = block ? MIN(bytes, header_of(block)->bytes) : 0;
#ifdef MREMAP_MAYMOVE
    if (block && header_of(block)->origin == MAPPED && origin_for(context, bytes) == MAPPED)
        return remap(context, block, bytes);
#endif
    void *moved = memory_new(context, bytes, 1);
    if (!moved) return NULL;
    if (kept) memcpy(moved, block, kept);
    memory_free(context, block);
    return moved;
}

uint64_t ndlife_spare_memory(const ndlife_context *context) {
    size_t free_now = machine_free_memory(), under_cap = memory_available(context);
    return MIN(free_now, under_cap);
}
