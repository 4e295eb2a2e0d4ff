#include "formats/text/columns.h"

/* A unit may follow, as in "x (cells)". */
static int axis_called(struct span heading) {
    heading = span_take_until(&heading, '(');
    heading = span_trim(span_take_until(&heading, '['));
    if (span_is_among(heading, "state")) return COLUMN_STATE;
    if (span_is_empty(heading) || !is_among((char)(*heading.at | ' '), AXIS_LETTERS)) return COLUMN_UNKNOWN;
    for (unsigned axis = 0; axis < NDLIFE_MAX_DIMS; axis++)
        if (span_is_among(heading, axis_name(axis).text)) return (int)axis;
    return COLUMN_UNKNOWN;
}

static bool is_colour_word(struct span word) {
    return span_is_among(word, "rgb rgba argb rrggbb rrggbbaa aarrggbb") || span_take_any_case(&word, "color") ||
           span_take_any_case(&word, "colour");
}

/* The letters r, g, b and a are colours only as a series. */
static bool names_colour(const struct row *row, size_t column) {
    static const char *const channels[] = {"r", "g", "b", "a"};
    struct span heading = span_skip(row->fields[column], "([<#");
    for (size_t channel = 0; channel < MIN(COUNT_OF(channels), column + 1); channel++) {
        bool is_series = span_is_among(heading, channels[channel]);
        for (size_t i = 0; i < 3; i++) is_series &= span_is_among(row_field(row, column - channel + i), channels[i]);
        if (is_series) return true;
    }
    heading = span_chop(heading, ")]>");
    return is_colour_word(heading) || span_is_among(heading, "hex red green blue alpha palette material");
}

bool mentions_colour(struct span text) {
    while (!span_is_empty(text))
        if (is_colour_word(span_chop(span_skip(span_take_word(&text), "([<"), ")]>,;:."))) return true;
    return false;
}

static struct columns header_of(const struct row *row, uint64_t line) {
    struct columns header = {.header_line = line, .width = row->width};
    bool has_state = false;
    for (size_t column = 0; column < row->width; column++) {
        int axis = header.axis[column] = axis_called(row->fields[column]);
        if (axis == COLUMN_STATE && has_state) header.axis[column] = COLUMN_UNKNOWN;
        has_state |= axis == COLUMN_STATE;
        header.dims += axis >= 0;
        header.by_name |= axis >= 0 && axis < LETTERED_AXES;
        header.colours = names_colour(row, column) ? header.colours + 1 : 0;
        if (header.colours) header.axis[column] = COLUMN_IGNORED;
    }
    /* What pandas and R write above the row numbers. */
    if (span_is_empty(row->fields[0]) || span_starts(row->fields[0], "Unnamed:")) header.axis[0] = COLUMN_IGNORED;
    return header;
}

void columns_consider_header(struct columns *columns, const struct row *row, uint64_t line, bool in_comment) {
    if (!row->width || row->width > MOST_FIELDS) return;
    struct columns header = header_of(row, line);
    bool has_state = false;
    for (size_t column = 0; column < row->width; column++) has_state |= header.axis[column] == COLUMN_STATE;
    bool names_only_axes = header.dims + has_state == row->width;
    header.by_name &= names_only_axes || header.dims > 1 || row->separator != ' ';
    header.is_sure = header.by_name && !in_comment && (names_only_axes || (header.dims > 1 && row->separator != ' '));
    if (in_comment && !(header.by_name && names_only_axes)) return;
    if (header.is_sure || (!columns->is_sure && header.by_name >= columns->by_name)) *columns = header;
}

/* One word, or a colour in several, such as "color index". */
static bool is_name(struct span heading) {
    heading = span_trim(span_take_until(&heading, '('));
    return !span_is_empty(heading) && (*heading.at | ' ') >= 'a' && (*heading.at | ' ') <= 'z' &&
           (!span_has_any(heading, " \t") || is_colour_word(heading));
}

/* Drops comment marks, a label that ends in a colon, and the punctuation of "<x> <y>" or "x | y". */
static void split_remark(struct row *row, struct span text) {
    const char *label_end = memrchr(text.at, ':', span_length(text));
    if (label_end) text.at = label_end + 1;
    row_split(row, span_chop(span_skip(text, "#/%;!*- \t"), "*/. \t"), 0);
    if (row->width > MOST_FIELDS) return;
    size_t kept = 0;
    for (size_t column = 0; column < row->width; column++) {
        struct span name = span_chop(span_skip(row->fields[column], "([<#"), "]>");
        if (!span_is_among(name, "|")) row->fields[kept++] = name;
    }
    row->width = kept;
}

void columns_consider_remark(struct columns *remark, struct span text, uint64_t line) {
    struct row row;
    split_remark(&row, text);
    if (row.width < 2 || row.width > MOST_FIELDS) return;
    struct columns header = header_of(&row, line);
    uint64_t axes = 0;
    unsigned runs_of_axes = 0;
    for (size_t column = 0; column < row.width; column++) {
        int axis = header.axis[column];
        if (!is_name(row.fields[column])) return;
        if (axis >= 0) axes |= UINT64_C(1) << axis;
        runs_of_axes += axis >= 0 && (!column || header.axis[column - 1] < 0);
        if (axis != COLUMN_UNKNOWN) continue;
        header.axis[column] = COLUMN_NAMED;
        header.by_name &= span_length(row.fields[column]) > 1; /* a letter, such as t, may well be an axis */
    }
    bool names_first_axes =
        header.dims > 1 && header.dims <= NDLIFE_MAX_DIMS && axes == UINT64_MAX >> (64 - header.dims);
    if (names_first_axes && runs_of_axes == 1) *remark = header;
}

static bool has_number_for_each_axis(const struct columns *columns, const struct row *row) {
    for (size_t column = 0; column < columns->width; column++)
        if (columns->axis[column] >= 0 && !row_has_number_at(row, column)) return false;
    return true;
}

/* A colour such as #ff0000 was dropped from the row as a comment. */
void columns_follow_remark(struct columns *columns, const struct columns *remark, struct source *source,
                           const struct row *row) {
    bool has_header = columns->is_sure || (columns->by_name && columns->width == row->width);
    bool fits = row->width == remark->width || row->width == remark->width - remark->colours;
    if (!remark->header_line || has_header || !fits || !has_number_for_each_axis(remark, row)) return;
    if (!remark->by_name) {
        source_warn(source, remark->header_line,
                    "a column here is not named x, y, z, w, x4... so all %zu are read as axes, in order", row->width);
        return;
    }
    *columns = *remark;
    columns->width = row->width;
}

bool columns_begin_at(const struct columns *columns, const struct row *row) {
    bool follows_header = columns->by_name && (columns->is_sure || columns->width == row->width);
    for (size_t column = 0; follows_header && column < columns->width; column++)
        if (columns->axis[column] >= 0 && row_has_number_at(row, column) &&
            (row->width >= columns->dims || columns->axis[0] >= 0))
            return true;
    return row_has_number_at(row, 0);
}

static ndlife_status check_names(const struct columns *columns, struct source *source) {
    unsigned uses[MOST_FIELDS] = {0};
    for (size_t column = 0; column < columns->width; column++) {
        int axis = columns->axis[column];
        if (axis >= 0 && uses[axis]++)
            return REFUSE_AT(source, columns->header_line, "the header names %s twice", axis_name((unsigned)axis).text);
    }
    for (unsigned axis = 0; axis < columns->dims; axis++)
        if (!uses[axis])
            return REFUSE_AT(source, columns->header_line, "the header names no %s column", axis_name(axis).text);
    return NDLIFE_OK;
}

ndlife_status columns_resolve(struct columns *columns, struct source *source, const struct row *first) {
    bool has_header = !first || columns->is_sure || columns->width == first->width;
    if (has_header && columns->by_name) {
        for (size_t column = columns->width; column < MOST_FIELDS; column++) columns->axis[column] = COLUMN_UNKNOWN;
        return check_names(columns, source);
    }
    if (!first || first->width > NDLIFE_MAX_DIMS) return REFUSE(source, "the row has too many fields for a cell");
    if (columns->by_name && columns->dims > 1 && columns->width < first->width)
        source_warn(source, columns->header_line,
                    "this names %zu columns, but the rows have %zu, and all are read as axes", columns->width,
                    first->width);
    size_t width = first->width - (has_header && columns->colours + 2 <= first->width ? columns->colours : 0);
    bool has_index = has_header && columns->axis[0] == COLUMN_IGNORED && first->width > MAX(columns->colours, 1);
    bool has_state = has_header && first->width > 1U + has_index && columns->axis[first->width - 1] == COLUMN_STATE;
    *columns = (struct columns){.width = first->width, .dims = (unsigned)width - has_index};
    for (size_t column = 0; column < first->width; column++)
        columns->axis[column] = column < width ? (int)column - has_index : COLUMN_IGNORED;
    if (has_index) columns->axis[0] = COLUMN_IGNORED;
    if (has_state) columns_end_with_state(columns);
    return NDLIFE_OK;
}

void columns_end_with_state(struct columns *columns) {
    columns->axis[columns->width - 1] = COLUMN_STATE;
    columns->dims--;
}

bool columns_are_plain(const struct columns *columns, const struct row *first) {
    for (size_t column = 0; column < columns->width; column++)
        if (columns->axis[column] != (column < columns->dims ? (int)column : COLUMN_STATE)) return false;
    return row_has_number_at(first, columns->width - 1);
}

static ndlife_status read_coordinate(struct source *source, const struct row *row, size_t column, int64_t *value) {
    struct span field = row_field(row, column);
    if (span_is_empty(field)) return REFUSE(source, "the coordinate in column %zu is missing", column + 1);
    enum number_kind kind = row_number(row, column, value);
    return kind == INTEGER ? NDLIFE_OK : REFUSE(source, "'%s' %s", excerpt_of(field).text, number_fault(kind));
}

/* A number in an unnamed column is refused, unless an earlier row had a label there. */
static ndlife_status skip_extra(struct columns *columns, struct source *source, const struct row *row, size_t column) {
    if (row_has_number_at(row, column))
        return REFUSE(
            source,
            "column %zu holds a number, but the header does not name it as an axis (x, y, z, w, x4...) or as state",
            column + 1);
    if (!span_is_empty(row_field(row, column)) && column < columns->width) columns->axis[column] = COLUMN_IGNORED;
    return NDLIFE_OK;
}

static void skip_named(struct columns *columns, struct source *source, const struct row *row, size_t column) {
    if (!row_has_number_at(row, column)) return;
    columns->axis[column] = COLUMN_IGNORED;
    source_warn(source, columns->header_line,
                "column %zu is ignored, since this line does not name it as an axis (x, y, z, w, x4...) or as state",
                column + 1);
}

/* A column of that name may instead hold only labels, such as "alive". */
static ndlife_status read_state(struct columns *columns, struct source *source, const struct row *row, size_t column,
                                int64_t *state) {
    struct span field = row_field(row, column);
    columns->has_numbered_states |= row_has_number_at(row, column) || !columns->by_name;
    if (!columns->has_numbered_states) {
        if (!columns->stateless_line) columns->stateless_line = source->line;
        return NDLIFE_OK;
    }
    if (columns->stateless_line)
        return REFUSE_AT(source, columns->stateless_line, "the state in column %zu is missing or is not a number",
                         column + 1);
    if (span_is_empty(field)) return REFUSE(source, "the state in column %zu is missing", column + 1);
    return read_coordinate(source, row, column, state);
}

static void warn_if_dead(struct columns *columns, struct source *source, struct span label) {
    if (columns->has_warned || !span_is_among(label, "false dead dying")) return;
    columns->has_warned = true;
    source_warn(source, source->line, "every row is read as a live cell, even one that says 'false' or 'dead'");
}

ndlife_status columns_read(struct columns *columns, struct source *source, const struct row *row, int64_t *cell) {
    if (!columns->by_name && row->width != columns->width) {
        int64_t first;
        if (columns->axis[0] >= 0) TRY(read_coordinate(source, row, 0, &first));
        return REFUSE(source, "the row has %zu field%s, but those before it have %zu", row->width,
                      row->width == 1 ? "" : "s", columns->width);
    }
    if (row->width > MOST_FIELDS) return REFUSE(source, "the row has more than %d fields", MOST_FIELDS);
    cell[columns->dims] = 1;
    for (size_t column = 0; column < MAX(row->width, columns->width); column++) {
        int axis = columns->axis[column];
        if (axis >= 0) TRY(read_coordinate(source, row, column, &cell[axis]));
        if (axis == COLUMN_STATE) TRY(read_state(columns, source, row, column, &cell[columns->dims]));
        if (axis == COLUMN_UNKNOWN) TRY(skip_extra(columns, source, row, column));
        if (axis == COLUMN_NAMED) skip_named(columns, source, row, column);
        if (axis < 0) warn_if_dead(columns, source, row_field(row, column));
    }
    return NDLIFE_OK;
}
