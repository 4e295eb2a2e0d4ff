#include "formats/signature.h"

#include <inttypes.h>

bool signature_take(struct span *comment) {
    struct span rest = *comment;
    if (!span_is_among(span_take_word(&rest), "ndlife")) return false;
    struct span pairs = rest;
    if (!span_has_any(span_take_word(&rest), "=")) return false;
    *comment = pairs;
    return true;
}

static ndlife_status read_dims(struct signature *signature, struct span text, struct source *source,
                               const struct sink *sink) {
    int64_t dims;
    TRY(source_integer(source, text, "dims", &dims));
    if (dims < 1 || dims > NDLIFE_MAX_DIMS) return REFUSE(source, "dims=%" PRId64 " is out of range", dims);
    if (sink_has_begun(sink) && dims != sink->dims) return refuse_changed_field(source, "dims", text);
    signature->dims = (unsigned)dims;
    return NDLIFE_OK;
}

ndlife_status signature_read(struct signature *signature, struct span pairs, struct source *source, struct sink *sink) {
    TRY(source_expect_whole_line(source));
    for (pairs = span_chop(pairs, "\" \t"); !span_is_empty(pairs);) {
        struct span value = span_take_word(&pairs), key = span_take_until(&value, '=');
        /* A spreadsheet pads the line with separators, but a rule may really end in a comma. */
        if (!span_is_among(key, "rule")) value = span_chop(value, ",;\"");
        if (span_is_among(key, "dims"))
            TRY(read_dims(signature, value, source, sink));
        else if (span_is_among(key, "rule"))
            TRY(sink_set_rule(sink, source, value));
        else if (span_is_among(key, "generation"))
            TRY(sink_set_generation(sink, source, value));
        else if (span_is_among(key, "pos") && sink_has_begun(sink))
            return refuse_changed_field(source, "pos", value);
        else if (span_is_among(key, "pos"))
            TRY(source_position(source, &value, "pos", 2, signature->position));
        signature->has_position |= span_is_among(key, "pos");
    }
    return NDLIFE_OK;
}

void signature_write(struct stream *stream, const char *comment_mark, const struct pattern *pattern) {
    stream_print(stream, "%sndlife dims=%u rule=", comment_mark, pattern->dims);
    stream_text(stream, pattern->rule);
    stream_print(stream, " generation=%" PRIu64, pattern->generation);
}
