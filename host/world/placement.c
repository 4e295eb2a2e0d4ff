/* Putting a world's cells into the engine that suits them. */
#include "analysis/selftest.h"
#include "base/memory.h"
#include "world/choice.h"
#include "world/compact.h"

#include <limits.h>

/* No kernel runs before a horizon is given. */
static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    if (horizon) TRY(guard_engine(engine->context, engine->type, engine->rule->dims));
    return engine->type->prepare(engine, horizon);
}

ndlife_status world_migrate(ndlife_world *world, const struct engine_type *type, uint64_t horizon) {
    struct engine *engine;
    TRY(type->create(world->context, &world->rule, &engine));
    struct box everything = box_between(0, NULL, NULL);
    ndlife_status status = world->engine ? world_drain(world, &everything, engine_take, engine)
                                         : stage_replay(&world->stage, engine_take, engine);
    if (!status) status = prepare(engine, horizon);
    struct engine *spent = status ? engine : world->engine;
    if (spent) spent->type->destroy(spent);
    TRY(status);
    stage_empty(&world->stage);
    world->engine = engine;
    world->engine_is_prepared = true;
    return NDLIFE_OK;
}

static double tiles_in_reach(const ndlife_world *world) {
    double tiles = 1;
    for (unsigned axis = 0; axis < world->rule.dims; axis++)
        tiles *= 1 + ((double)world->reach.max[axis] - (double)world->reach.min[axis] + 2) /
                         (double)world->census.shape.side[axis];
    return tiles;
}

static struct job job_of(const ndlife_world *world, uint64_t population, uint64_t horizon) {
    return (struct job){.rule = &world->rule,
                        .population = (double)population,
                        .tiles = tile_census_estimate(&world->census),
                        .generations = (double)horizon,
                        .age = (double)world->age,
                        .memory = (double)world->context->memory_cap,
                        .boxed_tiles = tiles_in_reach(world)};
}

static ndlife_status take_census(ndlife_world *world) {
    world->last_census = world->age;
    world->census = tile_census_begin(world->rule.dims);
    struct box everything = box_between(0, NULL, NULL);
    return world_drain(world, &everything, tile_census_add, &world->census);
}

static bool stage_suits_fold(const ndlife_world *world) {
    return may_fold(world->context, &world->rule) && box_suits_fold(&world->reach, world->rule.dims);
}

/* Picks an engine early if the cells are clearly many and dense. */
static ndlife_status add_to_stage(ndlife_world *world, const int64_t *cells, size_t count) {
    enum { REVIEW_CELLS = 1 << 20 };
    uint64_t reviews = world->stage.count / REVIEW_CELLS;
    TRY(stage_add(&world->stage, cells, count));
    TRY(tile_census_add(&world->census, cells, count));
    if (world->stage.count / REVIEW_CELLS == reviews || stage_suits_fold(world)) return NDLIFE_OK;
    struct job job = job_of(world, world->stage.count, 0);
    return job_suits_tiles(&job) ? world_settle(world, 0) : NDLIFE_OK;
}

/* Input that began dense may go on scattered, and then leaves the tiles while there is still room to. */
ndlife_status world_check_tiles_fit(ndlife_world *world) {
    enum { THRIFTY_BYTES_A_CELL = 16 };
    ndlife_context *context = world->context;
    if (named_engine(context) || !engine_is_tiled(world->engine->type) ||
        context->memory_used < context->memory_cap / 3)
        return NDLIFE_OK;
    uint64_t population;
    TRY(ndlife_world_population(world, &population));
    if (context->memory_used / THRIFTY_BYTES_A_CELL <= population) return NDLIFE_OK;
    TRY(take_census(world));
    struct job job = job_of(world, population, 0);
    return job_suits_tiles(&job) ? NDLIFE_OK
                                 : world_migrate(world, engine_of_kind(false, world->engine->type->uses_opencl), 0);
}

ndlife_status world_take(ndlife_world *world, const int64_t *cells, size_t count) {
    if (!world->engine) return add_to_stage(world, cells, count);
    size_t used = world->context->memory_used;
    TRY(world->engine->type->add(world->engine, cells, count));
    return world->context->memory_used > used ? world_check_tiles_fit(world) : NDLIFE_OK;
}

static ndlife_status change_to(ndlife_world *world, const struct engine_type *type, uint64_t horizon) {
    TRY(guard_engine(world->context, type, world->rule.dims)); /* before any cell is copied */
    if (!world->engine || type->native_twin != world->engine->type) return world_migrate(world, type, horizon);
    world->engine->type = type;
    ndlife_status status = prepare(world->engine, horizon);
    if (status) world->engine->type = type->native_twin;
    return status;
}

/* A move is only for speed, so the world carries on where it is if one fails. */
static ndlife_status reconsider(ndlife_world *world, uint64_t horizon) {
    const struct engine_type *present = world->engine->type;
    if (named_engine(world->context) || world->stays_put || present == &cl_tile_engine || present == &fold_engine)
        return NDLIFE_OK;
    uint64_t population;
    TRY(present->population(world->engine, &population));
    bool on_tiles = engine_is_tiled(present);
    /* Counting costs about a generation, so it comes at ages that double. */
    if (!on_tiles && !tile_refusal(&world->rule) && world->age >= 2 * world->last_census + !world->last_census)
        TRY(take_census(world));
    struct job job = job_of(world, population, horizon);
    if (on_tiles) job.tiles = 0;
    const struct engine_type *best = choose_engine(world->context, &job);
    if (best == present || (present->uses_opencl && !engine_is_tiled(best))) return NDLIFE_OK;
    ndlife_status status = change_to(world, best, horizon);
    if (!status || status == NDLIFE_CANCELLED) return status;
    if (status == NDLIFE_OUT_OF_MEMORY && !on_tiles && engine_is_tiled(best) && job_is_hopeless_on_cells(&job))
        return status;
    /* After a refusal by the guard, the choice goes on among the native engines. */
    world->stays_put = !best->uses_opencl || !guard_has_refused(world->context) || must_use_opencl(world->context);
    context_warn(world->context, "staying with %s, since %s failed: %s", present->name, best->name,
                 world->context->message);
    return NDLIFE_OK;
}

ndlife_status world_leave_full_device(ndlife_world *world, uint64_t horizon) {
    ndlife_context *context = world->context;
    const struct engine_type *present = world->engine->type, *native = engine_of_kind(engine_is_tiled(present), false);
    if (!present->uses_opencl || must_use_opencl(context)) return NDLIFE_OUT_OF_MEMORY;
    context_warn(context, "moving from %s to %s: %s", present->name, native->name, context->message);
    world->stays_put = true;
    return world_migrate(world, native, horizon);
}

ndlife_status world_leave_fold(ndlife_world *world) {
    if (named_engine(world->context) || world->rule.dims > ENGINE_MAX_DIMS) return NDLIFE_OK;
    struct summary all;
    struct box everything = box_between(0, NULL, NULL);
    TRY(world_settle(world, 0));
    TRY(folded_summarise(world, &everything, &all));
    if (all.population / CHAR_BIT > memory_available(world->context))
        return FAIL(world->context, NDLIFE_OUT_OF_MEMORY,
                    "out of memory: the change breaks the symmetry of a folded world that is too large to unfold");
    world->reach = all.bounds;
    TRY(take_census(world));
    struct job job = job_of(world, all.population, 0);
    return world_migrate(world, engine_of_kind(job_suits_tiles(&job), false), 0);
}

/* Unless OpenCL was asked for, the cells start on the host, which is then the fallback if a GPU fails. */
static ndlife_status leave_stage(ndlife_world *world, uint64_t horizon) {
    if (stage_suits_fold(world)) return world_migrate(world, &fold_engine, horizon);
    struct job job = job_of(world, world->stage.count, horizon);
    return world_migrate(world, engine_of_kind(job_suits_tiles(&job), must_use_opencl(world->context)), horizon);
}

ndlife_status world_settle(ndlife_world *world, uint64_t horizon) {
    if (!world->engine) TRY(leave_stage(world, horizon));
    if (!world->engine_is_prepared) TRY(prepare(world->engine, horizon));
    world->engine_is_prepared = true;
    if (!horizon) return NDLIFE_OK;
    TRY(reconsider(world, horizon));
    ndlife_status status = prepare(world->engine, horizon);
    return status == NDLIFE_OUT_OF_MEMORY ? world_leave_full_device(world, horizon) : status;
}
