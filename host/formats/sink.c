#include "formats/sink.h"

#include <inttypes.h>
#include <string.h>

ndlife_status refuse_changed_field(struct source *source, const char *key, struct span value) {
    return REFUSE(source, "%s=%s differs from that of the cells above", key, excerpt_of(value).text);
}

ndlife_status refuse_far_cell(struct source *source) {
    return REFUSE(source, "a live cell lies beyond the signed 64-bit range of coordinates");
}

/* "LifeHistory" and "B36/S23History" add states that only annotate cells. The suffix of a bounded grid is kept, so that
 * the rule's parser refuses it. */
static bool drop_history(char *rule) {
    char *word = strcasestr(rule, "History");
    if (!word || word == rule) return false;
    const char *rest = word + strlen("History");
    if (*rest && *rest != ':') return false;
    if (span_is_among((struct span){rule, word}, "Life")) word = mempcpy(rule, "B3/S23", strlen("B3/S23"));
    memmove(word, rest, strlen(rest) + 1);
    return true;
}

ndlife_status sink_check_state(const struct sink *sink, struct source *source, int64_t state, bool *is_live) {
    enum { BOUNDARY = 6 };
    *is_live = state % 2 == 1;
    if (state >= 0 && state < (sink->has_history ? BOUNDARY : 2)) return NDLIFE_OK;
    if (sink->has_history && state == BOUNDARY)
        return REFUSE(source, "LifeHistory's state 6 (F) kills its neighbours, which no two-state rule does");
    return REFUSE(source, "a cell has state %" PRId64 "; only two states are supported", state);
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
    sink->has_history = drop_history(sink->rule);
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

ndlife_status sink_flush(struct sink *sink) {
    struct strips strips = {sink->stride, sink->used / (sink->stride + 1), sink->batch, 0};
    sink->used = 0;
    return strips.count ? sink->take(sink->user, &strips) : NDLIFE_OK;
}

static inline ndlife_status append(struct sink *sink, int64_t x, const int64_t *row, uint64_t mask) {
    unsigned stride = sink->stride;
    if (sink->used + stride + 1 > BATCH_NUMBERS) TRY(sink_flush(sink));
    int64_t *strip = sink->batch + sink->used;
    sink->used += stride + 1;
    strip[0] = x;
    for (unsigned axis = 1; axis < sink->dims; axis++) strip[axis] = row[axis];
    strip[stride] = (int64_t)mask;
    return NDLIFE_OK;
}

ndlife_status sink_put_strips(struct sink *sink, const struct strips *strips) {
    unsigned dims = strips->dims;
    if (dims == sink->stride) {
        TRY(sink_flush(sink));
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

ndlife_status sink_put_wide(struct sink *sink, struct source *source, const wide *position, uint64_t mask) {
    if (!mask) return NDLIFE_OK;
    bool fits =
        position[0] + __builtin_ctzll(mask) >= INT64_MIN && position[0] + 63 - __builtin_clzll(mask) <= INT64_MAX;
    int64_t narrow[3] = {(int64_t)position[0]};
    for (unsigned axis = 1; axis < sink->dims; axis++) {
        narrow[axis] = (int64_t)position[axis];
        fits &= narrow[axis] == position[axis];
    }
    return fits ? sink_put_mask(sink, narrow, mask) : refuse_far_cell(source);
}
