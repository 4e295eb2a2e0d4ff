/* Plaintext drawings and `.#` grids: a line a row, a character a cell. */
#include "base/strip_log.h"
#include "formats/signature.h"
#include "formats/text/marks.h"
#include "formats/text/opening.h"

#include <inttypes.h>
#include <string.h>

#define ROW_CHARACTERS LIVE_MARKS ". \t"

/* ---- Reading ---- */

/* "# glider" or "#N glider". A row with a typing error, such as "#..x#", is not a comment. */
static bool is_hash_comment(struct span line) {
    struct span first = span_take_word(&line);
    return span_starts(first, "#") && !span_has_any(first, ".") && !span_has_only(line, ROW_CHARACTERS);
}

/* A title is mostly letters, other than those that people draw with. A row with a typing error is not one. */
static bool is_title(struct span line) {
    size_t letters = 0, marks = 0;
    for (const char *at = line.at; at < line.end; at++) {
        letters += !is_among(*at, "OoXx") && ((*at | ' ') >= 'a' && (*at | ' ') <= 'z');
        marks += is_among(*at, ".*#");
    }
    return letters >= 3 && letters > marks;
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
            /* A row of one repeated mark could be a line under a title, or an empty comment. */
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
    struct signature stated;
    int64_t x, y;
    int64_t width, height; /* up to the last marks, dead or live */
    bool has_rows, has_title;

    /* The indentation that all rows share is known only at the end, or once it is 0. Until then cells go to `waiting`.
     */
    int64_t indent;
    struct strip_log waiting;

    int64_t marks_end; /* the x after this row's latest mark; 0 if it has none yet */
    bool row_has_dot, row_has_gap, warned_of_gaps;
};

static ndlife_status put_mask(struct drawing *drawing, int64_t x, int64_t y, uint64_t mask) {
    const int64_t *corner = drawing->stated.position;
    return sink_put_wide(drawing->sink, drawing->source, (wide[]){(wide)corner[0] + x, (wide)corner[1] + y}, mask, 1);
}

static ndlife_status put_unindented(void *user, const struct strips *strips) {
    struct drawing *drawing = user;
    FOR_EACH_STRIP (strip, strips) TRY(put_mask(drawing, strip[0] - drawing->indent, strip[1], strip_mask(strip, 2)));
    return NDLIFE_OK;
}

static ndlife_status put_or_hold(struct drawing *drawing, int64_t x, uint64_t mask) {
    if (!mask) return NDLIFE_OK;
    if (!drawing->indent) return put_mask(drawing, x, drawing->y, mask);
    int first = __builtin_ctzll(mask);
    return strip_log_add(&drawing->waiting,
                         &(struct strips){2, 1, (int64_t[]){x + first, drawing->y, (int64_t)(mask >> first)}, 0});
}

/* Takes the marks up to the next blank or stray character. */
static ndlife_status read_word(struct drawing *drawing, struct span *rest) {
    struct span word = {rest->at, rest->at};
    while (word.end < rest->end && (is_live_mark(*word.end) | (*word.end == '.'))) word.end++;
    if (span_is_empty(word))
        return REFUSE(drawing->source,
                      "'%s' is not a cell: a drawing has . for dead and O, o, * or # for live, and ! before a comment",
                      excerpt_of((struct span){word.at, word.at + 1}).text);
    rest->at = word.end;
    int64_t x = drawing->x;
    drawing->indent = MIN(drawing->indent, x);
    drawing->row_has_gap |= drawing->marks_end && x > drawing->marks_end;
    drawing->row_has_dot |= span_has_any(word, ".");
    drawing->marks_end = drawing->x = x + (int64_t)span_length(word);
    for (; !span_is_empty(word); x += 64) TRY(put_or_hold(drawing, x, take_marks(&word)));
    return NDLIFE_OK;
}

static ndlife_status read_marks(struct drawing *drawing, struct span piece) {
    if (!sink_has_begun(drawing->sink) && !span_has_only(piece, " \t")) TRY(sink_begin(drawing->sink));
    for (;;) {
        struct span rest = span_skip(piece, " \t");
        drawing->x += rest.at - piece.at;
        if (span_is_empty(rest)) return NDLIFE_OK;
        TRY(read_word(drawing, &rest));
        piece = rest;
    }
}

static void end_row(struct drawing *drawing) {
    if (drawing->row_has_dot && drawing->row_has_gap && !drawing->warned_of_gaps) {
        source_warn(drawing->source, drawing->source->line, "blanks inside a row count as dead cells, as dots do");
        drawing->warned_of_gaps = true;
    }
    drawing->has_rows |= drawing->marks_end > 0;
    drawing->y += drawing->has_rows;
    drawing->width = MAX(drawing->width, drawing->marks_end);
    if (drawing->marks_end) drawing->height = drawing->y;
    drawing->x = drawing->marks_end = 0;
    drawing->row_has_dot = drawing->row_has_gap = false;
}

static bool is_comment_or_title(const struct drawing *drawing, struct span line) {
    return span_starts(span_trim(line), "!") || is_code_fence(line) ||
           (!drawing->has_rows && (is_hash_comment(line) || is_title(line)));
}

static ndlife_status read_comment(struct drawing *drawing, struct span line) {
    drawing->has_title |= !span_starts(span_trim(line), "!") && !is_code_fence(line);
    line = span_skip(line, "!# \t");
    if (!signature_take(&line)) return source_skip_line(drawing->source);
    TRY(signature_read(&drawing->stated, line, drawing->source, drawing->sink));
    drawing->sink->is_unplaced = !drawing->stated.has_position;
    if (drawing->stated.dims == 2) return NDLIFE_OK;
    return REFUSE(drawing->source, "the file states dims=%u, but a drawing has 2", drawing->stated.dims);
}

static ndlife_status read_rows(struct drawing *drawing) {
    struct source *source = drawing->source;
    for (struct span piece; source_next(source, &piece);) {
        if (source->starts_line && is_comment_or_title(drawing, piece)) {
            TRY(read_comment(drawing, piece));
            continue;
        }
        TRY(read_marks(drawing, piece));
        if (source->ends_line) end_row(drawing);
    }
    TRY(source->status);
    if (drawing->has_title && !drawing->has_rows) return REFUSE(source, "no cells: the text has no row of . and #");
    if (!sink_has_begun(drawing->sink)) return sink_begin(drawing->sink);
    drawing->sink->size[0] = (uint64_t)MAX(drawing->width - drawing->indent, 0);
    drawing->sink->size[1] = (uint64_t)drawing->height;
    return strip_log_replay(&drawing->waiting, put_unindented, drawing);
}

static ndlife_status read_drawing(struct source *source, struct sink *sink) {
    sink->dims = 2;
    sink->is_unplaced = true;
    struct drawing drawing = {.source = source,
                              .sink = sink,
                              .stated.dims = 2,
                              .indent = INT64_MAX,
                              .waiting = {.context = source->context, .dims = 2}};
    ndlife_status status = read_rows(&drawing);
    strip_log_empty(&drawing.waiting);
    return status;
}

/* ---- Writing ---- */

#define MOST_POSITIONS ((wide)1 << 32)
enum { LONGEST_GOLLY_ROW = 20000 };

struct drawing_writer {
    struct stream *stream;
    const int64_t *corner;
    int64_t x, y; /* from the corner */
};

static void write_repeated(struct stream *stream, char mark, int64_t count) {
    for (int64_t part; count && !stream->status; count -= part) {
        part = MIN(count, STREAM_BYTES / 16);
        char *out = stream_reserve(stream, (size_t)part);
        stream_advance(stream, (char *)memset(out, mark, (size_t)part) + part);
    }
}

/* A dead row gets a dot, since editors and other readers drop empty lines. */
static ndlife_status write_cells(void *user, const int64_t *cells, size_t count) {
    struct drawing_writer *writer = user;
    for (size_t i = 0; i < count; i++) {
        int64_t x = cells[2 * i] - writer->corner[0], y = cells[2 * i + 1] - writer->corner[1];
        for (; writer->y < y && !writer->stream->status; writer->y++, writer->x = 0)
            stream_text(writer->stream, writer->x ? "\n" : ".\n");
        write_repeated(writer->stream, '.', x - writer->x);
        stream_text(writer->stream, "O");
        writer->x = x + 1;
    }
    return writer->stream->status;
}

static ndlife_status check_size(struct stream *stream, const struct box *bounds) {
    wide width = (wide)bounds->max[0] - bounds->min[0] + 1, height = (wide)bounds->max[1] - bounds->min[1] + 1;
    if (width > LONGEST_ROW || width * height > MOST_POSITIONS)
        return FAIL(stream->context, NDLIFE_BAD_INPUT,
                    "%s: a drawing of %.0f by %.0f is too large (2^32 positions, 2^27 a row); RLE holds any size",
                    stream->name, (double)width, (double)height);
    if (width >= LONGEST_GOLLY_ROW)
        context_warn(stream->context, "%s: Golly misreads rows of %d cells or more", stream->name, LONGEST_GOLLY_ROW);
    return NDLIFE_OK;
}

static ndlife_status write_drawing(struct stream *stream, const struct pattern *pattern) {
    const struct box *bounds = &pattern->summary.bounds;
    if (pattern->summary.population) TRY(check_size(stream, bounds));
    signature_write(stream, "!", pattern);
    if (pattern->summary.population)
        stream_print(stream, " pos=%" PRId64 ",%" PRId64 "\n", bounds->min[0], bounds->min[1]);
    TRY(cursor_drain(pattern->cursor, write_cells, &(struct drawing_writer){stream, bounds->min, 0, 0}));
    stream_text(stream, "\n");
    return stream->status;
}

const struct format drawing_format = {.name = "cells",
                                      .title = "plaintext drawing",
                                      .extensions = "cells grid",
                                      .guess = detect_drawing,
                                      .read = read_drawing,
                                      .write = write_drawing,
                                      .only_dims = 2,
                                      .holds_generation = true,
                                      .holds_only_live_cells = true};
