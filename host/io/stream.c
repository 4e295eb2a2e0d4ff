#include "io/stream.h"

#include "io/descriptor.h"
#include "io/gzip.h"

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

void stream_send(struct stream *stream, const void *bytes, size_t size) {
    for (size_t done = 0; done < size && !stream->status;) {
        stream->status = descriptor_wait(stream->context, stream->fd, POLLOUT);
        if (stream->status) break;
        ssize_t written = write(stream->fd, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR && errno != EAGAIN)
            stream_fail(stream);
    }
}

static ndlife_status send_buffer(struct stream *stream, bool is_last) {
    if (stream->deflater)
        deflater_send(stream, is_last);
    else
        stream_send(stream, stream->bytes, stream->used);
    stream->used = 0;
    return stream->status;
}

ndlife_status stream_flush(struct stream *stream) {
    return send_buffer(stream, false);
}

ndlife_status stream_finish(struct stream *stream) {
    return send_buffer(stream, true);
}

void stream_bytes(struct stream *stream, const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        part = MIN(size - done, STREAM_BYTES / 2);
        stream_keep(stream, mempcpy(stream_room(stream, part), (const char *)bytes + done, part));
    }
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
