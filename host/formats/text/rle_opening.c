#include "formats/text/rle_opening.h"

#include "formats/text/axis_key.h"
#include "formats/text/legend.h"
#include "formats/text/opening.h"

bool rle_take_key(struct span *rest, const char *key) {
    struct span text = span_skip(*rest, " \t,");
    if (!span_has_any(text, "=") || !span_is_among(span_trim(span_take_until(&text, '=')), key)) return false;
    *rest = span_trim(text);
    return true;
}

bool rle_is_header(struct span line) {
    return rle_take_key(&line, "x");
}

bool rle_is_comment(struct span line) {
    return span_starts(span_trim(line), "#") || is_code_fence(line);
}

/* Whether the line has RLE's tags in a way that a drawing or a row of numbers cannot. */
static bool looks_like_body(struct span line) {
    bool has_end = span_has_any(line, "!");
    line = span_trim(span_take_until(&line, '!'));
    if (has_end && span_has_any(line, "$") && span_has_only(line, "0123456789.$ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy"))
        return true;
    if (!span_has_only(line, "0123456789bo.A$ \t") || !span_has_any(line, "boA")) return false;
    return has_end || span_has_any(line, "$") || (span_has_any(line, "o") && span_has_any(line, "b0123456789"));
}

#define BODY_CHARACTERS "0123456789bo.$/%ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy"

/* For lines from one that may start a body: the axes that their tags use, or 0 if they turn out to be other text. */
static unsigned axes_of_body(struct span rest) {
    unsigned axes = 1;
    for (bool has_ended = false; !has_ended && !span_is_empty(rest);) {
        struct span line = span_take_until(&rest, '\n');
        if (rle_is_comment(line)) continue;
        has_ended = span_has_any(line, "!");
        line = span_take_until(&line, '!');
        if (!span_has_only(line, BODY_CHARACTERS " \t")) return 0;
        for (const char *at = line.at; at < line.end; at++) {
            int axis = *at == '$'                      ? 1
                       : *at == '/'                    ? 2
                       : at > line.at && at[-1] == '%' ? axis_of_key((struct span){at, at + 1})
                                                       : 0;
            axes = MAX(axes, (unsigned)(axis + 1));
        }
    }
    return axes;
}

/* A title may be spelled in tags too, as GLIDER and B3/S23 are, but it is short and has no $ or !. */
static bool may_start_body(struct span line) {
    enum { LONGEST_TITLE_WORD = 40 };
    bool has_end = span_has_any(line, "!");
    line = span_take_until(&line, '!');
    if (!span_is_empty(line) && span_has_only(line, "bo")) return true;
    return span_has_only(line, BODY_CHARACTERS) &&
           (span_has_any(line, "$") || (has_end && span_has_any(line, "/%")) || span_length(line) > LONGEST_TITLE_WORD);
}

/* Rows of b and o, one a line, below nothing that the reader of drawings would take for a row. */
static bool is_drawn_in_tags(struct span whole, struct span body) {
    body = span_chop(body, "\n");
    if (!span_has_only(body, "bo\n") || !span_has_any(body, "\n")) return false;
    struct legend legend = legend_of(whole);
    return legend.is_drawing && *legend.dead.text == 'b' && *legend.live.text == 'o';
}

/* The axes of a body that starts on this line, below a title, where more proof is needed; or 0. */
static unsigned axes_below_title(struct span line, struct span rest) {
    unsigned axes = span_has_any(line, "boABCDEFGHIJKLMNOPQRSTUVWX") ? axes_of_body(rest) : 0;
    return axes > 1 || (looks_like_body(line) && span_has_any(line, "!")) ? axes : 0;
}

/* Below other text, a header wins over a body that comes before it. Only the first line like a body is tried, so that a
 * damaged one is never skipped as a title. */
struct rle_opening rle_opening_of(struct span head) {
    const struct span whole = head;
    struct rle_opening bare = {0};
    unsigned rows_of_numbers = 0;
    bool has_cxrle = false, has_text = false, has_tried = false;
    for (uint64_t number = 1; !span_is_empty(head); number++) {
        struct span rest = head, line = span_trim(span_take_until(&head, '\n'));
        has_cxrle |= !rows_of_numbers && span_take_any_case(&(struct span){line.at, line.end}, "#CXRLE");
        if (span_is_empty(line) || rle_is_comment(line)) continue;
        if (rle_is_header(line)) return (struct rle_opening){true, number, 0};
        if (!has_text && looks_like_body(line))
            return (struct rle_opening){has_cxrle || !is_drawn_in_tags(whole, rest), number, axes_of_body(rest)};
        bool follows_cxrle = has_cxrle && !has_text;
        if (!has_tried && (follows_cxrle || looks_like_body(line) || may_start_body(line))) {
            unsigned axes = follows_cxrle ? axes_of_body(rest) : axes_below_title(line, rest);
            if (axes) bare = (struct rle_opening){true, number, axes};
            has_tried = true;
        }
        /* A title may stand above RLE, and so may one line of sizes, but not rows of numbers. */
        if (span_has_only(line, "0123456789+-.,; \t") && span_has_any(line, "0123456789") && ++rows_of_numbers > 1)
            break;
        has_text = true;
        has_tried |= span_has_any(line, "$");
    }
    bare.is_rle |= has_cxrle;
    return bare;
}
