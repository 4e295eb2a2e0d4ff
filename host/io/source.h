/* An input file, read once from front to back in fixed buffers. Its text comes out as lines, with gzip, encodings and
 * line ends already dealt with. */
#ifndef NDLIFE_IO_SOURCE_H
#define NDLIFE_IO_SOURCE_H

#include "base/context.h"
#include "io/normalise.h"
#include "io/number.h"
#include "io/page_cache.h"

#include <iconv.h>

enum { SOURCE_CHUNK = 1 << 16, LONGEST_LINE = 1 << 20 };
/* Limits on the lines that are read in pieces, so that endless input is refused. */
enum { LONGEST_COMMENT = 1 << 24, LONGEST_ROW = 1 << 27 };

struct source {
    ndlife_context *context;
    const char *name;
    int fd;
    bool owns_fd;
    ndlife_read_fn *read; /* if not null, it takes the place of `fd` */
    void *user;
    struct page_cache cache;
    struct inflater *inflater; /* null unless the file is gzipped */
    ndlife_status status;      /* why source_next returned false */

    uint64_t line;               /* of the latest piece, from 1 */
    size_t line_bytes;           /* read from that line so far */
    bool starts_line, ends_line; /* whether the latest piece does */

    iconv_t from_utf16; /* null unless the file starts with that byte-order mark */
    struct normaliser normaliser;
    bool bytes_ended, text_ended;
    size_t byte_count, text_at, text_end;
    uint8_t bytes[SOURCE_CHUNK];
    char converted[SOURCE_CHUNK / 2 * 3]; /* two bytes of UTF-16 make at most three of UTF-8 */
    char text[LONGEST_LINE + 2 * SOURCE_CHUNK];
};

/* "-" is standard input. Close the source after a failure too. */
ndlife_status source_open(ndlife_context *context, const char *path, struct source **opened);
/* The same for bytes that come from the caller. */
ndlife_status source_open_from(ndlife_context *context, const char *name, ndlife_read_fn *read, void *user,
                               struct source **opened);
/* Such a function, for bytes in memory. `user` is the span of those that are left. */
ndlife_read_fn source_read_span;
void source_close(struct source *source);

/* The first bytes of a newly opened source, undecoded: at least 16 if the file has them. */
struct span source_magic(const struct source *source);
/* For binary formats, in place of the functions on text below. Gives fewer than `size` bytes only at the end. */
ndlife_status source_read(struct source *source, void *out, size_t size, size_t *got);
/* Call with the reader's status. It reads a gzip file on to its checksum, since a reader may stop before that. */
ndlife_status source_conclude(struct source *source, ndlife_status outcome);

/* Looks ahead at about LONGEST_LINE bytes of text, without consuming them. */
ndlife_status source_peek(struct source *source, struct span *text);
/* The next line without its end, or the next piece of one longer than LONGEST_LINE; it lasts until the next call.
 * False at the end of the file or on a failure. */
bool source_next(struct source *source, struct span *piece);
/* Refuses a line that came in pieces. */
ndlife_status source_expect_whole_line(struct source *source);
/* Drops the remaining pieces of the current line. */
ndlife_status source_skip_line(struct source *source);

/* Sets the message to "file:line: cause", or "file: cause" for line 0. The arguments may include the old message. */
__attribute__((format(printf, 3, 4))) void source_blame(struct source *source, uint64_t line, const char *format, ...);
#define REFUSE_AT(source, line, ...) (source_blame(source, line, __VA_ARGS__), NDLIFE_BAD_INPUT)
#define REFUSE(source, ...) REFUSE_AT(source, (source)->line, __VA_ARGS__)
__attribute__((format(printf, 3, 4))) void source_warn(struct source *source, uint64_t line, const char *format, ...);

/* Refuses anything but an integer, calling it `what`. */
ndlife_status source_integer(struct source *source, struct span text, const char *what, int64_t *value);
/* Takes "3,-4" or "3 -4" from the front of `rest`. */
ndlife_status source_position(struct source *source, struct span *rest, const char *what, unsigned axes,
                              int64_t *position);

#endif
