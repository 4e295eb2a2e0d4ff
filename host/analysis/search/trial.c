#include "analysis/search/trial.h"

void trial_free(ndlife_context *context, struct trial *trial) {
    FREE_LIST(context, trial->layout.memory);
    escapes_free(context, &trial->escapes);
    trial->is_running = false;
}

/* The worker's runs are the soup's last cells. */
static ndlife_status finish(struct trial *trial, struct worker *worker, enum fate fate, uint32_t generation) {
    const run_list *runs = &worker->runs, *ships = &trial->escapes.runs;
    if (fate == FATE_SETTLED && runs->count) {
        struct separation separation;
        TRY(worker_separate(worker, runs->items, runs->count, true, &separation));
        TRY(separation_tally(&separation, trial->seed, &worker->tally));
        if (separation.unsettled) fate = FATE_UNSETTLED;
    }
    TRY(escapes_tally(&trial->escapes, worker, trial->seed));
    uint64_t population = runs_population(runs->items, runs->count) + runs_population(ships->items, ships->count);
    fate_count_add(&worker->fates[population ? fate : FATE_DIED],
                   &(struct fate_count){1, trial->seed, generation, trial->first_population, population});
    trial->is_running = false;
    return NDLIFE_OK;
}

static ndlife_status start_with_gap(struct trial *trial, struct worker *worker, int32_t gap) {
    const struct batch_plan *plan = worker->plan;
    escapes_reset(&trial->escapes, gap);
    TRY(plan_make_soup(plan, trial->seed, &worker->runs));
    trial->first_population = runs_population(worker->runs.items, worker->runs.count);
    trial->layout.interior = plan_interior(plan, plan->block);
    trial->is_running = true;
    return layout_fill(&trial->layout, &plan->stencil, &worker->runs, 0);
}

ndlife_status trial_start(struct trial *trial, struct worker *worker, uint64_t seed) {
    trial->seed = seed;
    return start_with_gap(trial, worker, worker->plan->gap);
}

/* An arena shrinks only when spaceships leave, so that any oscillator fits it in the end. */
static ndlife_status pass_border(struct trial *trial, struct worker *worker, uint32_t generation) {
    const struct batch_plan *plan = worker->plan;
    unsigned dims = plan->settings.rule->dims;
    run_list *runs = &worker->runs;
    struct escapes *escapes = &trial->escapes;
    if (runs_population(runs->items, runs->count) > plan->settings.most_population)
        return finish(trial, worker, FATE_EXPLODED, generation);
    struct extent cells = runs_extent(runs->items, runs->count, dims), *old = &trial->layout.interior;
    size_t ships = escapes->ships.count;
    TRY(escapes_remove(escapes, worker, old, generation, &cells));
    struct extent interior = *old;
    if (runs->count) {
        interior = plan_interior(plan, cells);
        for (unsigned axis = 0; axis < dims && escapes->ships.count == ships; axis++) {
            interior.min[axis] = MIN(interior.min[axis], old->min[axis]);
            interior.max[axis] = MAX(interior.max[axis], old->max[axis]);
        }
        escapes_keep_clear(escapes, plan, generation, &cells, &interior);
    }
    if (escapes->is_premature) return start_with_gap(trial, worker, 2 * escapes->gap);
    if (!runs->count) return finish(trial, worker, FATE_SETTLED, generation);
    if (interior_words(&plan->stencil, &interior) > plan->most_words)
        return finish(trial, worker, FATE_EXPLODED, generation);
    if (generation == plan->settings.most_generations) return finish(trial, worker, FATE_UNSETTLED, generation);
    *old = interior;
    return layout_fill(&trial->layout, &plan->stencil, runs, generation);
}

ndlife_status trial_review(struct trial *trial, struct worker *worker) {
    const struct batch_plan *plan = worker->plan;
    const struct arena *arena = layout_arena(&trial->layout);
    if (arena->event == ARENA_RUNNING && arena->generation < plan->settings.most_generations) return NDLIFE_OK;
    TRY(layout_read(&trial->layout, &plan->stencil, &worker->runs));
    if (arena->event == ARENA_AT_BORDER) return pass_border(trial, worker, arena->generation);
    if (arena->event == ARENA_REPEATED) return finish(trial, worker, FATE_SETTLED, arena->snapshot_generation);
    return finish(trial, worker, FATE_UNSETTLED, arena->generation);
}

size_t trial_limit_work(struct trial *trial, const struct batch_plan *plan, size_t work) {
    struct arena *arena = layout_arena(&trial->layout);
    size_t each = layout_work(&trial->layout, &plan->stencil);
    arena->stop_generation = (uint32_t)MIN(arena->generation + 1 + work / each, plan->settings.most_generations);
    return each;
}

ndlife_status trial_advance(struct trial *trial, struct worker *worker) {
    const struct batch_plan *plan = worker->plan;
    const struct arena *arena = layout_arena(&trial->layout);
    size_t each = trial_limit_work(trial, plan, WATCH_INTERVAL);
    uint32_t first = arena->generation;
    TRY(RESERVE(plan->context, worker->scratch, layout_scratch_words(&trial->layout, &plan->stencil)));
    plan->advance(trial->layout.memory.items, worker->scratch.items, plan->stencil.packed);
    return watch_tick(&worker->watch, each * (arena->generation - first));
}
