/* System calls that may block on a pipe or a terminal, made so that cancellation ends the wait. */
#ifndef NDLIFE_IO_DESCRIPTOR_H
#define NDLIFE_IO_DESCRIPTOR_H

#include "base/context.h"

/* Other than on cancellation, *fd is negative with errno set if the file cannot be opened. */
ndlife_status descriptor_open(ndlife_context *context, const char *path, int flags, int *fd);
/* Waits for POLLIN or POLLOUT, or for a fault that the next call on the descriptor will report. */
ndlife_status descriptor_wait(ndlife_context *context, int fd, short event);

#endif
