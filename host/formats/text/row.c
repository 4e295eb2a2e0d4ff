#include "formats/text/row.h"

#include <string.h>

/* "#DIV/0!", "#NAME?", "#N/A" and their translations. */
static bool opens_with_error_value(struct span text) {
    if (!span_take(&text, "#")) return false;
    struct span rest = span_skip(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0"), name = {text.at, rest.at};
    bool has_mark = span_length(name) >= 3 && (span_take(&rest, "!") || span_take(&rest, "?"));
    bool ends_field = span_is_empty(rest) || is_among(*rest.at, ",; \t\"");
    return ends_field && (has_mark || span_is_among(name, "N/A N/D NV"));
}

bool row_is_comment(struct span line, struct span *text) {
    *text = span_skip(line, " \t\"");
    return !opens_with_error_value(*text) && span_take(text, "#");
}

/* A trailing comment starts at a # after a blank, except in a label such as "cell #1". */
static struct span without_comment(struct span line) {
    bool quoted = false;
    for (const char *at = line.at; at < line.end; at++) {
        quoted ^= *at == '"';
        if (*at != '#' || quoted || at == line.at || !is_among(at[-1], " \t")) continue;
        struct span rest = {at, line.end};
        bool numbers_a_label = span_length(rest) > 1 && is_digit(at[1]);
        if (!numbers_a_label && !opens_with_error_value(rest)) return (struct span){line.at, at};
    }
    return line;
}

static struct span unquoted(struct span text) {
    text = span_trim(text);
    if (span_length(text) < 2 || !is_among(*text.at, "\"'") || text.end[-1] != *text.at) return text;
    struct span inside = {text.at + 1, text.end - 1};
    return memchr(inside.at, *text.at, span_length(inside)) ? text : span_trim(inside);
}

/* Keeps a leading tab, which may stand for an empty field. */
static struct span unwrapped(struct span line) {
    line = without_comment(line);
    struct span inside = unquoted(line);
    if (span_length(inside) != span_length(span_trim(line))) line = inside;
    struct span closed = span_chop(inside, ",; \t");
    if (span_is_empty(closed) || !is_among(closed.end[-1], ")]}")) return span_skip(line, "([{ ");
    if (!is_among(*closed.at, "([{") && span_has_any(closed, "([{")) return line;
    return span_chop(span_skip(closed, "([{ \t"), ")]}, \t");
}

static bool opens_bracketed_number(struct span text) {
    struct span inside = span_skip(span_skip(text, "([{ \t"), "+-");
    return !span_is_empty(inside) && is_among(*text.at, "([{") && is_digit(*inside.at);
}

struct span row_from_open_list(struct span line) {
    struct span code = without_comment(line), list = code;
    size_t depth = 0;
    for (const char *at = code.at; at < code.end; at++) {
        bool opens_set = *at == '{' && at + 1 < code.end && at[1] == '(';
        if ((opens_set || is_among(*at, "([")) && !depth++) list.at = at;
        if (is_among(*at, ")]}") && depth) depth--;
    }
    return depth && opens_bracketed_number(list) && is_among(span_chop(list, ", \t").end[-1], ")]") ? list : line;
}

struct span row_take(struct span *line) {
    struct span row = *line;
    line->at = line->end;
    if (!opens_bracketed_number(span_trim(row))) return row;
    const char *close = row.at;
    while (close < row.end && !is_among(*close, ")]}#")) close++;
    struct span rest = span_skip((struct span){close, row.end}, ")]},; \t");
    if (!opens_bracketed_number(rest)) return row;
    *line = rest;
    return (struct span){row.at, close + 1};
}

static char separator_of(struct span line) {
    bool quoted = false, has_tab = false, has_comma = false;
    line = span_trim(line);
    for (const char *at = line.at; at < line.end; at++) {
        quoted ^= *at == '"';
        if (quoted) continue;
        if (*at == ';') return ';';
        has_tab |= *at == '\t';
        has_comma |= *at == ',';
    }
    return (char)(has_tab ? '\t' : has_comma ? ',' : ' ');
}

static struct span take_field(struct span *rest, char separator) {
    if (separator == ' ') *rest = span_skip(*rest, " \t");
    const char *start = rest->at, *at = start;
    for (bool quoted = false; at < rest->end; at++) {
        quoted ^= *at == '"';
        if (!quoted && (*at == separator || (separator == ' ' && *at == '\t'))) break;
    }
    rest->at = at < rest->end ? at + 1 : at;
    return unquoted((struct span){start, at});
}

void row_split(struct row *row, struct span line, char separator) {
    line = unwrapped(line);
    row->separator = (char)(separator ? separator : separator_of(line));
    row->width = 0;
    if (span_has_only(line, ",; \t\"")) return;
    for (size_t column = 0; !span_is_empty(line); column++) {
        struct span field = take_field(&line, row->separator);
        if (column < MOST_FIELDS) row->fields[column] = field;
        if (!span_is_empty(field)) row->width = column + 1;
    }
}

struct span row_field(const struct row *row, size_t column) {
    return column < MIN(row->width, (size_t)MOST_FIELDS) ? row->fields[column] : span_of("");
}

enum number_kind row_number(const struct row *row, size_t column, int64_t *value) {
    return parse_number(row_field(row, column), row->separator == ';' || row->separator == '\t', value);
}

bool row_has_number_at(const struct row *row, size_t column) {
    int64_t value;
    return row_number(row, column, &value) != NOT_A_NUMBER;
}

static bool stands_for_missing_number(struct span field) {
    return opens_with_error_value(field) ||
           span_is_among(span_skip(field, "+-"), "nan na n/a <na> inf infinity null none nil missing undefined \\N ?");
}

bool row_looks_like_data(const struct row *row) {
    size_t words = 0, numbers = 0, missing = 0;
    for (size_t column = 0; column < MIN(row->width, (size_t)MOST_FIELDS); column++) {
        struct span field = row->fields[column], unsigned_field = span_skip(field, "+-");
        if (row_has_number_at(row, column))
            numbers++;
        else if (stands_for_missing_number(field))
            missing++;
        else if (!span_is_empty(unsigned_field) && !is_digit(*unsigned_field.at))
            words++;
    }
    if (!words) return numbers || missing;
    return row->separator == ' ' ? numbers > words : numbers > 0;
}
