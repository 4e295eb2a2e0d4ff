/* One search from two. */
#include "analysis/results/search.h"

static struct label label_of_size(const ndlife_search_settings *settings) {
    struct label label = {""};
    for (unsigned axis = 0; axis < settings->axes; axis++)
        label_add(&label, "%s%" PRIu64, axis ? "x" : "", settings->size[axis]);
    return label;
}

static ndlife_status check_same(ndlife_context *context, const char *setting, const char *ours, const char *theirs) {
    if (!strcmp(ours, theirs)) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT, "the searches differ in %s: %.200s and %.200s", setting, ours, theirs);
}

static ndlife_status check_same_count(ndlife_context *context, const char *setting, uint64_t ours, uint64_t theirs) {
    return check_same(context, setting, label_of_count(ours).text, label_of_count(theirs).text);
}

static ndlife_status check_settings(ndlife_context *context, const ndlife_search_settings *ours,
                                    const ndlife_search_settings *theirs) {
    TRY(check_same(context, "rule", ours->rule, theirs->rule));
    TRY(check_same(context, "soup size", label_of_size(ours).text, label_of_size(theirs).text));
    TRY(check_same_count(context, "dims", ours->dims, theirs->dims));
    TRY(check_same(context, "density", label_of_real(ours->density).text, label_of_real(theirs->density).text));
    TRY(check_same(context, "symmetry", ours->symmetry, theirs->symmetry));
    TRY(check_same_count(context, "max-generations", ours->max_generations, theirs->max_generations));
    return check_same_count(context, "max-population", ours->max_population, theirs->max_population);
}

static ndlife_status check_seeds(const ndlife_search *search, const struct seed_set *theirs) {
    struct seed_range shared;
    for (size_t i = 0; i < theirs->count; i++)
        if (seed_set_overlap(&search->seeds, theirs->ranges[i], &shared))
            return FAIL(search->context, NDLIFE_BAD_INPUT,
                        "the seeds overlap: %" PRIu64 ":%" PRIu64 " would be counted twice", shared.first, shared.last);
    return NDLIFE_OK;
}

/* The sum is made apart, so that a failure changes nothing. */
static ndlife_status add_tally(ndlife_search *search, const struct tally *other) {
    struct tally sum = {.context = search->context};
    ndlife_status status = tally_merge(&sum, &search->tally);
    if (!status) status = tally_merge(&sum, other);
    tally_free(status ? &sum : &search->tally);
    if (!status) search->tally = sum;
    return status;
}

ndlife_status ndlife_search_merge(ndlife_search *search, const ndlife_search *other) {
    TRY(check_settings(search->context, &search->summary.settings, &other->summary.settings));
    TRY(check_seeds(search, &other->seeds));
    TRY(seed_set_reserve(search->context, &search->seeds, other->seeds.count));
    TRY(add_tally(search, &other->tally));
    for (size_t i = 0; i < other->seeds.count; i++) seed_set_add(&search->seeds, other->seeds.ranges[i]);
    for (unsigned fate = 0; fate < FATES; fate++)
        fate_count_add(&search->result.fates[fate], &other->result.fates[fate]);
    search->result.soups += other->result.soups;
    return NDLIFE_OK;
}

ndlife_status search_catch_up(ndlife_search *search, const ndlife_search *saved) {
    TRY(check_settings(search->context, &search->summary.settings, &saved->summary.settings));
    if (seed_set_includes(&search->seeds, &saved->seeds)) return NDLIFE_OK;
    if (seed_set_includes(&saved->seeds, &search->seeds)) search_clear(search);
    return ndlife_search_merge(search, saved);
}
