#include "io/normalise.h"

#include "util/macros.h"

enum { DOS_END_OF_FILE = 0x1a, ESCAPE = 0x1b };

/* These three look at the end of the text, just after a byte was added, and may shorten it. */

static void replace_lookalike(char *text, size_t *length) {
    static const struct {
        const char *utf8, *plain;
    } lookalikes[] = {{"\ufeff", ""},  {"\u200b", ""},   {"\u00a0", " "},  {"\u2212", "-"},
                      {"\u2013", "-"}, {"\u201c", "\""}, {"\u201d", "\""}, {"\u2026", "..."}};
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        size_t size = strlen(lookalikes[i].utf8), plain_size = strlen(lookalikes[i].plain);
        if (*length < size || memcmp(text + *length - size, lookalikes[i].utf8, size) != 0) continue;
        memcpy(text + *length - size, lookalikes[i].plain, plain_size);
        *length -= size - plain_size;
        return;
    }
}

/* U+FF01 to U+FF5E are ASCII's visible characters, as East Asian keyboards type them. */
static void replace_full_width(char *text, size_t *length) {
    if (*length < 3) return;
    uint8_t *last = (uint8_t *)text + *length - 3;
    if (last[0] != 0xef || (last[1] & 0xfe) != 0xbc || (last[2] & 0xc0) != 0x80) return;
    unsigned plain = ' ' + ((last[1] & 1U) << 6 | (last[2] & 0x3fU));
    if (plain > '~') return;
    last[0] = (uint8_t)plain;
    *length -= 2;
}

/* Output saved from a terminal may still have its colours, such as ESC [ 1 ; 3 2 m. */
static void drop_colour_code(struct normaliser *normaliser, uint8_t byte, const char *text, size_t *length) {
    bool may_end = normaliser->in_escape && byte == 'm';
    normaliser->in_escape = byte == ESCAPE || (normaliser->in_escape && is_among((char)byte, "[0123456789;"));
    if (!may_end) return;
    const char *escape = memrchr(text, ESCAPE, *length);
    if (escape) *length = (size_t)(escape - text);
}

static bool put_byte(struct normaliser *normaliser, uint8_t byte, char *text, size_t *length) {
    bool ends_pair = byte == '\n' && normaliser->after_return;
    normaliser->after_return = byte == '\r';
    if (ends_pair || byte == DOS_END_OF_FILE || byte == '\f') return true;
    if (byte < ' ' && (byte < '\a' || byte > '\r') && byte != ESCAPE) return false;
    text[(*length)++] = (char)(byte == '\r' ? '\n' : byte);
    if (byte >= 0x80) {
        replace_lookalike(text, length);
        replace_full_width(text, length);
    }
    drop_colour_code(normaliser, byte, text, length);
    return true;
}

static inline bool is_plain(char byte) {
    return ((signed char)byte >= ' ') | (byte == '\n') | (byte == '\t');
}

/* Most input needs no change. This loop has no early exit, so that it is vectorised. */
static bool is_all_plain(struct span input) {
    uint8_t has_other = 0;
    for (const char *at = input.at; at < input.end; at++) has_other |= !is_plain(*at);
    return !has_other;
}

bool normalise(struct normaliser *normaliser, struct span input, char *text, size_t *length) {
    if (!normaliser->after_return && !normaliser->in_escape && is_all_plain(input)) {
        memcpy(text + *length, input.at, span_length(input));
        *length += span_length(input);
        return true;
    }
    for (const char *at = input.at; at < input.end;) {
        char *out = text + *length;
        if (!normaliser->after_return && !normaliser->in_escape)
            while (at < input.end && is_plain(*at)) *out++ = *at++;
        *length = (size_t)(out - text);
        if (at < input.end && !put_byte(normaliser, (uint8_t)*at++, text, length)) return false;
    }
    return true;
}
