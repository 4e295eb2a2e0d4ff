/* Making, running and summarising a search. */
#include "analysis/results/search.h"

#include "base/memory.h"
#include "rule/text.h"

#include <stdlib.h>

enum { SCREENING_SOUPS = 16 };
/* A rule is chaotic or explodes if one soup in so many neither dies nor settles. */
enum { UNSTABLE_PART = 10 };

const char *const fate_names[FATES] = {
    [FATE_DIED] = "died", [FATE_SETTLED] = "settled", [FATE_UNSETTLED] = "unsettled", [FATE_EXPLODED] = "exploded"};

struct label label_of_real(double number) {
    struct label label;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(label.text, sizeof label.text, "%.*g", digits, number);
        if (strtod(label.text, NULL) == number) break;
    }
    char *comma = strchr(label.text, ',');
    if (comma) *comma = '.';
    return label;
}

/* ---- Running ---- */

static uint64_t count_objects(const struct tally *tally) {
    uint64_t count = 0;
    for (size_t i = 0; i < tally->count; i++) count += tally->objects[i].count;
    return count;
}

ndlife_status search_progress(ndlife_search *search) {
    ndlife_context *context = search->context;
    if (context->progress)
        context->progress(context->progress_user, search->result.soups, count_objects(&search->tally));
    if (search->on_progress) search->on_progress(search->on_progress_user);
    return context_check_cancel(context);
}

struct batch_watch {
    ndlife_search *search;
    uint64_t next_seed, soups; /* as of the last look */
};

/* The first of these ranges joins the set, and the others extend it. */
static void note_seeds(struct batch_watch *watch) {
    uint64_t gained = watch->search->result.soups - watch->soups;
    if (!gained) return;
    seed_set_add(&watch->search->seeds, (struct seed_range){watch->next_seed, watch->next_seed + gained - 1});
    watch->next_seed += gained;
    watch->soups += gained;
}

static ndlife_status on_batch_progress(void *user, const struct batch_result *result) {
    (void)result;
    struct batch_watch *watch = user;
    note_seeds(watch);
    return search_progress(watch->search);
}

static ndlife_status run_batch(ndlife_search *search, struct seed_range range) {
    struct batch_watch watch = {search, range.first, search->result.soups};
    TRY(seed_set_reserve(search->context, &search->seeds, 1));
    ndlife_status status =
        batch_run(search->batch, range.first, range.last, &search->result, on_batch_progress, &watch);
    note_seeds(&watch);
    return status;
}

ndlife_status ndlife_search_run(ndlife_search *search, uint64_t first, uint64_t last) {
    if (first > last)
        return FAIL(search->context, NDLIFE_BAD_INPUT, "the first seed, %" PRIu64 ", is above the last, %" PRIu64,
                    first, last);
    TRY(search_progress(search));
    for (struct seed_range gap; seed_set_gap(&search->seeds, (struct seed_range){first, last}, &gap);)
        TRY(search->runner(search, gap));
    return NDLIFE_OK;
}

static uint64_t count_unstable(const struct batch_result *result) {
    return result->fates[FATE_UNSETTLED].soups + result->fates[FATE_EXPLODED].soups;
}

ndlife_status ndlife_search_screen(ndlife_search *search, uint64_t first, uint64_t last) {
    bool is_long = first < last && last - first >= SCREENING_SOUPS;
    TRY(ndlife_search_run(search, first, is_long ? first + SCREENING_SOUPS - 1 : last));
    return count_unstable(&search->result) == search->result.soups ? NDLIFE_OK : ndlife_search_run(search, first, last);
}

/* ---- The life cycle ---- */

static ndlife_status check_shape(ndlife_context *context, unsigned axes, unsigned dims) {
    if (!axes) return FAIL(context, NDLIFE_BAD_INPUT, "a soup needs at least one side");
    if (dims < axes)
        return FAIL(context, NDLIFE_BAD_INPUT, "the soup has %u dimensions, more than the %u asked for", axes, dims);
    if (dims <= SEARCH_MAX_DIMS) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT, "a search has at most %d dimensions, not %u", SEARCH_MAX_DIMS, dims);
}

static ndlife_status set_up(ndlife_search *search, const ndlife_search_settings *asked) {
    ndlife_context *context = search->context;
    unsigned dims = asked->dims ? asked->dims : MAX(asked->axes, ndlife_rule_dims(asked->rule));
    TRY(check_shape(context, asked->axes, dims));
    TRY(rule_parse(context, asked->rule ? asked->rule : "B3/S23", dims, &search->rule));
    search->rule_text = rule_notation(context, &search->rule);
    search->summary.rule_with_ranges = search->rule_with_ranges = rule_with_ranges(context, &search->rule);
    if (!search->rule_text || !search->rule_with_ranges) return NDLIFE_OUT_OF_MEMORY;

    struct batch_settings wanted = {.rule = &search->rule,
                                    .axes = asked->axes,
                                    .density = asked->density,
                                    .symmetry = asked->symmetry,
                                    .most_generations = asked->max_generations,
                                    .most_population = asked->max_population};
    memcpy(wanted.size, asked->size, asked->axes * sizeof *asked->size);
    TRY(batch_new(context, &wanted, &search->batch));
    const struct batch_settings *got = batch_settings(search->batch);
    search->summary.settings = (ndlife_search_settings){.rule = search->rule_text,
                                                        .dims = dims,
                                                        .axes = asked->axes,
                                                        .density = got->density,
                                                        .symmetry = got->symmetry,
                                                        .max_generations = got->most_generations,
                                                        .max_population = got->most_population};
    memcpy(search->summary.settings.size, asked->size, asked->axes * sizeof *asked->size);
    return NDLIFE_OK;
}

ndlife_status ndlife_search_new(ndlife_context *context, const ndlife_search_settings *settings,
                                ndlife_search **search) {
    *search = NULL;
    ndlife_search *made = memory_new(context, 1, sizeof *made);
    if (!made) return NDLIFE_OUT_OF_MEMORY;
    made->context = made->tally.context = context;
    made->result.tally = &made->tally;
    made->runner = run_batch;
    ndlife_status status = set_up(made, settings);
    if (status)
        ndlife_search_free(made);
    else
        *search = made;
    return status;
}

void search_clear(ndlife_search *search) {
    tally_free(&search->tally);
    search->result = (struct batch_result){.tally = &search->tally};
    search->seeds.count = 0;
}

void ndlife_search_free(ndlife_search *search) {
    if (!search) return;
    ndlife_context *context = search->context;
    batch_free(search->batch);
    tally_free(&search->tally);
    rule_free(context, &search->rule);
    memory_free(context, search->seeds.ranges);
    memory_free(context, search->rule_text);
    memory_free(context, search->rule_with_ranges);
    memory_free(context, search);
}

/* ---- Results ---- */

static const char *verdict_of(const struct batch_result *result) {
    const struct fate_count *fates = result->fates;
    if (!result->soups) return NULL;
    if (fates[FATE_DIED].soups == result->soups) return "dies";
    if (count_unstable(result) <= (result->soups - 1) / UNSTABLE_PART) return "settles";
    return fates[FATE_UNSETTLED].soups > fates[FATE_EXPLODED].soups ? "chaotic" : "explodes";
}

const ndlife_search_summary *ndlife_search_summarise(ndlife_search *search) {
    ndlife_search_summary *summary = &search->summary;
    const struct batch_result *result = &search->result;
    ndlife_fate *fates[FATES] = {[FATE_DIED] = &summary->died,
                                 [FATE_SETTLED] = &summary->settled,
                                 [FATE_UNSETTLED] = &summary->unsettled,
                                 [FATE_EXPLODED] = &summary->exploded};
    struct fate_count all = {0};
    for (unsigned fate = 0; fate < FATES; fate++) {
        const struct fate_count *count = &result->fates[fate];
        *fates[fate] = (ndlife_fate){count->soups, count->soups ? count->least_seed : 0};
        fate_count_add(&all, count);
    }
    summary->seeds = (const uint64_t *)search->seeds.ranges;
    summary->seed_ranges = search->seeds.count;
    summary->soups = result->soups;
    summary->verdict = verdict_of(result);
    summary->growth = (double)all.last_population / (double)MAX(all.first_population, 1);
    summary->generations = (double)all.generations / (double)MAX(all.soups, 1);
    return summary;
}

ndlife_status ndlife_search_census(const ndlife_search *search, ndlife_census **census) {
    return tally_to_census(&search->tally, 0, census);
}

static ndlife_status add_to_world(void *world, const struct strips *strips) {
    return ndlife_world_add_strips(world, strips->numbers, strips->count);
}

ndlife_status ndlife_search_soup(ndlife_search *search, uint64_t seed, ndlife_world **world) {
    TRY(ndlife_world_new(search->context, search->rule.dims, search->rule_text, world));
    ndlife_status status = batch_visit_soup(search->batch, seed, add_to_world, *world);
    if (!status) return NDLIFE_OK;
    ndlife_world_free(*world);
    *world = NULL;
    return status;
}
