/* Buffered writing to a descriptor or to the caller. The first failure stays in `status`, so a writer need check only
 * once a batch. */
#ifndef NDLIFE_IO_STREAM_H
#define NDLIFE_IO_STREAM_H

#include "base/context.h"
#include "io/page_cache.h"

enum { STREAM_BYTES = 1 << 18, LONGEST_INTEGER = 20 };

struct stream {
    ndlife_context *context;
    const char *name;
    int fd;
    ndlife_write_fn *write; /* if not null, it takes the place of `fd` */
    void *user;
    struct deflater *deflater; /* null unless the file is gzipped */
    struct page_cache cache;
    ndlife_status status;
    size_t used;
    char bytes[STREAM_BYTES];
};

/* Makes what follows a new gzip file. */
ndlife_status stream_start_gzip(struct stream *stream);
ndlife_status stream_flush(struct stream *stream);
/* The last flush. */
ndlife_status stream_finish(struct stream *stream);
/* Bypasses the buffer and gzip. */
void stream_send(struct stream *stream, const void *bytes, size_t size);
/* Records errno as the stream's failure. */
ndlife_status stream_fail(struct stream *stream);
void stream_bytes(struct stream *stream, const void *bytes, size_t size);
void stream_text(struct stream *stream, const char *text);
/* For short texts, of under 256 bytes. */
__attribute__((format(printf, 2, 3))) void stream_print(struct stream *stream, const char *format, ...);

/* Where to write up to `size` bytes, at most STREAM_BYTES. Then pass their end to stream_advance. */
static inline char *stream_reserve(struct stream *stream, size_t size) {
    if (stream->used + size > STREAM_BYTES) stream_flush(stream);
    return stream->bytes + stream->used;
}

static inline void stream_advance(struct stream *stream, const char *end) {
    stream->used = (size_t)(end - stream->bytes);
}

static inline unsigned count_digits(uint64_t value) {
    unsigned digits = 1;
    for (uint64_t limit = 10; digits < LONGEST_INTEGER && value >= limit; limit *= 10) digits++;
    return digits;
}

/* These write at most LONGEST_INTEGER bytes, and return their end. */
static inline char *put_unsigned(char *out, uint64_t value) {
    char *end = out + count_digits(value);
    for (char *at = end; at > out; value /= 10) *--at = (char)('0' + value % 10);
    return end;
}

static inline char *put_signed(char *out, int64_t value) {
    if (value < 0) *out++ = '-';
    return put_unsigned(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

#endif
