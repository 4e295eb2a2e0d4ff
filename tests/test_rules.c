/* Rule text: what is read, how it is printed, and what is refused by name. */
#include "base/rule.h"
#include "support/check.h"

static void notations_print_canonically_and_read_back(void **state) {
    static const struct {
        unsigned dims;
        const char *text, *printed;
    } cases[] = {
        {2, "b3s23", "B3/S23"},
        {2, "S23/B3", "B3/S23"},
        {2, "23/36", "B36/S23"},
        {2, "/2", "B2/S"},
        {2, "B2", "B2/S"},
        {2, " Life ", "B3/S23"},
        {2, "B3 / S32", "B3/S23"},
        {2, "B2/S013V", "B2/S013V"},
        {2, "B/S0", "B/S0"},
        {3, "B6/S5,6,7", "B6/S567"},
        {3, "B12/S5", "B12/S5"},
        {3, "B12,/S5", "B12,/S5"},
        {3, "B5,/S12", "B5/S12,"},
        {3, "B/S12-12", "B/S12,"},
        {4, "B12/S11,15", "B12/S11,15"},
        {3, "B17-19,13-14,18/S3", "B13,14,17,18,19/S3"},
        {12, "B1-531440/S0", "B1-531440/S0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int again = 0; again < 2; again++) {
            ndlife_world *world;
            assert_ok(*state,
                      ndlife_world_new(*state, cases[i].dims, again ? cases[i].printed : cases[i].text, &world));
            assert_string_equal(ndlife_world_rule(world), cases[i].printed);
            ndlife_world_free(world);
        }
}

static void refusals_name_the_cause(void **state) {
    static const struct {
        unsigned dims;
        const char *text, *cause;
    } cases[] = {
        {2, "B03/S23", "B0"},
        {2, "/0", "B0"},
        {3, "B10/S21", "commas"},
        {2, "B3/S23:T9,9", "bounded"},
        {2, "B2-a/S12", "Hensel"},
        {2, "B2cek3i_S12cei", "Hensel"},
        {2, "345/2/4", "two states"},
        {2, "B2/S345/C4", "two states"},
        {2, "g4b2s345", "two states"},
        {2, "B39/S23", "8 neighbours"},
        {2, "B5/S2V", "4 neighbours"},
        {3, "B27,/S", "26 neighbours"},
        {3, "B7-5/S", "backwards"},
        {3, "B1 2/S3", "commas"},
        {2, "B3/S99999999999999999999999,", "above"},
        {2, "", "not a known rule"},
        {2, "WireWorld", "not a known"},
        {2, "B3/S23/B4", "not a known rule"},
        {2, "B3,,4/S2", "not a known"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ndlife_world *world;
        assert_fails(*state, ndlife_world_new(*state, cases[i].dims, cases[i].text, &world), NDLIFE_BAD_INPUT,
                     cases[i].cause);
        assert_null(world);
    }
}

static void rules_in_words(void **state) {
    static const char *const cases[][2] = {{"B3/S23", "born on 3; survives on 2, 3; 26 neighbours"},
                                           {"B/S4-20,22", "never born; survives on 4 to 20, 22; 26 neighbours"},
                                           {"B1/SV", "born on 1; never survives; 6 neighbours"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ndlife_world *world;
        assert_ok(*state, ndlife_world_new(*state, 3, cases[i][0], &world));
        assert_string_equal(ndlife_world_rule_in_words(world), cases[i][1]);
        ndlife_world_free(world);
    }
}

static void neighbourhood_sizes(void **state) {
    (void)state;
    assert_int_equal(rule_neighbours(&(struct rule){.dims = 12, .neighbourhood = MOORE, .range = 1}), 531440);
    assert_int_equal(rule_neighbours(&(struct rule){.dims = 2, .neighbourhood = MOORE, .range = 5}), 120);
    assert_int_equal(rule_neighbours(&(struct rule){.dims = 3, .neighbourhood = VON_NEUMANN, .range = 2}), 24);
    assert_true(rule_neighbours(&(struct rule){.dims = 64, .neighbourhood = MOORE, .range = 1}) == UINT64_MAX);
}

int main(void) {
    ndlife_context *context = ndlife_context_new();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(notations_print_canonically_and_read_back, context),
        cmocka_unit_test_prestate(refusals_name_the_cause, context),
        cmocka_unit_test_prestate(rules_in_words, context),
        cmocka_unit_test(neighbourhood_sizes),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ndlife_context_free(context);
    return failures;
}
