#include "base/memory.h"

#include "base/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HEADER_BYTES = 128, // also the alignment, which is what OpenCL asks of a host pointer
    PAGE_BYTES = 4096,
    MAPPED_BYTES = 256 << 10, // blocks this large bypass malloc, so that freeing them shrinks the process
    HUGE_PAGE_BYTES = 2 << 20,
    HUGE_BYTES = 2 * HUGE_PAGE_BYTES, // blocks this large get huge pages
};

struct header {
    size_t bytes; // as asked for
};

static struct header *header_of(void *block) {
    return (struct header *)((char *)block - HEADER_BYTES);
}

/* What a block really takes. Whole huge pages let the kernel align a large one. */
static size_t footprint(size_t bytes) {
    size_t unit = bytes < MAPPED_BYTES ? HEADER_BYTES : bytes < HUGE_BYTES ? PAGE_BYTES : HUGE_PAGE_BYTES;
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

/* Sizes that overflow become one that no budget allows. */
static size_t product(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX / 2 : MIN(bytes, SIZE_MAX / 2);
}

static void *refused_by_system(ndlife_context *context, size_t charged) {
    memory_refund(context, charged);
    context_set_message(context, "out of memory: the system refused %s more", bytes_in_words(charged).text);
    return NULL;
}

static void *block_at(struct header *header, size_t bytes) {
#if defined(MADV_HUGEPAGE) && defined(MADV_POPULATE_WRITE)
    // Either way the block is spared a fault for every small page.
    if (bytes >= MAPPED_BYTES)
        madvise(header, footprint(bytes), bytes >= HUGE_BYTES ? MADV_HUGEPAGE : MADV_POPULATE_WRITE);
#endif
    header->bytes = bytes;
    return (char *)header + HEADER_BYTES;
}

void *memory_new(ndlife_context *context, size_t count, size_t size) {
    size_t bytes = product(count, size), total = footprint(bytes);
    if (memory_charge(context, total)) return NULL;
    if (bytes < MAPPED_BYTES) {
        void *start = aligned_alloc(HEADER_BYTES, total);
        return start ? block_at(memset(start, 0, total), bytes) : refused_by_system(context, total);
    }
    void *start = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start != MAP_FAILED ? block_at(start, bytes) : refused_by_system(context, total);
}

void memory_free(ndlife_context *context, void *block) {
    if (!block) return;
    struct header *header = header_of(block);
    size_t total = footprint(header->bytes);
    if (header->bytes < MAPPED_BYTES)
        free(header);
    else
        munmap(header, total);
    memory_refund(context, total);
}

#ifdef MREMAP_MAYMOVE
static void *remap(ndlife_context *context, void *block, size_t bytes) {
    size_t old_bytes = header_of(block)->bytes, old_total = footprint(old_bytes), total = footprint(bytes);
    size_t growth = total - MIN(total, old_total);
    if (memory_charge(context, growth)) return NULL;
    void *start = mremap(header_of(block), old_total, total, MREMAP_MAYMOVE);
    if (start == MAP_FAILED) return refused_by_system(context, growth);
    memory_refund(context, old_total + growth - total);
    block = block_at(start, bytes);
    // The slack stays zero, for the day that the block grows into it.
    if (bytes < old_bytes) memset((char *)block + bytes, 0, MIN(old_bytes, total - HEADER_BYTES) - bytes);
    return block;
}
#endif

void *memory_resize(ndlife_context *context, void *block, size_t count, size_t size) {
    size_t bytes = product(count, size), kept = block ? MIN(bytes, header_of(block)->bytes) : 0;
#ifdef MREMAP_MAYMOVE
    if (kept >= MAPPED_BYTES) return remap(context, block, bytes);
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
