#include "io/stream.h"

#include "io/descriptor.h"
#include "io/gzip.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static ndlife_status write_stored(void *user, const void *bytes, size_t size) {
    const struct stream *stream = user;
    if (!stream->write) return descriptor_write(stream->context, stream->name, stream->fd, bytes, size);
    ndlife_status status = size ? stream->write(stream->user, bytes, size) : NDLIFE_OK;
    return status ? FAIL(stream->context, status, "%s: the caller's write function failed", stream->name) : NDLIFE_OK;
}

ndlife_status stream_start_gzip(struct stream *stream) {
    deflater_free(stream->deflater);
    return deflater_new(stream->context, write_stored, stream, &stream->deflater);
}

ndlife_status stream_fail(struct stream *stream) {
    return stream->status = descriptor_write_failure(stream->context, stream->name);
}

void stream_send(struct stream *stream, const void *bytes, size_t size) {
    if (!stream->status) stream->status = write_stored(stream, bytes, size);
    page_cache_advance(&stream->cache, stream->fd, size);
}

static ndlife_status send_buffer(struct stream *stream, bool is_last) {
    if (!stream->deflater)
        stream_send(stream, stream->bytes, stream->used);
    else if (!stream->status)
        stream->status = deflater_write(stream->deflater, stream->bytes, stream->used, is_last);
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
        stream_advance(stream, mempcpy(stream_reserve(stream, part), (const char *)bytes + done, part));
    }
}

void stream_text(struct stream *stream, const char *text) {
    for (; *text; text++) {
        *stream_reserve(stream, 1) = *text;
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
