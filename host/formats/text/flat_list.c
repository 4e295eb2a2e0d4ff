#include "formats/text/flat_list.h"

/* Cells in many dimensions mostly start as flat patterns, with zeros after the third coordinate. */
bool may_be_flat_list(const struct sink *sink, const struct row *row) {
    enum { LEAST_NUMBERS = 6 };
    if (row->width < LEAST_NUMBERS || row->width <= sink->asked_dims) return false;
    int64_t number = 0;
    for (size_t column = 3; column < row->width && !number; column++) row_number(row, column, &number);
    return number || row->width > MOST_FIELDS;
}

ndlife_status flat_list_doubt(struct source *source, const struct sink *sink, const struct row *row) {
    static const char advice[] = "if it lists several cells, as x, y, x, y..., give their dimension";
    if (row->width % 2 && row->width % 3) return NDLIFE_OK;
    if (row->width > sink->most_dims)
        return REFUSE(source, "%zu numbers are too many for one cell; %s", row->width, advice);
    source_warn(source, source->line, "the only row is read as one cell in %zuD; %s", row->width, advice);
    return NDLIFE_OK;
}

ndlife_status flat_list_read(struct source *source, struct sink *sink, struct span text, uint64_t *cells) {
    static const char between[] = ",; \t\"()[]{}";
    sink->dims = sink->asked_dims;
    TRY(sink_begin(sink));
    int64_t cell[NDLIFE_MAX_DIMS];
    unsigned axis = 0;
    for (text = span_skip(span_take_until(&text, '#'), between); !span_is_empty(text);
         text = span_skip(text, between)) {
        struct span number = {text.at, text.at};
        while (number.end < text.end && !is_among(*number.end, between)) number.end++;
        text.at = number.end;
        TRY(source_integer(source, number, "the coordinate", &cell[axis]));
        if (++axis < sink->dims) continue;
        TRY(sink_put(sink, cell));
        ++*cells;
        axis = 0;
    }
    return axis ? REFUSE(source, "a coordinate in this row is missing") : NDLIFE_OK;
}
