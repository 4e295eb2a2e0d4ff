#include "formats/text/runs.h"

#include <inttypes.h>

/* By axis, the tag that moves along it. */
static const char step_tags[] = "b$/";

/* ---- Reading ---- */

static ndlife_status put_run(struct run_reader *runs, int64_t count) {
    /* No engine keeps a row in less than a byte a cell, so there is no need to fill the memory to find out. */
    if ((uint64_t)count > runs->source->context->memory_cap)
        return REFUSE(runs->source, "a run of %" PRId64 " live cells is more than the memory can hold", count);
    if (runs->at[0] + count - 1 > INT64_MAX || runs->at[1] > INT64_MAX || runs->at[2] > INT64_MAX)
        return refuse_far_cell(runs->source);
    int64_t x = (int64_t)runs->at[0], y = (int64_t)runs->at[1], z = (int64_t)runs->at[2];
    for (int64_t i = 0; i < count; i++)
        TRY(runs->sink->dims == 3 ? sink_put(runs->sink, (int64_t[3]){x + i, y, z})
                                  : sink_put_xy(runs->sink, x + i, y));
    runs->at[0] += count;
    return NDLIFE_OK;
}

static ndlife_status step_along(struct run_reader *runs, unsigned axis, int64_t count) {
    runs->at[axis] += count;
    while (axis--) runs->at[axis] = runs->corner[axis];
    return NDLIFE_OK;
}

/* A lone x or y is a live cell in old files, but before a capital it is half the name of a high state. */
static ndlife_status read_rare_item(struct run_reader *runs, char tag, int64_t count, bool follows_prefix) {
    bool is_capital = tag >= 'A' && tag <= 'X', is_live;
    if (is_capital && !follows_prefix && (tag == 'A' || runs->sink->has_history)) {
        TRY(sink_judge_state(runs->sink, runs->source, tag - 'A' + 1, &is_live));
        return is_live ? put_run(runs, count) : step_along(runs, 0, count);
    }
    if (is_capital || (tag >= 'p' && tag <= 'w'))
        return REFUSE(runs->source, "'%c' marks a state beyond dead (b) and live (o); only two states are supported",
                      tag);
    if (tag == '/' && runs->sink->dims == 3) return step_along(runs, 2, count);
    return REFUSE(runs->source, "unexpected '%s' in RLE, which has counts, b, o, $ and a final !",
                  excerpt_of((struct span){&tag, &tag + 1}).text);
}

static ndlife_status read_item(struct run_reader *runs, char tag) {
    bool has_count = runs->count >= 0;
    int64_t count = has_count ? runs->count : 1;
    char last_tag = runs->last_tag;
    if (!count) return REFUSE(runs->source, "a run count is 0");
    runs->count = -1;
    runs->last_tag = tag;
    switch (tag) {
    case 'b':
    case '.': return step_along(runs, 0, count);
    case 'o':
    case 'x':
    case 'y': return put_run(runs, count);
    case '$': return step_along(runs, 1, count);
    case '!':
        runs->ended = true;
        return has_count ? REFUSE(runs->source, "a run count has no tag after it") : NDLIFE_OK;
    default: return read_rare_item(runs, tag, count, !has_count && (last_tag == 'x' || last_tag == 'y'));
    }
}

ndlife_status runs_read(struct run_reader *runs, struct span piece) {
    if (!sink_has_begun(runs->sink)) {
        for (size_t axis = 0; axis < COUNT_OF(runs->at); axis++) runs->at[axis] = runs->corner[axis];
        runs->count = -1;
        TRY(sink_begin(runs->sink));
    }
    for (const char *at = piece.at; at < piece.end && !runs->ended; at++) {
        if (is_digit(*at)) {
            if (__builtin_mul_overflow(MAX(runs->count, 0), 10, &runs->count) ||
                __builtin_add_overflow(runs->count, *at - '0', &runs->count))
                return REFUSE(runs->source, "a run count %s", number_fault(TOO_LARGE));
        } else if (*at != ' ' && *at != '\t') {
            TRY(read_item(runs, *at));
        }
    }
    return NDLIFE_OK;
}

ndlife_status runs_finish(const struct run_reader *runs, int64_t stated_depth) {
    struct source *source = runs->source;
    if (!sink_has_begun(runs->sink)) return REFUSE(source, "the file ends before the RLE's cells begin");
    if (runs->count >= 0) return REFUSE(source, "the file ends inside a run count, so it was cut short");
    unsigned last = runs->sink->dims - 1;
    if (runs->at[last] - runs->corner[last] + 1 < stated_depth)
        source_warn(source, source->line,
                    "no final ! and a smaller pattern than the header states; the file may be cut short");
    return NDLIFE_OK;
}

/* ---- Writing ---- */

enum { LINE_WIDTH = 70 };

struct run_writer {
    struct stream *stream;
    unsigned dims, column;
    struct run_frame frame;
    wide at[3];   /* just past the latest cell */
    uint64_t run; /* live cells not yet written */
};

static void write_item(struct run_writer *runs, uint64_t count, char tag) {
    unsigned width = 1 + (count > 1 ? count_digits(count) : 0);
    char *out = stream_room(runs->stream, width + 1);
    if (runs->column + width > LINE_WIDTH) {
        *out++ = '\n';
        runs->column = 0;
    }
    if (count > 1) out = put_unsigned(out, count);
    *out++ = tag;
    runs->column += width;
    stream_keep(runs->stream, out);
}

/* A gap can be wider than a count may be. */
static void write_run(struct run_writer *runs, uint64_t count, char tag) {
    for (uint64_t part; count; count -= part) {
        part = MIN(count, (uint64_t)INT64_MAX);
        write_item(runs, part, tag);
    }
}

static ndlife_status write_cells(void *user, const int64_t *cells, size_t count) {
    struct run_writer *runs = user;
    for (size_t i = 0; i < count; i++, cells += runs->dims) {
        for (unsigned axis = runs->dims; axis--;) {
            if (cells[axis] == runs->at[axis]) continue;
            write_run(runs, runs->run, 'o');
            write_run(runs, (uint64_t)(cells[axis] - runs->at[axis]), step_tags[axis]);
            runs->run = 0;
            runs->at[axis] = cells[axis];
            for (unsigned lower = 0; lower < axis; lower++) runs->at[lower] = runs->frame.corner[lower];
        }
        runs->run++;
        runs->at[0]++;
    }
    return runs->stream->status;
}

struct run_frame runs_frame(const struct pattern *pattern) {
    struct run_frame frame = {0};
    const struct box *bounds = &pattern->summary.bounds;
    for (unsigned axis = 0; axis < pattern->dims && pattern->summary.population; axis++) {
        frame.corner[axis] = bounds->min[axis];
        frame.size[axis] = (int64_t)MIN((wide)bounds->max[axis] - bounds->min[axis] + 1, (wide)INT64_MAX);
    }
    return frame;
}

ndlife_status runs_write(struct stream *stream, const struct pattern *pattern) {
    struct run_writer runs = {.stream = stream, .dims = pattern->dims, .frame = runs_frame(pattern)};
    for (size_t axis = 0; axis < COUNT_OF(runs.at); axis++) runs.at[axis] = runs.frame.corner[axis];
    TRY(cursor_drain(pattern->cursor, write_cells, &runs));
    write_run(&runs, runs.run, 'o');
    write_item(&runs, 1, '!');
    stream_text(stream, "\n");
    return stream->status;
}
