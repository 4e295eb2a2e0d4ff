#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>

enum { CANCEL_CHECK_MILLISECONDS = 100 };

ndlife_status descriptor_open(ndlife_context *context, const char *path, int flags, int *fd) {
    do {
        TRY(context_check_cancel(context));
        *fd = open(path, flags | O_CLOEXEC | O_NOCTTY);
    } while (*fd < 0 && errno == EINTR);
    return NDLIFE_OK;
}

ndlife_status descriptor_wait(ndlife_context *context, int fd, short event) {
    struct pollfd request = {.fd = fd, .events = event};
    int ready;
    do {
        TRY(context_check_cancel(context));
        ready = poll(&request, 1, CANCEL_CHECK_MILLISECONDS);
    } while (ready == 0 || (ready < 0 && errno == EINTR));
    return NDLIFE_OK;
}
