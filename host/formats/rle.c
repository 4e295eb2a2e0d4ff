/* Two-state run-length encoding, with Golly's #CXRLE line for the position and generation. */
#include "formats/format.h"

#include <inttypes.h>

/* Positions pass int64 between live cells at its two ends. */
typedef __int128 wide;

/* ---- Detecting ---- */

static bool take_key(struct span *rest, const char *key) {
    struct span text = span_skip(*rest, " \t,");
    if (!span_has_any(text, "=") || !span_is_among(span_trim(span_take_until(&text, '=')), key)) return false;
    *rest = span_trim(text);
    return true;
}

static bool is_header(struct span line) {
    return take_key(&line, "x");
}

static bool is_comment(struct span line) {
    return span_starts(span_trim(line), "#") || is_code_fence(line);
}

/* Has something that a drawing or a row of numbers has not. */
static bool looks_like_body(struct span line) {
    bool has_end = span_has_any(line, "!");
    line = span_trim(span_take_until(&line, '!'));
    if (!span_has_only(line, "0123456789bo.A$ \t") || !span_has_any(line, "boA")) return false;
    return has_end || span_has_any(line, "$") || (span_has_any(line, "o") && span_has_any(line, "b0123456789"));
}

enum opening { NOT_RLE, WITH_HEADER, WITHOUT_HEADER };

static enum opening find_opening(struct span head) {
    bool has_cxrle = false, has_text = false;
    while (!span_is_empty(head)) {
        struct span line = span_trim(span_take_until(&head, '\n'));
        has_cxrle |= span_starts(line, "#CXRLE");
        if (span_is_empty(line) || is_comment(line)) continue;
        if (is_header(line)) return WITH_HEADER;
        if (!has_text && looks_like_body(line)) return WITHOUT_HEADER;
        /* A title may stand above a header, but not rows of numbers. */
        if (span_has_only(line, "0123456789+-.,; \t") && span_has_any(line, "0123456789")) break;
        has_text = true;
    }
    return has_cxrle ? WITHOUT_HEADER : NOT_RLE;
}

static bool detect_rle(struct span head) {
    return find_opening(head) != NOT_RLE;
}

/* ---- Reading ---- */

struct rle_reader {
    struct source *source;
    struct sink *sink;
    bool awaits_header, has_header, has_header_rule, in_body, ended;
    int64_t left, top, stated_height;
    wide x, y;
    int64_t count; /* negative until a digit comes */
    char last_tag;
};

static ndlife_status read_cxrle(struct rle_reader *rle, struct span rest) {
    while (!span_is_empty(rest)) {
        if (take_key(&rest, "Gen")) {
            TRY(sink_set_generation(rle->sink, rle->source, span_take_word(&rest)));
        } else if (take_key(&rest, "Pos")) {
            TRY(source_integer(rle->source, span_trim(span_take_until(&rest, ',')), "the x of Pos", &rle->left));
            TRY(source_integer(rle->source, span_take_word(&rest), "the y of Pos", &rle->top));
        } else {
            span_take_word(&rest);
        }
    }
    return NDLIFE_OK;
}

static ndlife_status read_comment(struct rle_reader *rle, struct span line) {
    enum { LONGEST_CXRLE = 1000 };
    if (span_take(&line, "#CXRLE")) {
        if (span_length(line) > LONGEST_CXRLE) return REFUSE(rle->source, "the #CXRLE line is too long");
        return read_cxrle(rle, line);
    }
    if (!rle->has_header_rule && (span_take(&line, "#r ") || span_take(&line, "#r\t")))
        return sink_set_rule(rle->sink, rle->source, line);
    return source_skip_line(rle->source);
}

static ndlife_status read_header(struct rle_reader *rle, struct span line) {
    TRY(source_expect_whole_line(rle->source));
    rle->has_header = true;
    rle->awaits_header = false;
    if (take_key(&line, "x")) line = span_skip(line, "-0123456789");
    if (take_key(&line, "y")) {
        line = span_skip(line, "-");
        parse_number(span_take_digits(&line), false, &rle->stated_height);
    }
    rle->has_header_rule = take_key(&line, "rule");
    if (rle->has_header_rule) return sink_set_rule(rle->sink, rle->source, line);
    line = span_skip(line, " \t,");
    if (span_is_empty(line)) return NDLIFE_OK;
    return REFUSE(rle->source, "unexpected '%s' in the header; it should read like 'x = 3, y = 3, rule = B3/S23'",
                  excerpt_of(line).text);
}

static ndlife_status put_run(struct rle_reader *rle, int64_t count) {
    /* No engine keeps a row in less than a byte a cell, so there is no need to fill the memory to find out. */
    if ((uint64_t)count > rle->source->context->memory_cap)
        return REFUSE(rle->source, "a run of %" PRId64 " live cells is more than the memory can hold", count);
    if (rle->x + count - 1 > INT64_MAX || rle->y > INT64_MAX)
        return REFUSE(rle->source, "a live cell lies beyond the signed 64-bit range of coordinates");
    int64_t x = (int64_t)rle->x, y = (int64_t)rle->y;
    for (int64_t i = 0; i < count; i++) TRY(sink_put_xy(rle->sink, x + i, y));
    rle->x += count;
    return NDLIFE_OK;
}

static ndlife_status refuse_tag(struct rle_reader *rle, char tag) {
    if ((tag >= 'A' && tag <= 'X') || (tag >= 'p' && tag <= 'w'))
        return REFUSE(rle->source, "'%c' marks a state beyond dead (b) and live (o); only two states are supported",
                      tag);
    return REFUSE(rle->source, "unexpected '%s' in RLE, which has counts, b, o, $ and a final !",
                  excerpt_of((struct span){&tag, &tag + 1}).text);
}

static ndlife_status read_item(struct rle_reader *rle, char tag) {
    bool has_count = rle->count >= 0, follows_prefix = !has_count && (rle->last_tag == 'x' || rle->last_tag == 'y');
    int64_t count = has_count ? rle->count : 1;
    if (!count) return REFUSE(rle->source, "a run count is 0");
    rle->count = -1;
    rle->last_tag = tag;
    switch (tag) {
    case 'b':
    case '.': rle->x += count; return NDLIFE_OK;
    case 'A': return follows_prefix ? refuse_tag(rle, tag) : put_run(rle, count);
    case 'o':
    case 'x':
    case 'y': return put_run(rle, count);
    case '$':
        rle->x = rle->left;
        rle->y += count;
        return NDLIFE_OK;
    case '!': rle->ended = true; return has_count ? REFUSE(rle->source, "a run count has no tag after it") : NDLIFE_OK;
    default: return refuse_tag(rle, tag);
    }
}

static ndlife_status read_items(struct rle_reader *rle, struct span piece) {
    for (const char *at = piece.at; at < piece.end && !rle->ended; at++) {
        if (is_digit(*at)) {
            if (__builtin_mul_overflow(MAX(rle->count, 0), 10, &rle->count) ||
                __builtin_add_overflow(rle->count, *at - '0', &rle->count))
                return REFUSE(rle->source, "a run count %s", number_fault(TOO_LARGE));
        } else if (*at != ' ' && *at != '\t') {
            TRY(read_item(rle, *at));
        }
    }
    return NDLIFE_OK;
}

static ndlife_status begin_body(struct rle_reader *rle) {
    rle->in_body = true;
    rle->x = rle->left;
    rle->y = rle->top;
    rle->sink->dims = 2;
    return sink_begin(rle->sink);
}

static ndlife_status read_piece(struct rle_reader *rle, struct span piece) {
    if (!rle->source->starts_line && rle->in_body) return read_items(rle, piece);
    piece = span_trim(piece);
    if (span_is_empty(piece)) return NDLIFE_OK;
    if (is_comment(piece)) return rle->in_body ? source_skip_line(rle->source) : read_comment(rle, piece);
    if (!rle->in_body) {
        if (!rle->has_header && is_header(piece)) return read_header(rle, piece);
        if (rle->awaits_header) return source_skip_line(rle->source);
        TRY(begin_body(rle));
    }
    return read_items(rle, piece);
}

static ndlife_status finish_without_end_mark(struct rle_reader *rle) {
    struct source *source = rle->source;
    if (rle->count >= 0) return REFUSE(source, "the file ends inside a run count, so it was cut short");
    if (!rle->in_body) return REFUSE(source, "the file ends before the RLE's cells begin");
    if (rle->y - rle->top + 1 < rle->stated_height)
        source_warn(source, source->line,
                    "no final ! and fewer rows than the header states; the file may be cut short");
    return NDLIFE_OK;
}

static ndlife_status read_rle(struct source *source, struct sink *sink) {
    struct span text;
    TRY(source_peek(source, &text));
    struct rle_reader rle = {
        .source = source, .sink = sink, .awaits_header = find_opening(text) == WITH_HEADER, .count = -1};
    while (!rle.ended && source_next(source, &text)) TRY(read_piece(&rle, text));
    TRY(source->status);
    return rle.ended ? NDLIFE_OK : finish_without_end_mark(&rle);
}

/* ---- Writing ---- */

enum { LINE_WIDTH = 70 };

struct rle_writer {
    struct stream *stream;
    unsigned column;
    int64_t left, y;
    wide x;       /* just past the latest cell */
    uint64_t run; /* live cells not yet written */
};

static void write_item(struct rle_writer *rle, uint64_t count, char tag) {
    unsigned width = 1 + (count > 1 ? count_digits(count) : 0);
    char *out = stream_room(rle->stream, width + 1);
    if (rle->column + width > LINE_WIDTH) {
        *out++ = '\n';
        rle->column = 0;
    }
    if (count > 1) out = put_unsigned(out, count);
    *out++ = tag;
    rle->column += width;
    stream_keep(rle->stream, out);
}

/* A gap can be wider than a count may be. */
static void write_run(struct rle_writer *rle, uint64_t count, char tag) {
    for (uint64_t part; count; count -= part) {
        part = MIN(count, (uint64_t)INT64_MAX);
        write_item(rle, part, tag);
    }
}

static ndlife_status write_cells(void *user, const int64_t *cells, size_t count) {
    struct rle_writer *rle = user;
    for (size_t i = 0; i < count; i++) {
        int64_t x = cells[2 * i], y = cells[2 * i + 1];
        if (y != rle->y || x != rle->x) {
            write_run(rle, rle->run, 'o');
            write_run(rle, (uint64_t)y - (uint64_t)rle->y, '$');
            write_run(rle, (uint64_t)(x - (y == rle->y ? rle->x : rle->left)), 'b');
            rle->run = 0;
        }
        rle->run++;
        rle->x = (wide)x + 1;
        rle->y = y;
    }
    return rle->stream->status;
}

static void write_header(struct stream *stream, const struct pattern *pattern, const int64_t *min, const int64_t *max) {
    uint64_t size[2];
    bool suits_golly = true;
    for (unsigned axis = 0; axis < 2; axis++) {
        size[axis] = (uint64_t)MIN((wide)max[axis] - min[axis] + 1, (wide)INT64_MAX);
        suits_golly &= min[axis] >= INT32_MIN && max[axis] <= INT32_MAX && size[axis] <= INT32_MAX;
    }
    if (!suits_golly)
        context_warn(stream->context, "%s: Golly misreads RLE that passes 32-bit coordinates", stream->name);
    stream_print(stream, "#CXRLE Pos=%" PRId64 ",%" PRId64 " Gen=%" PRIu64 "\n", min[0], min[1], pattern->generation);
    stream_print(stream, "x = %" PRIu64 ", y = %" PRIu64 ", rule = ", size[0], size[1]);
    stream_text(stream, pattern->rule);
    stream_text(stream, "\n");
}

static ndlife_status write_rle(struct stream *stream, const struct pattern *pattern) {
    static const struct box nothing = {.max = {-1, -1}};
    const struct box *bounds = pattern->summary.population ? &pattern->summary.bounds : &nothing;
    write_header(stream, pattern, bounds->min, bounds->max);
    struct rle_writer rle = {.stream = stream, .left = bounds->min[0], .x = bounds->min[0], .y = bounds->min[1]};
    TRY(cursor_drain(stream->context, pattern->cursor, 2, write_cells, &rle));
    write_run(&rle, rle.run, 'o');
    write_item(&rle, 1, '!');
    stream_text(stream, "\n");
    return stream->status;
}

const struct format rle_format = {.name = "rle",
                                  .title = "RLE",
                                  .extensions = "rle",
                                  .detect = detect_rle,
                                  .read = read_rle,
                                  .write = write_rle,
                                  .only_dims = 2,
                                  .holds_generation = true};
