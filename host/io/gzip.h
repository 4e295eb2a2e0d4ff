/* gzip around any format: one filter below the source, and one below the stream. Both take constant memory. */
#ifndef NDLIFE_IO_GZIP_H
#define NDLIFE_IO_GZIP_H

#include "io/source.h"
#include "io/stream.h"

#define GZIP_MAGIC "\x1f\x8b"
/* The most that deflate can shrink anything. */
enum { GZIP_BEST_RATIO = 1032 };

/* Takes over the bytes that the source has read so far. */
ndlife_status inflater_start(struct source *source);
/* As source_read_stored, with the bytes unpacked. Members may follow one another, as cat leaves them. */
ndlife_status inflater_read(struct source *source, void *out, size_t capacity, size_t *got);
void inflater_free(struct inflater *inflater);

/* Replaces any deflater that the stream has. */
ndlife_status deflater_start(struct stream *stream);
/* Packs and sends the stream's buffer, and after the last one the checksum. */
void deflater_send(struct stream *stream, bool is_last);
void deflater_free(struct deflater *deflater);

#endif
