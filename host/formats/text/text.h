/* Pieces of text that need no terminator, and the exact integers in them. */
#ifndef NDLIFE_FORMATS_TEXT_TEXT_H
#define NDLIFE_FORMATS_TEXT_TEXT_H

#include "base/context.h"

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

struct span span_of(const char *text);
bool is_among(char c, const char *set);
bool span_has_any(struct span span, const char *set);
bool span_has_only(struct span span, const char *set);
bool span_starts(struct span span, const char *prefix);
/* Whether it is one of the space-separated words, in any case. */
bool span_is_among(struct span span, const char *words);

/* Without the set's characters at the left, the right, or blanks at both. */
struct span span_skip(struct span span, const char *set);
struct span span_chop(struct span span, const char *set);
struct span span_trim(struct span span);

/* These take from the front of `rest`. */
bool span_take(struct span *rest, const char *prefix);
bool span_take_any_case(struct span *rest, const char *prefix);
struct span span_take_until(struct span *rest, char delimiter); /* which is dropped */
struct span span_take_word(struct span *rest);
struct span span_take_digits(struct span *rest);

/* A Markdown code fence, which comes along when a pattern is pasted. */
bool is_code_fence(struct span line);

/* Drops the titles and comments above the line that opens a format. False, with nothing dropped, if none does. */
typedef bool opening_fn(struct span line);
bool span_find_opening(struct span *head, opening_fn *is_opening);

enum number_kind { INTEGER, NOT_A_NUMBER, FRACTION, TOO_LARGE, MAYBE_GROUPED };

/* Reads "-12", "+9", "1.0" or "1.2e+01" without rounding. */
enum number_kind parse_number(struct span text, bool decimal_comma, int64_t *value);
/* Completes "'1.5' ...". */
const char *number_fault(enum number_kind kind);

/* A short excerpt that is safe to print: `printf("%s", excerpt_of(span).text)`. */
struct excerpt {
    char text[48];
};
struct excerpt excerpt_of(struct span span);

#endif
