#include "formats/sink.h"

#include <inttypes.h>
#include <string.h>

ndlife_status refuse_late_fact(struct source *source, const char *key, struct span value) {
    return REFUSE(source, "%s=%s differs from that of the cells above", key, excerpt_of(value).text);
}

ndlife_status refuse_far_cell(struct source *source) {
    return REFUSE(source, "a live cell lies beyond the signed 64-bit range of coordinates");
}

/* "LifeHistory" and "B36/S23History" add states that only mark cells. A bounded grid's suffix stays, to be refused. */
static bool drop_history(char *rule) {
    char *word = strcasestr(rule, "History");
    if (!word || word == rule) return false;
    const char *rest = word + strlen("History");
    if (*rest && *rest != ':') return false;
    if (span_is_among((struct span){rule, word}, "Life")) word = mempcpy(rule, "B3/S23", strlen("B3/S23"));
    memmove(word, rest, strlen(rest) + 1);
    return true;
}

ndlife_status sink_judge_state(const struct sink *sink, struct source *source, int64_t state, bool *is_live) {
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
        return span_is_among(text, sink->rule_line ? sink->rule : "B3/S23") ? NDLIFE_OK
                                                                            : refuse_late_fact(source, "rule", text);
    if (span_length(text) >= LONGEST_RULE) return REFUSE(source, "the rule is longer than %d bytes", LONGEST_RULE - 1);
    /* No rule has other characters, and a message may quote this one. */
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
        return refuse_late_fact(source, "generation", text);
    sink->generation = (uint64_t)generation;
    return NDLIFE_OK;
}

ndlife_status sink_begin(struct sink *sink) {
    sink->stride = sink->dims;
    return sink->begin(sink->user, sink);
}

ndlife_status sink_flush(struct sink *sink) {
    struct strips strips = {sink->stride, sink->used / (sink->stride + 1), sink->batch};
    sink->used = 0;
    return strips.count ? sink->take(sink->user, &strips) : NDLIFE_OK;
}

ndlife_status sink_put_strips(struct sink *sink, const struct strips *strips) {
    unsigned dims = strips->dims;
    if (dims == sink->stride) {
        TRY(sink_flush(sink));
        return strips->count ? sink->take(sink->user, strips) : NDLIFE_OK;
    }
    FOR_EACH_STRIP (strip, strips) TRY(sink_append(sink, dims, strip, strip_mask(strip, dims)));
    return NDLIFE_OK;
}
