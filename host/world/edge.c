#include "world/edge.h"

#include "world/query.h"

#include <string.h>

static uint64_t distance_to_min(int64_t coordinate) {
    return (uint64_t)coordinate - (uint64_t)INT64_MIN;
}

static uint64_t distance_to_max(int64_t coordinate) {
    return (uint64_t)INT64_MAX - (uint64_t)coordinate;
}

static uint64_t safe_generations(const ndlife_world *world) {
    uint64_t distance = UINT64_MAX;
    for (unsigned axis = 0; axis < world->rule.dims; axis++)
        distance =
            MIN(distance, MIN(distance_to_min(world->bounds.min[axis]), distance_to_max(world->bounds.max[axis])));
    return distance / world->rule.range;
}

/* The cells beside one face of the lattice, moved so that the face lies at 0 and stepped by a scratch engine. */
struct trial {
    struct engine *engine;
    unsigned axis;
    int64_t face;
};

static ndlife_status add_moved(void *user, const struct strips *strips) {
    const struct trial *trial = user;
    struct strip_writer writer;
    strip_writer_init(&writer, strips->dims, engine_add, trial->engine);
    writer.decay = strips->decay;
    FOR_EACH_STRIP (strip, strips) {
        int64_t position[NDLIFE_MAX_DIMS];
        memcpy(position, strip, strips->dims * sizeof *strip);
        position[trial->axis] -= trial->face;
        TRY(strip_writer_put(&writer, position, strip_mask(strip, strips->dims)));
    }
    return strip_writer_flush(&writer);
}

static ndlife_status run_trial(ndlife_world *world, struct trial *trial, const struct box *layer) {
    struct engine *engine = trial->engine;
    uint64_t done;
    struct box after;
    TRY(world_visit(world, layer, add_moved, trial));
    TRY(engine->type->prepare(engine, 1));
    TRY(engine->type->step(engine, 1, &done));
    TRY(engine->type->bounds(engine, &whole_lattice, &after));
    if (trial->face > 0 ? after.max[trial->axis] <= 0 : after.min[trial->axis] >= 0) return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_OUT_OF_RANGE, ENGINE_PAST_THE_EDGE);
}

static ndlife_status check_face(ndlife_world *world, unsigned axis, int64_t face) {
    struct box layer = whole_lattice;
    if (face > 0)
        layer.min[axis] = face - (world->rule.range - 1);
    else
        layer.max[axis] = face + (world->rule.range - 1);
    if (world->bounds.max[axis] < layer.min[axis] || world->bounds.min[axis] > layer.max[axis]) return NDLIFE_OK;
    struct trial trial = {.axis = axis, .face = face};
    TRY(engine_new(general_engine, world->context, &world->rule, &trial.engine));
    ndlife_status status = run_trial(world, &trial, &layer);
    engine_free(trial.engine);
    return status;
}

ndlife_status edge_allow(ndlife_world *world, uint64_t wanted, uint64_t *allowed) {
    *allowed = wanted;
    if (world->engine->type->checks_range) return NDLIFE_OK;
    struct box exact;
    if (safe_generations(world) < wanted) TRY(world_bounds(world, &whole_lattice, &exact));
    uint64_t safe = safe_generations(world);
    *allowed = MIN(wanted, MAX(safe, 1));
    for (unsigned axis = 0; !safe && axis < world->rule.dims; axis++) {
        TRY(check_face(world, axis, INT64_MIN));
        TRY(check_face(world, axis, INT64_MAX));
    }
    return NDLIFE_OK;
}

/* Cells that cross a joined edge may come back anywhere on the bounded axes. */
static void keep_bounds_in_grid(ndlife_world *world) {
    const struct rule *rule = &world->rule;
    struct box grid = grid_box(&rule->grid, rule->dims);
    if (rule->grid.topology != WALLS && !box_covers(&grid, rule->dims, &world->bounds)) {
        for (unsigned axis = 0; axis < rule->dims; axis++) {
            if (!rule->grid.sides[axis]) continue;
            world->bounds.min[axis] = grid.min[axis];
            world->bounds.max[axis] = grid.max[axis];
        }
    }
    box_narrow(&world->bounds, rule->dims, &grid);
}

void edge_note_steps(ndlife_world *world, uint64_t generations) {
    if (box_is_empty(&world->bounds, world->rule.dims)) return;
    uint64_t distance = generations * world->rule.range;
    for (unsigned axis = 0; axis < world->rule.dims; axis++) {
        int64_t *min = &world->bounds.min[axis], *max = &world->bounds.max[axis];
        *min = (int64_t)((uint64_t)*min - MIN(distance, distance_to_min(*min)));
        *max = (int64_t)((uint64_t)*max + MIN(distance, distance_to_max(*max)));
    }
    if (rule_is_bounded(&world->rule)) keep_bounds_in_grid(world);
}
