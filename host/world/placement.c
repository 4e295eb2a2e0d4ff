#include "world/placement.h"

#include "base/memory.h"
#include "engines/choice.h"
#include "opencl/device.h"
#include "world/guard.h"
#include "world/migration.h"
#include "world/occupancy.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

ndlife_status world_begin_placement(ndlife_world *world, const char *rule_text) {
    ndlife_context *context = world->context;
    TRY(allowed_engines(context, &world->rule, rule_text, &world->placement.allowed));
    if (world_has_choice(world)) return NDLIFE_OK;
    engine_set only = world->placement.allowed;
    return engine_new(only ? engine_types[__builtin_ctz(only)] : named_engine(context), context, &world->rule,
                      &world->engine);
}

/* A device that is not open yet is taken for a GPU, since `auto` would use no other. */
static ndlife_status describe_job(ndlife_world *world, uint64_t horizon, struct job *job) {
    const ndlife_context *context = world->context;
    if (world->engine) TRY(world_prepare_engine(world, 0));
    if (world->engine) TRY(world_update_population(world));
    uint64_t population = world->engine ? big_saturated(&world->known.population) : 0;
    *job = (struct job){.rule = &world->rule,
                        .population = (double)population + pending_population(&world->pending),
                        .bounds = &world->bounds,
                        .generations = (double)horizon,
                        .activity = 1 - world_review_rest(world, population),
                        .is_part = context->part_count > 0,
                        .device_is_gpu = !context->device || !strcmp(context->device->type, "gpu")};
    return NDLIFE_OK;
}

static struct engine_option option_for(const ndlife_world *world, const struct job *job,
                                       const struct engine_type *type) {
    return (struct engine_option){type, world_blocks(world, type, job->population), false};
}

static struct verdict judge(const ndlife_world *world, const struct job *job, const struct engine_type *type) {
    struct engine_option option = option_for(world, job, type);
    return judge_option(job, &option, (double)world->context->memory_cap);
}

/* `holder` is spared its set-up, and may be null. So may the result. An engine with a tree has no estimate to
 * go by, and is left to tree_choice.c. */
static const struct engine_type *best_of(const ndlife_world *world, const struct job *job, engine_set set,
                                         const struct engine_type *holder) {
    ndlife_context *context = world->context;
    struct engine_option options[ENGINE_TYPES];
    size_t count = 0;
    engine_set on_device = 0;
    for (unsigned i = 0; i < ENGINE_TYPES; i++) {
        if (!(set >> i & 1) || engine_types[i]->tree) continue;
        options[count] = option_for(world, job, engine_types[i]);
        options[count++].holds_cells = holder && engine_types[i] == holder;
        if (engine_types[i]->kind == ENGINE_OPENCL) on_device |= 1U << i;
    }
    const struct engine_option *best = choose_engine(job, options, count, (double)context->memory_cap);
    if (!best) return NULL;
    /* Looking for a GPU may start OpenCL, so it waits until one is wanted. */
    bool lacks_gpu = best->type->kind == ENGINE_OPENCL && !best->holds_cells && !must_use_opencl(context) &&
                     (guard_has_refused(context) || !device_default_is_gpu(context));
    return lacks_gpu ? best_of(world, job, set & ~on_device, holder) : best->type;
}

/* The best engine that has not run out of memory, if it has a chance. One that stores cells as the failed one does has
 * a chance only if that was on a device, whose memory may be smaller. */
static const struct engine_type *fallback_for(const ndlife_world *world, const struct job *job,
                                              const struct engine_type *failed) {
    engine_set left = world->placement.allowed & ~world->placement.exhausted;
    for (const struct engine_type *type; (type = best_of(world, job, left, NULL)); left &= ~engine_set_of(type)) {
        struct verdict verdict = judge(world, job, type);
        bool is_host_twin =
            failed->kind == ENGINE_OPENCL && type->kind == ENGINE_NATIVE && type->block_sides == failed->block_sides;
        if (is_host_twin || (verdict.fits && !verdict.is_hopeless)) return type;
    }
    return NULL;
}

static void note_failure(ndlife_world *world, const struct engine_type *type) {
    world->placement.failed |= engine_set_of(type);
    world->placement.exhausted |= engine_set_of(type);
}

static ndlife_status place_pending(ndlife_world *world, uint64_t horizon) {
    struct job job;
    TRY(world_count_blocks(world));
    TRY(describe_job(world, horizon, &job));
    world->placement.exhausted = 0;
    for (const struct engine_type *type = best_of(world, &job, world->placement.allowed, NULL), *next;; type = next) {
        ndlife_status status = world_migrate(world, type, horizon);
        bool is_unasked_device = type->kind == ENGINE_OPENCL && !must_use_opencl(world->context);
        if (status != NDLIFE_OUT_OF_MEMORY && !(status == NDLIFE_DEVICE_FAILURE && is_unasked_device)) return status;
        note_failure(world, type);
        next = fallback_for(world, &job, type);
        if (!next) return status;
        context_warn(world->context, "taking %s, since %s failed: %s", next->name, type->name, world->context->message);
    }
}

/* Such a move is only for speed, so the world carries on where it is if it fails. */
static ndlife_status move_if_better(ndlife_world *world, uint64_t horizon, const struct engine_type *holder) {
    const struct engine_type *present = world->engine->type;
    struct job job;
    TRY(describe_job(world, horizon, &job));
    engine_set set = (world->placement.allowed & ~world->placement.failed) | engine_set_of(present);
    const struct engine_type *best = best_of(world, &job, set, holder);
    if (!best || best == present) return NDLIFE_OK;
    if (best->block_sides && best->block_sides != present->block_sides && !world->placement.occupancy.is_current) {
        TRY(world_count_blocks(world));
        return move_if_better(world, horizon, holder);
    }
    ndlife_status status = world_migrate(world, best, horizon);
    if (!status || status == NDLIFE_CANCELLED) return status;
    if (status == NDLIFE_OUT_OF_MEMORY && judge(world, &job, present).is_hopeless) return status;
    world->placement.failed |= engine_set_of(best);
    context_warn(world->context, "staying with %s, since %s failed: %s", present->name, best->name,
                 world->context->message);
    return NDLIFE_OK;
}

/* Blocks are counted before a move. To notice a world that thins out or comes to rest, they are also counted at ages
 * that double, as long as that is a small share of the work. A compact form or a tree may have too many cells to count.
 */
static ndlife_status reconsider(ndlife_world *world, uint64_t horizon) {
    const double counting_seconds_a_cell = 1e-8, stepping_for_each_count = 128;
    if (!world_has_choice(world) || engine_implies_cells(world->engine->type)) return NDLIFE_OK;
    struct job job;
    TRY(describe_job(world, horizon, &job));
    uint64_t counted_at = world->placement.occupancy.age;
    double stepping = world->engine->type->estimate(&job, world->engine->blocks).generation_seconds *
                      (double)MIN(world->age - counted_at, horizon);
    if (world->age / 2 >= counted_at && stepping > stepping_for_each_count * counting_seconds_a_cell * job.population)
        TRY(world_count_blocks(world));
    return move_if_better(world, horizon, world->engine->type);
}

static ndlife_status prepare_task(ndlife_world *world, void *horizon) {
    return world_prepare_engine(world, *(const uint64_t *)horizon);
}

ndlife_status world_ensure_engine(ndlife_world *world, uint64_t horizon) {
    if (!world->engine) return place_pending(world, horizon);
    TRY(world_prepare_engine(world, 0));
    if (!horizon) return NDLIFE_OK;
    TRY(reconsider(world, horizon));
    return world_run_with_fallback(world, horizon, prepare_task, &horizon);
}

/* Blocks take less memory than the log, and save a pass over it. */
static ndlife_status review_pending(ndlife_world *world) {
    enum { FEWEST_CELLS = 1 << 20, GROWTH = 4 };
    uint64_t population = world->pending.log.population;
    if (population < MAX(FEWEST_CELLS, GROWTH * world->placement.reviewed_population)) return NDLIFE_OK;
    world->placement.reviewed_population = population;
    struct job job;
    TRY(world_count_blocks(world));
    TRY(describe_job(world, 0, &job));
    return best_of(world, &job, world->placement.allowed, NULL)->block_sides ? place_pending(world, 0) : NDLIFE_OK;
}

ndlife_status world_review_load(ndlife_world *world) {
    if (!world->engine) return review_pending(world);
    size_t used = world->context->memory_used;
    bool has_grown_large = used > world->context->memory_cap / 3 && used > world->placement.reviewed_bytes / 4 * 5;
    if (!has_grown_large || !world_has_choice(world) || !world->engine->type->block_sides || world->age)
        return NDLIFE_OK;
    world->placement.reviewed_bytes = used;
    return move_if_better(world, 0, NULL);
}

/* `status` is the present engine's failure, and the result if no other engine takes the cells. */
static ndlife_status fall_back(ndlife_world *world, uint64_t horizon, ndlife_status status) {
    ndlife_context *context = world->context;
    const struct engine_type *present = world->engine->type;
    char cause[sizeof context->message];
    snprintf(cause, sizeof cause, "%s", context->message);
    struct job job;
    TRY(describe_job(world, horizon, &job));
    if (present->compact) {
        if (status == NDLIFE_OUT_OF_MEMORY) return status;
        if (job.population / CHAR_BIT > (double)context->memory_cap)
            return FAIL(context, NDLIFE_OUT_OF_MEMORY,
                        "out of memory: the change breaks the symmetry of a world that is too large to unfold");
    }
    if (present->tree && job.population / CHAR_BIT > (double)context->memory_cap)
        return FAIL(context, status, "%s", cause);
    TRY(world_count_blocks(world));
    note_failure(world, present);
    engine_set others = world->placement.allowed & ~world->placement.exhausted;
    for (const struct engine_type *next;
         (next = status == NDLIFE_OUT_OF_MEMORY ? fallback_for(world, &job, present)
                                                : best_of(world, &job, others, NULL));) {
        ndlife_status moved = world_evacuate(world, next);
        if (!moved && status == NDLIFE_OUT_OF_MEMORY)
            context_warn(context, "moving from %s to %s, since it ran out of memory", present->name, next->name);
        if (moved != NDLIFE_OUT_OF_MEMORY || status != NDLIFE_OUT_OF_MEMORY) return moved;
        note_failure(world, next);
    }
    return FAIL(context, status, "%s", cause);
}

/* Blocks can fill the memory with few cells, and those need some room to move out. So part of the budget is held back
 * until it is clear that no other engine would do. */
static size_t reserve_for(const ndlife_world *world) {
    bool may_leave = world_has_choice(world) && world->engine->type->block_sides && !world->placement.reserve_is_spent;
    return may_leave ? world->context->memory_cap / 8 : 0;
}

ndlife_status world_run_with_fallback(ndlife_world *world, uint64_t horizon, engine_task_fn *task, void *user) {
    world->placement.exhausted = 0;
    for (;;) {
        uint64_t age = world->age;
        size_t reserve = reserve_for(world);
        world->context->memory_cap -= reserve;
        ndlife_status status = task(world, user);
        world->context->memory_cap += reserve;
        if (!world_has_choice(world) || (status != NDLIFE_OUT_OF_MEMORY && status != NDLIFE_BAD_INPUT)) return status;
        if (world->age != age) world->placement.exhausted = 0;
        world->known = (struct answers){0};
        status = fall_back(world, horizon, status);
        if (status == NDLIFE_OUT_OF_MEMORY && reserve)
            world->placement.reserve_is_spent = true;
        else
            TRY(status);
    }
}

static ndlife_status best_listing(ndlife_world *world, uint64_t horizon, struct job *job,
                                  const struct engine_type **best) {
    *best = NULL;
    TRY(describe_job(world, horizon, job));
    if (job->population / CHAR_BIT > (double)world->context->memory_cap) return NDLIFE_OK;
    TRY(world_count_blocks(world));
    TRY(describe_job(world, horizon, job));
    engine_set set = world->placement.allowed & ~world->placement.failed;
    *best = best_of(world, job, set ? set : world->placement.allowed, NULL);
    return NDLIFE_OK;
}

ndlife_status world_estimate_listed(ndlife_world *world, uint64_t horizon, double *seconds) {
    struct job job;
    const struct engine_type *best;
    TRY(best_listing(world, horizon, &job, &best));
    struct cost cost = best ? best->estimate(&job, world_blocks(world, best, job.population)) : (struct cost){0};
    *seconds = best && cost.bytes <= (double)world->context->memory_cap ? cost.generation_seconds : job.population;
    return NDLIFE_OK;
}

ndlife_status world_leave_tree(ndlife_world *world, uint64_t horizon) {
    ndlife_context *context = world->context;
    struct job job;
    const struct engine_type *best;
    TRY(best_listing(world, horizon, &job, &best));
    if (!best) return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory: the cells are too many to list");
    /* A copy of the tree has no memo. */
    if (judge(world, &job, best).bytes > (double)memory_available(context) / 4)
        TRY(world_evacuate(world, world->engine->type));
    return world_evacuate(world, best);
}

bool world_could_list(const ndlife_world *world, const struct box *bounds) {
    struct job job = {.rule = &world->rule, .bounds = bounds};
    for (unsigned i = 0; i < ENGINE_TYPES; i++)
        if (engine_supports(engine_types[i], &world->rule) &&
            judge_option(&job, &(struct engine_option){.type = engine_types[i]}, 0).is_possible)
            return true;
    return false;
}
