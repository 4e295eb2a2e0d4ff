/* Plaintext drawings and `.#` grids: a line a row, a character a cell, and perhaps a heading above each layer. */
#include "formats/text/drawing.h"

#include "base/strip_log.h"
#include "formats/signature.h"
#include "formats/text/layer.h"
#include "formats/text/legend.h"
#include "formats/text/marks.h"
#include "formats/text/opening.h"

#include <inttypes.h>
#include <string.h>

/* ---- Reading ---- */

static bool guess_drawing(struct span head) {
    return legend_of(head).is_drawing;
}

struct drawing {
    struct source *source;
    struct sink *sink;
    struct signature stated;
    uint64_t stated_line;
    uint64_t size_line; /* 0 if no size stands above the rows */
    int64_t sizes[2];
    struct legend legend;
    bool has_layers;
    struct layer layer, first_layer;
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

/* `cell` counts x and y from the drawing's corner. */
static ndlife_status put_mask(struct drawing *drawing, const int64_t *cell, int64_t indent, uint64_t mask,
                              unsigned state) {
    wide position[NDLIFE_MAX_DIMS];
    position[0] = (wide)drawing->stated.position[0] + cell[0] - indent;
    position[1] = (wide)drawing->stated.position[1] + cell[1];
    for (unsigned axis = 2; axis < drawing->sink->dims; axis++) position[axis] = cell[axis];
    return sink_put_wide(drawing->sink, drawing->source, position, mask, state);
}

static ndlife_status put_unindented(void *user, const struct strips *strips) {
    struct drawing *drawing = user;
    FOR_EACH_STRIP (strip, strips)
        TRY(put_mask(drawing, strip, drawing->indent, strip_mask(strip, strips->dims), strips->decay + 1));
    return NDLIFE_OK;
}

static ndlife_status put_or_hold(struct drawing *drawing, int64_t x, uint64_t mask, unsigned state) {
    if (!mask || !state) return NDLIFE_OK;
    unsigned dims = drawing->waiting.dims = drawing->sink->dims;
    int first = __builtin_ctzll(mask);
    int64_t strip[NDLIFE_MAX_DIMS + 1];
    strip[0] = x + first;
    strip[1] = drawing->y;
    for (unsigned axis = 2; axis < dims; axis++) strip[axis] = drawing->layer.at[axis];
    strip[dims] = (int64_t)(mask >> first);
    if (!drawing->indent) return put_mask(drawing, strip, 0, mask >> first, state);
    return strip_log_add(&drawing->waiting, &(struct strips){dims, 1, strip, state - 1});
}

static ndlife_status read_state(struct drawing *drawing, const char *mark, unsigned *state) {
    static const char marks[] = STATE_MARKS;
    bool has_letters = drawing->legend.kind == ALL_STATES;
    const char *found = has_letters || is_digit(*mark) ? memchr(marks, *mark, sizeof marks - 1) : NULL;
    if (found) return sink_state_of(drawing->sink, drawing->source, found - marks, state);
    if (has_letters && *mark == '+')
        return REFUSE(drawing->source, "'+' stands for any state above %zu; a .rle or .txt file keeps those",
                      strlen(marks) - 1);
    return REFUSE(drawing->source,
                  "'%s' is not a cell: a drawing has . for dead and O, o, * or # for live, and ! before a comment",
                  excerpt_of((struct span){mark, mark + 1}).text);
}

/* Takes the marks up to the next blank or other character, or the mark of one dying cell. */
static ndlife_status read_word(struct drawing *drawing, struct span *rest) {
    struct span word = {rest->at, rest->at};
    while (word.end < rest->end && (is_live_mark(*word.end) | (*word.end == '.'))) word.end++;
    unsigned state = 0;
    if (span_is_empty(word)) TRY(read_state(drawing, word.end++, &state));
    rest->at = word.end;
    int64_t x = drawing->x;
    drawing->indent = MIN(drawing->indent, x);
    drawing->row_has_gap |= drawing->marks_end && x > drawing->marks_end;
    drawing->row_has_dot |= span_has_any(word, ".");
    drawing->marks_end = drawing->x = x + (int64_t)span_length(word);
    TRY(put_or_hold(drawing, x, 1, state));
    for (; !span_is_empty(word); x += 64) TRY(put_or_hold(drawing, x, take_marks(&word), 1));
    return NDLIFE_OK;
}

static ndlife_status begin_cells(struct drawing *drawing) {
    struct source *source = drawing->source;
    const struct legend *legend = &drawing->legend;
    unsigned dims = drawing->sink->dims = MAX(drawing->layer.dims, drawing->stated.dims == 1 ? 1 : 2);
    if (drawing->stated.dims && drawing->stated.dims != dims)
        return REFUSE_AT(source, drawing->stated_line, "the file states dims=%u, but its drawing has %u",
                         drawing->stated.dims, dims);
    if (legend->kind == UNDECIDED)
        return REFUSE(source, "the drawing has '%s' and '%s', and either could be the live one; use . for dead cells",
                      excerpt_of(span_of(legend->live.text)).text, excerpt_of(span_of(legend->dead.text)).text);
    if (legend->kind == BITS)
        source_warn(source, source->line,
                    "read as a drawing in 0 and 1; if the rows are 1D coordinates, name the format txt");
    return sink_begin(drawing->sink);
}

static ndlife_status read_marks(struct drawing *drawing, struct span piece) {
    if (!sink_has_begun(drawing->sink) && !span_has_only(piece, " \t")) TRY(begin_cells(drawing));
    for (;;) {
        struct span rest = span_skip(piece, " \t");
        drawing->x += rest.at - piece.at;
        if (span_is_empty(rest)) return NDLIFE_OK;
        if (drawing->y && drawing->sink->dims == 1)
            return REFUSE_AT(drawing->source, drawing->stated_line, "the file states dims=1, but its drawing has 2");
        TRY(read_word(drawing, &rest));
        piece = rest;
    }
}

/* Reads a row that is drawn in the legend's pair, by turning it into the usual marks. */
static ndlife_status read_glyphs(struct drawing *drawing, struct span piece) {
    const struct legend *legend = &drawing->legend;
    while (!span_is_empty(piece)) {
        char marks[1024], *end = marks;
        for (; end < marks + sizeof marks && !span_is_empty(piece); end++) {
            struct glyph glyph = take_glyph(&piece);
            *end = (char)(!memcmp(&glyph, &legend->live, sizeof glyph)   ? '#'
                          : !memcmp(&glyph, &legend->dead, sizeof glyph) ? '.'
                                                                         : ' ');
            if (*end == ' ' && !is_among(*glyph.text, " \t"))
                return REFUSE(drawing->source, "'%s' is not a cell: this drawing has '%s' for dead and '%s' for live",
                              excerpt_of(span_of(glyph.text)).text,
                              excerpt_of(span_of(*legend->dead.text ? legend->dead.text : " ")).text,
                              excerpt_of(span_of(legend->live.text)).text);
        }
        TRY(read_marks(drawing, (struct span){marks, end}));
    }
    return NDLIFE_OK;
}

static void end_row(struct drawing *drawing) {
    if (drawing->row_has_dot && drawing->row_has_gap && !drawing->warned_of_gaps) {
        source_warn(drawing->source, drawing->source->line, "blanks inside a row count as dead cells, as dots do");
        drawing->warned_of_gaps = true;
    }
    drawing->has_rows |= drawing->marks_end > 0;
    drawing->y += drawing->y || drawing->marks_end;
    drawing->width = MAX(drawing->width, drawing->marks_end);
    if (drawing->marks_end) drawing->height = MAX(drawing->height, drawing->y);
    drawing->x = drawing->marks_end = 0;
    drawing->row_has_dot = drawing->row_has_gap = false;
}

/* Generations that were pasted together show by a heading that comes again. */
static ndlife_status open_layer(struct drawing *drawing, const struct layer *layer) {
    struct source *source = drawing->source;
    if (!drawing->layer.dims && drawing->has_rows)
        return REFUSE(source, "the rows above this first heading of a layer have none");
    if (drawing->layer.dims && layer->named != drawing->layer.named)
        return REFUSE(source, "this layer's heading names other axes than the one before");
    if (!drawing->layer.dims)
        drawing->first_layer = *layer;
    else if (!memcmp(layer->at, drawing->layer.at, sizeof layer->at) ||
             !memcmp(layer->at, drawing->first_layer.at, sizeof layer->at))
        return REFUSE(source, "this layer was drawn before; a file holds one generation");
    drawing->layer = *layer;
    drawing->y = 0;
    return NDLIFE_OK;
}

static bool is_above_rows(const struct drawing *drawing, struct span line) {
    if (drawing->source->line <= drawing->legend.lines_above) return true;
    return !drawing->has_rows && drawing->legend.kind == USUAL_MARKS && is_drawing_title(line);
}

static void note_size(struct drawing *drawing, struct span line) {
    drawing->size_line = drawing->source->line;
    for (; !span_is_empty(line); line = span_skip(line, "x, \t")) {
        drawing->sizes[1] = drawing->sizes[0];
        parse_number(span_take_digits(&line), false, &drawing->sizes[0]);
    }
}

static ndlife_status read_comment(struct drawing *drawing, struct span line) {
    line = span_trim(line);
    drawing->has_title |= !span_is_empty(line) && *line.at != '!' && !is_code_fence(line);
    if (opens_with_number(line) && span_has_only(line, "0123456789x, \t")) note_size(drawing, line);
    line = span_skip(line, "!# \t");
    if (!signature_take(&line)) return source_skip_line(drawing->source);
    TRY(signature_read(&drawing->stated, line, drawing->source, drawing->sink));
    drawing->stated_line = drawing->source->line;
    drawing->sink->is_unplaced = !drawing->stated.has_position;
    return NDLIFE_OK;
}

static ndlife_status read_piece(struct drawing *drawing, struct span piece) {
    struct source *source = drawing->source;
    struct layer layer;
    if (source->starts_line && source->ends_line && drawing->has_layers && layer_parse(piece, &layer))
        return open_layer(drawing, &layer);
    if (source->starts_line &&
        (span_starts(span_trim(piece), "!") || is_code_fence(piece) || is_above_rows(drawing, piece)))
        return read_comment(drawing, piece);
    bool is_pair = drawing->legend.kind != USUAL_MARKS && drawing->legend.kind != ALL_STATES;
    TRY(is_pair ? read_glyphs(drawing, piece) : read_marks(drawing, piece));
    if (source->ends_line) end_row(drawing);
    return NDLIFE_OK;
}

static ndlife_status read_rows(struct drawing *drawing) {
    struct source *source = drawing->source;
    for (struct span piece; source_next(source, &piece);) TRY(read_piece(drawing, piece));
    TRY(source->status);
    if (drawing->has_title && !drawing->has_rows) return REFUSE(source, "no cells: the text has no row of . and #");
    if (!sink_has_begun(drawing->sink)) return begin_cells(drawing);
    if (drawing->size_line && drawing->sizes[0] != drawing->height && drawing->sizes[1] != drawing->height)
        source_warn(source, drawing->size_line, "skipped as a size, though the drawing has %" PRId64 " rows",
                    drawing->height);
    drawing->sink->size[0] = (uint64_t)MAX(drawing->width - drawing->indent, 0);
    drawing->sink->size[1] = (uint64_t)drawing->height;
    return strip_log_replay(&drawing->waiting, put_unindented, drawing);
}

ndlife_status drawing_read(struct source *source, struct sink *sink) {
    struct span head;
    TRY(source_peek(source, &head));
    struct legend legend = legend_of(head);
    if (legend.kind == BITS && sink->asked_dims == 1) return txt_format.read(source, sink);
    sink->is_unplaced = sink->has_placed_layers = true;
    struct drawing drawing = {.source = source,
                              .sink = sink,
                              .legend = legend,
                              .has_layers = has_layers(head),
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
                                      .guess = guess_drawing,
                                      .read = drawing_read,
                                      .write = write_drawing,
                                      .only_dims = 2,
                                      .holds_generation = true,
                                      .holds_only_live_cells = true};
