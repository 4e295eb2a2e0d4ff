#include "apps/cli/reports/density.h"

#include "apps/cli/options/start.h"
#include "apps/cli/terminal/console.h"
#include "util/axis.h"
#include "util/label.h"

#include <stdlib.h>

/* Widens a box to the grid on the bounded axes. */
static void widen_to_grid(const ndlife_world *world, int64_t *min, int64_t *max) {
    uint64_t sides[NDLIFE_MAX_DIMS];
    ndlife_world_grid(world, sides);
    for (unsigned axis = 0; axis < ndlife_world_dims(world); axis++) {
        if (!sides[axis]) continue;
        min[axis] = -(int64_t)(sides[axis] / 2);
        max[axis] = (int64_t)((sides[axis] - 1) / 2);
    }
}

ndlife_status measure_density(ndlife_world *world, double population, double *density) {
    double volume = ndlife_world_grid(world, NULL);
    if (!(volume > 0)) {
        int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
        TRY(ndlife_world_bounds(world, min, max));
        widen_to_grid(world, min, max);
        volume = 1;
        for (unsigned axis = 0; axis < ndlife_world_dims(world); axis++)
            volume *= (double)((uint64_t)max[axis] - (uint64_t)min[axis]) + 1;
    }
    *density = population / volume;
    return NDLIFE_OK;
}

/* The open ends of --box take those of the grid, or else those that the bins have on entry. The count is 0 if that
 * leaves no box. */
static ndlife_status lay_out(struct bins *bins, ndlife_context *context, const struct options *options,
                             const ndlife_world *world) {
    const struct window *box = &options->box;
    unsigned dims = ndlife_world_dims(world);
    double count = 1;
    widen_to_grid(world, bins->min, bins->max);
    bins->axes = options->bin.axes > 1 ? options->bin.axes : dims;
    for (unsigned axis = 0; axis < dims; axis++) {
        if (box->axes && box->min[axis] > INT64_MIN) bins->min[axis] = box->min[axis];
        if (box->axes && box->max[axis] < INT64_MAX) bins->max[axis] = box->max[axis];
        if (bins->min[axis] > bins->max[axis]) return NDLIFE_OK;
        if (axis >= bins->axes) continue;
        bins->sides[axis] = options->bin.sides[MIN(axis, options->bin.axes - 1)];
        uint64_t last = ((uint64_t)bins->max[axis] - (uint64_t)bins->min[axis]) / bins->sides[axis];
        bins->shape[axis] = last + 1;
        count *= (double)last + 1;
    }
    if (count * sizeof *bins->cells > (double)ndlife_spare_memory(context))
        return REFUSE("a density grid of %s bins does not fit the memory; give a larger --bin or a smaller --box",
                      label_of_amount(count).text);
    bins->count = (size_t)count;
    return NDLIFE_OK;
}

ndlife_status bins_check(ndlife_context *context, const struct options *options, ndlife_world *world) {
    unsigned dims = ndlife_world_dims(world);
    TRY(check_window("box", &options->box, world));
    if (options->bin.axes > dims) return REFUSE("--bin has %u sides, but the world is %uD", options->bin.axes, dims);
    struct bins bins = {0};
    for (unsigned axis = 0; axis < dims; axis++) {
        bins.min[axis] = INT64_MAX;
        bins.max[axis] = INT64_MIN;
    }
    return options->bin.axes ? lay_out(&bins, context, options, world) : NDLIFE_OK;
}

ndlife_status bins_measure(struct bins *bins, ndlife_context *context, const struct options *options,
                           ndlife_world *world) {
    TRY_LIBRARY(context, ndlife_world_bounds(world, bins->min, bins->max));
    TRY(lay_out(bins, context, options, world));
    if (!bins->count) return NDLIFE_OK;
    bins->cells = calloc(bins->count, sizeof *bins->cells);
    if (!bins->cells) return out_of_memory();
    return explain(context, ndlife_world_density(world, bins->min, bins->max, bins->sides, bins->cells, bins->count));
}

void bins_free(struct bins *bins) {
    free(bins->cells);
}

/* As nested lists, with the last axis outermost. Returns the counts that follow. */
static const uint64_t *print_nested(FILE *out, const uint64_t *cells, const uint64_t *shape, unsigned axes) {
    if (!axes) {
        fprintf(out, "%" PRIu64, *cells);
        return cells + 1;
    }
    for (uint64_t i = 0; i < shape[axes - 1]; i++) {
        fputs(i ? ", " : "[", out);
        cells = print_nested(out, cells, shape, axes - 1);
    }
    fputc(']', out);
    return cells;
}

void bins_report(const struct bins *bins, struct report *report) {
    if (!bins->count)
        report_text(report, "density_grid", NULL);
    else if (report_field(report, "density_grid"))
        print_nested(report->out, bins->cells, bins->shape, bins->axes);
    report_cell(report, "density_grid_min", bins->count ? bins->min : NULL, bins->axes);
}

/* A line for each row along x, and an empty one between planes. */
void bins_print(const struct bins *bins, FILE *out) {
    fputs(bins->count ? "bins        " : "bins        none: the box is empty", out);
    for (unsigned axis = 0; bins->count && axis < bins->axes; axis++)
        fprintf(out, "%s%" PRIu64 " from %s = %" PRId64, axis ? ", " : "", bins->shape[axis], axis_name(axis).text,
                bins->min[axis]);
    uint64_t most = 0;
    for (size_t i = 0; i < bins->count; i++) most = MAX(most, bins->cells[i]);
    int width = snprintf(NULL, 0, "%" PRIu64, most);
    for (size_t i = 0; i < bins->count; i++) {
        if (i && bins->axes > 2 && i % (bins->shape[0] * bins->shape[1]) == 0) fputc('\n', out);
        fprintf(out, "%s %*" PRIu64, i % bins->shape[0] ? "" : "\n           ", width, bins->cells[i]);
    }
    fputc('\n', out);
}
