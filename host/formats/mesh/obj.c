/* The surface of the cells as a Wavefront OBJ mesh, for Blender. With dying states, each state is a material. */
#include "formats/mesh/surface.h"
#include "formats/signature.h"

enum { LONGEST_FACE = 2 + 4 * (1 + LONGEST_INTEGER) };

struct mesh_writer {
    struct stream *stream;
    const struct pattern *pattern;
    unsigned material; /* the state of the last face */
};

static ndlife_status write_vertex(void *user, const uint64_t position[SPACE_AXES]) {
    const struct mesh_writer *writer = user;
    char *out = stream_reserve(writer->stream, LONGEST_FACE);
    *out++ = 'v';
    for (unsigned axis = 0; axis < SPACE_AXES; axis++) {
        wide coordinate = position[axis]; /* the far corner of a cell may be past int64 */
        if (axis < writer->pattern->dims) coordinate += writer->pattern->summary.bounds.min[axis];
        *out++ = ' ';
        out = coordinate < 0 ? put_signed(out, (int64_t)coordinate) : put_unsigned(out, (uint64_t)coordinate);
    }
    *out++ = '\n';
    stream_advance(writer->stream, out);
    return writer->stream->status;
}

static void write_face(void *user, const uint64_t vertices[4], unsigned state) {
    struct mesh_writer *writer = user;
    if (state != writer->material && pattern_has_states(writer->pattern))
        stream_print(writer->stream, "usemtl state%u\n", state);
    writer->material = state;
    char *out = stream_reserve(writer->stream, LONGEST_FACE);
    *out++ = 'f';
    for (unsigned i = 0; i < 4; i++) {
        *out++ = ' ';
        out = put_unsigned(out, vertices[i] + 1);
    }
    *out++ = '\n';
    stream_advance(writer->stream, out);
}

static ndlife_status write_obj(struct stream *stream, const struct pattern *pattern) {
    if (!pattern_lies_within(pattern, (INT64_C(1) << 24) - 1))
        context_warn(stream->context, "%s: Blender rounds coordinates beyond 2^24, so it will distort the cells",
                     stream->name);
    signature_write(stream, "# ", pattern);
    stream_text(stream, "\no cells\n");
    struct mesh_writer writer = {stream, pattern, 0};
    TRY(surface_trace(stream->context, pattern, &(struct surface_receiver){write_vertex, write_face, &writer}));
    return stream->status;
}

const struct format obj_format = {.name = "obj",
                                  .title = "Wavefront OBJ",
                                  .extensions = "obj",
                                  .write = write_obj,
                                  .only_dims = SPACE_AXES,
                                  .most_dims = SPACE_AXES,
                                  .side_bits = SURFACE_SIDE_BITS,
                                  .can_be_numbered = true};
