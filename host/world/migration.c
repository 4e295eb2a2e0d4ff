#include "world/migration.h"

#include "world/guard.h"

static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    if (horizon) TRY(guard_engine(engine->context, engine->type, engine->rule));
    return engine->type->prepare(engine, horizon);
}

static ndlife_status fill(const ndlife_world *world, struct engine *engine) {
    return world->engine ? engine_copy(world->engine, engine) : pending_deliver(&world->pending, engine);
}

static ndlife_status move(ndlife_world *world, const struct engine_type *type, bool prepares, uint64_t horizon) {
    if (world->engine) TRY(world_prepare_engine(world, 0));
    TRY(guard_engine(world->context, type, &world->rule)); /* filling an engine may run kernels */
    struct engine *engine;
    TRY(engine_new(type, world->context, &world->rule, &engine));
    ndlife_status status = fill(world, engine);
    if (!status && prepares) status = prepare(engine, horizon);
    engine_free(status ? engine : world->engine);
    TRY(status);
    pending_empty(&world->pending);
    world->engine = engine;
    world->engine_is_prepared = prepares;
    world->known.has_population = false; /* counting also tells the engine its blocks */
    world->placement.reserve_is_spent = false;
    return NDLIFE_OK;
}

ndlife_status world_migrate(ndlife_world *world, const struct engine_type *type, uint64_t horizon) {
    return move(world, type, true, horizon);
}

ndlife_status world_evacuate(ndlife_world *world, const struct engine_type *type) {
    return move(world, type, false, 0);
}

ndlife_status world_prepare_engine(ndlife_world *world, uint64_t horizon) {
    if (horizon || !world->engine_is_prepared) TRY(prepare(world->engine, horizon));
    world->engine_is_prepared = true;
    return NDLIFE_OK;
}
