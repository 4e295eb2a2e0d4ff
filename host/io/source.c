#include "io/source.h"

#include "io/descriptor.h"
#include "io/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAGIC_BYTES = 16, DOS_END_OF_FILE = 0x1a, ESCAPE = 0x1b };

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

void source_warn(struct source *source, uint64_t line, const char *cause) {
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
        snprintf(name, sizeof name, "the %c of %s", "xyz"[axis], what);
        TRY(source_integer(source, number, name, &position[axis]));
    }
    return NDLIFE_OK;
}

ndlife_status source_read_stored(struct source *source, void *out, size_t capacity, size_t *got) {
    ssize_t count;
    do {
        TRY(descriptor_wait(source->context, source->fd, POLLIN));
        count = read(source->fd, out, capacity);
    } while (count < 0 && (errno == EINTR || errno == EAGAIN));
    if (count < 0) {
        ndlife_status status = errno == EISDIR ? NDLIFE_BAD_INPUT : NDLIFE_IO_FAILURE;
        return FAIL(source->context, status, "%s: cannot read: %s", source->name, strerror(errno));
    }
    *got = (size_t)count;
    return NDLIFE_OK;
}

/* Nothing is read after the end, or after a failure. */
static ndlife_status fetch(struct source *source, void *out, size_t capacity, size_t *got) {
    *got = 0;
    if (source->bytes_ended) return NDLIFE_OK;
    ndlife_status status = (source->inflater ? inflater_read : source_read_stored)(source, out, capacity, got);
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
    /* Damage explains a refusal better than the nonsense that came of it, but a refusal has to be quick. */
    size_t budget = outcome ? LONGEST_COMMENT : SIZE_MAX;
    for (size_t got; !source->bytes_ended && budget >= SOURCE_CHUNK; budget -= got)
        TRY(fetch(source, source->bytes, SOURCE_CHUNK, &got));
    return outcome;
}

ndlife_status source_open(ndlife_context *context, const char *path, struct source **opened) {
    struct source *source = *opened = calloc(1, sizeof *source);
    if (!source) return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory while opening %s", path);
    source->context = context;
    source->name = "standard input";
    source->fd = STDIN_FILENO;
    source->ends_line = true;
    if (strcmp(path, "-") != 0) {
        source->name = path;
        TRY(descriptor_open(context, path, O_RDONLY, &source->fd));
        if (source->fd < 0) return REFUSE(source, "cannot open: %s", strerror(errno));
        source->owns_fd = true;
    }
    TRY(read_bytes(source, MAGIC_BYTES));
    if (span_starts(source_magic(source), GZIP_MAGIC)) {
        TRY(inflater_start(source));
        TRY(read_bytes(source, MAGIC_BYTES));
    }
    if (span_starts(source_magic(source), "\xff\xfe")) source->encoding = UTF16_LITTLE;
    if (span_starts(source_magic(source), "\xfe\xff")) source->encoding = UTF16_BIG;
    return NDLIFE_OK;
}

void source_close(struct source *source) {
    if (!source) return;
    if (source->owns_fd) close(source->fd);
    inflater_free(source->inflater);
    free(source);
}

struct span source_magic(const struct source *source) {
    return (struct span){(const char *)source->bytes, (const char *)source->bytes + source->byte_count};
}

static struct span unread_text(const struct source *source) {
    return (struct span){source->text + source->text_at, source->text + source->text_end};
}

/* Undoes what editors and web pages do to plain text, once the last byte of such a character has arrived. */
static void replace_lookalike(struct source *source) {
    static const struct {
        const char *utf8, *plain;
    } lookalikes[] = {{"\ufeff", ""},  {"\u200b", ""},   {"\u00a0", " "},  {"\u2212", "-"},
                      {"\u2013", "-"}, {"\u201c", "\""}, {"\u201d", "\""}, {"\u2026", "..."}};
    struct span text = unread_text(source);
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        size_t length = strlen(lookalikes[i].utf8), plain_length = strlen(lookalikes[i].plain);
        if (span_length(text) < length || memcmp(text.end - length, lookalikes[i].utf8, length) != 0) continue;
        memcpy(source->text + source->text_end - length, lookalikes[i].plain, plain_length);
        source->text_end -= length - plain_length;
        return;
    }
}

/* U+FF01 to U+FF5E are ASCII's visible characters, as East Asian keyboards type them. */
static void replace_full_width(struct source *source) {
    if (source->text_end - source->text_at < 3) return;
    uint8_t *last = (uint8_t *)source->text + source->text_end - 3;
    if (last[0] != 0xef || (last[1] & 0xfe) != 0xbc || (last[2] & 0xc0) != 0x80) return;
    unsigned plain = ' ' + ((last[1] & 1U) << 6 | (last[2] & 0x3fU));
    if (plain > '~') return;
    last[0] = (uint8_t)plain;
    source->text_end -= 2;
}

/* Output saved from a terminal may still have its colours, such as ESC [ 1 ; 3 2 m. */
static void drop_colour_code(struct source *source, unsigned byte) {
    bool may_end = source->in_escape && byte == 'm';
    source->in_escape = byte == ESCAPE || (source->in_escape && is_among((char)byte, "[0123456789;"));
    if (!may_end) return;
    const char *escape = memrchr(source->text + source->text_at, ESCAPE, source->text_end - source->text_at);
    if (escape) source->text_end = (size_t)(escape - source->text);
}

/* False for a byte that no text holds. */
static bool put_byte(struct source *source, unsigned byte) {
    bool ends_pair = byte == '\n' && source->after_return;
    source->after_return = byte == '\r';
    if (ends_pair || byte == DOS_END_OF_FILE || byte == '\f') return true;
    if (byte < ' ' && (byte < '\a' || byte > '\r') && byte != ESCAPE) return false;
    source->text[source->text_end++] = (char)(byte == '\r' ? '\n' : byte);
    if (byte >= 0x80) {
        replace_lookalike(source);
        replace_full_width(source);
    }
    drop_colour_code(source, byte);
    return true;
}

static bool decode_utf8(struct source *source) {
    const uint8_t *at = source->bytes, *end = at + source->byte_count;
    source->byte_count = 0;
    while (at < end) {
        char *out = source->text + source->text_end;
        if (!source->after_return && !source->in_escape)
            while (at < end && ((*at >= ' ' && *at < 0x80) || *at == '\n')) *out++ = (char)*at++;
        source->text_end = (size_t)(out - source->text);
        if (at < end && !put_byte(source, *at++)) return false;
    }
    return true;
}

/* Surrogates are not paired up, since they mean something only in comments. */
static bool decode_utf16(struct source *source) {
    size_t at = 0, high = source->encoding == UTF16_LITTLE;
    for (; at + 1 < source->byte_count; at += 2) {
        unsigned unit = (unsigned)source->bytes[at + high] << 8 | source->bytes[at + 1 - high];
        if (unit >= 0x80) put_byte(source, unit < 0x800 ? 0xc0 | unit >> 6 : 0xe0 | unit >> 12);
        if (unit >= 0x800) put_byte(source, 0x80 | (unit >> 6 & 0x3f));
        if (!put_byte(source, unit < 0x80 ? unit : 0x80 | (unit & 0x3f))) return false;
    }
    source->byte_count -= at;
    if (source->byte_count) source->bytes[0] = source->bytes[at];
    return !(source->byte_count && source->bytes_ended);
}

static uint64_t line_being_decoded(const struct source *source) {
    uint64_t line = source->line + source->ends_line;
    for (size_t at = source->text_at; at < source->text_end; at++) line += source->text[at] == '\n';
    return line;
}

static bool has_room_for_more(const struct source *source) {
    return !source->text_ended && source->text_end - source->text_at < LONGEST_LINE;
}

static ndlife_status decode_more(struct source *source) {
    if (source->text_at) {
        source->text_end -= source->text_at;
        memmove(source->text, source->text + source->text_at, source->text_end);
        source->text_at = 0;
    }
    TRY(read_bytes(source, 2));
    if (!(source->encoding == UTF8 ? decode_utf8(source) : decode_utf16(source)))
        return REFUSE_AT(source, line_being_decoded(source),
                         "binary data, not text (UTF-8, or UTF-16 with a byte-order mark)");
    source->text_ended = source->bytes_ended;
    return NDLIFE_OK;
}

ndlife_status source_peek(struct source *source, struct span *text) {
    while (has_room_for_more(source)) TRY(decode_more(source));
    *text = unread_text(source);
    return NDLIFE_OK;
}

static ndlife_status limit_line(struct source *source, size_t longest) {
    return source->line_bytes > longest ? REFUSE(source, "the line is longer than %zu bytes", longest) : NDLIFE_OK;
}

bool source_next(struct source *source, struct span *piece) {
    struct span text = unread_text(source);
    const char *newline = memchr(text.at, '\n', span_length(text));
    while (!newline && has_room_for_more(source)) {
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

ndlife_status source_skip_to(struct source *source, opening_fn *is_opening) {
    struct span head, line;
    TRY(source_peek(source, &head));
    span_find_opening(&head, is_opening);
    while (unread_text(source).at < head.at && source_next(source, &line)) continue;
    return source->status;
}
