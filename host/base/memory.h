/* Allocation under the context's budget. Everything that grows with the input comes from here, so that exhaustion is
 * an error and not a kill by the kernel. All of it is safe on any thread. */
#ifndef NDLIFE_BASE_MEMORY_H
#define NDLIFE_BASE_MEMORY_H

#include "base/context.h"

/* Zeroed and 64-byte aligned. On failure, null with the message set: return NDLIFE_OUT_OF_MEMORY. Large blocks go
 * straight back to the system when freed. */
void *memory_new(ndlife_context *context, size_t count, size_t size);
/* As realloc, with added bytes zeroed. A large block moves without being copied, or counted twice. */
void *memory_resize(ndlife_context *context, void *block, size_t count, size_t size);
void memory_free(ndlife_context *context, void *block);

/* The pool calls these before and after a job that several threads share. */
void memory_begin_tasks(ndlife_context *context);
void memory_end_tasks(ndlife_context *context);

/* For memory that something else allocates, such as a device that shares the host's. */
ndlife_status memory_charge(ndlife_context *context, size_t bytes);
void memory_refund(ndlife_context *context, size_t bytes);
size_t memory_available(const ndlife_context *context);
/* How much a device now holds in memory of its own. It counts towards the peak, but not the budget. */
void memory_note_elsewhere(ndlife_context *context, size_t bytes);

/* "1.5 GiB", for messages: `printf("%s", bytes_in_words(n).text)`. */
struct byte_words {
    char text[24];
};
struct byte_words bytes_in_words(uint64_t bytes);

#endif
