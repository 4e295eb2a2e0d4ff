#include "files/disk_space.h"

#include "formats/binary/dense.h"
#include "io/gzip.h"
#include "util/axis.h"
#include "util/label.h"
#include "world/query.h"
#include "world/trees.h"

#include <limits.h>

/* As text these take 128 TiB, so they are too many for a pipe as well, and however well they compress. */
#define MOST_COORDINATES (UINT64_C(1) << 46)

/* A dense file is mostly zeros, so it would fit a pipe, or a disk once gzipped, long after it is of any use. */
#define MOST_DENSE_BYTES 0x1p40

static ndlife_status begin_for(struct destination *destination, uint64_t least_bytes) {
    return destination_begin(destination, destination->stream.deflater ? least_bytes / GZIP_BEST_RATIO : least_bytes);
}

static ndlife_status check_dense_size(struct destination *destination, const struct pattern *pattern) {
    ndlife_context *context = destination->stream.context;
    double bytes = 1;
    for (unsigned axis = 0; axis < pattern->dims; axis++) bytes *= (double)MAX(dense_side(pattern, axis), 1);
    ndlife_status status = NDLIFE_OK;
    if (bytes > MOST_DENSE_BYTES) {
        status = FAIL(context, NDLIFE_BAD_INPUT, "%s: needs %s, and the limit is %s", destination->name,
                      label_of_bytes(bytes).text, label_of_bytes(MOST_DENSE_BYTES).text);
    } else if (destination->target[0]) {
        status = begin_for(destination, dense_bytes(pattern));
        destination_close(destination);
    }
    if (!status || destination->stream.status) return status;
    struct label sides = {""};
    for (unsigned axis = 0; axis < MIN(pattern->dims, LETTERED_AXES); axis++)
        label_add(&sides, "%s%" PRIu64, axis ? " x " : "", dense_side(pattern, axis));
    return FAIL(context, status, "%s; a dense file has a byte for each of %s%s positions, so choose a smaller window",
                context->message, sides.text, pattern->dims > LETTERED_AXES ? " x ..." : "");
}

ndlife_status check_extent(struct destination *destination, const struct format *format,
                           const struct pattern *pattern) {
    const struct box *box = format->is_dense ? &pattern->extent : &pattern->summary.bounds;
    for (unsigned axis = 0; axis < pattern->dims && format->side_bits; axis++)
        if (box_side(box, axis) > UINT64_C(1) << format->side_bits)
            return FAIL(destination->stream.context, NDLIFE_BAD_INPUT,
                        "%s: %s holds at most 2^%u cells a side, and %s runs from %" PRId64 " to %" PRId64
                        "; choose a smaller window",
                        destination->name, format->title, format->side_bits, axis_name(axis).text, box->min[axis],
                        box->max[axis]);
    return format->is_dense ? check_dense_size(destination, pattern) : NDLIFE_OK;
}

/* For a world whose engine implies its cells, and may have far more than any disk holds. */
static ndlife_status least_implied_bytes(const struct format *format, const struct pattern *pattern,
                                         ndlife_world *world, const struct box *box, uint64_t *bytes) {
    *bytes = format == &snapshot_format ? pattern->summary.population / CHAR_BIT : 0;
    if (!format->lists_runs || !world_is_tree(world) || box->min[0] == box->max[0]) return NDLIFE_OK;
    struct tree tree;
    ndlife_status status = world_get_tree(world, box, world->context, &tree);
    if (!status) status = tree_count_runs(&tree, bytes);
    tree_free(&tree);
    return status;
}

static ndlife_status begin(struct destination *destination, const struct format *format, const struct pattern *pattern,
                           uint64_t implied_bytes) {
    uint64_t population = pattern->summary.population;
    if (population > MOST_COORDINATES / pattern->dims)
        return FAIL(destination->stream.context, NDLIFE_IO_FAILURE, "%s: too large for any disk", destination->name);
    uint64_t least_bytes = population * (pattern->dims * format->least_bytes_per_axis + format->least_bytes_per_cell);
    return begin_for(destination, format->is_dense ? dense_bytes(pattern) : MAX(least_bytes, implied_bytes));
}

ndlife_status begin_with_room(struct destination *destination, const struct format *format,
                              const struct pattern *pattern, ndlife_world *world, const struct box *box) {
    ndlife_context *context = destination->stream.context;
    TRY(check_extent(destination, format, pattern));
    if (format->is_picture || format->is_page || pattern->tree) return destination_begin(destination, 0);
    bool is_implied = engine_implies_cells(world->engine->type);
    uint64_t implied_bytes = 0;
    if (is_implied) TRY(least_implied_bytes(format, pattern, world, box, &implied_bytes));
    ndlife_status status = begin(destination, format, pattern, implied_bytes);
    // A failure of the stream's own is about the file, not its size.
    if (!status || !is_implied || destination->stream.status) return status;
    struct big cells;
    TRY(world_count(world, box, &cells));
    return FAIL(context, status, "%s; it would list %s cells, so choose a window, or keep them all %s in a .ndl file",
                context->message, big_in_digits(&cells).text, world_is_tree(world) ? "as a tree" : "folded");
}
