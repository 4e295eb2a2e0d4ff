#include "io/source.h"

#include "io/descriptor.h"
#include "io/gzip.h"
#include "util/axis.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAGIC_BYTES = 16, LONGEST_UTF16_CHARACTER = 4 };

void source_blame(struct source *source, uint64_t line, const char *format, ...) {
    char cause[sizeof source->context->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line)
        context_set_message(source->context, "%s:%" PRIu64 ": %s", source->name, line, cause);
    else
        context_set_message(source->context, "%s: %s", source->name, cause);
}

void source_warn(struct source *source, uint64_t line, const char *format, ...) {
    char cause[sizeof source->context->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    context_warn(source->context, "%s:%" PRIu64 ": %s", source->name, line, cause);
}

ndlife_status source_integer(struct source *source, struct span text, const char *what, int64_t *value) {
    enum number_kind kind = parse_number(text, false, value);
    if (kind != INTEGER) return REFUSE(source, "%s '%s' %s", what, excerpt_of(text).text, number_fault(kind));
    return NDLIFE_OK;
}

ndlife_status source_position(struct source *source, struct span *rest, const char *what, unsigned axes,
                              int64_t *position) {
    for (unsigned axis = 0; axis < axes; axis++) {
        struct span number = span_take_word(rest), word = number;
        if (axis + 1 < axes) {
            number = span_take_until(&word, ',');
            *rest = span_skip((struct span){number.end, rest->end}, " \t");
            span_take(rest, ",");
        }
        char name[32];
        snprintf(name, sizeof name, "the %s of %s", axis_name(axis).text, what);
        TRY(source_integer(source, number, name, &position[axis]));
    }
    return NDLIFE_OK;
}

/* The bytes as they are stored, before gzip is undone. */
static ndlife_status read_stored(void *user, void *out, size_t capacity, size_t *got) {
    struct source *source = user;
    if (!source->read) {
        TRY(descriptor_read(source->context, source->name, source->fd, out, capacity, got));
        page_cache_advance(&source->cache, source->fd, *got);
        return NDLIFE_OK;
    }
    TRY(context_check_cancel(source->context));
    ndlife_status status = source->read(source->user, out, capacity, got);
    if (!status) return NDLIFE_OK;
    *got = 0;
    return FAIL(source->context, status, "%s: the caller's read function failed", source->name);
}

/* Nothing is read after the end, or after a failure. */
static ndlife_status fetch(struct source *source, void *out, size_t capacity, size_t *got) {
    *got = 0;
    if (source->bytes_ended) return NDLIFE_OK;
    ndlife_status status = source->inflater ? inflater_read(source->inflater, out, capacity, got)
                                            : read_stored(source, out, capacity, got);
    source->bytes_ended = !*got;
    return status;
}

static ndlife_status read_bytes(struct source *source, size_t at_least) {
    for (size_t got; !source->bytes_ended && source->byte_count < at_least; source->byte_count += got)
        TRY(fetch(source, source->bytes + source->byte_count, SOURCE_CHUNK - source->byte_count, &got));
    return NDLIFE_OK;
}

ndlife_status source_read(struct source *source, void *out, size_t size, size_t *got) {
    *got = MIN(size, source->byte_count);
    memcpy(out, source->bytes, *got);
    source->byte_count -= *got;
    memmove(source->bytes, source->bytes + *got, source->byte_count);
    for (size_t more; !source->bytes_ended && *got < size; *got += more)
        TRY(fetch(source, (char *)out + *got, size - *got, &more));
    return NDLIFE_OK;
}

ndlife_status source_conclude(struct source *source, ndlife_status outcome) {
    if (!source->inflater || (outcome && outcome != NDLIFE_BAD_INPUT)) return outcome;
    /* If the reader refused the data, damaged gzip may be the real cause. Look for that, but only so far. */
    size_t budget = outcome ? LONGEST_COMMENT : SIZE_MAX;
    for (size_t got; !source->bytes_ended && budget >= SOURCE_CHUNK; budget -= got)
        TRY(fetch(source, source->bytes, SOURCE_CHUNK, &got));
    return outcome;
}

static ndlife_status start_gzip(struct source *source) {
    _Static_assert(sizeof source->bytes <= GZIP_BUFFER_BYTES, "the inflater takes over the bytes read so far");
    TRY(inflater_new(source->context, source->name, read_stored, source, source->bytes, source->byte_count,
                     &source->inflater));
    source->byte_count = 0;
    source->bytes_ended = false;
    return read_bytes(source, MAGIC_BYTES);
}

static ndlife_status start_utf16(struct source *source) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return FAIL(source->context, NDLIFE_IO_FAILURE, "%s: cannot convert UTF-16: %s", source->name, strerror(errno));
    source->from_utf16 = converter;
    return NDLIFE_OK;
}

static ndlife_status source_new(ndlife_context *context, const char *name, struct source **made) {
    struct source *source = *made = calloc(1, sizeof *source);
    if (!source) return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory while opening %s", name);
    source->context = context;
    source->name = name;
    source->ends_line = true;
    return NDLIFE_OK;
}

static ndlife_status start_decoding(struct source *source) {
    TRY(read_bytes(source, MAGIC_BYTES));
    if (span_starts(source_magic(source), GZIP_MAGIC)) TRY(start_gzip(source));
    struct span magic = source_magic(source);
    return span_starts(magic, "\xff\xfe") || span_starts(magic, "\xfe\xff") ? start_utf16(source) : NDLIFE_OK;
}

ndlife_status source_open(ndlife_context *context, const char *path, struct source **opened) {
    bool is_file = strcmp(path, "-") != 0;
    TRY(source_new(context, is_file ? path : "standard input", opened));
    struct source *source = *opened;
    source->fd = STDIN_FILENO;
    if (is_file) {
        TRY(descriptor_open(context, path, O_RDONLY, &source->fd));
        if (source->fd < 0) return REFUSE(source, "cannot open: %s", strerror(errno));
        source->owns_fd = true;
        source->cache = page_cache_for_reading(source->fd);
    }
    return start_decoding(source);
}

ndlife_status source_open_from(ndlife_context *context, const char *name, ndlife_read_fn *read, void *user,
                               struct source **opened) {
    TRY(source_new(context, name, opened));
    (*opened)->read = read;
    (*opened)->user = user;
    return start_decoding(*opened);
}

void source_close(struct source *source) {
    if (!source) return;
    if (source->owns_fd) close(source->fd);
    if (source->from_utf16) iconv_close(source->from_utf16);
    inflater_free(source->inflater);
    free(source);
}

struct span source_magic(const struct source *source) {
    return (struct span){(const char *)source->bytes, (const char *)source->bytes + source->byte_count};
}

static struct span unread_text(const struct source *source) {
    return (struct span){source->text + source->text_at, source->text + source->text_end};
}

static bool append_text(struct source *source, struct span utf8) {
    return normalise(&source->normaliser, utf8, source->text, &source->text_end);
}

static bool decode_utf8(struct source *source) {
    struct span utf8 = source_magic(source);
    source->byte_count = 0;
    return append_text(source, utf8);
}

/* A character that is cut by the end of the buffer stays there for the next call. */
static bool decode_utf16(struct source *source) {
    char *in = (char *)source->bytes, *out = source->converted;
    size_t capacity = sizeof source->converted;
    bool is_valid = iconv(source->from_utf16, &in, &source->byte_count, &out, &capacity) != (size_t)-1 ||
                    (errno == EINVAL && !source->bytes_ended);
    memmove(source->bytes, in, source->byte_count);
    return append_text(source, (struct span){source->converted, out}) && is_valid;
}

static uint64_t line_being_decoded(const struct source *source) {
    uint64_t line = source->line + source->ends_line;
    for (size_t at = source->text_at; at < source->text_end; at++) line += source->text[at] == '\n';
    return line;
}

static bool can_decode_more(const struct source *source) {
    return !source->text_ended && source->text_end - source->text_at < LONGEST_LINE;
}

static ndlife_status decode_more(struct source *source) {
    if (source->text_at) {
        source->text_end -= source->text_at;
        memmove(source->text, source->text + source->text_at, source->text_end);
        source->text_at = 0;
    }
    TRY(read_bytes(source, source->from_utf16 ? LONGEST_UTF16_CHARACTER : 1));
    if (!(source->from_utf16 ? decode_utf16(source) : decode_utf8(source)))
        return REFUSE_AT(source, line_being_decoded(source),
                         "binary data, not text (UTF-8, or UTF-16 with a byte-order mark)");
    source->text_ended = source->bytes_ended;
    return NDLIFE_OK;
}

ndlife_status source_peek(struct source *source, struct span *text) {
    while (can_decode_more(source)) TRY(decode_more(source));
    *text = unread_text(source);
    return NDLIFE_OK;
}

static ndlife_status limit_line(struct source *source, size_t longest) {
    return source->line_bytes > longest ? REFUSE(source, "the line is longer than %zu bytes", longest) : NDLIFE_OK;
}

bool source_next(struct source *source, struct span *piece) {
    struct span text = unread_text(source);
    const char *newline = memchr(text.at, '\n', span_length(text));
    while (!newline && can_decode_more(source)) {
        size_t searched = span_length(text);
        source->status = decode_more(source);
        if (source->status) return false;
        text = unread_text(source);
        if (searched < span_length(text)) newline = memchr(text.at + searched, '\n', span_length(text) - searched);
    }
    if (span_is_empty(text)) return false;
    *piece = (struct span){text.at, newline ? newline : text.end};
    source->text_at += span_length(*piece) + (newline != NULL);
    source->starts_line = source->ends_line;
    source->ends_line = newline || source->text_ended;
    source->line += source->starts_line;
    source->line_bytes = (source->starts_line ? 0 : source->line_bytes) + span_length(*piece);
    source->status = limit_line(source, LONGEST_ROW);
    return !source->status;
}

ndlife_status source_expect_whole_line(struct source *source) {
    return source->ends_line ? NDLIFE_OK : REFUSE(source, "the line is longer than %d bytes", LONGEST_LINE);
}

ndlife_status source_skip_line(struct source *source) {
    struct span piece;
    while (!source->ends_line && source_next(source, &piece)) TRY(limit_line(source, LONGEST_COMMENT));
    return source->status;
}

ndlife_status source_read_span(void *user, void *bytes, size_t capacity, size_t *got) {
    struct span *rest = user;
    *got = MIN(capacity, span_length(*rest));
    memcpy(bytes, rest->at, *got);
    rest->at += *got;
    return NDLIFE_OK;
}
