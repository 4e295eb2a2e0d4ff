#include "formats/text/runs.h"

#include <inttypes.h>

/* States from 1 are the capitals A to X, and then the same after each prefix. */
enum { CAPITALS = 24, PREFIXES = 10, FIRST_PREFIX = 'p', FIRST_MCELL_PREFIX = 'a' };

/* ---- Reading ---- */

static ndlife_status put_run(struct run_reader *runs, int64_t count, unsigned state) {
    /* A damaged count is refused at once, rather than after it has filled the memory. */
    if ((uint64_t)count > runs->source->context->memory_cap)
        return REFUSE(runs->source, "a run of %" PRId64 " live cells is more than the memory can hold", count);
    if (runs->at[0] + count - 1 > INT64_MAX) return refuse_far_cell(runs->source);
    for (int64_t part; count; count -= part) {
        part = MIN(count, 64);
        TRY(sink_put_wide(runs->sink, runs->source, runs->at, UINT64_MAX >> (64 - part), state));
        runs->at[0] += part;
    }
    return NDLIFE_OK;
}

static ndlife_status step_along(struct run_reader *runs, unsigned axis, int64_t count) {
    runs->at[axis] += count;
    while (axis--) runs->at[axis] = runs->corner[axis];
    return NDLIFE_OK;
}

static bool is_capital(char tag) {
    return tag >= 'A' && tag < 'A' + CAPITALS;
}

static int prefix_number(const struct run_reader *runs, char tag) {
    int number = tag - (runs->is_mcell ? FIRST_MCELL_PREFIX : FIRST_PREFIX) + 1;
    return number >= 1 && number <= PREFIXES ? number : 0;
}

/* A lone x or y is a live cell in old files, so it is a prefix only under a rule that has its states. */
static bool is_prefix(const struct run_reader *runs, char tag) {
    int number = prefix_number(runs, tag);
    return number && (tag < 'x' || (unsigned)number * CAPITALS + 1 < rule_states(&runs->sink->world->rule));
}

static ndlife_status read_state(struct run_reader *runs, int number, int64_t count) {
    unsigned state = 1;
    if (!runs->states_are_colours) TRY(sink_state_of(runs->sink, runs->source, number, &state));
    return state ? put_run(runs, count, state) : step_along(runs, 0, count);
}

static ndlife_status read_layer_end(struct run_reader *runs, const char *tag, int axis, int64_t count) {
    if (axis < (int)runs->sink->dims) return step_along(runs, (unsigned)axis, count);
    return REFUSE(runs->source, "unexpected '%s' in RLE of %u dimensions; for more, the header needs '%c ='", tag,
                  runs->sink->dims, NDCELL_AXES[axis]);
}

static ndlife_status read_rare_item(struct run_reader *runs, char tag, int64_t count, char prefix) {
    if (prefix == '%')
        return read_layer_end(runs, (char[]){prefix, tag, 0}, axis_of_key((struct span){&tag, &tag + 1}), count);
    if (is_capital(tag)) return read_state(runs, prefix_number(runs, prefix) * CAPITALS + tag - 'A' + 1, count);
    if (tag == '/' && !runs->is_mcell) return read_layer_end(runs, "/", 2, count);
    return REFUSE(runs->source, "unexpected '%s' in RLE, which has counts, b, o, states from A, $ and a final !",
                  excerpt_of((struct span){&tag, &tag + 1}).text);
}

static ndlife_status read_item(struct run_reader *runs, char tag) {
    bool has_count = runs->count >= 0;
    int64_t count = has_count ? runs->count : 1;
    char prefix = runs->prefix;
    if (!has_count && !prefix && (runs->last_tag == 'x' || runs->last_tag == 'y')) prefix = runs->last_tag;
    if (!count) return REFUSE(runs->source, "a run count is 0");
    runs->count = -1;
    runs->last_tag = tag;
    runs->prefix = 0;
    switch (tag) {
    case 'b':
    case '.': return step_along(runs, 0, count);
    case 'o':
    case 'x':
    case 'y': return put_run(runs, count, 1);
    case '$': return step_along(runs, 1, count);
    case '!':
        runs->ended = true;
        return has_count ? REFUSE(runs->source, "a run count has no tag after it") : NDLIFE_OK;
    default: return read_rare_item(runs, tag, count, prefix);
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
    TRY(sink_put_wide(runs->sink, runs->source, runs->at, mask, 1));
    runs->at[0] += length;
    return NDLIFE_OK;
}

static ndlife_status read_character(struct run_reader *runs, char c) {
    if (c == ' ' || c == '\t') return NDLIFE_OK;
    if (runs->prefix == '%' && !is_among(c, "WUV"))
        return REFUSE(runs->source, "unexpected '%%' in RLE, where it would need W, U or V after it");
    if (runs->prefix && !is_capital(c))
        return REFUSE(runs->source, "unexpected '%c' in RLE, where it would need a capital from A to X after it",
                      runs->prefix);
    if (is_prefix(runs, c) || (c == '%' && !runs->is_mcell)) {
        runs->prefix = c;
        return NDLIFE_OK;
    }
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
        if (runs->count < 0 && !runs->prefix && !runs->is_mcell) TRY(read_short_items(runs, &piece));
        if (!span_is_empty(piece)) TRY(read_character(runs, *piece.at++));
    }
    return NDLIFE_OK;
}

ndlife_status runs_finish(const struct run_reader *runs) {
    struct source *source = runs->source;
    if (!sink_has_begun(runs->sink)) return REFUSE(source, "the file ends before the RLE's cells begin");
    if (runs->count >= 0) return REFUSE(source, "the file ends inside a run count, so it was cut short");
    if (runs->prefix) return REFUSE(source, "the file ends inside a tag, so it was cut short");
    unsigned last = runs->sink->dims - 1;
    if (runs->at[last] - runs->corner[last] + 1 < runs->sink->size[last])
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
    wide at[RUN_AXES]; /* just past the latest cell */
    uint64_t run;      /* cells not yet written */
    unsigned run_state;
    bool has_states; /* so the tags are . and capitals, not b and o */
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

static void write_item(struct run_writer *runs, uint64_t count, const char *tag) {
    unsigned width = (tag[1] ? 2 : 1) + (count > 1 ? count_digits(count) : 0);
    char *out = put_item(wrap_line(stream_reserve(runs->stream, width + 1), &runs->column, width), count, *tag);
    if (tag[1]) *out++ = tag[1];
    stream_advance(runs->stream, out);
}

/* A gap can exceed INT64_MAX, the largest count, and then takes several items. */
static void write_run(struct run_writer *runs, uint64_t count, const char *tag) {
    for (uint64_t part; count; count -= part) {
        part = MIN(count, (uint64_t)INT64_MAX);
        write_item(runs, part, tag);
    }
}

static void end_run(struct run_writer *runs) {
    unsigned prefix = (runs->run_state - 1) / CAPITALS;
    const char tag[] = {(char)(FIRST_PREFIX + prefix - 1), (char)('A' + (runs->run_state - 1) % CAPITALS), 0};
    write_run(runs, runs->run, runs->has_states ? tag + !prefix : "o");
    runs->run = 0;
}

static void move_to(struct run_writer *runs, const int64_t *cell) {
    for (unsigned axis = runs->dims; axis--;) {
        if (cell[axis] == runs->at[axis]) continue;
        end_run(runs);
        const char *tags[] = {runs->has_states ? "." : "b", "$", "/", "%W", "%U", "%V"};
        write_run(runs, (uint64_t)(cell[axis] - runs->at[axis]), tags[axis]);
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
        write_run(runs, runs->run + (unsigned)__builtin_ctzll(edges), "o");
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

static ndlife_status write_states(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct run_writer *runs = user;
    for (size_t i = 0; i < count; i++) {
        move_to(runs, cells + i * runs->dims);
        if (states[i] != runs->run_state) end_run(runs);
        runs->run_state = states[i];
        runs->run++;
        runs->at[0]++;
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
    struct run_writer runs = {.stream = stream,
                              .dims = pattern->dims,
                              .bounds = runs_bounds(pattern),
                              .run_state = 1,
                              .has_states = pattern_has_states(pattern)};
    for (size_t axis = 0; axis < COUNT_OF(runs.at); axis++) runs.at[axis] = runs.bounds.corner[axis];
    spell_short_items(&runs);
    TRY(runs.has_states ? cursor_drain_states(pattern->cursor, write_states, &runs)
                        : cursor_drain_strips(pattern->cursor, write_strips, &runs));
    end_run(&runs);
    write_item(&runs, 1, "!");
    stream_text(stream, "\n");
    return stream->status;
}
