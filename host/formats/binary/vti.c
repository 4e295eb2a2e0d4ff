/* VTK's XML image data, for ParaView: a unit voxel for each position, whose value `state` is 0 if it is dead. */
#include "formats/binary/dense.h"
#include "formats/signature.h"

#include <endian.h>
#include <inttypes.h>

/* An extent counts the corners of voxels. That of no voxels has no corners either. */
static void write_extent(struct stream *stream, const char *attribute, const struct pattern *pattern) {
    stream_print(stream, " %s=\"", attribute);
    for (unsigned axis = 0; axis < SPACE_AXES; axis++)
        stream_print(stream, "%s0 %" PRId64, axis ? " " : "",
                     dense_bytes(pattern) ? (int64_t)dense_side(pattern, axis) : -1);
    stream_text(stream, "\"");
}

static ndlife_status write_vti(struct stream *stream, const struct pattern *pattern) {
    if (!pattern_lies_within(pattern, INT64_C(1) << 53))
        context_warn(stream->context, "%s: ParaView rounds coordinates beyond 2^53, so it will misplace the cells",
                     stream->name);
    stream_text(stream, "<?xml version=\"1.0\"?>\n");
    signature_write(stream, "<!-- ", pattern);
    stream_text(stream,
                " -->\n"
                "<VTKFile type=\"ImageData\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
                "  <ImageData");
    write_extent(stream, "WholeExtent", pattern);
    stream_print(stream, " Origin=\"%" PRId64 " %" PRId64 " %" PRId64 "\" Spacing=\"1 1 1\">\n",
                 dense_origin(pattern, 0), dense_origin(pattern, 1), dense_origin(pattern, 2));
    stream_print(stream,
                 "    <FieldData>\n"
                 "      <DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" format=\"ascii\">%" PRIu64
                 "</DataArray>\n"
                 "    </FieldData>\n"
                 "    <Piece",
                 pattern->generation);
    write_extent(stream, "Extent", pattern);
    stream_text(stream, ">\n"
                        "      <CellData Scalars=\"state\">\n"
                        "        <DataArray type=\"UInt8\" Name=\"state\" format=\"appended\" offset=\"0\"/>\n"
                        "      </CellData>\n"
                        "    </Piece>\n"
                        "  </ImageData>\n"
                        "  <AppendedData encoding=\"raw\">\n_");
    stream_bytes(stream, &(uint64_t){htole64(dense_bytes(pattern))}, sizeof(uint64_t));
    TRY(dense_write(stream, pattern));
    stream_text(stream, "\n  </AppendedData>\n</VTKFile>\n");
    return stream->status;
}

const struct format vti_format = {.name = "vti",
                                  .title = "VTK .vti",
                                  .extensions = "vti",
                                  .write = write_vti,
                                  .only_dims = SPACE_AXES,
                                  .most_dims = SPACE_AXES,
                                  .side_bits = 30,
                                  .is_dense = true,
                                  .can_be_numbered = true};
