/* Putting a world's cells into the engine that suits them. */
#include "core/choice.h"
#include "core/world.h"

static ndlife_status add_to_engine(void *user, const int64_t *cells, size_t count) {
    struct engine *engine = user;
    return engine->type->add(engine, cells, count);
}

/* A failure leaves the cells where they were. */
static ndlife_status move_to(ndlife_world *world, const struct engine_type *type, uint64_t horizon) {
    struct engine *engine;
    TRY(type->create(world->context, &world->rule, &engine));
    struct box everything = box_between(0, NULL, NULL);
    ndlife_status status = world->engine ? world_drain(world, &everything, add_to_engine, engine)
                                         : stage_replay(&world->stage, add_to_engine, engine);
    if (!status) status = type->prepare(engine, horizon);
    struct engine *spent = status ? engine : world->engine;
    if (spent) spent->type->destroy(spent);
    TRY(status);
    stage_empty(&world->stage);
    world->engine = engine;
    world->engine_is_prepared = true;
    return NDLIFE_OK;
}

ndlife_status world_settle(ndlife_world *world, uint64_t horizon) {
    struct job job = {&world->rule, world->stage.count, horizon};
    if (!world->engine) return move_to(world, choose_engine(world->context, &job), horizon);
    if (horizon || !world->engine_is_prepared) TRY(world->engine->type->prepare(world->engine, horizon));
    world->engine_is_prepared = true;
    if (!horizon || world->engine->type->uses_opencl) return NDLIFE_OK;
    TRY(world->engine->type->population(world->engine, &job.population));
    const struct engine_type *best = choose_engine(world->context, &job);
    return best == world->engine->type ? NDLIFE_OK : move_to(world, best, horizon);
}
