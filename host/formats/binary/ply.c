/* Cells as the vertices of a binary PLY file, for ParaView, Blender and MeshLab. */
#include "formats/signature.h"
#include "util/axis.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

/* Some readers keep a line of the header in a fixed buffer. */
enum { LONGEST_STATED_RULE = 160 };

struct vertex_writer {
    struct stream *stream;
    unsigned dims, properties;
    bool is_double, has_states;
};

static char *put_number(char *out, int64_t coordinate, bool is_double) {
    union {
        float number;
        uint32_t bits;
    } narrow = {(float)coordinate};
    union {
        double number;
        uint64_t bits;
    } broad = {(double)coordinate};
    return is_double ? mempcpy(out, &(uint64_t){htole64(broad.bits)}, sizeof broad)
                     : mempcpy(out, &(uint32_t){htole32(narrow.bits)}, sizeof narrow);
}

static ndlife_status write_vertices(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    const struct vertex_writer writer = *(struct vertex_writer *)user;
    for (size_t i = 0; i < count; i++, cells += writer.dims) {
        char *out = stream_reserve(writer.stream, writer.properties * sizeof(double) + 1);
        for (unsigned axis = 0; axis < writer.properties; axis++)
            out = put_number(out, axis < writer.dims ? cells[axis] : 0, writer.is_double);
        if (writer.has_states) *out++ = (char)states[i];
        stream_advance(writer.stream, out);
    }
    return writer.stream->status;
}

static ndlife_status write_ply(struct stream *stream, const struct pattern *pattern) {
    struct vertex_writer writer = {stream, pattern->dims, MAX(pattern->dims, SPACE_AXES),
                                   !pattern_lies_within(pattern, INT64_C(1) << 24), pattern_has_states(pattern)};
    if (!pattern_lies_within(pattern, INT64_C(1) << 53))
        context_warn(stream->context, "%s: PLY rounds coordinates beyond 2^53; a .txt file keeps them", stream->name);
    stream_text(stream, "ply\nformat binary_little_endian 1.0\n");
    if (strlen(pattern->rule) <= LONGEST_STATED_RULE) {
        signature_write(stream, "comment ", pattern);
        stream_text(stream, "\n");
    }
    stream_print(stream, "element vertex %" PRIu64 "\n", pattern->summary.population);
    for (unsigned axis = 0; axis < writer.properties; axis++)
        stream_print(stream, "property %s %s\n", writer.is_double ? "double" : "float", axis_name(axis).text);
    if (writer.has_states) stream_text(stream, "property uchar state\n");
    stream_text(stream, "end_header\n");
    return cursor_drain_states(pattern->cursor, write_vertices, &writer);
}

const struct format ply_format = {.name = "ply",
                                  .title = "PLY",
                                  .extensions = "ply",
                                  .write = write_ply,
                                  .least_bytes_per_axis = sizeof(float),
                                  .can_be_numbered = true};
