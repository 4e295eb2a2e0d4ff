/* Views of text, as a start and an end pointer. A `set` is a string of the characters to match. */
#ifndef NDLIFE_IO_SPAN_H
#define NDLIFE_IO_SPAN_H

#include <stdbool.h>
#include <string.h>

struct span {
    const char *at, *end;
};

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool span_is_empty(struct span span) {
    return span.at == span.end;
}

static inline size_t span_length(struct span span) {
    return (size_t)(span.end - span.at);
}

static inline bool is_among(char c, const char *set) {
    while (*set && *set != c) set++;
    return *set;
}

/* Removes the prefix from `rest`, if it is there. */
static inline bool span_take(struct span *rest, const char *prefix) {
    size_t length = strlen(prefix);
    if (span_length(*rest) < length || memcmp(rest->at, prefix, length) != 0) return false;
    rest->at += length;
    return true;
}

static inline bool span_starts(struct span span, const char *prefix) {
    return span_take(&span, prefix);
}

struct span span_of(const char *text);
bool span_has_any(struct span span, const char *set);
bool span_has_only(struct span span, const char *set);
/* Whether it is one of the space-separated words, in any case. */
bool span_is_among(struct span span, const char *words);

/* skip drops the set's characters at the left, chop at the right, and trim drops blanks at both. */
struct span span_skip(struct span span, const char *set);
struct span span_chop(struct span span, const char *set);
struct span span_trim(struct span span);

/* These remove what they match from the front of `rest`. */
bool span_take_any_case(struct span *rest, const char *prefix);
struct span span_take_until(struct span *rest, char delimiter); /* drops the delimiter */
struct span span_take_word(struct span *rest);
struct span span_take_digits(struct span *rest);

/* A short excerpt that is safe to print: `printf("%s", excerpt_of(span).text)`. */
struct excerpt {
    char text[48];
};
struct excerpt excerpt_of(struct span span);

#endif
