#include "formats/text/runs.h"

#include <inttypes.h>

/* By axis, the tag that moves along it. */
static const char step_tags[] = "b$/";

/* ---- Reading ---- */

static ndlife_status put_run(struct run_reader *runs, int64_t count) {
    /* A damaged count is refused at once, rather than after it has filled the memory. */
    if ((uint64_t)count > runs->source->context->memory_cap)
        return REFUSE(runs->source, "a run of %" PRId64 " live cells is more than the memory can hold", count);
    if (runs->at[0] + count - 1 > INT64_MAX) return refuse_far_cell(runs->source);
    for (int64_t part; count; count -= part) {
        part = MIN(count, 64);
        TRY(sink_put_wide(runs->sink, runs->source, runs->at, UINT64_MAX >> (64 - part)));
        runs->at[0] += part;
    }
    return NDLIFE_OK;
}

static ndlife_status step_along(struct run_reader *runs, unsigned axis, int64_t count) {
    runs->at[axis] += count;
    while (axis--) runs->at[axis] = runs->corner[axis];
    return NDLIFE_OK;
}

/* A lone x or y is a live cell in old files, but before a capital it is the prefix of a two-letter state. */
static ndlife_status read_rare_item(struct run_reader *runs, char tag, int64_t count, bool follows_prefix) {
    bool is_capital = tag >= 'A' && tag <= 'X', is_live;
    if (is_capital && !follows_prefix && (tag == 'A' || runs->sink->has_history)) {
        TRY(sink_check_state(runs->sink, runs->source, tag - 'A' + 1, &is_live));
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

/* The fast path: reads items of b and o with at most one digit, for as long as they fit one mask. Counts and tags are
 * unpredictable, so they are looked up instead of branched on. */
static ndlife_status read_short_items(struct run_reader *runs, struct span *rest) {
    /* `count` is for the next tag. Other characters have none. */
    static const struct meaning {
        uint8_t count, is_tag, is_live, is_digit;
    } meanings[256] = {['b'] = {1, 1, 0, 0}, ['o'] = {1, 1, 1, 0}, ['1'] = {1, 0, 0, 1}, ['2'] = {2, 0, 0, 1},
                       ['3'] = {3, 0, 0, 1}, ['4'] = {4, 0, 0, 1}, ['5'] = {5, 0, 0, 1}, ['6'] = {6, 0, 0, 1},
                       ['7'] = {7, 0, 0, 1}, ['8'] = {8, 0, 0, 1}, ['9'] = {9, 0, 0, 1}};
    const char *at = rest->at;
    uint64_t mask = 0;
    unsigned length = 0, count = 1, after_digit = 0;
    for (; at < rest->end && length + count < 64; at++) {
        const struct meaning *meaning = &meanings[(uint8_t)*at];
        if (meaning->count == 0 || (meaning->is_digit & after_digit)) break;
        uint64_t live = meaning->is_live;
        mask |= ((live << count) - live) << length;
        length += count * meaning->is_tag;
        count = meaning->count;
        after_digit = meaning->is_digit;
    }
    rest->at = at - after_digit;
    if (length) runs->last_tag = rest->at[-1];
    TRY(sink_put_wide(runs->sink, runs->source, runs->at, mask));
    runs->at[0] += length;
    return NDLIFE_OK;
}

static ndlife_status read_character(struct run_reader *runs, char c) {
    if (c == ' ' || c == '\t') return NDLIFE_OK;
    if (!is_digit(c)) return read_item(runs, c);
    if (__builtin_mul_overflow(MAX(runs->count, 0), 10, &runs->count) ||
        __builtin_add_overflow(runs->count, c - '0', &runs->count))
        return REFUSE(runs->source, "a run count %s", number_fault(TOO_LARGE));
    return NDLIFE_OK;
}

ndlife_status runs_read(struct run_reader *runs, struct span piece) {
    if (!sink_has_begun(runs->sink)) {
        for (size_t axis = 0; axis < COUNT_OF(runs->at); axis++) runs->at[axis] = runs->corner[axis];
        runs->count = -1;
        TRY(sink_begin(runs->sink));
    }
    while (!span_is_empty(piece) && !runs->ended) {
        if (runs->count < 0) TRY(read_short_items(runs, &piece));
        if (!span_is_empty(piece)) TRY(read_character(runs, *piece.at++));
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
    struct run_bounds bounds;
    wide at[3];   /* just past the latest cell */
    uint64_t run; /* live cells not yet written */
    /* By liveness and count, the items that can lie inside a strip. */
    struct short_item {
        char text[3];
        uint8_t width;
    } short_items[2][64];
};

static char *put_item(char *out, uint64_t count, char tag) {
    if (count > 1) out = put_unsigned(out, count);
    *out++ = tag;
    return out;
}

static void spell_short_items(struct run_writer *runs) {
    for (unsigned is_live = 0; is_live < 2; is_live++) {
        for (unsigned count = 1; count < 64; count++) {
            struct short_item *item = &runs->short_items[is_live][count];
            item->width = (uint8_t)(put_item(item->text, count, is_live ? 'o' : 'b') - item->text);
        }
    }
}

/* Starts a new line unless an item of this width fits the present one. Returns where the item goes. */
static inline char *wrap_line(char *out, unsigned *column, unsigned width) {
    if (*column + width > LINE_WIDTH) {
        *out++ = '\n';
        *column = 0;
    }
    *column += width;
    return out;
}

static void write_item(struct run_writer *runs, uint64_t count, char tag) {
    unsigned width = 1 + (count > 1 ? count_digits(count) : 0);
    char *out = wrap_line(stream_reserve(runs->stream, width + 1), &runs->column, width);
    stream_advance(runs->stream, put_item(out, count, tag));
}

/* A gap can exceed INT64_MAX, the largest count, and then takes several items. */
static void write_run(struct run_writer *runs, uint64_t count, char tag) {
    for (uint64_t part; count; count -= part) {
        part = MIN(count, (uint64_t)INT64_MAX);
        write_item(runs, part, tag);
    }
}

static void move_to(struct run_writer *runs, const int64_t *cell) {
    for (unsigned axis = runs->dims; axis--;) {
        if (cell[axis] == runs->at[axis]) continue;
        write_run(runs, runs->run, 'o');
        write_run(runs, (uint64_t)(cell[axis] - runs->at[axis]), step_tags[axis]);
        runs->run = 0;
        runs->at[axis] = cell[axis];
        for (unsigned lower = 0; lower < axis; lower++) runs->at[lower] = runs->bounds.corner[lower];
    }
}

/* Writes the runs between the set bits of `edges`, of which the first is dead. Returns the last edge. */
static unsigned write_between_edges(struct run_writer *runs, uint64_t edges) {
    char *out = stream_reserve(runs->stream, 64 * sizeof(struct short_item));
    unsigned column = runs->column, start = (unsigned)__builtin_ctzll(edges), is_live = 0;
    for (edges &= edges - 1; edges; edges &= edges - 1, is_live ^= 1) {
        unsigned end = (unsigned)__builtin_ctzll(edges);
        const struct short_item *item = &runs->short_items[is_live][end - start];
        unsigned width = item->width;
        out = wrap_line(out, &column, width);
        memcpy(out, item, sizeof *item);
        out += width;
        start = end;
    }
    runs->column = column;
    stream_advance(runs->stream, out);
    return start;
}

/* The last run of a strip is held back, since the next strip may continue it. */
static void write_mask(struct run_writer *runs, uint64_t mask) {
    unsigned length = 64 - (unsigned)__builtin_clzll(mask), last_start = 0;
    uint64_t edges = (mask ^ (mask << 1 | 1)) & UINT64_MAX >> (64 - length); /* cells unlike their left neighbours */
    if (edges) {
        write_run(runs, runs->run + (unsigned)__builtin_ctzll(edges), 'o');
        runs->run = 0;
        last_start = write_between_edges(runs, edges);
    }
    runs->run += length - last_start;
    runs->at[0] += length;
}

static ndlife_status write_strips(void *user, const struct strips *strips) {
    struct run_writer *runs = user;
    FOR_EACH_STRIP (strip, strips) {
        move_to(runs, strip);
        write_mask(runs, strip_mask(strip, runs->dims));
    }
    return runs->stream->status;
}

struct run_bounds runs_bounds(const struct pattern *pattern) {
    struct run_bounds bounds = {0};
    const struct box *box = &pattern->summary.bounds;
    for (unsigned axis = 0; axis < pattern->dims && pattern->summary.population; axis++) {
        bounds.corner[axis] = box->min[axis];
        bounds.size[axis] = (int64_t)MIN((wide)box->max[axis] - box->min[axis] + 1, (wide)INT64_MAX);
    }
    return bounds;
}

ndlife_status runs_write(struct stream *stream, const struct pattern *pattern) {
    struct run_writer runs = {.stream = stream, .dims = pattern->dims, .bounds = runs_bounds(pattern)};
    for (size_t axis = 0; axis < COUNT_OF(runs.at); axis++) runs.at[axis] = runs.bounds.corner[axis];
    spell_short_items(&runs);
    TRY(cursor_drain_strips(pattern->cursor, write_strips, &runs));
    write_run(&runs, runs.run, 'o');
    write_item(&runs, 1, '!');
    stream_text(stream, "\n");
    return stream->status;
}
