#include "io/json.h"

#include "base/memory.h"

#include <errno.h>
#include <stdlib.h>

/* Jansson's integers are signed, so numbers of this many digits reach it as strings. */
enum { LONG_NUMBER = 19 };
/* About what Jansson allocates for each byte of text. */
enum { TREE_BYTES = 12 };

struct text {
    char *bytes;
    size_t length, capacity;
};

static ndlife_status append(struct source *source, struct text *text, struct span piece) {
    size_t length = span_length(piece);
    if (!text->bytes || text->length + length + 1 > text->capacity) {
        size_t capacity = 2 * (text->length + length + 1);
        char *bytes = memory_resize(source->context, text->bytes, capacity, 1);
        if (!bytes) return NDLIFE_OUT_OF_MEMORY;
        text->bytes = bytes;
        text->capacity = capacity;
    }
    memcpy(text->bytes + text->length, piece.at, length);
    text->length += length;
    return NDLIFE_OK;
}

static ndlife_status read_text(struct source *source, const char *what, struct text *text) {
    bool has_begun = false;
    for (struct span piece; source_next(source, &piece);) {
        if (!has_begun && !span_is_empty(span_trim(piece))) {
            if (!span_starts(span_trim(piece), "{"))
                return REFUSE(source, "not %s, which is JSON and starts with {, but '%s'", what,
                              excerpt_of(piece).text);
            has_begun = true;
        }
        TRY(append(source, text, piece));
        if (source->ends_line) TRY(append(source, text, span_of("\n")));
    }
    TRY(source->status);
    return has_begun ? NDLIFE_OK : REFUSE_AT(source, 0, "not %s, but an empty file", what);
}

/* A string, a number, or else one character. */
static struct span take_token(struct span *rest) {
    static const char number[] = "0123456789+-.eE";
    struct span token = {rest->at, rest->at + 1};
    if (is_among(*token.at, number)) token.end = span_skip(*rest, number).at;
    for (bool is_open = *token.at == '"'; is_open && token.end < rest->end; token.end++) {
        is_open = *token.end != '"';
        if (*token.end == '\\' && token.end + 1 < rest->end) token.end++;
    }
    rest->at = token.end;
    return token;
}

static ndlife_status quote_long_numbers(struct source *source, const struct text *text, struct text *quoted) {
    for (struct span rest = {text->bytes, text->bytes + text->length}; !span_is_empty(rest);) {
        struct span token = take_token(&rest);
        bool is_long = span_length(token) >= LONG_NUMBER && span_has_only(token, "0123456789");
        if (is_long) TRY(append(source, quoted, span_of("\"")));
        TRY(append(source, quoted, token));
        if (is_long) TRY(append(source, quoted, span_of("\"")));
    }
    return NDLIFE_OK;
}

static ndlife_status parse(struct source *source, const char *what, const struct text *text, json_t **object) {
    TRY(memory_charge(source->context, TREE_BYTES * text->length));
    json_error_t error;
    *object = json_loadb(text->bytes, text->length, JSON_REJECT_DUPLICATES, &error);
    memory_refund(source->context, TREE_BYTES * text->length);
    if (*object) return NDLIFE_OK;
    if (json_error_code(&error) == json_error_premature_end_of_input)
        return REFUSE_AT(source, 0, "the JSON is cut short, so this is only part of %s", what);
    if (json_error_code(&error) == json_error_end_of_input_expected)
        return REFUSE_AT(source, (uint64_t)error.line, "more follows %s, and a file holds only one", what);
    return REFUSE_AT(source, (uint64_t)MAX(error.line, 0), "not valid JSON: %s", error.text);
}

ndlife_status json_read_object(struct source *source, const char *what, json_t **object) {
    struct text text = {0}, quoted = {0};
    *object = NULL;
    ndlife_status status = source_conclude(source, read_text(source, what, &text));
    if (!status) status = quote_long_numbers(source, &text, &quoted);
    memory_free(source->context, text.bytes);
    if (!status) status = parse(source, what, &quoted, object);
    memory_free(source->context, quoted.bytes);
    return status;
}

bool json_to_count(const json_t *value, uint64_t *count) {
    if (json_is_integer(value)) {
        *count = (uint64_t)json_integer_value(value);
        return json_integer_value(value) >= 0;
    }
    if (json_is_real(value)) {
        double real = json_real_value(value);
        *count = real >= 0 && real < 0x1p53 ? (uint64_t)real : 0;
        return (double)*count == real;
    }
    const char *digits = json_string_value(value);
    if (!digits || !*digits || !span_has_only(span_of(digits), "0123456789")) return false;
    errno = 0;
    *count = strtoull(digits, NULL, 10);
    return !errno;
}
