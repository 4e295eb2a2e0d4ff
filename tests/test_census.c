/* ndlife census, and the classifier behind it. tests/python/test_objects.py checks many rules against the engines. */
#include "analysis/objects/classifier.h"
#include "support/shell.h"
#include "world/world.h"

#include <string.h>

static void the_r_pentomino_leaves_25_objects(void **state) {
    (void)state;
    assert_prints("ndlife census data/r-pentomino.rle -g 2000 --csv", "code,name,kind,period,speed,population,count\n"
                                                                      "xs4_33,block,still life,1,,4,8\n"
                                                                      "xq4_153,glider,spaceship,4,c/4 diagonal,5,6\n"
                                                                      "xp2_7,blinker,oscillator,2,,3,4\n"
                                                                      "xs6_696,beehive,still life,1,,6,4\n"
                                                                      "xs5_253,boat,still life,1,,5,1\n"
                                                                      "xs6_356,ship,still life,1,,6,1\n"
                                                                      "xs7_2596,loaf,still life,1,,7,1\n");
    assert_prints("ndlife census data/r-pentomino.rle -g 2000 --window x=-100:100 --print total", "19\n");
    assert_prints("ndlife census data/r-pentomino.rle --print unsettled", "1\n");
    assert_prints("ndlife census data/glider.txt --max-period 3 | grep -c -e '-g steps.*--max-period allows'", "1\n");
    assert_prints(
        "ndlife census data/bays-glider.txt --json",
        "{\"objects\": [{\"code\": \"xq4_3443Z033\", \"name\": \"Bays's 4555 glider\", \"kind\": \"spaceship\", "
        "\"period\": 4, \"shift\": [0, 1, 1], \"speed\": \"c/4 diagonal\", \"population\": 10, \"count\": 1}], "
        "\"total\": 1, \"unsettled\": 0, \"generation\": 0, \"dims\": 3, \"rule\": \"B5/S45\"}\n");
}

static void what_has_no_census_is_refused_before_the_run(void **state) {
    (void)state;
    assert_complains("ndlife census data/glider.txt -d 7 -g 1e9", 2, "up to 6 dimensions");
    assert_complains("ndlife census data/glider.txt -r 'B3/S23:K20*,20' -g 1e15", 2, "shifted or twisted grid");
    assert_complains("ndlife census data/glider.txt --csv --json", 2, "not both");
    assert_complains("ndlife census xq4_3443Z033 -d 2", 2, "has 3 dimensions");
}

static void each_name_belongs_to_a_canonical_code(void **state) {
    (void)state;
    ndlife_context *context = ndlife_context_new();
    size_t count;
    const struct named_object *named = named_objects(&count);
    for (size_t i = 0; i < count; i++) {
        ndlife_world *world;
        ndlife_census *census;
        assert_int_equal(ndlife_world_load(context, named[i].code, NULL, 0, named[i].rule, &world), NDLIFE_OK);
        assert_int_equal(ndlife_world_census(world, 0, &census), NDLIFE_OK);
        const ndlife_object *object = ndlife_census_object(census, 0);
        assert_non_null(object);
        assert_string_equal(object->code, named[i].code);
        assert_string_equal(object->name, named[i].name);
        assert_true(object->count == 1 && !ndlife_census_object(census, 1) && !ndlife_census_unsettled(census));
        ndlife_census_free(census);
        ndlife_world_free(world);
    }
    ndlife_context_free(context);
}

static void cells_may_come_in_any_order_and_tallies_merge(void **state) {
    (void)state;
    static const int64_t cells[][2] = {{9, 1}, {1, 1}, {9, 0}, {0, 0}, {30, 30}, {1, 0}, {9, -1}, {0, 1}};
    ndlife_context *context = ndlife_context_new();
    ndlife_world *world;
    struct classifier *classifier;
    struct separation found;
    assert_int_equal(ndlife_world_new(context, 2, NULL, &world), NDLIFE_OK);
    assert_int_equal(classifier_new(context, &world->rule, 0, &classifier), NDLIFE_OK);
    assert_int_equal(classifier_separate(classifier, *cells, NULL, COUNT_OF(cells), NULL, &found), NDLIFE_OK);
    assert_true(found.count == 3 && found.unsettled == 1);
    assert_memory_equal(found.piece_of_cell, ((uint32_t[]){0, 1, 0, 1, 2, 1, 0, 1}),
                        COUNT_OF(cells) * sizeof(uint32_t));

    struct tally first = {.context = context}, second = {.context = context};
    assert_false(separation_tally(&found, 7, &first) || tally_add(&second, found.pieces[1].object, 5, 3) ||
                 tally_merge(&first, &second));
    assert_string_equal(first.objects[1].name, "block");
    assert_true(first.count == 2 && first.objects[0].seed == 7);
    assert_true(first.objects[1].count == 6 && first.objects[1].seed == 3);
    tally_free(&first);
    tally_free(&second);
    classifier_free(classifier);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static bool cancel_at_zero(void *user) {
    return !(*(int *)user)--;
}

static void a_census_that_is_stopped_leaves_nothing_behind(void **state) {
    (void)state;
    ndlife_context *context = ndlife_context_new();
    ndlife_world *world;
    ndlife_census *census = NULL;
    assert_int_equal(ndlife_set_engine(context, "cpu-hash"), NDLIFE_OK);
    assert_false(ndlife_world_new(context, 2, NULL, &world) ||
                 ndlife_world_add_soup(world, (uint64_t[]){60, 60}, 2, 0.4, 1, 1, 0, NULL, NULL) ||
                 ndlife_world_step(world, 200) || ndlife_world_census(world, 0, &census));
    ndlife_census_free(census);
    size_t used = context->memory_used, cap = context->memory_cap, failures = 0;
    for (context->memory_cap = used; ndlife_world_census(world, 16, &census); context->memory_cap += 2048, failures++) {
        assert_non_null(strstr(ndlife_message(context), "out of memory"));
        assert_true(!census && context->memory_used == used);
    }
    assert_true(failures > 10);
    ndlife_census_free(census);
    context->memory_cap = cap;
    for (int polls = 0, left; polls < 4; polls++) {
        left = polls;
        ndlife_set_cancel(context, cancel_at_zero, &left);
        assert_int_equal(ndlife_world_census(world, 0, &census), NDLIFE_CANCELLED);
        assert_true(!census && context->memory_used == used);
    }
    ndlife_world_free(world);
    ndlife_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(the_r_pentomino_leaves_25_objects),
        cli_test(what_has_no_census_is_refused_before_the_run),
        cmocka_unit_test(each_name_belongs_to_a_canonical_code),
        cmocka_unit_test(cells_may_come_in_any_order_and_tallies_merge),
        cmocka_unit_test(a_census_that_is_stopped_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
