#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { CANCEL_CHECK_MILLISECONDS = 100 };

ndlife_status descriptor_open(ndlife_context *context, const char *path, int flags, int *fd) {
    do {
        TRY(context_check_cancel(context));
        *fd = open(path, flags | O_CLOEXEC | O_NOCTTY);
    } while (*fd < 0 && errno == EINTR);
    return NDLIFE_OK;
}

/* Waits for POLLIN or POLLOUT, or for a fault that the next call on the descriptor will report. */
static ndlife_status wait_for(ndlife_context *context, int fd, short event) {
    struct pollfd request = {.fd = fd, .events = event};
    int ready;
    do {
        TRY(context_check_cancel(context));
        ready = poll(&request, 1, CANCEL_CHECK_MILLISECONDS);
    } while (ready == 0 || (ready < 0 && errno == EINTR));
    return NDLIFE_OK;
}

ndlife_status descriptor_read(ndlife_context *context, const char *name, int fd, void *out, size_t capacity,
                              size_t *got) {
    ssize_t count;
    do {
        TRY(wait_for(context, fd, POLLIN));
        count = read(fd, out, capacity);
    } while (count < 0 && (errno == EINTR || errno == EAGAIN));
    if (count < 0) {
        ndlife_status status = errno == EISDIR ? NDLIFE_BAD_INPUT : NDLIFE_IO_FAILURE;
        return FAIL(context, status, "%s: cannot read: %s", name, strerror(errno));
    }
    *got = (size_t)count;
    return NDLIFE_OK;
}

ndlife_status descriptor_write_failure(ndlife_context *context, const char *name) {
    ndlife_status status = errno == EPIPE ? NDLIFE_PIPE_CLOSED : NDLIFE_IO_FAILURE;
    return FAIL(context, status, "%s: cannot write: %s", name, strerror(errno));
}

ndlife_status descriptor_write(ndlife_context *context, const char *name, int fd, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        TRY(wait_for(context, fd, POLLOUT));
        ssize_t written = write(fd, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR && errno != EAGAIN)
            return descriptor_write_failure(context, name);
    }
    return NDLIFE_OK;
}
