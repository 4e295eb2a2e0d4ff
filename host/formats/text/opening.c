#include "formats/text/opening.h"

bool is_code_fence(struct span line) {
    line = span_trim(line);
    return span_starts(line, "```") || span_starts(line, "~~~");
}

bool opens_with_number(struct span line) {
    line = span_skip(line, "([{\"'+- ");
    return !span_is_empty(line) && is_digit(*line.at);
}

static bool could_be_cells(struct span line) {
    if (span_is_empty(line) || *line.at == '#') return false;
    return span_has_only(line, "0123456789+-.,;()[]*Oob \t") || span_has_any(line, "$") || *line.at == '!';
}

bool span_find_opening(struct span *head, opening_fn *is_opening) {
    for (struct span rest = *head; !span_is_empty(rest);) {
        const char *start = rest.at;
        struct span line = span_trim(span_take_until(&rest, '\n'));
        if (is_opening(line)) {
            head->at = start;
            return true;
        }
        if (could_be_cells(line)) break;
    }
    return false;
}

ndlife_status skip_to_opening(struct source *source, opening_fn *is_opening) {
    struct span head, line;
    TRY(source_peek(source, &head));
    const char *unread = head.at;
    span_find_opening(&head, is_opening);
    while (unread < head.at && source_next(source, &line)) unread = line.end + 1;
    return source->status;
}
