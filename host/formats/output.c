/* From a world to a file. */
#include "core/world.h"
#include "formats/destination.h"
#include "formats/format.h"
#include "formats/gzip.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct ndlife_output {
    ndlife_context *context;
    const struct format *format;
    unsigned dims;
    enum { OPEN, FAILED, WRITTEN } state;
    struct destination destination;
};

ndlife_status ndlife_output_open(ndlife_context *context, const char *path, const char *format_name, unsigned dims,
                                 ndlife_output **opened) {
    *opened = NULL;
    const struct format *format;
    bool gzipped;
    TRY(format_for_output(context, path, format_name, &format, &gzipped));
    if (format->only_dims && dims != format->only_dims)
        return FAIL(context, NDLIFE_BAD_INPUT, "%s: %s holds %u dimensions, not %u; a .txt file holds any number", path,
                    format->title, format->only_dims, dims);
    ndlife_output *output = calloc(1, sizeof *output);
    if (!output) return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory while opening %s", path);
    output->context = context;
    output->format = format;
    output->dims = dims;
    ndlife_status status = destination_open(&output->destination, context, path);
    if (!status && gzipped) status = deflater_start(&output->destination.stream);
    if (status)
        ndlife_output_free(output);
    else
        *opened = output;
    return status;
}

/* A file that states neither is read as B3/S23 at generation 0. */
static void warn_of_losses(const ndlife_output *output, const struct pattern *pattern) {
    if (!output->format->holds_only_cells || (!pattern->generation && !strcmp(pattern->rule, "B3/S23"))) return;
    context_warn(output->context, "%s: %s drops the rule (%s) and the generation (%" PRIu64 "); a .txt file keeps them",
                 output->destination.name, output->format->title, pattern->rule, pattern->generation);
}

static ndlife_status write_pattern(ndlife_output *output, const struct pattern *pattern) {
    struct destination *destination = &output->destination;
    if (output->format->holds_generation && pattern->generation > INT64_MAX)
        return FAIL(output->context, NDLIFE_OUT_OF_RANGE, "%s: %s cannot state a generation of 2^63 or more",
                    destination->name, output->format->title);
    uint64_t least_bytes;
    if (__builtin_mul_overflow(pattern->summary.population, pattern->dims * output->format->least_bytes_per_axis,
                               &least_bytes))
        least_bytes = UINT64_MAX;
    if (destination->stream.deflater) least_bytes /= GZIP_BEST_RATIO;
    TRY(destination_begin(destination, least_bytes));
    TRY(output->format->write(&destination->stream, pattern));
    TRY(destination_end(destination));
    warn_of_losses(output, pattern);
    return NDLIFE_OK;
}

ndlife_status ndlife_output_write(ndlife_output *output, ndlife_world *world, const int64_t *min, const int64_t *max) {
    struct pattern pattern = {.dims = ndlife_world_dims(world),
                              .rule = ndlife_world_rule(world),
                              .parsed_rule = &world->rule,
                              .generation = ndlife_world_generation(world)};
    const char *name = output->destination.name;
    if (output->state != OPEN) return FAIL(output->context, NDLIFE_BAD_INPUT, "%s: an output is written once", name);
    if (pattern.dims != output->dims)
        return FAIL(output->context, NDLIFE_BAD_INPUT, "%s: opened for %u dimensions, but the world has %u", name,
                    output->dims, pattern.dims);
    struct box box = box_between(pattern.dims, min, max);
    TRY(world_summarise(world, &box, &pattern.summary));
    TRY(ndlife_world_read(world, min, max, &pattern.cursor));
    ndlife_status status = write_pattern(output, &pattern);
    ndlife_cursor_free(pattern.cursor);
    output->state = status ? FAILED : WRITTEN;
    if (status) destination_close(&output->destination);
    return status;
}

ndlife_status ndlife_output_commit(ndlife_output *output) {
    if (output->state != WRITTEN)
        return FAIL(output->context, NDLIFE_BAD_INPUT, "%s: nothing was written to commit", output->destination.name);
    return destination_commit(&output->destination);
}

void ndlife_output_free(ndlife_output *output) {
    if (!output) return;
    destination_close(&output->destination);
    deflater_free(output->destination.stream.deflater);
    free(output);
}
