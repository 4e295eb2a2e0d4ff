#include "formats/binary/dense.h"

#include "base/watch.h"

#include <string.h>

struct dense_writer {
    struct stream *stream;
    const struct pattern *pattern;
    uint64_t strides[NDLIFE_MAX_DIMS], written;
    struct watch watch;
};

uint64_t dense_side(const struct pattern *pattern, unsigned axis) {
    return axis < pattern->dims ? box_side(&pattern->extent, axis) : 1;
}

uint64_t dense_bytes(const struct pattern *pattern) {
    uint64_t bytes = 1;
    for (unsigned axis = 0; axis < pattern->dims; axis++) bytes *= dense_side(pattern, axis);
    return bytes;
}

int64_t dense_origin(const struct pattern *pattern, unsigned axis) {
    return axis < pattern->dims && dense_side(pattern, axis) ? pattern->extent.min[axis] : 0;
}

static ndlife_status write_dead_until(struct dense_writer *writer, uint64_t position) {
    while (writer->written < position) {
        size_t count = (size_t)MIN(position - writer->written, STREAM_BYTES);
        char *out = memset(stream_reserve(writer->stream, count), 0, count);
        stream_advance(writer->stream, out + count);
        writer->written += count;
        TRY(writer->stream->status);
        TRY(watch_tick(&writer->watch, count));
    }
    return NDLIFE_OK;
}

static ndlife_status write_cells(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct dense_writer *writer = user;
    unsigned dims = writer->pattern->dims;
    for (size_t i = 0; i < count; i++, cells += dims) {
        uint64_t position = 0;
        for (unsigned axis = 0; axis < dims; axis++)
            position += (uint64_t)(cells[axis] - writer->pattern->extent.min[axis]) * writer->strides[axis];
        TRY(write_dead_until(writer, position));
        char *out = stream_reserve(writer->stream, 1);
        *out = (char)states[i];
        stream_advance(writer->stream, out + 1);
        writer->written++;
    }
    return writer->stream->status;
}

ndlife_status dense_write(struct stream *stream, const struct pattern *pattern) {
    struct dense_writer writer = {
        .stream = stream, .pattern = pattern, .strides = {1}, .watch.context = stream->context};
    for (unsigned axis = 1; axis < pattern->dims; axis++)
        writer.strides[axis] = writer.strides[axis - 1] * dense_side(pattern, axis - 1);
    TRY(cursor_drain_states(pattern->cursor, write_cells, &writer));
    TRY(write_dead_until(&writer, dense_bytes(pattern)));
    return stream->status;
}
