#include "formats/text/preamble.h"

#include "formats/text/row.h"

#include <inttypes.h>

enum { MOST_LINES = 3, ROWS_SEEN = MOST_LINES + 2 };

struct seen_row {
    uint64_t line;
    size_t width;
    int64_t last_number; /* 0 unless the row is bare positive integers */
};

static int64_t last_size(const struct row *row, struct span text) {
    int64_t size = 0;
    for (size_t column = 0; column < row->width; column++)
        if (row_number(row, column, &size) != INTEGER || size < 1) return 0;
    return span_has_any(span_take_until(&text, '#'), "([{") ? 0 : size;
}

static size_t see_rows(struct span head, struct seen_row *seen) {
    size_t count = 0;
    for (uint64_t number = 1; count < ROWS_SEEN && !span_is_empty(head); number++) {
        struct span line = span_take_until(&head, '\n'), comment;
        if (row_is_comment(line, &comment)) continue;
        for (line = row_from_open_list(line); count < ROWS_SEEN && !span_is_empty(line);) {
            struct span text = row_take(&line);
            struct row row;
            row_split(&row, text, 0);
            if (span_is_among(row_field(&row, 1), "cells live voxels points rows")) row.width = 1;
            if (row_has_number_at(&row, 0)) seen[count++] = (struct seen_row){number, row.width, last_size(&row, text)};
        }
    }
    return count;
}

ndlife_status preamble_find(struct source *source, struct preamble *preamble) {
    struct span head;
    TRY(source_peek(source, &head));
    struct seen_row seen[ROWS_SEEN];
    size_t count = see_rows(head, seen), lines = count, widest = 0;
    *preamble = (struct preamble){.has_one_row = count == 1};
    while (lines && seen[lines - 1].width == seen[count - 1].width) lines--;
    if (!lines || lines > MOST_LINES || seen[count - 1].width < 2) return NDLIFE_OK;
    for (size_t i = 0; i < lines; i++) {
        if (!seen[i].last_number) return NDLIFE_OK;
        widest = MAX(widest, seen[i].width);
    }
    struct seen_row last = seen[lines - 1];
    size_t data_width = seen[count - 1].width;
    bool is_narrower = widest < data_width && (lines == 1 || widest == 1);
    bool may_count = lines == 1 || (lines == 2 && last.width == 1);
    /* One row below could as well be the damaged one. */
    bool is_outnumbered = count - lines > 1 || (is_narrower && lines == 1);
    if (is_outnumbered && (is_narrower || may_count))
        *preamble = (struct preamble){last.line,  lines == 1 && widest == 1, !is_narrower, last.last_number, last.width,
                                      data_width, count - lines == 1};
    return NDLIFE_OK;
}

ndlife_status preamble_check(const struct preamble *preamble, struct source *source, uint64_t rows) {
    bool counts = (uint64_t)preamble->last_number == rows;
    if (!preamble->last_line || (counts && preamble->is_lone_number)) return NDLIFE_OK;
    if (preamble->must_count && !counts)
        return REFUSE_AT(
            source, preamble->last_line,
            "the row has %zu field%s, but those below it have %zu, and it does not end in their count, %" PRIu64,
            preamble->width, preamble->width == 1 ? "" : "s", preamble->data_width, rows);
    source_warn(source, preamble->last_line, "skipped as a size, since the %" PRIu64 " row%s below it ha%s %zu fields",
                rows, rows == 1 ? "" : "s", rows == 1 ? "s" : "ve", preamble->data_width);
    return NDLIFE_OK;
}
