#include "formats/sink.h"

#include "rule/text.h"
#include "world/edit.h"

#include <inttypes.h>
#include <string.h>

ndlife_status refuse_changed_field(struct source *source, const char *key, struct span value) {
    return REFUSE(source, "%s=%s differs from that of the cells above", key, excerpt_of(value).text);
}

ndlife_status refuse_far_cell(struct source *source) {
    return REFUSE(source, "a live cell lies beyond the signed 64-bit range of coordinates");
}

/* "LifeHistory" and "B36/S23Super" add states that only annotate cells. Returns how many states they have, or 0. */
static unsigned drop_history(char *rule) {
    static const struct {
        const char *suffix;
        unsigned states;
    } kinds[] = {{"History", 7}, {"Super", 26}};
    const char *grid = strchrnul(rule, ':');
    for (size_t i = 0, length = (size_t)(grid - rule); i < COUNT_OF(kinds); i++) {
        if (length <= strlen(kinds[i].suffix)) continue;
        char *word = rule + length - strlen(kinds[i].suffix);
        if (!span_is_among((struct span){word, grid}, kinds[i].suffix)) continue;
        if (span_is_among((struct span){rule, word}, "Life")) word = mempcpy(rule, "B3/S23", strlen("B3/S23"));
        memmove(word, grid, strlen(grid) + 1);
        return kinds[i].states;
    }
    return 0;
}

ndlife_status sink_rule_has_dying_states(const struct sink *sink, struct source *source, bool *has) {
    struct rule rule = {0};
    ndlife_status status = sink->rule_line ? rule_parse(source->context, sink->rule, sink->dims, &rule) : NDLIFE_OK;
    *has = !status && rule.dying_states;
    rule_free(source->context, &rule);
    return status == NDLIFE_BAD_INPUT ? NDLIFE_OK : status; /* the receiver judges the rule */
}

ndlife_status sink_state_of(const struct sink *sink, struct source *source, int64_t number, unsigned *state) {
    enum { BOUNDARY = 6 };
    *state = (unsigned)(sink->history_states ? number % 2 : number);
    if (!sink->history_states) {
        if (!world_check_state(sink->world, number)) return NDLIFE_OK;
        return REFUSE(source, "%s%s", ndlife_message(source->context),
                      sink->rule_line ? "" : "; the file names no rule, so give one that has this state");
    }
    if (number == BOUNDARY)
        return REFUSE(source, "LifeHistory's state 6 (F) kills its neighbours, which no two-state rule does");
    if (number >= 0 && number < sink->history_states) return NDLIFE_OK;
    return REFUSE(source, "a cell has state %" PRId64 ", but the file's rule has only 0 to %u", number,
                  sink->history_states - 1);
}

ndlife_status sink_set_rule(struct sink *sink, struct source *source, struct span text) {
    text = span_trim(text);
    if (sink_has_begun(sink))
        return span_is_among(text, sink->rule_line ? sink->rule : "B3/S23")
                   ? NDLIFE_OK
                   : refuse_changed_field(source, "rule", text);
    if (span_length(text) >= LONGEST_RULE) return REFUSE(source, "the rule is longer than %d bytes", LONGEST_RULE - 1);
    /* Unprintable characters become ?, since a message may quote the rule. */
    char *out = sink->rule;
    for (const char *at = text.at; at < text.end; at++) *out++ = (char)(*at >= ' ' && *at <= '~' ? *at : '?');
    *out = '\0';
    sink->history_states = drop_history(sink->rule);
    sink->rule_line = span_is_empty(text) ? 0 : source->line;
    return NDLIFE_OK;
}

ndlife_status sink_set_generation(struct sink *sink, struct source *source, struct span text) {
    int64_t generation;
    TRY(source_integer(source, text, "the generation", &generation));
    if (generation < 0) return REFUSE(source, "the generation '%s' is negative", excerpt_of(text).text);
    if (sink_has_begun(sink) && (uint64_t)generation != sink->generation)
        return refuse_changed_field(source, "generation", text);
    sink->generation = (uint64_t)generation;
    return NDLIFE_OK;
}

ndlife_status sink_begin(struct sink *sink) {
    sink->stride = sink->dims;
    return sink->begin(sink->user, sink);
}

static ndlife_status flush_live(struct sink *sink) {
    struct strips strips = {sink->stride, sink->used / (sink->stride + 1), sink->batch, 0};
    sink->used = 0;
    return strips.count ? sink->take(sink->user, &strips) : NDLIFE_OK;
}

static ndlife_status flush_dying(struct sink *sink) {
    size_t count = sink->dying_count;
    sink->dying_count = 0;
    return strips_group_by_state(sink->stride, sink->dying, count, sink->take, sink->user);
}

ndlife_status sink_flush(struct sink *sink) {
    TRY(flush_live(sink));
    return flush_dying(sink);
}

static inline ndlife_status append(struct sink *sink, int64_t x, const int64_t *row, uint64_t mask) {
    unsigned stride = sink->stride;
    if (sink->used + stride + 1 > BATCH_NUMBERS) TRY(flush_live(sink));
    int64_t *strip = sink->batch + sink->used;
    sink->used += stride + 1;
    strip[0] = x;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): a flush leaves the dimension as it is
    for (unsigned axis = 1; axis < sink->dims; axis++) strip[axis] = row[axis];
    strip[stride] = (int64_t)mask;
    return NDLIFE_OK;
}

ndlife_status sink_put_strips(struct sink *sink, const struct strips *strips) {
    unsigned dims = strips->dims;
    if (dims == sink->stride) {
        TRY(flush_live(sink));
        return strips->count ? sink->take(sink->user, strips) : NDLIFE_OK;
    }
    FOR_EACH_STRIP (strip, strips) TRY(append(sink, strip[0], strip, strip_mask(strip, dims)));
    return NDLIFE_OK;
}

/* The latest strip, if it covers the position x of this row. */
static int64_t *strip_covering(struct sink *sink, int64_t x, const int64_t *row) {
    if (!sink->used) return NULL;
    int64_t *latest = sink->batch + sink->used - (sink->stride + 1);
    if ((uint64_t)x - (uint64_t)latest[0] > 63 || x < latest[0]) return NULL;
    for (unsigned axis = 1; axis < sink->dims; axis++)
        if (row[axis] != latest[axis]) return NULL;
    return latest;
}

ndlife_status sink_put_mask(struct sink *sink, const int64_t *position, uint64_t mask) {
    for (uint64_t x = (uint64_t)position[0]; mask;) {
        x += (unsigned)__builtin_ctzll(mask);
        mask >>= __builtin_ctzll(mask);
        int64_t *latest = strip_covering(sink, (int64_t)x, position);
        if (!latest) return append(sink, (int64_t)x, position, mask);
        uint64_t offset = x - (uint64_t)latest[0];
        latest[sink->stride] |= (int64_t)(mask << offset);
        mask &= ~(UINT64_MAX >> offset);
    }
    return NDLIFE_OK;
}

ndlife_status sink_put_state(struct sink *sink, const int64_t *position, uint64_t mask, unsigned state) {
    if (state == 1) return sink_put_mask(sink, position, mask);
    if (!state || !mask) return NDLIFE_OK;
    size_t width = sink->stride + 2;
    if ((sink->dying_count + 1) * width > BATCH_NUMBERS) TRY(flush_dying(sink));
    int64_t *strip = memcpy(sink->dying + sink->dying_count++ * width, position, sink->dims * sizeof *position);
    strip[0] = (int64_t)((uint64_t)strip[0] + (unsigned)__builtin_ctzll(mask));
    strip[sink->stride] = (int64_t)(mask >> __builtin_ctzll(mask));
    strip[sink->stride + 1] = state;
    return NDLIFE_OK;
}

ndlife_status sink_put_wide(struct sink *sink, struct source *source, const wide *position, uint64_t mask,
                            unsigned state) {
    if (!mask || !state) return NDLIFE_OK;
    bool fits =
        position[0] + __builtin_ctzll(mask) >= INT64_MIN && position[0] + 63 - __builtin_clzll(mask) <= INT64_MAX;
    int64_t narrow[NDLIFE_MAX_DIMS];
    narrow[0] = (int64_t)position[0];
    for (unsigned axis = 1; axis < sink->dims; axis++) {
        narrow[axis] = (int64_t)position[axis];
        fits &= narrow[axis] == position[axis];
    }
    return fits ? sink_put_state(sink, narrow, mask, state) : refuse_far_cell(source);
}

ndlife_status sink_put_tree(struct sink *sink, struct source *source, struct tree *tree) {
    struct box bounds;
    ndlife_status status = tree_bounds(tree, &bounds);
    if (status) return status == NDLIFE_OUT_OF_RANGE ? refuse_far_cell(source) : status;
    return sink->take_tree(sink->user, tree);
}
