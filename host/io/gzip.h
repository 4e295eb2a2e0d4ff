/* Reading and writing gzip data in constant memory. */
#ifndef NDLIFE_IO_GZIP_H
#define NDLIFE_IO_GZIP_H

#include "base/context.h"

#define GZIP_MAGIC "\x1f\x8b"
/* The most that deflate can shrink anything. */
enum { GZIP_BEST_RATIO = 1032 };
enum { GZIP_BUFFER_BYTES = 1 << 16 };

struct inflater;
struct deflater;

/* `head` is what has already been read, at most GZIP_BUFFER_BYTES. Free the inflater after a failure too. */
ndlife_status inflater_new(ndlife_context *context, const char *name, ndlife_read_fn *read, void *user,
                           const void *head, size_t head_bytes, struct inflater **made);
/* As `read`, with the bytes decompressed. Several gzip files joined with cat are read as one. */
ndlife_status inflater_read(struct inflater *inflater, void *out, size_t capacity, size_t *got);
void inflater_free(struct inflater *inflater);

/* Free the deflater after a failure too. */
ndlife_status deflater_new(ndlife_context *context, ndlife_write_fn *write, void *user, struct deflater **made);
/* As `write`, with the bytes compressed. The last call adds the checksum. */
ndlife_status deflater_write(struct deflater *deflater, const void *bytes, size_t size, bool is_last);
void deflater_free(struct deflater *deflater);

#endif
