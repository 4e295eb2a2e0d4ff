#include "analysis/search/plan.h"

#include "base/memory.h"
#include "base/simd.h"
#include "base/soup.h"
#include "common/hash.h"
#include "util/axis.h"

#include <inttypes.h>

enum { MOST_SOUP_CELLS = 1 << 22, MOST_GRID_WORDS = 1 << 22, MOST_GENERATIONS = 10000000, SHORT_PERIOD = 8 };

/* By dimension. Margins and gaps are in units of the rule's range. */
static const struct {
    int32_t margin, gap;
    uint32_t generations, words;
} defaults[SEARCH_MAX_DIMS + 1] = {
    [2] = {12, 14, 50000, 1 << 16}, [3] = {3, 9, 4000, 1 << 18}, [4] = {2, 8, 2000, 1 << 20},
    [5] = {1, 8, 1000, 1 << 20},    [6] = {1, 8, 1000, 1 << 20},
};

/* Checks the soup as `run` does, and centres it on the grid. */
static ndlife_status plan_block(struct batch_plan *plan) {
    ndlife_context *context = plan->context;
    struct batch_settings *settings = &plan->settings;
    const struct rule *rule = settings->rule;
    struct soup soup = {.dims = rule->dims, .axes = settings->axes, .copies = 1, .density = settings->density};
    for (unsigned axis = 0; axis < SEARCH_MAX_DIMS; axis++) soup.size[axis] = settings->size[axis];
    TRY(soup_check(context, &soup));
    if (soup_volume(&soup) > MOST_SOUP_CELLS)
        return FAIL(context, NDLIFE_BAD_INPUT, "a search takes soups of at most %d cells, not %" PRIu64,
                    MOST_SOUP_CELLS, soup_volume(&soup));
    plan->threshold = soup_threshold(&soup);
    TRY(symmetry_new(context, settings->symmetry, settings->size, settings->axes, &plan->symmetry));
    settings->symmetry = plan->symmetry.name;
    if (!settings->most_population) settings->most_population = 10000 + 4 * soup_volume(&soup);
    double grid_words = 1;
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        int32_t side = (int32_t)plan->symmetry.sides[axis];
        int64_t grid_side = rule->grid.sides[axis];
        if (grid_side && side > grid_side)
            return FAIL(context, NDLIFE_BAD_INPUT,
                        "the soup does not fit the grid: it spans %d cells along %s, where the grid has %" PRId64, side,
                        axis_name(axis).text, grid_side);
        plan->block.min[axis] = grid_side ? -(side / 2) : 0;
        plan->block.max[axis] = plan->block.min[axis] + side - 1;
        if (grid_side) grid_words *= (double)(axis ? grid_side : DIVIDE_UP(grid_side, 64));
    }
    if (grid_words <= MOST_GRID_WORDS) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT, "the grid is too large to search; use a smaller one, or none");
}

ndlife_status batch_plan_new(ndlife_context *context, const struct batch_settings *settings, struct batch_plan *plan) {
    *plan = (struct batch_plan){.context = context, .settings = *settings};
    const struct rule *rule = settings->rule;
    if (rule->dims < 2 || rule->dims > SEARCH_MAX_DIMS)
        return FAIL(context, NDLIFE_BAD_INPUT, "a search needs 2 to %d dimensions, not %u", SEARCH_MAX_DIMS,
                    rule->dims);
    if (!grid_is_plain(&rule->grid))
        return FAIL(context, NDLIFE_BAD_INPUT,
                    "a search runs on a plain torus or within walls, but not on a shifted or twisted grid");
    if (settings->most_generations > MOST_GENERATIONS)
        return FAIL(context, NDLIFE_BAD_INPUT, "a search runs each soup for at most %d generations", MOST_GENERATIONS);
    if (!settings->most_generations) plan->settings.most_generations = defaults[rule->dims].generations;
    TRY(arena_stencil_new(context, rule, &plan->stencil));
    TRY(plan_block(plan));
    plan->margin = defaults[rule->dims].margin * (int32_t)rule->range;
    plan->gap = defaults[rule->dims].gap * (int32_t)rule->range;
    struct extent interior = plan_interior(plan, plan->block);
    double words = interior_words(&plan->stencil, &interior);
    if (words > 4 * MOST_GRID_WORDS)
        return FAIL(context, NDLIFE_BAD_INPUT, "in %uD and at range %u, this soup is too large to search", rule->dims,
                    rule->range);
    plan->most_words = MAX(defaults[rule->dims].words, 16 * words);
    enum simd_level level;
    TRY(simd_level(context, &level));
    plan->advance = (advance_fn *[SIMD_LEVELS]){advance_baseline, advance_avx2, advance_avx512}[level];
    return NDLIFE_OK;
}

void batch_plan_free(struct batch_plan *plan) {
    arena_stencil_free(&plan->stencil);
    memory_free(plan->context, plan->symmetry.draws);
}

ndlife_status plan_make_soup(const struct batch_plan *plan, uint64_t seed, run_list *runs) {
    const uint32_t *draw = plan->symmetry.draws;
    struct run run = {.state = 1};
    for (unsigned axis = 0; axis < SEARCH_MAX_DIMS; axis++) run.at[axis] = plan->block.min[axis];
    runs->count = 0;
    do {
        for (run.at[0] = plan->block.min[0]; run.at[0] <= plan->block.max[0]; run.at[0] += 64) {
            int32_t length = MIN(plan->block.max[0] - run.at[0] + 1, 64);
            run.bits = 0;
            for (int32_t bit = 0; bit < length; bit++)
                run.bits |= (uint64_t)(mix64(draw_state(seed, *draw++)) >> DRAW_SHIFT < plan->threshold) << bit;
            if (run.bits) TRY(APPEND(plan->context, *runs, run));
        }
    } while (extent_next(&plan->block, 1, plan->settings.rule->dims, run.at));
    return NDLIFE_OK;
}

struct extent plan_interior(const struct batch_plan *plan, struct extent cells) {
    const struct rule *rule = plan->settings.rule;
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        int32_t side = (int32_t)rule->grid.sides[axis];
        cells.min[axis] = side ? -(side / 2) : cells.min[axis] - plan->margin;
        cells.max[axis] = side ? side - 1 - side / 2 : cells.max[axis] + plan->margin;
    }
    return cells;
}

void worker_free(struct worker *worker) {
    ndlife_context *context = worker->plan->context;
    for (size_t i = 0; i < COUNT_OF(worker->classifiers); i++)
        if (worker->classifiers[i]) classifier_free(worker->classifiers[i]);
    memory_free(context, worker->runs.items);
    memory_free(context, worker->part.items);
    memory_free(context, worker->layers.items);
    memory_free(context, worker->cells.items);
    memory_free(context, worker->states.items);
    memory_free(context, worker->scratch.items);
    tally_free(&worker->tally);
    *worker = (struct worker){.plan = worker->plan, .tally = {.context = context}};
}

ndlife_status worker_separate(struct worker *worker, const struct run *runs, size_t count, bool any_period,
                              struct separation *separation) {
    ndlife_context *context = worker->plan->context;
    const struct rule *rule = worker->plan->settings.rule;
    struct classifier **classifier = &worker->classifiers[any_period];
    if (!*classifier) TRY(classifier_new(context, rule, any_period ? 0 : SHORT_PERIOD, classifier));
    size_t population = runs_population(runs, count);
    TRY(RESERVE(context, worker->cells, population * rule->dims));
    TRY(RESERVE(context, worker->states, population));
    worker->cells.count = population * rule->dims;
    int64_t *cell = worker->cells.items;
    uint8_t *state = worker->states.items;
    for (const struct run *run = runs; run < runs + count; run++) {
        for (uint64_t rest = run->bits; rest; rest &= rest - 1, cell += rule->dims) {
            cell[0] = run->at[0] + __builtin_ctzll(rest);
            for (unsigned axis = 1; axis < rule->dims; axis++) cell[axis] = run->at[axis];
            *state++ = (uint8_t)run->state;
        }
    }
    return classifier_separate(*classifier, worker->cells.items, rule->dying_states ? worker->states.items : NULL,
                               population, &worker->watch, separation);
}
