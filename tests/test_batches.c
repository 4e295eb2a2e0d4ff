/* Batches of soups: against worlds, across engines, and against what is known of Life and of Bays's rules. */
#include "analysis/objects/classifier.h"
#include "support/batches.h"

#include <stdlib.h>
#include <string.h>

static const struct batch_case life = {"B3/S23", 2, 16, 0.5, 300, 0, NULL};

/* Each way to count neighbours, with and without states and grids. */
static const struct batch_case varied[] = {
    {"B3/S23", 2, 16, 0.5, 40, 0, NULL},
    {"B3/S23", 2, 70, 0.5, 2, 200, NULL},
    {"B3/S23", 2, 16, 0.5, 30, 0, "D8_1"},
    {"B36/S125", 2, 16, 0.5, 10, 0, NULL},
    {"B2/S", 2, 5, 0.5, 3, 0, NULL},
    {"B2/S345/4", 2, 8, 0.5, 4, 60, NULL},
    {"B3/S23/7", 2, 16, 0.5, 10, 300, NULL},
    {"B3/S2-i34q", 2, 16, 0.5, 10, 0, NULL},
    {"B2-a3/S12e4/3:T20,8", 2, 8, 0.5, 4, 50, NULL},
    {"B3/S23:T64,9", 2, 9, 0.5, 10, 2000, NULL},
    {"B3/S23:T70,20", 2, 16, 0.5, 4, 300, NULL},
    {"B3/S23:T0,17", 2, 16, 0.5, 10, 500, NULL},
    {"B3/S23:P20,0", 2, 16, 0.5, 10, 500, NULL},
    {"B2/S34H", 2, 12, 0.5, 10, 0, NULL},
    {"R5,C0,M1,S34..58,B34..45,NM", 2, 20, 0.5, 3, 100, NULL},
    {"4555", 3, 8, 0.3, 40, 0, NULL},
    {"5766", 3, 8, 0.3, 20, 0, "mirror-x+swap-yz"},
    {"B13,14,17-19/S13-26", 3, 12, 0.7, 4, 100, NULL},
    {"B4/S4/5:T9,8,7", 3, 6, 0.3, 4, 30, NULL},
    {"B1,3/S0-2/3V", 3, 3, 0.5, 3, 8, NULL},
    {"B3/S23", 4, 3, 0.2, 2, 4, NULL},
    {"B9,10/S7-12", 4, 4, 0.3, 4, 12, NULL},
    {"B16-22/S14-40", 5, 3, 0.4, 2, 5, NULL},
    {"B30-60/S20-400", 6, 3, 0.4, 1, 2, NULL},
};

static struct test_batch *open_on(const char *engine, const struct batch_case *soups, struct test_batch *test) {
    ndlife_context *context = context_for(engine, NULL);
    assert_ok(context, test_batch_open(test, context, soups));
    return test;
}

static ndlife_status add_strips(void *world, const struct strips *strips) {
    return ndlife_world_add_strips(world, strips->numbers, strips->count);
}

static ndlife_world *world_of_seed(struct test_batch *test, const struct batch_case *soups, uint64_t seed) {
    ndlife_context *context = test->context;
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, soups->dims, soups->rule, &world));
    const uint64_t *size = batch_settings(test->batch)->size;
    assert_ok(context, soups->symmetry
                           ? batch_visit_soup(test->batch, seed, add_strips, world)
                           : ndlife_world_add_soup(world, size, soups->dims, soups->density, seed, 1, 0, NULL, NULL));
    return world;
}

static uint64_t population_of(ndlife_context *context, ndlife_world *world) {
    uint64_t population;
    assert_ok(context, ndlife_world_population(world, &population));
    return population;
}

static void assert_census_is(struct test_batch *test, ndlife_world *world, uint64_t seed) {
    enum { MOST_CELLS = 1 << 13 };
    static int64_t cells[MOST_CELLS * SEARCH_MAX_DIMS];
    static uint8_t states[MOST_CELLS];
    ndlife_context *context = test->context;
    ndlife_cursor *cursor;
    size_t count = 0, got;
    assert_ok(context, ndlife_world_read(world, NULL, NULL, &cursor));
    do {
        assert_ok(context, ndlife_cursor_next_states(cursor, cells + count * test->rule.dims, states + count,
                                                     MOST_CELLS - count, &got));
        count += got;
    } while (got);
    ndlife_cursor_free(cursor);
    struct classifier *classifier;
    struct separation separation;
    struct tally tally = {.context = context};
    assert_ok(context, classifier_new(context, &test->rule, 0, &classifier));
    assert_ok(context, classifier_separate(classifier, cells, states, count, NULL, &separation));
    assert_ok(context, separation_tally(&separation, seed, &tally));
    assert_int_equal(separation.unsettled, 0);
    assert_tallies_equal(&tally, &test->tally);
    tally_free(&tally);
    classifier_free(classifier);
}

/* The world keeps its spaceships, and runs on long after the soup was found settled. */
static enum fate assert_fate_is_the_worlds(struct test_batch *test, const struct batch_case *soups, uint64_t seed) {
    tally_free(&test->tally);
    test->result = (struct batch_result){.tally = &test->tally};
    test_batch_run(test, seed, seed);
    enum fate fate = 0;
    while (!test->result.fates[fate].soups) fate++;
    const struct fate_count *count = &test->result.fates[fate];
    assert_int_equal(count->least_seed, seed);
    ndlife_world *world = world_of_seed(test, soups, seed);
    assert_int_equal(count->first_population, population_of(test->context, world));
    assert_ok(test->context, ndlife_world_step(world, count->generations));
    bool has_ships = false;
    for (size_t i = 0; i < test->tally.count; i++) has_ships |= test->tally.objects[i].kind == NDLIFE_KIND_SPACESHIP;
    if (!has_ships) assert_int_equal(count->last_population, population_of(test->context, world));
    if (fate == FATE_SETTLED) {
        assert_ok(test->context, ndlife_world_step(world, rule_is_bounded(&test->rule) ? 0 : 2400));
        assert_census_is(test, world, seed);
    }
    ndlife_world_free(world);
    return fate;
}

static void each_soup_ends_as_its_world_does(void **state) {
    (void)state;
    unsigned seen = 0;
    for (const struct batch_case *soups = varied; soups < varied + COUNT_OF(varied); soups++) {
        print_message("%s in %uD\n", soups->rule, soups->dims);
        struct test_batch test;
        open_on("cpu", soups, &test);
        for (uint64_t seed = 1; seed <= soups->seeds; seed++)
            seen |= 1U << assert_fate_is_the_worlds(&test, soups, seed);
        test_batch_close(&test);
    }
    assert_int_equal(seen, (1 << FATES) - 1);
}

/* In these two soups a spaceship that has been removed is later caught up with, so they start again. */
static void premature_escapes_are_undone(void **state) {
    (void)state;
    struct test_batch test;
    open_on("cpu", &life, &test);
    assert_int_equal(assert_fate_is_the_worlds(&test, &life, 2463), FATE_SETTLED);
    assert_int_equal(assert_fate_is_the_worlds(&test, &life, 4227), FATE_SETTLED);
    test_batch_close(&test);
}

static void threads_and_instructions_change_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(varied); i++) {
        struct test_batch best, baseline;
        test_batch_run(open_on("cpu", &varied[i], &best), 1, varied[i].seeds);
        setenv("NDLIFE_SIMD", "baseline", 1);
        test_batch_run(open_on("cpu", &varied[i], &baseline), 1, varied[i].seeds);
        unsetenv("NDLIFE_SIMD");
        assert_results_equal(&best.result, &baseline.result);
        test_batch_close(&best);
        test_batch_close(&baseline);
    }
    ndlife_context *context = context_for("cpu", NULL);
    assert_ok(context, ndlife_set_threads(context, 5));
    assert_same_as_one_thread(context, &life);
}

static void the_device_changes_nothing(void **state) {
    (void)state;
    const struct batch_case bays = {"4555", 3, 8, 0.3, 600, 0, NULL};
    ndlife_context *context = context_for("opencl", "cpu");
    context->limits.buffer_bytes = 256 << 10;
    assert_same_as_one_thread(context, &life);
    assert_same_as_one_thread(context_for("opencl", "gpu"), &bays);
}

static void the_device_runs_every_rule(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(varied); i++)
        assert_same_as_one_thread(context_for("opencl", i % 2 ? "gpu" : "cpu"), &varied[i / 2]);
}

/* Catagolue's figures, within what 4,000 soups can show. */
static void life_has_its_known_ash(void **state) {
    (void)state;
    struct test_batch test;
    test_batch_run(open_on("cpu", &life, &test), 1, 4000);
    double objects = 0;
    for (size_t i = 0; i < test.tally.count; i++) objects += (double)test.tally.objects[i].count;
    assert_true(fabs(objects / 4000 - 21.85) < 1.2);
    const char *codes[] = {"xs4_33", "xp2_7", "xs6_696", "xq4_153"};
    const double percents[] = {30.83, 28.66, 16.44, 8.75};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        assert_true(fabs(100 * (double)tallied(&test.tally, codes[i])->count / objects - percents[i]) < 0.6);
    test_batch_close(&test);
}

static void bays_rules_give_their_gliders(void **state) {
    (void)state;
    const char *rules[] = {"4555", "5766"};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        struct test_batch test;
        test_batch_run(open_on("cpu", &(struct batch_case){rules[i], 3, 12, 0.25, 0, 0, NULL}, &test), 1, 5000);
        size_t gliders = 0;
        for (const ndlife_object *object = test.tally.objects; object < test.tally.objects + test.tally.count; object++)
            gliders += object->kind == NDLIFE_KIND_SPACESHIP && object->period == 4 && object->population == 10;
        assert_true(gliders >= 1);
        test_batch_close(&test);
    }
}

static bool after_a_count(void *left) {
    return --*(int *)left < 0;
}

static ndlife_status note_soups(void *soups, const struct batch_result *result) {
    *(uint64_t *)soups = result->soups;
    return NDLIFE_OK;
}

static void cancelling_leaves_a_prefix(void **state) {
    (void)state;
    struct test_batch cut, whole;
    int left = 12;
    uint64_t reported = 0;
    ndlife_set_cancel(open_on("cpu", &life, &cut)->context, after_a_count, &left);
    assert_fails(cut.context, batch_run(cut.batch, 0, UINT64_MAX, &cut.result, note_soups, &reported), NDLIFE_CANCELLED,
                 "");
    assert_true(reported > 0);
    assert_int_equal(reported, cut.result.soups);
    ndlife_set_cancel(cut.context, NULL, NULL);
    test_batch_run(&cut, reported, reported + 9);
    test_batch_run(open_on("cpu", &life, &whole), 0, reported + 9);
    assert_results_equal(&cut.result, &whole.result);
    test_batch_run(&cut, UINT64_MAX - 2, UINT64_MAX);
    assert_int_equal(cut.result.soups, reported + 13);
    test_batch_close(&cut);
    test_batch_close(&whole);
}

static void memory_is_capped(void **state) {
    (void)state;
    ndlife_context *context = context_for("cpu", NULL);
    assert_ok(context, ndlife_set_threads(context, 16));
    assert_ok(context, ndlife_set_memory(context, 3 << 20));
    assert_same_as_one_thread(context, &life);
    struct test_batch test;
    context = context_for("cpu", NULL);
    assert_ok(context, ndlife_set_memory(context, 1 << 20));
    assert_ok(context, test_batch_open(&test, context, &(struct batch_case){"B3/S23", 5, 8, 0.5, 0, 0, NULL}));
    assert_fails(context, batch_run(test.batch, 1, 9, &test.result, NULL, NULL), NDLIFE_OUT_OF_MEMORY, "limit");
    assert_int_equal(test.result.soups, 0);
    test_batch_close(&test);
}

/* A search that ran out of memory is saved and resumed, so half a wave must never be counted. */
static void a_merge_is_whole_or_nothing(void **state) {
    (void)state;
    struct test_batch few, many, expected;
    test_batch_run(open_on("cpu", &life, &few), 1, 2);
    test_batch_run(open_on("cpu", &life, &expected), 1, 2);
    test_batch_run(open_on("cpu", &life, &many), 1, 300);
    size_t cap = few.context->memory_cap;
    few.context->memory_cap = few.context->memory_used + 1024;
    assert_fails(few.context, tally_merge(&few.tally, &many.tally), NDLIFE_OUT_OF_MEMORY, "");
    assert_tallies_equal(&few.tally, &expected.tally);
    few.context->memory_cap = cap;
    test_batch_run(&few, 3, 300);
    assert_results_equal(&few.result, &many.result);
    test_batch_close(&few);
    test_batch_close(&many);
    test_batch_close(&expected);
}

static ndlife_status count_turn(void *count, const char *turn) {
    (void)turn;
    ++*(unsigned *)count;
    return NDLIFE_OK;
}

static void symmetric_soups_have_their_symmetry(void **state) {
    (void)state;
    const struct {
        const char *typed, *name;
        unsigned dims, orientations;
        int64_t last_x, last_y;
    } cases[] = {
        {"c1", "C1", 2, 8, 11, 11},
        {"C2_1", "C2_1", 2, 4, 10, 10},
        {"C2_2", "C2_2", 2, 4, 10, 11},
        {"C2_4", "C2_4", 2, 4, 11, 11},
        {"C4_1", "C4_1", 2, 2, 10, 10},
        {"C4_4", "C4_4", 2, 2, 11, 11},
        {"D2_+1", "D2_+1", 2, 4, 11, 10},
        {"D2_+2", "D2_+2", 2, 4, 11, 11},
        {"D2_x", "D2_x", 2, 4, 11, 11},
        {"D4_+1", "D4_+1", 2, 2, 10, 10},
        {"D4_+2", "D4_+2", 2, 2, 10, 11},
        {"D4_+4", "D4_+4", 2, 2, 11, 11},
        {"D4_x1", "D4_x1", 2, 2, 10, 10},
        {"D4_x4", "D4_x4", 2, 2, 11, 11},
        {"D8_1", "D8_1", 2, 1, 10, 10},
        {"D8_4", "D8_4", 2, 1, 11, 11},
        {"Mirror", "mirror-xyz", 3, 6, 11, 11},
        {"invert", "invert-xyz", 3, 24, 11, 11},
        {"cycle-zxy", "cycle-xyz", 3, 16, 11, 11},
        {"rotate", "rotate-xyz", 3, 2, 11, 11},
        {"swap+mirror", "mirror-xyz+swap-xyz", 3, 1, 11, 11},
        {"rotate-yx+mirror-z", "mirror-z+rotate-xy", 3, 6, 11, 11},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct batch_case soups = {"B3/S23", cases[i].dims, 12, 0.5, 0, 0, cases[i].typed};
        struct test_batch test;
        ndlife_world *world = world_of_seed(open_on("cpu", &soups, &test), &soups, 1);
        assert_string_equal(batch_settings(test.batch)->symmetry, cases[i].name);
        unsigned orientations = 0;
        int64_t min[3], max[3];
        assert_ok(test.context, ndlife_world_orientations(world, count_turn, &orientations));
        assert_ok(test.context, ndlife_world_bounds(world, min, max));
        assert_int_equal(orientations, cases[i].orientations);
        assert_true(!min[0] && !min[1] && max[0] == cases[i].last_x && max[1] == cases[i].last_y);
        ndlife_world_free(world);
        test_batch_close(&test);
    }
}

static void bad_settings_are_named(void **state) {
    (void)state;
    const struct {
        struct batch_case soups;
        const char *words;
    } cases[] = {
        {{"B3/S23", 7, 2, 0.5, 0, 0, NULL}, "2 to 6 dimensions"},
        {{"B3/S23", 2, 0, 0.5, 0, 0, NULL}, "at least 1"},
        {{"B3/S23", 2, 8, 1.5, 0, 0, NULL}, "density"},
        {{"B3/S23", 3, 1000, 0.5, 0, 0, NULL}, "at most 4194304 cells"},
        {{"B3/S23", 2, 8, 0.5, 0, UINT64_MAX, NULL}, "generations"},
        {{"B3/S23:K20*,20", 2, 8, 0.5, 0, 0, NULL}, "twisted"},
        {{"B3/S23:T7,9", 2, 8, 0.5, 0, 0, NULL}, "does not fit the grid"},
        {{"B3/S23:T1000000000000", 2, 8, 0.5, 0, 0, NULL}, "grid is too large"},
        {{"R64,C0,M1,S34..58,B34..45,NM", 2, 8, 0.5, 0, 0, NULL}, "range at most 63"},
        {{"B3/S23", 2, 8, 0.5, 0, 0, "C3"}, "unknown symmetry 'C3'"},
        {{"B3/S23", 2, 8, 0.5, 0, 0, "mirror+"}, "unknown symmetry"},
        {{"B3/S23", 2, 8, 0.5, 0, 0, "mirror-z"}, "has x to y"},
        {{"B3/S23", 2, 8, 0.5, 0, 0, "swap-x"}, "two axes"},
        {{"B3/S23", 2, 1, 0.5, 0, 0, "C2_4"}, "at least 2 cells"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct test_batch test;
        ndlife_context *context = context_for("cpu", NULL);
        assert_fails(context, test_batch_open(&test, context, &cases[i].soups), NDLIFE_BAD_INPUT, cases[i].words);
        test_batch_close(&test);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_soup_ends_as_its_world_does),
        cmocka_unit_test(premature_escapes_are_undone),
        cmocka_unit_test(threads_and_instructions_change_nothing),
        cmocka_unit_test(the_device_changes_nothing),
        cmocka_unit_test(life_has_its_known_ash),
        cmocka_unit_test(bays_rules_give_their_gliders),
        cmocka_unit_test(cancelling_leaves_a_prefix),
        cmocka_unit_test(memory_is_capped),
        cmocka_unit_test(a_merge_is_whole_or_nothing),
        cmocka_unit_test(symmetric_soups_have_their_symmetry),
        cmocka_unit_test(bad_settings_are_named),
    };
    const struct CMUnitTest costly[] = {cmocka_unit_test(the_device_runs_every_rule)};
    if (argc > 1 && !strcmp(argv[1], "all")) return cmocka_run_group_tests(costly, NULL, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
