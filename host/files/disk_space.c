#include "files/disk_space.h"

#include "io/gzip.h"
#include "world/query.h"

#include <limits.h>

/* As text these take 128 TiB, so they are too many for a pipe as well, and however well they compress. */
#define MOST_COORDINATES (UINT64_C(1) << 46)

static ndlife_status begin(struct destination *destination, const struct format *format, const struct pattern *pattern,
                           bool is_folded) {
    uint64_t population = pattern->summary.population;
    if (format->is_picture) return destination_begin(destination, 0);
    if (population > MOST_COORDINATES / pattern->dims)
        return FAIL(destination->stream.context, NDLIFE_IO_FAILURE, "%s: too large for any disk", destination->name);
    uint64_t least_bytes = population * pattern->dims * format->least_bytes_per_axis;
    if (is_folded && format == &snapshot_format) least_bytes = population / CHAR_BIT;
    return destination_begin(destination, destination->stream.deflater ? least_bytes / GZIP_BEST_RATIO : least_bytes);
}

ndlife_status begin_with_room(struct destination *destination, const struct format *format,
                              const struct pattern *pattern, ndlife_world *world, const struct box *box) {
    ndlife_context *context = destination->stream.context;
    ndlife_status status = begin(destination, format, pattern, world_is_compact(world));
    // A failure of the stream's own is about the file, not its size.
    if (!status || !world_is_compact(world) || destination->stream.status) return status;
    struct big cells;
    TRY(world_count(world, box, &cells));
    return FAIL(context, status,
                "%s; it would list %s cells, so choose a window, or keep them all folded in a .ndl file",
                context->message, big_in_digits(&cells).text);
}
