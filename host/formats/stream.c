#include "formats/stream.h"

#include "formats/descriptor.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

ndlife_status stream_fail(struct stream *stream) {
    stream->status = errno == EPIPE ? NDLIFE_PIPE_CLOSED : NDLIFE_IO_FAILURE;
    return FAIL(stream->context, stream->status, "%s: cannot write: %s", stream->name, strerror(errno));
}

ndlife_status stream_flush(struct stream *stream) {
    for (size_t done = 0; done < stream->used && !stream->status;) {
        stream->status = descriptor_wait(stream->context, stream->fd, POLLOUT);
        if (stream->status) break;
        ssize_t written = write(stream->fd, stream->bytes + done, stream->used - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR && errno != EAGAIN)
            stream_fail(stream);
    }
    stream->used = 0;
    return stream->status;
}

void stream_text(struct stream *stream, const char *text) {
    for (; *text; text++) {
        *stream_room(stream, 1) = *text;
        stream->used++;
    }
}

void stream_print(struct stream *stream, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    stream_text(stream, text);
}
