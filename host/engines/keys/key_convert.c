/* Converts coordinates and boxes to keys, and back. */
#include "engines/keys/key.h"
#include "engines/keys/key_layout.h"

/* Numbers are converted so many at a time, so that their cache misses overlap. */
enum { BATCH = 256 };

ALWAYS_INLINE const uint64_t *bucket_of(const struct span_starts *index, uint64_t number) {
    return index->buckets + MIN((number - index->starts[0]) >> index->shift, index->last_bucket);
}

/* The last span that starts at or before the number. There must be one. */
ALWAYS_INLINE size_t find_span(const struct span_starts *index, uint64_t number) {
    const uint64_t *bucket = bucket_of(index, number);
    size_t span = bucket[0];
    for (size_t count = bucket[1] - span + 1; count > 1; count -= count / 2)
        span += index->starts[span + count / 2] <= number ? count / 2 : 0;
    return span;
}

/* In a table that fits the cache. Successive cells are mostly in the same span. */
static void find_spans_in_turn(const struct span_starts *index, size_t span_count, const uint64_t *numbers,
                               size_t count, size_t *restrict spans) {
    for (size_t i = 0, span = 0; i < count; i++) {
        uint64_t start = index->starts[span], end = span + 1 < span_count ? index->starts[span + 1] : UINT64_MAX;
        if (numbers[i] - start >= end - start) span = find_span(index, numbers[i]);
        spans[i] = span;
    }
}

/* In a large table. All the searches take one step before any takes the next, so none waits for another's miss. */
static void find_spans_together(const struct span_starts *index, const uint64_t *numbers, size_t count,
                                size_t *restrict spans) {
    size_t lengths[BATCH], longest = 1;
    for (size_t i = 0; i < count; i++) {
        const uint64_t *bucket = bucket_of(index, numbers[i]);
        spans[i] = bucket[0];
        lengths[i] = bucket[1] - bucket[0] + 1;
        longest = MAX(longest, lengths[i]);
    }
    for (; longest > 1; longest -= longest / 2) {
        for (size_t i = 0; i < count; i++) {
            size_t half = lengths[i] / 2;
            spans[i] += half & -(size_t)(index->starts[spans[i] + half] <= numbers[i]);
            lengths[i] -= half;
        }
    }
}

/* Moves each number from its span in `from` to the same offset in that span in `to`. */
static void translate(const struct span_starts *from, const struct span_starts *to, size_t span_count,
                      uint64_t *restrict numbers, size_t count) {
    enum { CACHED_SPANS = 1 << 12 };
    if (span_count == 1) {
        uint64_t difference = to->starts[0] - from->starts[0];
        for (size_t i = 0; i < count; i++) numbers[i] += difference;
        return;
    }
    size_t spans[BATCH];
    if (span_count <= CACHED_SPANS)
        find_spans_in_turn(from, span_count, numbers, count, spans);
    else
        find_spans_together(from, numbers, count, spans);
    for (size_t i = 0; i < count; i++) numbers[i] += to->starts[spans[i]] - from->starts[spans[i]];
}

ALWAYS_INLINE void pack(const struct key_layout *layout, const int64_t *cells, size_t count, void *keys, size_t bytes) {
    uint64_t numbers[BATCH], margin = layout->margin;
    for (size_t i = 0; i < count; i++) key_store(keys, i, key_of(0), bytes);
    for (size_t dims = layout->dims, a = 0; a < dims; a++) {
        struct axis_layout axis = layout->axes[a];
        for (size_t i = 0; i < count; i++) numbers[i] = biased(cells[i * dims + a]);
        translate(&axis.coordinates, &axis.values, axis.spans, numbers, count);
        for (size_t i = 0; i < count; i++) key_set_field_at(keys, i, axis.shift, numbers[i] + margin, bytes);
    }
}

void key_layout_pack(const struct key_layout *layout, const int64_t *cells, size_t count, void *keys) {
    size_t bytes = layout->key_bytes;
    for (size_t i = 0; i < count; i += BATCH)
        BY_KEY_WIDTH(bytes, pack, layout, cells + i * layout->dims, MIN(count - i, BATCH), key_at(keys, i, bytes));
}

ALWAYS_INLINE void unpack(const struct key_layout *layout, const void *keys, size_t count, int64_t *cells,
                          size_t stride, size_t bytes) {
    uint64_t numbers[BATCH], origin = biased(0) + layout->margin;
    for (size_t dims = layout->dims, a = 0; a < dims; a++) {
        struct axis_layout axis = layout->axes[a];
        for (size_t i = 0; i < count; i++) numbers[i] = key_field_at(keys, i, axis.shift, axis.bits, bytes);
        translate(&axis.values, &axis.coordinates, axis.spans, numbers, count);
        for (size_t i = 0; i < count; i++) cells[i * stride + a] = (int64_t)(numbers[i] - origin);
    }
}

static void unpack_strided(const struct key_layout *layout, const void *keys, size_t count, int64_t *cells,
                           size_t stride) {
    size_t bytes = layout->key_bytes;
    for (size_t i = 0; i < count; i += BATCH)
        BY_KEY_WIDTH(bytes, unpack, layout, (const char *)keys + i * bytes, MIN(count - i, BATCH), cells + i * stride,
                     stride);
}

void key_layout_unpack(const struct key_layout *layout, const void *keys, size_t count, int64_t *cells) {
    unpack_strided(layout, keys, count, cells, layout->dims);
}

void key_layout_unpack_states(const struct key_layout *layout, const void *keys, size_t count, int64_t *numbers) {
    size_t stride = key_layout_unpacked_numbers(layout);
    unpack_strided(layout, keys, count, numbers, stride);
    for (size_t i = 0; layout->decay_bits && i < count; i++)
        numbers[i * stride + layout->dims] = 1 + key_layout_decay(layout, keys, i);
}

unsigned key_layout_decay(const struct key_layout *layout, const void *keys, size_t index) {
    return (unsigned)key_field_at(keys, index, 0, layout->decay_bits, layout->key_bytes);
}

void key_layout_set_decay(const struct key_layout *layout, void *keys, size_t index, unsigned decay) {
    key_set_field_at(keys, index, 0, decay, layout->key_bytes);
}

int64_t key_layout_coordinate(const struct key_layout *layout, unsigned axis, uint64_t value) {
    const struct axis_layout *own = &layout->axes[axis];
    translate(&own->values, &own->coordinates, own->spans, &value, 1);
    return (int64_t)(value - biased(0) - layout->margin);
}

/* The least value that stands for this coordinate or a higher one; 2^bits if none does. */
static uint64_t first_value_from(const struct axis_layout *axis, uint64_t margin, int64_t coordinate) {
    uint64_t number = biased(coordinate), with_margin = number + MIN(margin, UINT64_MAX - number);
    if (with_margin < axis->coordinates.starts[0]) return 0;
    size_t span = find_span(&axis->coordinates, with_margin);
    uint64_t start = axis->coordinates.starts[span], first = axis->values.starts[span];
    uint64_t end = span + 1 < axis->spans ? axis->values.starts[span + 1] : UINT64_C(1) << axis->bits;
    if (number < start) return first + margin - (start - number);
    return first + margin + MIN(number - start, end - first - margin);
}

struct key_box key_layout_box(const struct key_layout *layout, const struct box *box) {
    struct key_box fields = {{0}, {0}};
    for (unsigned a = 0; a < layout->dims; a++) {
        const struct axis_layout *axis = &layout->axes[a];
        uint64_t low = first_value_from(axis, layout->margin, box->min[a]), end = UINT64_C(1) << axis->bits;
        if (box->max[a] < INT64_MAX) end = first_value_from(axis, layout->margin, box->max[a] + 1);
        fields.low[a] = low;
        fields.length[a] = end - MIN(low, end);
    }
    return fields;
}

ALWAYS_INLINE size_t filter(const struct key_layout *layout, const struct key_box *box, bool keeps_inside,
                            const void *from, size_t count, void *to, size_t bytes) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_inside = true;
        for (unsigned a = 0; is_inside && a < layout->dims; a++)
            is_inside = key_field_at(from, i, layout->axes[a].shift, layout->axes[a].bits, bytes) - box->low[a] <
                        box->length[a];
        if (is_inside == keeps_inside) key_store(to, kept++, key_load(from, i, bytes), bytes);
    }
    return kept;
}

size_t key_layout_filter(const struct key_layout *layout, const struct key_box *box, bool keeps_inside,
                         const void *from, size_t count, void *to) {
    return BY_KEY_WIDTH(layout->key_bytes, filter, layout, box, keeps_inside, from, count, to);
}
