#include "formats/page/view.h"

#include "base/memory.h"
#include "io/gzip.h"
#include "util/axis.h"
#include "util/label.h"
#include "world/compact.h"
#include "world/query.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_BYTES = 7000000, LEAST_BINS = 256, MOST_BINS = 1 << 21 };
enum { MEMORY_FOR_EACH_BIN = 32 }; /* the engine's counts, a copy and the levels, with some to spare */
/* A folded world has to list the cells that it bins. */
#define MOST_FOLDED_CELLS (UINT64_C(1) << 25)
/* A grid that sums along an axis takes time with the cells over a bin's area. Past about a second's worth, its bins are
 * widened until they are few. */
enum { MOST_CELLS_OVER_AREA = 1 << 27, FEW_BINS = 1 << 17 };

struct view {
    json_t *layout; /* what the header says of the bytes */
    uint8_t *bytes;
    size_t size;
};

/* ---- The header. Numbers that may pass 2^53 are strings, which a browser reads exactly. ---- */

static json_t *json_count(uint64_t count) {
    return json_sprintf("%" PRIu64, count);
}

static json_t *json_counts(const uint64_t *counts, unsigned dims) {
    json_t *list = json_array();
    for (unsigned axis = 0; axis < dims; axis++) json_array_append_new(list, json_count(counts[axis]));
    return list;
}

static json_t *json_cell(const int64_t *cell, unsigned dims) {
    json_t *list = json_array();
    for (unsigned axis = 0; axis < dims; axis++) json_array_append_new(list, json_sprintf("%" PRId64, cell[axis]));
    return list;
}

static json_t *json_box(const struct box *box, unsigned dims) {
    if (box_is_empty(box, dims)) return json_null();
    return json_pack("{so so}", "min", json_cell(box->min, dims), "max", json_cell(box->max, dims));
}

/* It takes over the layout. */
static ndlife_status write_header(ndlife_world *world, json_t *layout, ndlife_write_fn *write, void *user) {
    unsigned dims = world->rule.dims;
    struct box bounds;
    const char *population;
    uint64_t grid[NDLIFE_MAX_DIMS];
    ndlife_world_grid(world, grid);
    ndlife_status status = world_bounds(world, &whole_lattice, &bounds);
    if (!status) status = ndlife_world_population_text(world, &population);
    if (status) {
        json_decref(layout);
        return status;
    }
    json_t *header =
        json_pack("{si si ss ss ss so so so so}", "dims", (int)dims, "states", (int)ndlife_world_states(world), "rule",
                  world->with_ranges, "engine", ndlife_world_engine(world), "population", population, "generation",
                  json_count(world->generation), "grid", json_counts(grid, dims), "bounds", json_box(&bounds, dims),
                  "layout", layout);
    char *line = json_dumps(header, JSON_COMPACT);
    json_decref(header);
    status = line ? write(user, line, strlen(line))
                  : FAIL(world->context, NDLIFE_OUT_OF_MEMORY, "out of memory while describing a view");
    free(line);
    return status ? status : write(user, "\n", 1);
}

/* ---- Cells: a plane of states, then a plane for each byte of each axis's offset from the lowest corner. ---- */

struct planes {
    unsigned dims;
    const int64_t *origin;
    uint64_t widths[NDLIFE_MAX_DIMS]; /* in bytes */
    size_t count, cells, filled;
    uint8_t *bytes;
    uint64_t last[NDLIFE_MAX_DIMS];
};

static struct planes plan_planes(const struct summary *summary, unsigned dims) {
    struct planes planes = {.dims = dims, .origin = summary->bounds.min, .count = 1, .cells = summary->population};
    for (unsigned axis = 0; axis < dims && planes.cells; axis++) {
        uint64_t span = (uint64_t)summary->bounds.max[axis] - (uint64_t)summary->bounds.min[axis];
        for (; span; span >>= 8) planes.widths[axis]++;
        planes.count += planes.widths[axis];
    }
    return planes;
}

/* Each byte of an offset is stored less that of the cell before, since in output order that compresses well. */
static ndlife_status add_to_planes(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct planes *planes = user;
    for (size_t i = 0; i < count; i++) {
        uint8_t *at = planes->bytes + planes->filled++;
        *at = states[i];
        for (unsigned axis = 0; axis < planes->dims; axis++) {
            uint64_t offset = (uint64_t)*cells++ - (uint64_t)planes->origin[axis];
            for (unsigned shift = 0; shift < 8 * planes->widths[axis]; shift += 8)
                *(at += planes->cells) = (uint8_t)((offset >> shift) - (planes->last[axis] >> shift));
            planes->last[axis] = offset;
        }
    }
    return NDLIFE_OK;
}

static ndlife_status list_cells(ndlife_world *world, const struct box *bounds, struct planes *planes,
                                struct view *view) {
    view->size = planes->cells * planes->count;
    view->bytes = planes->bytes = memory_new(world->context, view->size + 1, 1);
    if (!view->bytes) return NDLIFE_OUT_OF_MEMORY;
    ndlife_cursor *cursor = NULL;
    if (planes->cells) TRY(ndlife_world_read(world, bounds->min, bounds->max, &cursor));
    ndlife_status status = cursor ? cursor_drain_states(cursor, add_to_planes, planes) : NDLIFE_OK;
    ndlife_cursor_free(cursor);
    TRY(status);
    view->layout = json_pack("{ss so so}", "kind", "cells", "bounds", json_box(bounds, planes->dims), "widths",
                             json_counts(planes->widths, planes->dims));
    return NDLIFE_OK;
}

/* ---- Densities: a byte a bin, x fastest. ---- */

/* Bins start at multiples of their side where the box allows, so that they stay put as the world or the view moves. */
static bool lay_out_bins(const struct view_request *request, unsigned dims, uint64_t side, struct density_grid *grid,
                         uint64_t *lengths) {
    *grid = (struct density_grid){.box = request->summary.bounds, .bins = 1};
    for (unsigned i = 0; i < request->axis_count; i++) grid->sides[request->axes[i]] = side;
    for (unsigned axis = 0; axis < dims; axis++) {
        int64_t *min = &grid->box.min[axis];
        if (grid->sides[axis]) *min = MAX((int64_t)((uint64_t)*min & ~(side - 1)), request->box.min[axis]);
        uint64_t last = grid->sides[axis] ? ((uint64_t)grid->box.max[axis] - (uint64_t)*min) / side : 0;
        if (last >= request->most_bins / grid->bins) return false;
        lengths[axis] = last + 1;
        grid->strides[axis] = grid->bins;
        grid->bins *= lengths[axis];
    }
    return true;
}

static bool is_slow(const struct view_request *request, uint64_t side, const struct density_grid *grid) {
    double area = pow((double)side, request->axis_count);
    return grid->bins > FEW_BINS && (double)request->summary.population / area > MOST_CELLS_OVER_AREA;
}

/* Levels go by the square root, so that thin bins stay apart. Only an empty one is 0. */
static uint64_t set_levels(const uint64_t *counts, size_t bins, uint8_t *levels) {
    uint64_t peak = 1;
    for (size_t i = 0; i < bins; i++) peak = MAX(peak, counts[i]);
    for (size_t i = 0; i < bins; i++)
        if (counts[i]) levels[i] = (uint8_t)(1.5 + 254 * sqrt((double)counts[i] / (double)peak));
    return peak;
}

static ndlife_status bin_cells(ndlife_world *world, const struct view_request *request, struct view *view) {
    unsigned dims = world->rule.dims;
    if (world_is_compact(world) && request->summary.population > MOST_FOLDED_CELLS)
        return FAIL(world->context, NDLIFE_BAD_INPUT,
                    "too many cells of a folded world to show (the limit is %s); choose a slice or a window",
                    label_of_count(MOST_FOLDED_CELLS).text);
    struct density_grid grid;
    uint64_t side = 1, lengths[NDLIFE_MAX_DIMS], peak = 0;
    while (!lay_out_bins(request, dims, side, &grid, lengths) || is_slow(request, side, &grid)) side *= 2;
    view->size = grid.bins;
    view->bytes = memory_new(world->context, grid.bins, 1);
    uint64_t *counts = view->bytes ? memory_new(world->context, grid.bins, sizeof *counts) : NULL;
    ndlife_status status = counts ? engine_density(world->engine, &grid, counts) : NDLIFE_OUT_OF_MEMORY;
    if (!status) peak = set_levels(counts, grid.bins, view->bytes);
    memory_free(world->context, counts);
    TRY(status);
    view->layout =
        json_pack("{ss so so so so so}", "kind", "density", "bounds", json_box(&request->summary.bounds, dims),
                  "origin", json_cell(grid.box.min, dims), "sides", json_counts(grid.sides, dims), "lengths",
                  json_counts(lengths, dims), "peak", json_count(peak));
    return NDLIFE_OK;
}

ndlife_status view_write(ndlife_world *world, const struct view_request *request, ndlife_write_fn *write, void *user) {
    struct planes planes = plan_planes(&request->summary, world->rule.dims);
    bool lists_cells = planes.cells <= MIN(request->most_cells, MOST_BYTES / planes.count);
    struct view view = {0};
    struct deflater *deflater = NULL;
    ndlife_status status =
        lists_cells ? list_cells(world, &request->summary.bounds, &planes, &view) : bin_cells(world, request, &view);
    if (!status) status = write_header(world, view.layout, write, user);
    if (!status) status = deflater_new(world->context, write, user, &deflater);
    if (!status) status = deflater_write(deflater, view.bytes, view.size, true);
    deflater_free(deflater);
    memory_free(world->context, view.bytes);
    return status;
}

ndlife_status ndlife_world_write_view(ndlife_world *world, const int64_t *min, const int64_t *max, const unsigned *axes,
                                      unsigned count, size_t detail, ndlife_write_fn *write, void *user) {
    unsigned dims = world->rule.dims;
    if (!count) return write_header(world, json_null(), write, user);
    detail = MIN(detail, ndlife_spare_memory(world->context) / MEMORY_FOR_EACH_BIN);
    detail = MIN(MAX(detail, LEAST_BINS), MOST_BINS);
    struct view_request request = {.box = box_between(dims, min, max), .most_cells = detail, .most_bins = detail};
    if (count > VIEW_MOST_AXES)
        return FAIL(world->context, NDLIFE_BAD_INPUT, "a view has at most %d axes, not %u", VIEW_MOST_AXES, count);
    for (; request.axis_count < count; request.axis_count++) {
        unsigned axis = request.axes[request.axis_count] = axes[request.axis_count];
        if (axis >= dims)
            return FAIL(world->context, NDLIFE_BAD_INPUT, "a %uD world has no axis %s", dims, axis_name(axis).text);
    }
    TRY(world_summarise(world, &request.box, &request.summary));
    return view_write(world, &request, write, user);
}
