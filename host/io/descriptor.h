/* System calls that may block on a pipe or a terminal, made so that cancellation ends the wait. */
#ifndef NDLIFE_IO_DESCRIPTOR_H
#define NDLIFE_IO_DESCRIPTOR_H

#include "base/context.h"

/* Fails only on cancellation. If the file cannot be opened, *fd is negative and errno is set. */
ndlife_status descriptor_open(ndlife_context *context, const char *path, int flags, int *fd);

/* `name` is for messages. Reads once, and gives nothing only at the end of the file. */
ndlife_status descriptor_read(ndlife_context *context, const char *name, int fd, void *out, size_t capacity,
                              size_t *got);
ndlife_status descriptor_write(ndlife_context *context, const char *name, int fd, const void *bytes, size_t size);
/* Turns errno into the status and message of a failed write. */
ndlife_status descriptor_write_failure(ndlife_context *context, const char *name);

#endif
