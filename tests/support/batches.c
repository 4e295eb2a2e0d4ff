#include "support/batches.h"

#include "rule/text.h"

#include <string.h>

ndlife_status test_batch_open(struct test_batch *test, ndlife_context *context, const struct batch_case *soups) {
    *test = (struct test_batch){.context = context, .tally = {.context = context}, .result = {.tally = &test->tally}};
    assert_ok(context, rule_parse(context, soups->rule, soups->dims, &test->rule));
    struct batch_settings settings = {.rule = &test->rule,
                                      .axes = soups->dims,
                                      .density = soups->density,
                                      .symmetry = soups->symmetry,
                                      .most_generations = soups->most_generations};
    for (unsigned axis = 0; axis < SEARCH_MAX_DIMS; axis++) settings.size[axis] = soups->side;
    return batch_new(context, &settings, &test->batch);
}

void test_batch_run(struct test_batch *test, uint64_t first, uint64_t last) {
    assert_ok(test->context, batch_run(test->batch, first, last, &test->result, NULL, NULL));
}

void test_batch_close(struct test_batch *test) {
    batch_free(test->batch);
    tally_free(&test->tally);
    rule_free(test->context, &test->rule);
    if (!test->context->device) assert_int_equal(test->context->memory_used, 0);
    ndlife_context_free(test->context);
}

const ndlife_object *tallied(const struct tally *tally, const char *code) {
    for (size_t i = 0; i < tally->count; i++)
        if (!strcmp(tally->objects[i].code, code)) return &tally->objects[i];
    return NULL;
}

void assert_tallies_equal(const struct tally *a, const struct tally *b) {
    for (const ndlife_object *ours = a->objects; ours < a->objects + a->count; ours++) {
        const ndlife_object *theirs = tallied(b, ours->code);
        if (!theirs || ours->count != theirs->count || ours->seed != theirs->seed)
            fail_msg("the tallies differ in %s, of seed %lu", ours->code, (unsigned long)ours->seed);
    }
    assert_int_equal(a->count, b->count);
}

void assert_results_equal(const struct batch_result *a, const struct batch_result *b) {
    assert_int_equal(a->soups, b->soups);
    assert_memory_equal(a->fates, b->fates, sizeof a->fates);
    assert_tallies_equal(a->tally, b->tally);
}

void assert_same_as_one_thread(ndlife_context *context, const struct batch_case *soups) {
    struct test_batch ours, plain;
    ndlife_context *host = context_for("cpu", NULL);
    assert_ok(host, ndlife_set_threads(host, 1));
    assert_ok(host, test_batch_open(&plain, host, soups));
    assert_ok(context, test_batch_open(&ours, context, soups));
    test_batch_run(&plain, 1, soups->seeds);
    test_batch_run(&ours, soups->seeds / 3 + 1, soups->seeds);
    if (soups->seeds >= 3) test_batch_run(&ours, 1, soups->seeds / 3);
    assert_int_equal(ours.result.soups, soups->seeds);
    assert_results_equal(&ours.result, &plain.result);
    test_batch_close(&ours);
    test_batch_close(&plain);
}
