/* Plaintext drawings and `.#` grids: a line a row, a character a cell. */
#include "base/stage.h"
#include "formats/format.h"

#define LIVE_MARKS "Oo*#"
#define ROW_CHARACTERS LIVE_MARKS ". \t"

/* "# glider" or "#N glider". A row with a slip in it, such as "#..x#", is no comment. */
static bool is_hash_comment(struct span line) {
    struct span first = span_take_word(&line);
    return span_starts(first, "#") && !span_has_any(first, ".") && !span_has_only(line, ROW_CHARACTERS);
}

static bool opens_with_number(struct span line) {
    line = span_skip(line, "([{\"'+- ");
    return !span_is_empty(line) && is_digit(*line.at);
}

static bool detect_drawing(struct span head) {
    bool has_row = false, has_sure_row = false, has_other_text = false;
    while (!span_is_empty(head)) {
        struct span line = span_trim(span_take_until(&head, '\n'));
        if (span_is_empty(line) || is_code_fence(line)) continue;
        if (*line.at == '!') {
            has_row = true;
        } else if (span_has_only(line, ROW_CHARACTERS)) {
            /* Rows of one mark could be rules under a title, or empty comments. */
            if (span_has_any(line, ".") && span_has_any(line, LIVE_MARKS) && !span_starts(line, "# ")) return true;
            has_row = true;
            has_sure_row |= *line.at != '#';
        } else if (opens_with_number(line)) {
            return false;
        } else {
            has_other_text = true;
        }
    }
    return has_sure_row || (has_row && !has_other_text);
}

struct drawing {
    struct source *source;
    struct sink *sink;
    int64_t x, y;
    bool has_rows;

    /* The indentation that all rows share is known only at the end, or when it falls to 0. Until then cells wait. */
    int64_t indent;
    struct stage waiting;

    int64_t row_marks, last_mark;
    bool row_has_dot, row_has_gap, warned_of_gaps;
};

static ndlife_status put_unindented(void *user, const int64_t *cells, size_t count) {
    struct drawing *drawing = user;
    for (size_t i = 0; i < count; i++)
        TRY(sink_put_xy(drawing->sink, cells[2 * i] - drawing->indent, cells[2 * i + 1]));
    return NDLIFE_OK;
}

static ndlife_status read_marks(struct drawing *drawing, struct span piece) {
    for (const char *at = piece.at; at < piece.end; at++, drawing->x++) {
        if (*at == ' ' || *at == '\t') continue;
        drawing->indent = MIN(drawing->indent, drawing->x);
        drawing->row_has_gap |= drawing->row_marks++ && drawing->x > drawing->last_mark + 1;
        drawing->last_mark = drawing->x;
        if (*at == '.')
            drawing->row_has_dot = true;
        else if (!is_among(*at, LIVE_MARKS))
            return REFUSE(
                drawing->source,
                "'%s' is not a cell: a drawing has . for dead and O, o, * or # for live, and ! before a comment",
                excerpt_of((struct span){at, at + 1}).text);
        else if (drawing->indent)
            TRY(stage_add(&drawing->waiting, (int64_t[]){drawing->x, drawing->y}, 1));
        else
            TRY(sink_put_xy(drawing->sink, drawing->x, drawing->y));
    }
    return NDLIFE_OK;
}

static void end_row(struct drawing *drawing) {
    if (drawing->row_has_dot && drawing->row_has_gap && !drawing->warned_of_gaps) {
        source_warn(drawing->source, drawing->source->line, "blanks inside a row count as dead cells, as dots do");
        drawing->warned_of_gaps = true;
    }
    drawing->has_rows |= drawing->row_marks > 0;
    drawing->y += drawing->has_rows;
    drawing->x = drawing->row_marks = 0;
    drawing->row_has_dot = drawing->row_has_gap = false;
}

static bool takes_no_row(const struct drawing *drawing, struct span line) {
    return span_starts(span_trim(line), "!") || is_code_fence(line) || (!drawing->has_rows && is_hash_comment(line));
}

static ndlife_status read_rows(struct drawing *drawing) {
    struct source *source = drawing->source;
    for (struct span piece; source_next(source, &piece);) {
        if (source->starts_line && takes_no_row(drawing, piece)) {
            TRY(source_skip_line(source));
            continue;
        }
        TRY(read_marks(drawing, piece));
        if (source->ends_line) end_row(drawing);
    }
    TRY(source->status);
    return stage_replay(&drawing->waiting, put_unindented, drawing);
}

static ndlife_status read_drawing(struct source *source, struct sink *sink) {
    sink->dims = 2;
    TRY(sink_begin(sink));
    struct drawing drawing = {
        .source = source, .sink = sink, .indent = INT64_MAX, .waiting = {.context = source->context, .dims = 2}};
    ndlife_status status = read_rows(&drawing);
    stage_empty(&drawing.waiting);
    return status;
}

const struct format drawing_format = {.name = "cells",
                                      .title = "plaintext drawing",
                                      .extensions = "cells grid",
                                      .detect = detect_drawing,
                                      .read = read_drawing,
                                      .only_dims = 2};
