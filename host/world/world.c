#include "world/world.h"

ndlife_status world_check_no_cursor(ndlife_world *world) {
    if (!world->open_cursors) return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_BAD_INPUT, "a world cannot change while a cursor reads it");
}

ndlife_status world_begin_change(ndlife_world *world) {
    TRY(world_check_no_cursor(world));
    world->known.has_population = world->known.has_bounds = world->known.has_digest = false;
    world->placement.occupancy.is_current = false;
    return NDLIFE_OK;
}

ndlife_status world_update_population(ndlife_world *world) {
    struct engine *engine = world->engine;
    if (!world->known.has_population) TRY(engine->type->count(engine, &whole_lattice, &world->known.population));
    world->known.has_population = true;
    return NDLIFE_OK;
}
