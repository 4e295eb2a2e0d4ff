/* Coordinate lists: a cell a line, as programs, spreadsheets and people write them. */
#include "formats/text/coordinates.h"

#include "formats/signature.h"
#include "formats/text/columns.h"
#include "formats/text/flat_list.h"
#include "formats/text/opening.h"
#include "formats/text/preamble.h"

/* ---- Reading ---- */

static bool detect_signature(struct span head) {
    struct span comment;
    return row_is_comment(span_take_until(&head, '\n'), &comment) && signature_take(&comment);
}

struct list_reader {
    struct source *source;
    struct sink *sink;
    struct signature stated;
    struct list_dialect dialect;
    char separator; /* 0 until the data begins */
    bool is_plain;
    struct preamble preamble;
    struct columns columns, remark;
    uint64_t first_data_line, rows, bits_seen; /* the OR of the coordinates, until it exceeds 1 */
    uint64_t last_title_line, colour_line;     /* the second is the last above the data to mention a colour */
    size_t numbers_ending_title;
    /* For each number of fields, the last line above the data that could be a damaged row with that many. */
    uint64_t damaged_line[MOST_FIELDS + 1];
};

static void note_remark(struct list_reader *list, struct span text) {
    columns_consider_remark(&list->remark, text, list->source->line);
    if (mentions_colour(text)) list->colour_line = list->source->line;
}

static ndlife_status read_comment(struct list_reader *list, struct span comment) {
    if (signature_take(&comment)) return signature_read(&list->stated, comment, list->source, list->sink);
    if (list->dialect.read_comment) TRY(list->dialect.read_comment(list->source, list->sink, comment));
    if (!list->separator) {
        struct row row;
        row_split(&row, comment, 0);
        columns_consider_header(&list->columns, &row, list->source->line, true);
        note_remark(list, comment);
    }
    return source_skip_line(list->source);
}

/* Whether the fields from this one on are 0, 1, 2..., as pandas heads columns that have no names. */
static bool numbers_columns(const struct row *row, size_t first) {
    int64_t number;
    for (size_t column = first; column < row->width; column++)
        if (!span_has_only(row_field(row, column), "0123456789") || row_number(row, column, &number) != INTEGER ||
            (size_t)number != column - first)
            return false;
    return row->separator != ' ' && row->width > first + 1;
}

static void skip_title(struct list_reader *list, const struct row *row, struct span text) {
    uint64_t line = list->last_title_line = list->source->line;
    size_t end = MIN(row->width, (size_t)MOST_FIELDS), start = end;
    while (start && row_has_number_at(row, start - 1)) start--;
    list->numbers_ending_title = end - start;
    bool heads_index = !list->columns.is_sure && span_is_empty(row->fields[0]) && numbers_columns(row, 1);
    if (heads_index) {
        list->numbers_ending_title = 0;
        source_warn(list->source, line, "read as the header that pandas writes, so the first column is an index");
    }
    note_remark(list, text);
    bool is_remark =
        list->remark.header_line == line && (is_among(*span_trim(text).at, "/%!") || span_has_any(text, ":"));
    if (row_looks_like_data(row) && !heads_index)
        list->damaged_line[MIN(row->width, (size_t)MOST_FIELDS)] = line;
    else if (!is_remark)
        columns_consider_header(&list->columns, row, line, false);
}

/* Lines above a definite header are never data. */
static uint64_t sure_header_line(const struct list_reader *list) {
    return list->columns.is_sure ? list->columns.header_line : 0;
}

static ndlife_status check_titles_of_width(struct list_reader *list, size_t width) {
    if (list->damaged_line[width] <= sure_header_line(list)) return NDLIFE_OK;
    return REFUSE_AT(list->source, list->damaged_line[width],
                     "a coordinate in this row is missing or is not a number (if it is a title, put # before it)");
}

static bool looks_like_bitmap_row(const struct row *row) {
    struct span field = row->fields[0];
    if (span_is_empty(field)) return false;
    bool is_round = span_has_only((struct span){field.at + 1, field.end}, "0") && *field.at == '1';
    return row->width == 1 && span_length(field) > 2 && !is_round && span_has_only(field, "01");
}

/* Without a header, only the signature can tell a last column of states from another axis. */
static ndlife_status find_unnamed_states(struct list_reader *list) {
    struct columns *columns = &list->columns;
    if (columns->by_name || !list->stated.dims || columns->dims != list->stated.dims + 1) return NDLIFE_OK;
    bool has_dying_states;
    list->sink->dims = list->stated.dims;
    TRY(sink_rule_has_dying_states(list->sink, list->source, &has_dying_states));
    if (has_dying_states && columns->axis[columns->width - 1] >= 0) columns_end_with_state(columns);
    return NDLIFE_OK;
}

/* Whether nothing but the rows themselves says what the columns are. */
static bool is_unexplained(const struct list_reader *list) {
    return !list->stated.dims && !list->columns.by_name;
}

static ndlife_status begin_data(struct list_reader *list, const struct row *first) {
    struct source *source = list->source;
    TRY(columns_resolve(&list->columns, source, first));
    TRY(check_titles_of_width(list, list->columns.width));
    TRY(find_unnamed_states(list));
    if (is_unexplained(list) && list->colour_line && list->columns.dims == first->width && first->width > 3)
        source_warn(source, list->colour_line,
                    "this mentions a colour, but all %zu columns are read as axes; a header such as # x y z colour "
                    "leaves it out",
                    first->width);
    if (is_unexplained(list) && looks_like_bitmap_row(first))
        source_warn(source, source->line,
                    "read as a 1D coordinate; if it is a row of a drawing, use . and # in place of 0 and 1");
    if (list->columns.dims > 1 && list->numbers_ending_title == list->columns.dims)
        source_warn(source, list->last_title_line,
                    "read as a title; if it ends in a cell, give that a line of its own");
    if (list->stated.dims && list->stated.dims != list->columns.dims)
        return REFUSE(source, "the file states dims=%u, but its cells have %u coordinates", list->stated.dims,
                      list->columns.dims);
    list->first_data_line = source->line;
    list->separator = first->separator;
    list->is_plain = columns_are_plain(&list->columns, first);
    list->sink->dims = list->columns.dims;
    return sink_begin(list->sink);
}

/* The fast path, for a line of nothing but short integers with single separators. */
static bool parse_plain_row(struct span line, char separator, size_t width, int64_t *cell) {
    enum { SAFE_DIGITS = 18 };
    const char *at = line.at;
    for (size_t axis = 0; axis < width; axis++) {
        if (axis && (at == line.end || *at++ != separator)) return false;
        bool negative = at < line.end && *at == '-';
        const char *digits = at += negative;
        uint64_t value = 0;
        for (; at < line.end && is_digit(*at); at++) value = value * 10 + (uint64_t)(*at - '0');
        if (at == digits || at - digits > SAFE_DIGITS) return false;
        cell[axis] = negative ? -(int64_t)value : (int64_t)value;
    }
    return at == line.end;
}

/* The state follows the coordinates. */
static ndlife_status put_cell(struct list_reader *list, const int64_t *cell) {
    list->rows++;
    for (unsigned axis = 0; list->bits_seen <= 1 && axis < list->sink->dims; axis++)
        list->bits_seen |= (uint64_t)cell[axis];
    unsigned state;
    if (cell[list->sink->dims] == 1) return sink_put(list->sink, cell);
    TRY(sink_state_of(list->sink, list->source, cell[list->sink->dims], &state));
    return sink_put_state(list->sink, cell, 1, state);
}

static ndlife_status read_flat_list(struct list_reader *list, struct span text) {
    list->separator = ' ';
    list->columns = (struct columns){0};
    TRY(columns_resolve(&list->columns, list->source, &(struct row){.width = list->sink->asked_dims}));
    return flat_list_read(list->source, list->sink, text, &list->rows);
}

/* A row that the header explains is a cell, whatever its width. */
static bool is_preamble(struct list_reader *list, const struct row *row) {
    const struct columns *columns = &list->columns;
    if (list->source->line > list->preamble.last_line || !row_has_number_at(row, 0)) return false;
    if (!columns->is_sure && !(columns->by_name && row->width >= columns->dims) && !list->stated.dims) return true;
    list->preamble.last_line = 0;
    return false;
}

/* Reads a row before the data has begun, and says whether it is the first cell. */
static ndlife_status find_first_cell(struct list_reader *list, const struct row *row, struct span text, bool *is_cell) {
    *is_cell = false;
    if (!list->stated.dims) columns_follow_remark(&list->columns, &list->remark, list->source, row);
    if (is_preamble(list, row)) return NDLIFE_OK;
    if (!columns_begin_at(&list->columns, row)) {
        skip_title(list, row, text);
        return NDLIFE_OK;
    }
    if (list->preamble.has_one_row && is_unexplained(list) && may_be_flat_list(list->sink, row)) {
        if (list->sink->asked_dims > 1 && row->width % list->sink->asked_dims == 0) return read_flat_list(list, text);
        TRY(flat_list_doubt(list->source, list->sink, row));
    }
    bool has_header = list->columns.width == row->width;
    if (is_unexplained(list) && !has_header && !list->preamble.has_one_row && !list->preamble.last_line &&
        !span_has_any(text, "([{") && numbers_columns(row, 0))
        source_warn(
            list->source, list->source->line,
            "read as a cell; if it is the header that pandas writes, save with header=False or name the columns");
    *is_cell = true;
    return begin_data(list, row);
}

static ndlife_status read_row(struct list_reader *list, struct span text) {
    struct row row;
    row_split(&row, text, (char)(list->separator ? list->separator : list->dialect.separator));
    if (!row.width && list->separator && list->columns.width == 1 && span_has_any(text, "(["))
        return REFUSE(list->source, "a cell's coordinates must be on one line, as in [1, 2]");
    if (!row.width) return NDLIFE_OK;
    bool is_cell = true;
    if (!list->separator) TRY(find_first_cell(list, &row, text, &is_cell));
    if (!is_cell) return NDLIFE_OK;
    int64_t cell[NDLIFE_MAX_DIMS + 1] = {0};
    TRY(columns_read(&list->columns, list->source, &row, cell));
    return put_cell(list, cell);
}

static ndlife_status read_any_line(struct list_reader *list, struct span line) {
    struct span comment;
    if (row_is_comment(line, &comment)) return read_comment(list, comment);
    TRY(source_expect_whole_line(list->source));
    if (is_code_fence(line)) return NDLIFE_OK;
    if (!list->separator) line = row_from_open_list(line);
    while (!span_is_empty(line)) TRY(read_row(list, row_take(&line)));
    return NDLIFE_OK;
}

/* A smaller table of 0 and 1 is just as likely to be a list of cells. */
static void warn_if_grid(const struct list_reader *list) {
    enum { LEAST_SIDE = 3 };
    if (list->bits_seen > 1 || !is_unexplained(list)) return;
    if (list->columns.dims >= LEAST_SIDE && list->rows >= LEAST_SIDE)
        source_warn(list->source, list->first_data_line,
                    "each row of 0 and 1 is read as one cell's coordinates; a drawing needs . and # in their place");
}

static ndlife_status finish_without_cells(struct list_reader *list) {
    for (size_t width = 1; width <= MOST_FIELDS; width++) TRY(check_titles_of_width(list, width));
    if (list->columns.is_sure) TRY(columns_resolve(&list->columns, list->source, NULL));
    list->sink->dims = list->stated.dims ? list->stated.dims : list->columns.is_sure ? list->columns.dims : 0;
    if (list->sink->dims && list->last_title_line <= sure_header_line(list)) return sink_begin(list->sink);
    return REFUSE(list->source, "no cells: expected a drawing of . and #, RLE, or a row of integers for each cell");
}

ndlife_status list_read(struct source *source, struct sink *sink, struct list_dialect dialect) {
    struct list_reader list = {.source = source, .sink = sink, .stated.dims = dialect.dims, .dialect = dialect};
    int64_t cell[NDLIFE_MAX_DIMS + 1] = {0};
    if (!dialect.dims) TRY(preamble_find(source, &list.preamble));
    for (struct span line; source_next(source, &line);) {
        if (list.is_plain) cell[sink->dims] = 1;
        bool is_plain = list.is_plain && parse_plain_row(line, list.separator, list.columns.width, cell);
        TRY(is_plain ? put_cell(&list, cell) : read_any_line(&list, line));
    }
    TRY(source->status);
    if (!list.separator) return finish_without_cells(&list);
    if (list.first_data_line) warn_if_grid(&list);
    return preamble_check(&list.preamble, source, list.rows);
}

static ndlife_status read_list(struct source *source, struct sink *sink) {
    return list_read(source, sink, (struct list_dialect){0});
}

/* ---- Writing ---- */

struct list_writer {
    struct stream *stream;
    unsigned dims;
    char separator;
    bool has_states;
};

static ndlife_status write_cells(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    const struct list_writer list = *(struct list_writer *)user;
    for (size_t i = 0; i < count; i++) {
        char *out = stream_reserve(list.stream, (size_t)(list.dims + 1) * (LONGEST_INTEGER + 1));
        for (unsigned axis = 0; axis < list.dims; axis++) {
            out = put_signed(out, *cells++);
            *out++ = list.separator;
        }
        if (list.has_states) out = put_unsigned(out, states[i]) + 1;
        out[-1] = '\n';
        stream_advance(list.stream, out);
    }
    return list.stream->status;
}

ndlife_status list_write(struct stream *stream, const struct pattern *pattern, char separator, bool has_states) {
    struct list_writer list = {stream, pattern->dims, separator, has_states};
    return cursor_drain_states(pattern->cursor, write_cells, &list);
}

static ndlife_status write_txt(struct stream *stream, const struct pattern *pattern) {
    signature_write(stream, "# ", pattern);
    stream_text(stream, "\n");
    return list_write(stream, pattern, ' ', pattern_has_states(pattern));
}

/* No comment line, which spreadsheets and data frames would take for data. */
static ndlife_status write_csv(struct stream *stream, const struct pattern *pattern) {
    for (unsigned axis = 0; axis < pattern->dims; axis++)
        stream_print(stream, "%s%s", axis ? "," : "", axis_name(axis).text);
    stream_text(stream, pattern_has_states(pattern) ? ",state\n" : "\n");
    return list_write(stream, pattern, ',', pattern_has_states(pattern));
}

const struct format txt_format = {.name = "txt",
                                  .title = "coordinate list",
                                  .extensions = "txt",
                                  .detect = detect_signature,
                                  .read = read_list,
                                  .write = write_txt,
                                  .least_bytes_per_axis = 2,
                                  .holds_generation = true};

const struct format csv_format = {.name = "csv",
                                  .title = "CSV",
                                  .extensions = "csv",
                                  .read = read_list,
                                  .write = write_csv,
                                  .least_bytes_per_axis = 2,
                                  .holds_only_cells = true};
