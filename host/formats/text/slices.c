/* A small world as text: a `.#` grid of x and y for each value of the other axes, under a line such as "z=-1, w=0". */
#include "formats/format.h"
#include "util/axis.h"

#include <inttypes.h>
#include <string.h>

#define MOST_POSITIONS 0x1p24

/* It visits every position of the bounds, in output order. */
struct typist {
    struct stream *stream;
    unsigned dims;
    const struct box *bounds;
    int64_t at[NDLIFE_MAX_DIMS];
    bool has_ended;
};

static void type_heading(const struct typist *typist) {
    for (unsigned axis = 2; axis < typist->dims; axis++)
        stream_print(typist->stream, "%s=%" PRId64 "%s", axis_name(axis).text, typist->at[axis],
                     axis + 1 < typist->dims ? ", " : "\n");
}

static void type_mark(struct typist *typist, const char *mark) {
    const struct box *bounds = typist->bounds;
    unsigned axis = 0;
    for (; axis < typist->dims && typist->at[axis] == bounds->max[axis]; axis++) typist->at[axis] = bounds->min[axis];
    stream_text(typist->stream, mark);
    if (axis) stream_text(typist->stream, "\n");
    typist->has_ended = axis == typist->dims;
    if (typist->has_ended) return;
    typist->at[axis]++;
    if (axis < 2) return;
    stream_text(typist->stream, "\n");
    type_heading(typist);
}

static ndlife_status type_cells(void *user, const int64_t *cells, size_t count) {
    struct typist *typist = user;
    for (size_t i = 0; i < count && !typist->stream->status; i++) {
        while (memcmp(typist->at, cells + i * typist->dims, typist->dims * sizeof *cells) != 0) type_mark(typist, ".");
        type_mark(typist, "#");
    }
    return typist->stream->status;
}

static ndlife_status write_slices(struct stream *stream, const struct pattern *pattern) {
    if (!pattern->summary.population) {
        stream_text(stream, "no live cells\n");
        return stream->status;
    }
    struct typist typist = {.stream = stream, .dims = pattern->dims, .bounds = &pattern->summary.bounds};
    double positions = 1;
    for (unsigned axis = 0; axis < pattern->dims && positions <= MOST_POSITIONS; axis++)
        positions *= (double)((wide)typist.bounds->max[axis] - typist.bounds->min[axis] + 1);
    if (positions > MOST_POSITIONS)
        return FAIL(stream->context, NDLIFE_BAD_INPUT,
                    "%s: the slices would have over 2^24 positions; cut them down with a window, or draw a .png",
                    stream->name);
    memcpy(typist.at, typist.bounds->min, sizeof typist.at);
    type_heading(&typist);
    TRY(cursor_drain(pattern->cursor, type_cells, &typist));
    while (!typist.has_ended) type_mark(&typist, ".");
    return stream->status;
}

const struct format slices_format = {.name = "slices", .title = "slices", .extensions = "", .write = write_slices};
