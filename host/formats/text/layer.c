#include "formats/text/layer.h"

#include "formats/text/axis_key.h"
#include "io/number.h"
#include "util/macros.h"

static struct span take_run(struct span *rest, const char *set) {
    struct span taken = *rest;
    *rest = span_skip(*rest, set);
    taken.end = rest->at;
    return taken;
}

/* Takes "z=" or "Layer". -1 for anything else. */
static int take_axis(struct span *rest) {
    if (span_take_any_case(rest, "layer") || span_take_any_case(rest, "slice")) {
        *rest = span_skip(*rest, " \t=:#");
        if (span_is_empty(*rest) || !is_among(*rest->at, "zZ")) return 2;
    }
    int axis = axis_of_key(take_run(rest, "xzwuvXZWUV0123456789"));
    return span_has_any(take_run(rest, " \t=:"), "=:") ? axis : -1;
}

bool layer_parse(struct span line, struct layer *layer) {
    line = span_chop(span_skip(line, "#!-=*[( \t"), "#-=*]):, \t");
    if (span_is_empty(line) || !is_digit(line.end[-1])) return false;
    *layer = (struct layer){0};
    while (!span_is_empty(line)) {
        int axis = take_axis(&line);
        if (axis < 2 || layer->named >> axis & 1) return false;
        if (parse_number(take_run(&line, "+-0123456789"), false, &layer->at[axis]) != INTEGER) return false;
        layer->named |= UINT64_C(1) << axis;
        layer->dims = MAX(layer->dims, (unsigned)axis + 1);
        line = span_skip(line, ",; \t");
    }
    return true;
}

bool has_layers(struct span head) {
    for (unsigned headings = 0; !span_is_empty(head);) {
        struct span line = span_trim(span_take_until(&head, '\n'));
        struct layer layer;
        if (!layer_parse(line, &layer)) continue;
        if (++headings > 1 || axis_of_key(span_trim(span_take_until(&line, '='))) >= 0) return true;
    }
    return false;
}
