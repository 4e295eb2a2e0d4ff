#include "formats/text/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

struct span span_of(const char *text) {
    return (struct span){text, text + strlen(text)};
}

bool is_among(char c, const char *set) {
    while (*set && *set != c) set++;
    return *set;
}

bool span_has_any(struct span span, const char *set) {
    for (; *set; set++)
        if (memchr(span.at, *set, span_length(span))) return true;
    return false;
}

bool span_has_only(struct span span, const char *set) {
    return span_is_empty(span_skip(span, set));
}

bool span_starts(struct span span, const char *prefix) {
    return span_take(&span, prefix);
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

bool span_take(struct span *rest, const char *prefix) {
    size_t length = strlen(prefix);
    if (span_length(*rest) < length || memcmp(rest->at, prefix, length) != 0) return false;
    rest->at += length;
    return true;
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

bool is_code_fence(struct span line) {
    line = span_trim(line);
    return span_starts(line, "```") || span_starts(line, "~~~");
}

static bool could_be_cells(struct span line) {
    if (span_is_empty(line) || *line.at == '#') return false;
    return span_has_only(line, "0123456789+-.,;()[]*Oob \t") || span_has_any(line, "$") || *line.at == '!';
}

bool span_find_opening(struct span *head, opening_fn *is_opening) {
    for (struct span rest = *head; !span_is_empty(rest);) {
        const char *start = rest.at;
        struct span line = span_trim(span_take_until(&rest, '\n'));
        if (is_opening(line)) {
            head->at = start;
            return true;
        }
        if (could_be_cells(line)) break;
    }
    return false;
}

static bool take_minus(struct span *rest) {
    return !span_take(rest, "+") && span_take(rest, "-");
}

/* Saturates far beyond the number of digits that a line can hold. */
static bool take_exponent(struct span *rest, int64_t *exponent) {
    bool negative = take_minus(rest);
    struct span digits = span_take_digits(rest);
    for (const char *at = digits.at; at < digits.end; at++) *exponent = MIN(*exponent * 10 + (*at - '0'), INT32_MAX);
    if (negative) *exponent = -*exponent;
    return !span_is_empty(digits);
}

/* The first `places` digits of whole and decimals, padded with zeros. Those after them must be zeros. */
static enum number_kind read_magnitude(struct span whole, struct span decimals, int64_t places, uint64_t *magnitude) {
    int64_t whole_length = whole.end - whole.at, length = whole_length + (decimals.end - decimals.at);
    for (int64_t i = 0; i < length || (i < places && *magnitude); i++) {
        int digit = i < whole_length ? whole.at[i] - '0' : i < length ? decimals.at[i - whole_length] - '0' : 0;
        if (i >= places && digit) return FRACTION;
        if (i >= places) continue;
        if (*magnitude > UINT64_MAX / 10 - 1) return TOO_LARGE;
        *magnitude = *magnitude * 10 + (unsigned)digit;
    }
    return INTEGER;
}

enum number_kind parse_number(struct span text, bool decimal_comma, int64_t *value) {
    bool negative = take_minus(&text);
    struct span whole = span_take_digits(&text), decimals = {text.at, text.at};
    if (span_take(&text, ".") || (decimal_comma && span_take(&text, ","))) decimals = span_take_digits(&text);
    if (span_is_empty(whole) && span_is_empty(decimals)) return NOT_A_NUMBER;
    bool could_lead_groups = !span_is_empty(whole) && span_length(whole) <= 3 && *whole.at != '0';
    if (could_lead_groups && span_length(decimals) == 3 && span_has_only(text, "0123456789.,")) return MAYBE_GROUPED;

    int64_t exponent = 0;
    if ((span_take(&text, "e") || span_take(&text, "E")) && !take_exponent(&text, &exponent)) return NOT_A_NUMBER;
    if (!span_is_empty(text)) return NOT_A_NUMBER;

    uint64_t magnitude = 0;
    enum number_kind kind = read_magnitude(whole, decimals, whole.end - whole.at + exponent, &magnitude);
    if (kind != INTEGER) return kind;
    if (magnitude > (uint64_t)INT64_MAX + negative) return TOO_LARGE;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return INTEGER;
}

const char *number_fault(enum number_kind kind) {
    switch (kind) {
    case FRACTION: return "is not a whole number";
    case TOO_LARGE: return "does not fit a signed 64-bit integer";
    case MAYBE_GROUPED: return "may have grouped digits or decimals; write it as a plain integer";
    default: return "is not a number";
    }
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
