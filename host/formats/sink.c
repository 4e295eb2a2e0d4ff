#include "formats/sink.h"

ndlife_status sink_set_rule(struct sink *sink, struct source *source, struct span text) {
    text = span_trim(text);
    if (span_length(text) >= LONGEST_RULE) return REFUSE(source, "the rule is longer than %d bytes", LONGEST_RULE - 1);
    /* No rule has other characters, and a message may quote this one. */
    char *out = sink->rule;
    for (const char *at = text.at; at < text.end; at++) *out++ = (char)(*at >= ' ' && *at <= '~' ? *at : '?');
    *out = '\0';
    sink->rule_line = span_is_empty(text) ? 0 : source->line;
    return NDLIFE_OK;
}

ndlife_status sink_set_generation(struct sink *sink, struct source *source, struct span text) {
    int64_t generation;
    TRY(source_integer(source, text, "the generation", &generation));
    if (generation < 0) return REFUSE(source, "the generation '%s' is negative", excerpt_of(text).text);
    sink->generation = (uint64_t)generation;
    return NDLIFE_OK;
}

ndlife_status sink_begin(struct sink *sink) {
    sink->stride = sink->dims;
    return sink->begin(sink->user, sink);
}

ndlife_status sink_flush(struct sink *sink) {
    size_t used = sink->used;
    sink->used = 0;
    return used ? sink->take(sink->user, sink->batch, used / sink->stride) : NDLIFE_OK;
}
