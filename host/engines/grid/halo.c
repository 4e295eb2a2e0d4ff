#include "engines/grid/halo.h"

#include "base/watch.h"

#include <string.h>

struct copying {
    const struct grid *grid;
    unsigned dims;
    int64_t width;
    struct box inside;
    struct box sources; /* holds the cells that have been copied */
    struct watch watch;
    struct strip_writer writer;
};

/* A wider halo is copied less often but adds more cells to each generation. The two costs are about equal at the square
 * root of the ratio between them. The limit is for the halo's outer part, where patterns are cut and may explode. A
 * mirror image evolves differently under some rules, so only a torus gets more than one generation. */
static uint64_t best_generations(const struct rule *rule) {
    if (rule->grid.topology != TORUS) return 1;
    double share = 0; /* that the halo of one generation adds to the cells */
    for (unsigned axis = 0; axis < rule->dims; axis++)
        if (rule->grid.sides[axis]) share += 2.0 * rule->range / (double)rule->grid.sides[axis];
    double limit = rule->dims <= 2 ? 64 : rule->dims == 3 ? 24 : 4;
    return (uint64_t)MIN(MAX(sqrt(1 / share), 1), limit);
}

/* The least number of whole sides to add to a coordinate of the grid so that it is still in the halo. */
static int64_t first_lap(const struct copying *copying, unsigned axis, int64_t coordinate) {
    return -((coordinate - copying->inside.min[axis] + copying->width) / copying->grid->sides[axis]);
}

static int64_t last_lap(const struct copying *copying, unsigned axis, int64_t coordinate) {
    return (copying->inside.max[axis] - coordinate + copying->width) / copying->grid->sides[axis];
}

/* Puts a cell at each of its places round the axes from `axis` up to `end`, but not in the grid. */
static ndlife_status put_laps(struct copying *copying, int64_t *cell, unsigned axis, unsigned end, bool is_outside) {
    if (axis == end) {
        TRY(watch_tick(&copying->watch, 1));
        return is_outside ? strip_writer_put(&copying->writer, cell, 1) : NDLIFE_OK;
    }
    int64_t home = cell[axis], side = copying->grid->sides[axis];
    if (!side) return put_laps(copying, cell, axis + 1, end, is_outside);
    for (int64_t lap = first_lap(copying, axis, home), last = last_lap(copying, axis, home); lap <= last; lap++) {
        cell[axis] = home + lap * side;
        TRY(put_laps(copying, cell, axis + 1, end, is_outside || lap));
    }
    cell[axis] = home;
    return NDLIFE_OK;
}

/* A shifted torus or a Klein bottle. Wrapping from so many laps the other way undoes their shift or reflection. */
static ndlife_status put_skewed(struct copying *copying, const int64_t *cell) {
    unsigned skewed = copying->grid->skewed_axis, other = !skewed;
    int64_t side = copying->grid->sides[other];
    for (int64_t lap = first_lap(copying, other, cell[other]); lap <= last_lap(copying, other, cell[other]); lap++) {
        int64_t copy[ENGINE_MAX_DIMS] = {cell[0], cell[1]};
        copy[other] -= lap * side;
        grid_wrap(copying->grid, 2, copy);
        copy[other] += lap * side;
        TRY(put_laps(copying, copy, skewed, skewed + 1, lap != 0));
    }
    return NDLIFE_OK;
}

/* Puts a cell at those outer positions beside another that stand for it. */
static ndlife_status put_beside(struct copying *copying, const int64_t *cell, const int64_t *other) {
    for (int64_t i = 0; i < 9; i++) {
        int64_t outer[ENGINE_MAX_DIMS] = {other[0] + i % 3 - 1, other[1] + i / 3 - 1}, inner[2] = {outer[0], outer[1]};
        if (box_holds(&copying->inside, 2, outer)) continue;
        grid_wrap(copying->grid, 2, inner);
        if (inner[0] == cell[0] && inner[1] == cell[1]) TRY(strip_writer_put(&copying->writer, outer, 1));
    }
    return NDLIFE_OK;
}

/* A cross-surface or a sphere. Edges are joined in pairs, so a cell's copies lie beside the cells that its own outer
 * neighbours stand for. */
static ndlife_status put_across_border(struct copying *copying, const int64_t *cell) {
    for (int64_t i = 0; i < 9; i++) {
        int64_t joined[2] = {cell[0] + i % 3 - 1, cell[1] + i / 3 - 1};
        if (box_holds(&copying->inside, 2, joined)) continue;
        grid_wrap(copying->grid, 2, joined);
        TRY(put_beside(copying, cell, joined));
    }
    return NDLIFE_OK;
}

static ndlife_status copy_cells(void *user, const int64_t *cells, size_t count) {
    struct copying *copying = user;
    unsigned dims = copying->dims;
    for (; count--; cells += dims) {
        int64_t cell[ENGINE_MAX_DIMS];
        memcpy(cell, cells, dims * sizeof *cell);
        if (grid_is_plain(copying->grid))
            TRY(put_laps(copying, cell, 0, dims, false));
        else
            TRY((copying->grid->topology >= CROSS_SURFACE ? put_across_border : put_skewed)(copying, cell));
    }
    return NDLIFE_OK;
}

static ndlife_status copy_strips(void *user, const struct strips *strips) {
    struct copying *copying = user;
    strips_extend_box(strips, &copying->sources);
    TRY(strip_writer_set_decay(&copying->writer, strips->decay));
    return strips_to_cells(strips, copy_cells, copying);
}

/* In slabs that do not overlap. The last axis comes first, since an engine finds its slabs by a search. */
static ndlife_status copy_edges(struct engine *engine, struct copying *copying) {
    struct box rest = copying->inside;
    for (unsigned axis = copying->dims; axis--;) {
        if (!copying->grid->sides[axis]) continue;
        if (copying->grid->sides[axis] <= 2 * copying->width) return engine_visit(engine, &rest, copy_strips, copying);
        struct box low = rest, high = rest;
        rest.min[axis] += copying->width;
        rest.max[axis] -= copying->width;
        low.max[axis] = rest.min[axis] - 1;
        high.min[axis] = rest.max[axis] + 1;
        TRY(engine_visit(engine, &low, copy_strips, copying));
        TRY(engine_visit(engine, &high, copy_strips, copying));
    }
    return NDLIFE_OK;
}

/* The world sees to it that no cell of the grid is born past int64, but knows nothing of the halo's outer part. */
static bool nears_int64_edge(const struct copying *copying) {
    for (unsigned axis = 0; axis < copying->dims; axis++)
        if (copying->sources.min[axis] < INT64_MIN + copying->width ||
            copying->sources.max[axis] > INT64_MAX - copying->width)
            return true;
    return false;
}

ndlife_status halo_copy(struct engine *engine, struct strip_log *halo, uint64_t *generations) {
    const struct rule *rule = engine->rule;
    *generations = best_generations(rule);
    if (rule->grid.topology == WALLS) return NDLIFE_OK;
    struct copying copying = {.grid = &rule->grid,
                              .dims = rule->dims,
                              .width = (int64_t)*generations * rule->range,
                              .inside = grid_box(&rule->grid, rule->dims),
                              .sources = empty_box,
                              .watch = {.context = engine->context}};
    strip_writer_init(&copying.writer, rule->dims, strip_log_add, halo);
    TRY(copy_edges(engine, &copying));
    if (nears_int64_edge(&copying)) *generations = 1;
    return strip_writer_flush(&copying.writer);
}
