#include "io/number.h"

#include "util/macros.h"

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
