#include "io/span.h"

#include <stdio.h>
#include <strings.h>

struct span span_of(const char *text) {
    return (struct span){text, text + strlen(text)};
}

bool span_has_any(struct span span, const char *set) {
    for (; *set; set++)
        if (memchr(span.at, *set, span_length(span))) return true;
    return false;
}

bool span_has_only(struct span span, const char *set) {
    return span_is_empty(span_skip(span, set));
}

bool span_is_among(struct span span, const char *words) {
    for (struct span rest = span_of(words); !span_is_empty(rest);) {
        struct span word = span_take_word(&rest);
        if (span_length(word) == span_length(span) && !strncasecmp(word.at, span.at, span_length(span))) return true;
    }
    return false;
}

struct span span_skip(struct span span, const char *set) {
    while (span.at < span.end && is_among(*span.at, set)) span.at++;
    return span;
}

struct span span_chop(struct span span, const char *set) {
    while (span.at < span.end && is_among(span.end[-1], set)) span.end--;
    return span;
}

struct span span_trim(struct span span) {
    return span_chop(span_skip(span, " \t"), " \t");
}

bool span_take_any_case(struct span *rest, const char *prefix) {
    size_t length = strlen(prefix);
    if (span_length(*rest) < length || strncasecmp(rest->at, prefix, length) != 0) return false;
    rest->at += length;
    return true;
}

struct span span_take_until(struct span *rest, char delimiter) {
    const char *found = memchr(rest->at, delimiter, span_length(*rest));
    struct span taken = {rest->at, found ? found : rest->end};
    rest->at = found ? found + 1 : rest->end;
    return taken;
}

struct span span_take_word(struct span *rest) {
    *rest = span_skip(*rest, " \t");
    const char *start = rest->at;
    while (rest->at < rest->end && !is_among(*rest->at, " \t")) rest->at++;
    return (struct span){start, rest->at};
}

struct span span_take_digits(struct span *rest) {
    const char *start = rest->at;
    while (rest->at < rest->end && is_digit(*rest->at)) rest->at++;
    return (struct span){start, rest->at};
}

struct excerpt excerpt_of(struct span span) {
    struct excerpt excerpt = {""};
    size_t used = 0;
    for (; span.at < span.end && used + sizeof "\\xff..." <= sizeof excerpt.text; span.at++) {
        unsigned char c = (unsigned char)*span.at;
        used += (size_t)snprintf(excerpt.text + used, sizeof "\\xff", c >= ' ' && c <= '~' ? "%c" : "\\x%02x", c);
    }
    if (span.at < span.end) memcpy(excerpt.text + used, "...", sizeof "...");
    return excerpt;
}
