/* Life 1.05, which has small drawings at stated offsets, and Life 1.06, which lists cells. */
#include "formats/signature.h"
#include "formats/text/coordinates.h"
#include "formats/text/golly.h"
#include "formats/text/marks.h"
#include "formats/text/opening.h"

/* ---- Detecting ---- */

static bool is_version_line(struct span line) {
    return span_take_any_case(&line, "#Life") && span_starts(span_trim(line), "1.0");
}

static bool states_version(struct span head, const char *last_digit) {
    return span_find_opening(&head, is_version_line) && span_has_any(span_take_until(&head, '\n'), last_digit);
}

static bool is_block_line(struct span line) {
    return span_is_among(span_take_word(&line), "#P");
}

/* Old collections leave out the first line, but their blocks of dots and stars still have offsets. */
static bool has_placed_block(struct span head) {
    if (!span_find_opening(&head, is_block_line)) return false;
    while (!span_is_empty(head)) {
        struct span line = span_trim(span_take_until(&head, '\n'));
        if (!span_is_empty(line) && *line.at != '#') return span_has_only(line, ".*Oo");
    }
    return false;
}

static bool detect_life105(struct span head) {
    return states_version(head, "5") || has_placed_block(head);
}

static bool detect_life106(struct span head) {
    return states_version(head, "6");
}

/* ---- Reading ---- */

/* "#N" with words after it is a name, as in RLE. */
static ndlife_status read_rule_comment(struct source *source, struct sink *sink, struct span comment) {
    if (span_is_empty(comment) || is_among(*comment.at, " \t")) return NDLIFE_OK;
    struct span letter = span_take_word(&comment);
    if (span_is_among(letter, "R")) return sink_set_rule(sink, source, comment);
    if (span_is_among(letter, "N") && !sink->rule_line && span_has_only(comment, " \t"))
        return sink_set_rule(sink, source, span_of("B3/S23"));
    return NDLIFE_OK;
}

struct block_reader {
    struct source *source;
    struct sink *sink;
    int64_t left;
    wide x, y;
};

static ndlife_status open_block(struct block_reader *block, struct span line) {
    int64_t corner[2] = {0};
    span_take_word(&line);
    if (!span_has_only(line, " \t")) TRY(source_position(block->source, &line, "#P", 2, corner));
    if (!span_has_only(line, " \t"))
        return REFUSE(block->source, "unexpected '%s' after the x and y of #P", excerpt_of(span_trim(line)).text);
    block->x = block->left = corner[0];
    block->y = corner[1];
    return NDLIFE_OK;
}

static ndlife_status read_marks(struct block_reader *block, struct span marks) {
    if (!sink_has_begun(block->sink)) TRY(sink_begin(block->sink));
    const char *stray = marks.at;
    while (stray < marks.end && ((*stray == '.') | (is_live_mark(*stray) & (*stray != '#')))) stray++;
    wide x = block->x;
    for (struct span rest = {marks.at, stray}; !span_is_empty(rest); x += 64)
        TRY(sink_put_wide(block->sink, block->source, (wide[]){x, block->y}, take_marks(&rest), 1));
    if (stray < marks.end)
        return REFUSE(block->source, "'%s' is not a cell: Life 1.05 has . for dead and * for live",
                      excerpt_of((struct span){stray, stray + 1}).text);
    block->x += span_length(marks);
    if (block->source->ends_line) {
        block->x = block->left;
        block->y++;
    }
    return NDLIFE_OK;
}

static ndlife_status read_piece(struct block_reader *block, struct span piece) {
    struct source *source = block->source;
    if (source->ends_line) piece = span_chop(piece, " \t");
    if (!source->starts_line) return read_marks(block, piece);
    piece = span_skip(piece, " \t");
    if (span_is_empty(piece) || is_code_fence(piece)) return NDLIFE_OK;
    if (is_block_line(piece))
        TRY(open_block(block, piece));
    else if (span_take(&piece, "#"))
        TRY(read_rule_comment(source, block->sink, piece));
    else
        return read_marks(block, piece);
    return source_skip_line(source);
}

static ndlife_status read_life105(struct source *source, struct sink *sink) {
    struct block_reader block = {.source = source, .sink = sink};
    sink->dims = 2;
    TRY(skip_to_opening(source, is_version_line));
    for (struct span piece; source_next(source, &piece);) TRY(read_piece(&block, piece));
    TRY(source->status);
    return sink_has_begun(sink) ? NDLIFE_OK : sink_begin(sink);
}

static ndlife_status read_life106(struct source *source, struct sink *sink) {
    TRY(skip_to_opening(source, is_version_line));
    return list_read(source, sink,
                     (struct list_dialect){.dims = 2, .separator = ' ', .read_comment = read_rule_comment});
}

/* ---- Writing ---- */

/* The #R line is Life 1.05's, but Golly obeys it here too. */
static ndlife_status write_life106(struct stream *stream, const struct pattern *pattern) {
    signature_write(stream, "#Life 1.06\n# ", pattern);
    stream_text(stream, "\n#R ");
    stream_text(stream, pattern->rule);
    stream_text(stream, "\n");
    warn_if_beyond_golly(stream, pattern);
    return list_write(stream, pattern, ' ', false);
}

const struct format life105_format = {
    .name = "life105", .title = "Life 1.05", .extensions = "", .detect = detect_life105, .read = read_life105};

const struct format life106_format = {.name = "lif",
                                      .title = "Life 1.06",
                                      .extensions = "life life106",
                                      .detect = detect_life106,
                                      .read = read_life106,
                                      .write = write_life106,
                                      .only_dims = 2,
                                      .least_bytes_per_axis = 2,
                                      .holds_generation = true,
                                      .holds_only_live_cells = true};
