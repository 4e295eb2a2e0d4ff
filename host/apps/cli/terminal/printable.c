#include "apps/cli/terminal/printable.h"

#include <limits.h>
#include <stdarg.h>
#include <string.h>

/* C0, DEL and C1; the line and paragraph separators; and the bidirectional embeddings, overrides and isolates. */
static bool is_control(uint32_t code) {
    return code < ' ' || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

struct character character_at(const char *text) {
    static const struct character invalid = {.code = 0xfffd, .bytes = 1};
    static const uint32_t least[] = {0, 0, 0x80, 0x800,
                                     0x10000}; /* by length; a smaller code is an overlong encoding */
    const unsigned char *at = (const unsigned char *)text;
    size_t bytes = *at < 0x80 ? 1 : *at < 0xc0 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : *at < 0xf8 ? 4 : 0;
    uint32_t code = bytes > 1 ? *at & (0x7fU >> bytes) : *at;
    for (size_t i = 1; i < bytes; i++) {
        if ((at[i] & 0xc0) != 0x80) return invalid;
        code = code << 6 | (at[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    if (!bytes || code < least[bytes] || is_surrogate || code > 0x10ffff) return invalid;
    /* XML forbids U+FFFE and U+FFFF. */
    return (struct character){code, bytes, !is_control(code) && code != 0xfffe && code != 0xffff};
}

void make_printable(char *text) {
    char *out = text;
    for (struct character next; *text; text += next.bytes) {
        next = character_at(text);
        size_t bytes = next.is_printable ? next.bytes : 1;
        memmove(out, next.is_printable ? text : "?", bytes);
        out += bytes;
    }
    *out = '\0';
}

void print_text(FILE *out, const char *text) {
    for (struct character next; *text; text += next.bytes) {
        next = character_at(text);
        if (next.is_printable)
            fwrite(text, 1, next.bytes, out);
        else
            fputc('?', out);
    }
}

void print_line(FILE *out, const char *format, ...) {
    char line[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    make_printable(line);
    fprintf(out, "%s\n", line); /* a single write, so that the lines of MPI ranks do not interleave */
}
