#include "world/edge.h"

#include "world/compact.h"

#include <string.h>

static uint64_t room_below(int64_t coordinate) {
    return (uint64_t)coordinate - (uint64_t)INT64_MIN;
}

static uint64_t room_above(int64_t coordinate) {
    return (uint64_t)INT64_MAX - (uint64_t)coordinate;
}

static uint64_t generations_of_room(const ndlife_world *world) {
    uint64_t room = UINT64_MAX;
    for (unsigned axis = 0; axis < world->rule.dims; axis++)
        room = MIN(room, MIN(room_below(world->reach.min[axis]), room_above(world->reach.max[axis])));
    return room / world->rule.range;
}

/* The cells beside one face of the lattice, moved so that the face lies at 0 and stepped by a scratch engine. */
struct rehearsal {
    struct engine *engine;
    unsigned axis;
    int64_t face;
};

static ndlife_status add_moved(void *user, const int64_t *cells, size_t count) {
    struct rehearsal *rehearsal = user;
    unsigned dims = rehearsal->engine->rule->dims;
    int64_t moved[BATCH_NUMBERS];
    memcpy(moved, cells, count * dims * sizeof *cells);
    for (size_t i = 0; i < count; i++) moved[i * dims + rehearsal->axis] -= rehearsal->face;
    return cpu_hash_engine.add(rehearsal->engine, moved, count);
}

static ndlife_status rehearse(ndlife_world *world, struct rehearsal *rehearsal, const struct box *layer) {
    uint64_t done;
    struct summary after;
    TRY(world_drain(world, layer, add_moved, rehearsal));
    TRY(cpu_hash_engine.prepare(rehearsal->engine, 1));
    TRY(cpu_hash_engine.step(rehearsal->engine, 1, &done));
    TRY(cpu_hash_engine.summarise(rehearsal->engine, &after));
    if (rehearsal->face > 0 ? after.bounds.max[rehearsal->axis] <= 0 : after.bounds.min[rehearsal->axis] >= 0)
        return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_OUT_OF_RANGE, ENGINE_PAST_THE_EDGE);
}

static ndlife_status check_face(ndlife_world *world, unsigned axis, int64_t face) {
    struct box layer = box_between(0, NULL, NULL);
    if (face > 0)
        layer.min[axis] = face - (world->rule.range - 1);
    else
        layer.max[axis] = face + (world->rule.range - 1);
    if (world->reach.max[axis] < layer.min[axis] || world->reach.min[axis] > layer.max[axis]) return NDLIFE_OK;
    struct rehearsal rehearsal = {.axis = axis, .face = face};
    TRY(cpu_hash_engine.create(world->context, &world->rule, &rehearsal.engine));
    ndlife_status status = rehearse(world, &rehearsal, &layer);
    cpu_hash_engine.destroy(rehearsal.engine);
    return status;
}

ndlife_status edge_allow(ndlife_world *world, uint64_t wanted, uint64_t *allowed) {
    *allowed = wanted;
    if (world_is_folded(world)) return NDLIFE_OK;
    if (generations_of_room(world) < wanted) TRY(world_update_summary(world));
    uint64_t room = generations_of_room(world);
    *allowed = MIN(wanted, MAX(room, 1));
    for (unsigned axis = 0; !room && axis < world->rule.dims; axis++) {
        TRY(check_face(world, axis, INT64_MIN));
        TRY(check_face(world, axis, INT64_MAX));
    }
    return NDLIFE_OK;
}

void edge_note_steps(ndlife_world *world, uint64_t generations) {
    uint64_t distance = generations * world->rule.range;
    for (unsigned axis = 0; axis < world->rule.dims; axis++) {
        int64_t *min = &world->reach.min[axis], *max = &world->reach.max[axis];
        *min = (int64_t)((uint64_t)*min - MIN(distance, room_below(*min)));
        *max = (int64_t)((uint64_t)*max + MIN(distance, room_above(*max)));
    }
}
