/* Run-length encoding: RLE, with Golly's #CXRLE line for the position and generation and NDCell's further axes, and
 * RLE3 from Golly's 3D.lua. */
#include "base/memory.h"
#include "formats/text/golly.h"
#include "formats/text/opening.h"
#include "formats/text/rle_opening.h"
#include "formats/text/runs.h"
#include "rule/text.h"
#include "util/axis.h"

#include <inttypes.h>

/* ---- Detecting ---- */

static bool detect_rle(struct span head) {
    return rle_opening_of(head).is_rle;
}

/* "3D version=1", or "3D" alone. "3D glider" is the title of a coordinate list. */
static bool opens_rle3(struct span line) {
    if (!span_is_among(span_take_word(&line), "3D")) return false;
    return span_is_empty(line) || span_has_any(span_take_word(&line), "=");
}

static bool detect_rle3(struct span head) {
    if (!span_find_opening(&head, opens_rle3)) return false;
    struct span line = span_take_until(&head, '\n');
    return detect_rle(head) || span_take_any_case(&line, "3D version=");
}

/* ---- Reading ---- */

struct rle_reader {
    struct run_reader runs;
    struct rle_opening opening;
    bool is_rle3, has_header_rule;
    unsigned header_axes, position_axes; /* 0 without one */
    uint64_t position_line;
    int64_t cube_side; /* RLE3's `size`, or 0 */
};

static ndlife_status read_position(struct rle_reader *rle, struct span *rest) {
    struct source *source = rle->runs.source;
    unsigned axes = 0;
    for (struct span words = span_trim(*rest); !span_is_empty(words) && is_among(*words.at, "+-0123456789"); axes++)
        words = span_skip(span_skip(words, "+-0123456789.eE"), ", \t");
    if (axes > RUN_AXES) return REFUSE(source, "Pos has %u numbers, but RLE has at most %d axes", axes, RUN_AXES);
    rle->position_axes = rle->is_rle3 ? 3 : MAX(axes, 1);
    rle->position_line = source->line;
    rle->runs.sink->is_unplaced = false;
    return source_position(source, rest, "Pos", rle->position_axes, rle->runs.corner);
}

/* The rest of a #CXRLE or 3D line. Unknown keys are skipped. */
static ndlife_status read_placement(struct rle_reader *rle, struct span rest) {
    enum { LONGEST_PLACEMENT = 1000 };
    struct run_reader *runs = &rle->runs;
    struct source *source = runs->source;
    if (span_length(rest) > LONGEST_PLACEMENT) return REFUSE(source, "the line with Pos and Gen is too long");
    while (!span_is_empty(rest)) {
        if (rle_take_key(&rest, "Gen")) {
            TRY(sink_set_generation(runs->sink, source, span_take_word(&rest)));
        } else if (rle_take_key(&rest, "Pos")) {
            TRY(read_position(rle, &rest));
        } else if (rle->is_rle3 && rle_take_key(&rest, "size")) {
            if (parse_number(span_take_word(&rest), false, &rle->cube_side) != INTEGER) rle->cube_side = 0;
        } else if (rle_take_key(&rest, "version")) {
            struct span version = span_take_word(&rest);
            if (!span_is_among(version, "1"))
                return REFUSE(source, "version '%s' is not known; only 1 is", excerpt_of(version).text);
        } else {
            span_take_word(&rest);
        }
    }
    return NDLIFE_OK;
}

static ndlife_status read_comment(struct rle_reader *rle, struct span line) {
    struct run_reader *runs = &rle->runs;
    if (rle->is_rle3) return source_skip_line(runs->source);
    if (span_take_any_case(&line, "#CXRLE")) return read_placement(rle, line);
    if (!rle->has_header_rule && (span_take(&line, "#r ") || span_take(&line, "#r\t")))
        return sink_set_rule(runs->sink, runs->source, line);
    return source_skip_line(runs->source);
}

static bool take_axis_key(struct span *rest, unsigned axis) {
    return rle_take_key(rest, (char[]){NDCELL_AXES[axis], 0}) || rle_take_key(rest, axis_name(axis).text);
}

static ndlife_status read_header(struct rle_reader *rle, struct span line) {
    struct source *source = rle->runs.source;
    struct sink *sink = rle->runs.sink;
    TRY(source_expect_whole_line(source));
    for (unsigned axis = 0; axis < (rle->is_rle3 ? 3 : RUN_AXES) && take_axis_key(&line, axis); axis++) {
        rle->header_axes++;
        line = span_skip(line, "-");
        int64_t size;
        if (parse_number(span_take_digits(&line), false, &size) == INTEGER) sink->size[axis] = (uint64_t)size;
    }
    rle->has_header_rule = rle_take_key(&line, "rule");
    if (rle->has_header_rule) return sink_set_rule(sink, source, line);
    line = span_skip(line, " \t,");
    if (span_is_empty(line)) return NDLIFE_OK;
    return REFUSE(source, "unexpected '%s' in the header; it should read like '%s'", excerpt_of(line).text,
                  rle->is_rle3 ? "x=3 y=3 z=2 rule=3D5..7/6" : "x = 3, y = 3, rule = B3/S23");
}

/* The header gives the dimension, or else Pos and the tags do. It is 1 only if both the header and Pos say so. */
static ndlife_status settle_dims(struct rle_reader *rle) {
    unsigned position = rle->position_axes, header = rle->header_axes;
    unsigned dims = header ? header : MAX(position, rle->opening.body_axes);
    dims = rle->is_rle3 ? 3 : header == 1 && position == 1 ? 1 : MAX(dims, 2);
    rle->runs.sink->dims = dims;
    if (!position || (position <= dims && position >= MIN(dims, 2))) return NDLIFE_OK;
    return REFUSE_AT(rle->runs.source, rle->position_line, "Pos has %u number%s, but the RLE has %u axes", position,
                     position == 1 ? "" : "s", dims);
}

static ndlife_status read_piece(struct rle_reader *rle, struct span piece) {
    struct run_reader *runs = &rle->runs;
    bool in_body = sink_has_begun(runs->sink);
    if (!runs->source->starts_line && in_body) return runs_read(runs, piece);
    piece = span_trim(piece);
    if (span_is_empty(piece)) return NDLIFE_OK;
    if (rle_is_comment(piece)) return in_body ? source_skip_line(runs->source) : read_comment(rle, piece);
    if (in_body) return runs_read(runs, piece);
    if (rle->is_rle3 && opens_rle3(piece)) return read_placement(rle, piece);
    if (!rle->header_axes && rle_is_header(piece)) return read_header(rle, piece);
    if (runs->source->line < rle->opening.line) {
        bool names_rule = rle->opening.body_axes && rle_take_key(&piece, "rule");
        return names_rule ? sink_set_rule(runs->sink, runs->source, piece) : source_skip_line(runs->source);
    }
    TRY(settle_dims(rle));
    return runs_read(runs, piece);
}

/* Only for a pattern that 3D.lua could have saved, inside its cube. */
static void hint_at_torus(const struct rle_reader *rle) {
    const struct sink *sink = rle->runs.sink;
    const struct rule *rule = &sink->world->rule;
    if (rle->cube_side < 1 || rule_is_bounded(rule) || rule->dims != 3 || rule->dying_states || rule->range > 1) return;
    for (unsigned axis = 0; axis < 3; axis++)
        if (rle->runs.corner[axis] < 0 || (wide)rle->runs.corner[axis] + sink->size[axis] > rle->cube_side) return;
    context_warn(rle->runs.source->context,
                 "%s: the lattice is unbounded here; for the cube that wraps in 3D.lua, use the rule %.80s:T%" PRId64,
                 rle->runs.source->name, ndlife_world_rule_with_ranges(sink->world), rle->cube_side);
}

static ndlife_status read_in(bool is_rle3, struct source *source, struct sink *sink) {
    struct span text;
    TRY(source_peek(source, &text));
    sink->is_unplaced = true;
    struct rle_reader rle = {
        .runs = {.source = source, .sink = sink}, .opening = rle_opening_of(text), .is_rle3 = is_rle3};
    while (!rle.runs.ended && source_next(source, &text)) TRY(read_piece(&rle, text));
    TRY(source->status);
    if (!rle.runs.ended) TRY(runs_finish(&rle.runs));
    hint_at_torus(&rle);
    return NDLIFE_OK;
}

static ndlife_status read_rle(struct source *source, struct sink *sink) {
    return read_in(false, source, sink);
}

static ndlife_status read_rle3(struct source *source, struct sink *sink) {
    return read_in(true, source, sink);
}

/* ---- Writing ---- */

static ndlife_status write_rle(struct stream *stream, const struct pattern *pattern) {
    struct run_bounds bounds = runs_bounds(pattern);
    if (pattern->dims == 2) warn_if_beyond_golly(stream, pattern);
    for (unsigned axis = 0; axis < pattern->dims; axis++)
        stream_print(stream, "%s%" PRId64, axis ? "," : "#CXRLE Pos=", bounds.corner[axis]);
    stream_print(stream, " Gen=%" PRIu64 "\n", pattern->generation);
    for (unsigned axis = 0; axis < pattern->dims; axis++)
        stream_print(stream, "%c = %" PRId64 ", ", NDCELL_AXES[axis], bounds.size[axis]);
    stream_text(stream, "rule = ");
    stream_text(stream, pattern->rule);
    stream_text(stream, "\n");
    return runs_write(stream, pattern);
}

enum { DEFAULT_SIDE = 30, LARGEST_SIDE = 100 };

/* The side of 3D.lua's cube: its default, or as much more as it allows and the pattern needs. */
static int64_t cube_side(const struct pattern *pattern) {
    int64_t farthest = DEFAULT_SIDE - 1;
    for (unsigned axis = 0; axis < 3; axis++) farthest = MAX(farthest, pattern->summary.bounds.max[axis]);
    return MIN(farthest, LARGEST_SIDE - 1) + 1;
}

static void warn_if_beyond_3d_lua(struct stream *stream, const struct pattern *pattern) {
    const int64_t *min = pattern->summary.bounds.min, *max = pattern->summary.bounds.max;
    for (unsigned axis = 0; axis < 3 && pattern->summary.population; axis++) {
        if (min[axis] >= 0 && max[axis] < LARGEST_SIDE) continue;
        context_warn(stream->context,
                     "%s: Golly's 3D.lua will refuse it, since its grid runs from 0 to %d and %s runs from %" PRId64
                     " to %" PRId64,
                     stream->name, LARGEST_SIDE - 1, axis_name(axis).text, min[axis], max[axis]);
        return;
    }
}

/* In 3D.lua's notation, if that can express the rule. */
static ndlife_status write_3d_rule(struct stream *stream, const struct pattern *pattern) {
    const struct rule *rule = pattern->parsed_rule;
    bool can_spell = rule->range == 1 && rule->neighbourhood != DISC;
    char *spelling = can_spell ? rule_in_3d_notation(stream->context, rule) : NULL;
    if (can_spell && !spelling) return NDLIFE_OUT_OF_MEMORY;
    if (!can_spell || rule->dying_states || rule_is_bounded(rule))
        context_warn(stream->context, "%s: Golly's 3D.lua will refuse it, since it has no rule like %.80s",
                     stream->name, pattern->rule);
    stream_text(stream, can_spell ? spelling : pattern->rule);
    memory_free(stream->context, spelling);
    return NDLIFE_OK;
}

static ndlife_status write_rle3(struct stream *stream, const struct pattern *pattern) {
    struct run_bounds bounds = runs_bounds(pattern);
    if (!rule_is_bounded(pattern->parsed_rule)) warn_if_beyond_3d_lua(stream, pattern);
    stream_print(stream, "3D version=1 size=%" PRId64 " pos=%" PRId64 ",%" PRId64 ",%" PRId64 " gen=%" PRIu64 "\n",
                 cube_side(pattern), bounds.corner[0], bounds.corner[1], bounds.corner[2], pattern->generation);
    stream_print(stream, "x=%" PRId64 " y=%" PRId64 " z=%" PRId64 " rule=", bounds.size[0], bounds.size[1],
                 bounds.size[2]);
    TRY(write_3d_rule(stream, pattern));
    stream_text(stream, "\n");
    return runs_write(stream, pattern);
}

const struct format rle3_format = {.name = "rle3",
                                   .title = "RLE3",
                                   .extensions = "rle3",
                                   .detect = detect_rle3,
                                   .read = read_rle3,
                                   .write = write_rle3,
                                   .only_dims = 3,
                                   .lists_runs = true,
                                   .holds_generation = true};

const struct format rle_format = {.name = "rle",
                                  .title = "RLE",
                                  .extensions = "rle",
                                  .guess = detect_rle,
                                  .read = read_rle,
                                  .write = write_rle,
                                  .only_dims = 2,
                                  .most_dims = RUN_AXES,
                                  .lists_runs = true,
                                  .holds_generation = true};
