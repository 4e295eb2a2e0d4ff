/* A small world as text: a `.#` grid of x and y for each value of the other axes, under a line such as "z=-1, w=0". */
#include "formats/signature.h"
#include "formats/text/drawing.h"
#include "formats/text/legend.h"
#include "util/axis.h"

#include <inttypes.h>
#include <string.h>

#define MOST_POSITIONS 0x1p24
#define NO_CELLS "no live cells"

static bool has_no_cells(struct span head) {
    return span_take(&head, NO_CELLS) && span_has_only(head, " \n");
}

static ndlife_status read_slices(struct source *source, struct sink *sink) {
    struct span head;
    TRY(source_peek(source, &head));
    if (!has_no_cells(head)) return drawing_read(source, sink);
    sink->dims = sink->asked_dims ? sink->asked_dims : 2;
    return sink_begin(sink);
}

/* `at` visits every position within the bounds, in output order. */
struct slice_writer {
    struct stream *stream;
    unsigned dims;
    const struct box *bounds;
    int64_t at[NDLIFE_MAX_DIMS];
    bool has_ended;
};

static void write_heading(const struct slice_writer *writer) {
    for (unsigned axis = 2; axis < writer->dims; axis++)
        stream_print(writer->stream, "%s=%" PRId64 "%s", axis_name(axis).text, writer->at[axis],
                     axis + 1 < writer->dims ? ", " : "\n");
}

static void write_mark(struct slice_writer *writer, const char *mark) {
    const struct box *bounds = writer->bounds;
    unsigned axis = 0;
    for (; axis < writer->dims && writer->at[axis] == bounds->max[axis]; axis++) writer->at[axis] = bounds->min[axis];
    stream_text(writer->stream, mark);
    if (axis) stream_text(writer->stream, "\n");
    writer->has_ended = axis == writer->dims;
    if (writer->has_ended) return;
    writer->at[axis]++;
    if (axis < 2) return;
    stream_text(writer->stream, "\n");
    write_heading(writer);
}

/* The states that have no mark of their own share +. */
static ndlife_status write_cells(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct slice_writer *writer = user;
    for (size_t i = 0; i < count && !writer->stream->status; i++) {
        while (memcmp(writer->at, cells + i * writer->dims, writer->dims * sizeof *cells) != 0) write_mark(writer, ".");
        write_mark(writer, (const char[]){(STATE_MARKS "+")[MIN(states[i], strlen(STATE_MARKS))], 0});
    }
    return writer->stream->status;
}

/* Dying cells cannot be read without their rule. Other slices stay bare, as puzzles print them. */
static void write_signature(struct stream *stream, const struct pattern *pattern) {
    const int64_t *min = pattern->summary.bounds.min;
    if (!pattern_has_states(pattern)) return;
    signature_write(stream, "!", pattern);
    stream_print(stream, " pos=%" PRId64 ",%" PRId64, min[0], pattern->dims > 1 ? min[1] : 0);
    stream_print(stream, STATES_KEY "%u\n", pattern->parsed_rule->dying_states + 2);
}

static ndlife_status write_slices(struct stream *stream, const struct pattern *pattern) {
    if (!pattern->summary.population) {
        stream_text(stream, NO_CELLS "\n");
        return stream->status;
    }
    struct slice_writer writer = {.stream = stream, .dims = pattern->dims, .bounds = &pattern->summary.bounds};
    double positions = 1;
    for (unsigned axis = 0; axis < pattern->dims && positions <= MOST_POSITIONS; axis++)
        positions *= (double)((wide)writer.bounds->max[axis] - writer.bounds->min[axis] + 1);
    if (positions > MOST_POSITIONS)
        return FAIL(stream->context, NDLIFE_BAD_INPUT,
                    "%s: the slices would have over 2^24 positions; cut them down with a window, or draw a .png",
                    stream->name);
    memcpy(writer.at, writer.bounds->min, sizeof writer.at);
    write_signature(stream, pattern);
    write_heading(&writer);
    TRY(cursor_drain_states(pattern->cursor, write_cells, &writer));
    while (!writer.has_ended) write_mark(&writer, ".");
    return stream->status;
}

const struct format slices_format = {.name = "slices",
                                     .title = "slices",
                                     .extensions = "",
                                     .detect = has_no_cells,
                                     .read = read_slices,
                                     .write = write_slices};
