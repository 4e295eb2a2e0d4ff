/* Rule text: what is read, how it is printed, and what is refused by name. */
#include "base/memory.h"
#include "rule/text.h"
#include "support/check.h"

#include <stdio.h>
#include <string.h>

static const struct {
    unsigned dims;
    const char *text, *printed;
} notations[] = {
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
    {2, "LifeHistory", "B3/S23"},
    {2, "2333", "B3/S23"},
    {3, "4555", "B5/S45"},
    {3, "5766", "B6/S567"},
    {2, "b2s34h", "B2/S34H"},
    {2, "34/2H", "B2/S34H"},
    {2, "23/3/2", "B3/S23"},
    {2, "B3/S23/C2", "B3/S23"},
    {2, "g2b3s23", "B3/S23"},
    {2, "013/2/2V", "B2/S013V"},
    {3, "3D5..7/6", "B6/S567"},
    {4, "3d4,7/5,8", "B58/S47"},
    {3, "3D12/13", "B13,/S12"},
    {3, "3D/", "B/S"},
    {3, "3D0..6/1,3F", "B13/S0123456V"},
    {3, "3D1/1V", "B1/S1V"},
    {3, "3D0,1,2,4,5/8C", "3D0..2,4,5/8C"},
    {3, "3D/12E", "3D/12E"},
    {3, "3D3/H", "3D3/H"},
    {3, "13-15/13-14,17/2/M", "B13,14,17/S13,14,15"},
    {3, "12/13/2/M", "B13,/S12"},
    {3, "0-2/1,3/2/VN", "B13/S012V"},
    {3, "/1/2/N", "B1/SV"},
    {2, "R5,C0,M1,S34..58,B34..45,NM", "R5,C0,M1,S34..58,B34..45,NM"},
    {2, "5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"},
    {2, "R5,C1,M0,S33..57,B34..45,NM", "R5,C0,M1,S34..58,B34..45,NM"},
    {2, "R5,C2,S33-57,B34-45", "R5,C0,M1,S34..58,B34..45,NM"},
    {2, "R1,C0,M0,S2..3,B3..3,NM", "B3/S23"},
    {2, "R1,C0,M1,S3..4,B3..3,NC", "B3/S23"},
    {2, "R1,C2,S1,B2,NN", "B2/S1V"},
    {3, "R1,C2,S18,B2,NC", "R1,C0,M1,S19..19,B2..2,NC"},
    {2, "R2,C2,S,B3,NN", "R2,C0,M1,S0..0,B3..3,NN"},
    {2, "R2,C0,M1,S0..25,B9..25,NM", "R2,C0,M1,S1..25,B9..24,NM"},
    {2, "R2,C0,M1,S3..4,B25..25,NM", "R2,C2,S2-3,B"},
    {2, "R2,C2,S6-9,12,B7-8", "R2,C2,S6-9,12,B7-8"},
    {4, "r2,c0,s,b1,3,nc", "R2,C2,S,B1,3,NC"},
    {2, "R2,C2,S1,B,NN", "R2,C2,S1,B,NN"},
    {12, "B1-531440/S0", "B1-531440/S0"},
    {2, "345/2/4", "B2/S345/4"},
    {2, "B2/S345/C4", "B2/S345/4"},
    {2, "g4b2s345", "B2/S345/4"},
    {2, "/2/256H", "B2/S/256H"},
    {2, "B2/S1V/3", "B2/S1/3V"},
    {3, "4/4/5/M", "B4/S4/5"},
    {3, "4/4/5/Moore", "B4/S4/5"},
    {3, "0-2/1/3/Von Neumann", "B1/S012/3V"},
    {3, "B13/S12/von-Neumann", "B13/S12V"},
    {3, "B4/S12,/5", "B4/S12,/5"},
    {3, "3D1,2/3/5C", "3D1,2/3/5C"},
    {2, "R2,C3,S1,B2", "R2,C3,M1,S2..2,B2..2,NM"},
    {2, "R2,C9,S1,3,B2,NN", "R2,C9,S1,3,B2,NN"},
    {2, "B2-a/S12", "B2-a/S12"},
    {2, "B2cek3i_S12cei", "B2cek3i/S12cei"},
    {2, "b2ceka3-cekai/s1-c4cekainy5cekain", "B2-in3jnqry/S1e4aceikny5-jqry"},
    {2, "B4-cekain/S04cekainyq8", "B4jqrtwyz/S04-jrtwz8"},
    {2, "B3/S2cekain3", "B3/S23"},
    {2, "12/2-a/3", "B2-a/S12/3"},
    {2, "MAPAAD//w==", "MAPAAD//w"},
    {2, "MAPAAD//w/3:T5", "MAPAAD//w/3:T5,5"},
    {2, "MAPARYXfhZofugWaH7oaIDogA", "MAPARYXfhZofugWaH7oaIDogA"},
    {3, "B5/S45:t64", "B5/S45:T64,64,64"},
    {3, "4/4/5/M:P9,0,1", "B4/S4/5:P9,0,1"},
    {1, "B1/S:T7", "B1/S:T7"},
    {2, "Life:T0,0", "B3/S23"},
    {2, "Life:T10-13,20", "B3/S23:T10-3,20"},
    {2, "Life:T10,20+1", "B3/S23:T10,20+1"},
    {2, "Life:K10,20", "B3/S23:K10,20*"},
    {2, "Life:K10*-3,20", "B3/S23:K10*+1,20"},
    {2, "Life:K11*+1,20", "B3/S23:K11*,20"},
    {2, "Life:C10", "B3/S23:C10,10"},
    {2, "LifeHistory:S10", "B3/S23:S10"},
    {2, "5,34,45,34,58:T400", "R5,C0,M1,S34..58,B34..45,NM:T400,400"},
    {2, "LifeSuper", "B3/S23"},
    {2, "B36/S23History", "B36/S23"},
    {2, "HIGHLIFE", "B36/S23"},
    {2, "day and night", "B3678/S34678"},
    {2, "BriansBrain", "B2/S/3"},
    {2, "Coral", "B3/S45678"},
    {3, "Coral", "B6,7,9,12/S5,6,7,8/4"},
    {3, "445", "B4/S4/5"},
    {3, "crystal_growth", "B13/S0123456V"},
    {3, "Life 4555", "B5/S45"},
    {3, "Life 6855", "B5/S678"},
};

static void notations_print_canonically_and_read_back(void **state) {
    for (size_t i = 0; i < COUNT_OF(notations); i++)
        for (int again = 0; again < 2; again++) {
            ndlife_world *world;
            assert_ok(*state, ndlife_world_new(*state, notations[i].dims,
                                               again ? notations[i].printed : notations[i].text, &world));
            assert_string_equal(ndlife_world_rule(world), notations[i].printed);
            ndlife_world_free(world);
        }
}

static const struct {
    unsigned dims;
    const char *text, *cause;
} refusals[] = {
    {2, "B03/S23", "B0"},
    {2, "/0", "B0"},
    {3, "B10/S21", "commas"},
    {3, "B3,S23", "put a slash"},
    {3, "B3/S23:T9,9", "2 sides, but the world has 3"},
    {2, "B3/S23:T9,9,9", "3 sides, but the world has 2"},
    {2, "B3/S23:X9", "a grid is"},
    {2, "B3/S23:T9x9", "between commas"},
    {2, "B3/S23:T9,", "between commas"},
    {2, "B3/S23:T4611686018427387905", "at most 2^62"},
    {2, "B3/S23:S9,9", "one side"},
    {2, "B3/S23:K9,0", "both bounded"},
    {3, "B3/S23:T9+1", "2 dimensions"},
    {2, "B3/S23:T9*,9", "only a Klein"},
    {2, "B3/S23:K8*,8*", "only a Klein"},
    {2, "B3/S23:T9+1,9+1", "can shift"},
    {2, "B3/S23:K8*,8+1", "can shift"},
    {2, "B3/S23:P9+1", "can shift"},
    {2, "Bugs:S99", "range 1"},
    {2, "B2z/S", "letters for 2 neighbours (aceikn)"},
    {2, "B2a9/S", "8 neighbours"},
    {2, "B02a/S", "B0"},
    {2, "MAPgAAAAA", "B0"},
    {2, "B2a/SV", "Moore"},
    {3, "B2a/S", "are 2D"},
    {3, "B2aceikn/S", "are 2D"},
    {2, "B2/S/257", "2 to 256 states"},
    {2, "g4b2s3/4", "twice"},
    {2, "345/2/4History", "two states"},
    {2, "B2o/S2m34H", "Callahan"},
    {2, "Clouds", "8 neighbours"},
    {2, "B39/S23", "8 neighbours"},
    {2, "B5/S2V", "4 neighbours"},
    {3, "B27,/S", "26 neighbours"},
    {3, "B7-5/S", "backwards"},
    {3, "B1 2/S3", "commas"},
    {2, "B3/S99999999999999999999999,", "above"},
    {2, "", "not a known rule"},
    {2, "WireWorld", "rule tables"},
    {2, "B3/S23/B4", "not a known rule"},
    {2, "B10/S21", "commas"},
    {2, "23/3/1", "2 to 256 states"},
    {3, "4/4/2/X", "neighbourhood must"},
    {3, "4/4/2/", "neighbourhood must"},
    {3, "4505", "B0"},
    {3, "5455", "backwards"},
    {3, "3D4/0", "B0"},
    {3, "3D4", "must follow"},
    {3, "3D9/1C", "8 neighbours"},
    {3, "3D4/5FE", "not a known"},
    {2, "3D4/5", "for 3 dim"},
    {4, "3D4/5E", "for 3 dim"},
    {3, "B2/S34H", "is 2D"},
    {2, "B7/SH", "6 neighbours"},
    {2, "B2/S3VH", "not a known"},
    {2, "g2", "must follow"},
    {3, "BusyBoxes", "Busy Boxes"},
    {2, "MAPARYXfhZofugWaH7oaIDogBZofuho", "MAP rules"},
    {1, "W30", "Wolfram"},
    {2, "R0,C0,M0,S1..1,B1..1,NM", "range must"},
    {2, "R4294967298,C2,S1,B1", "range must"},
    {2, "R2,C0,M2,S1..1,B1..1,NM", "expected Larger"},
    {2, "R2,C2,S1", "expected Larger"},
    {2, "R2,C2,S1,B1,N+", "NC (disc)"},
    {2, "R2,C0,M1,S1..1,B0..0,NM", "B0"},
    {2, "R2,C2,S21,B1,NC", "20 neighbours"},
    {2, "5,34,45,34", "expected range"},
    {2, "5,34,45,34,58,1", "not a known"},
    {6, "R500,C0,M1,S2..3,B3..3,NM", "too large"},
    {12, "R500,C2,S2,B3,NN", "too large"},
    {12, "R1000000,C2,S2,B99999999999999999999,NC", "too large"},
    {2, "B3,,4/S2", "not a known"},
};

static void refusals_name_the_cause(void **state) {
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        ndlife_world *world;
        assert_fails(*state, ndlife_world_new(*state, refusals[i].dims, refusals[i].text, &world), NDLIFE_BAD_INPUT,
                     refusals[i].cause);
        assert_null(world);
    }
}

static void rules_in_words(void **state) {
    static const char *const cases[][2] = {{"445:T9", "born on 4; survives on 4; 26 neighbours; 5 states; on a torus"},
                                           {"B3/S23", "born on 3; survives on 2, 3; 26 neighbours"},
                                           {"B/S4-20,22", "never born; survives on 4 to 20, 22; 26 neighbours"},
                                           {"B1/SV", "born on 1; never survives; 6 neighbours"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ndlife_world *world;
        assert_ok(*state, ndlife_world_new(*state, 3, cases[i][0], &world));
        assert_string_equal(ndlife_world_rule_in_words(world), cases[i][1]);
        ndlife_world_free(world);
    }
}

static void people_get_ranges(void **state) {
    static const char *const cases[][2] = {{"Clouds", "B13,14,17-19/S13-26"},
                                           {"Pyroclastic:T5", "B678/S4567/10:T5,5,5"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct rule rule;
        assert_ok(*state, rule_parse(*state, cases[i][0], 3, &rule));
        char *text = rule_with_ranges(*state, &rule);
        assert_string_equal(text, cases[i][1]);
        memory_free(*state, text);
        rule_free(*state, &rule);
    }
}

static void each_name_stands_for_its_rule_and_its_start_lasts(void **state) {
    size_t count;
    for (const ndlife_named_rule *named = ndlife_named_rules(&count); count--; named++) {
        char text[2][64];
        ndlife_world *worlds[2];
        for (size_t i = 0; i < 2; i++) {
            snprintf(text[i], sizeof text[i], "%s%s", i ? named->rule : named->name, named->grid);
            assert_ok(*state, ndlife_world_new(*state, named->dims, text[i], &worlds[i]));
        }
        assert_string_equal(ndlife_world_rule(worlds[0]), ndlife_world_rule(worlds[1]));
        uint64_t size[] = {named->side, named->side, named->side}, population;
        assert_ok(*state, ndlife_world_add_soup(worlds[0], size, named->dims, named->density, 1, 1, 0, NULL, NULL));
        assert_ok(*state, ndlife_world_step(worlds[0], named->generations));
        assert_ok(*state, ndlife_world_population(worlds[0], &population));
        if (population < 100) fail_msg("%s leaves %d cells", text[0], (int)population);
        for (size_t i = 0; i < 2; i++) ndlife_world_free(worlds[i]);
    }
}

static void neighbourhood_sizes(void **state) {
    (void)state;
    assert_int_equal(rule_neighbours(&(struct rule){.dims = 12, .neighbourhood = MOORE, .range = 1}), 531440);
    assert_int_equal(rule_neighbours(&(struct rule){.dims = 2, .neighbourhood = MOORE, .range = 5}), 120);
    assert_int_equal(rule_neighbours(&(struct rule){.dims = 3, .neighbourhood = VON_NEUMANN, .range = 2}), 24);
    assert_true(rule_neighbours(&(struct rule){.dims = 64, .neighbourhood = MOORE, .range = 1}) == UINT64_MAX);
}

static void count_warning(void *warnings, const char *message) {
    assert_non_null(strstr(message, "commas"));
    ++*(int *)warnings;
}

static void only_digits_like_a_number_get_a_warning(void **state) {
    static const struct {
        const char *text;
        unsigned dims;
        int warnings;
    } cases[] = {{"B12/S13", 3, 1}, {"B5/S21", 4, 1},    {"1315/4", 3, 1},  {"B12/S13", 2, 0}, {"B12/S13V", 3, 0},
                 {"B36/S23", 3, 0}, {"B1,2/S1,3", 3, 0}, {"B6/S567", 3, 0}, {"5766", 3, 0},    {"3D12/13", 3, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int warnings = 0;
        ndlife_set_warning(*state, count_warning, &warnings);
        assert_ok(*state, ndlife_rule_check(*state, cases[i].text, cases[i].dims));
        ndlife_set_warning(*state, NULL, NULL);
        assert_int_equal(warnings, cases[i].warnings);
    }
}

static void prefixes_names_and_grids_imply_a_dimension(void **state) {
    (void)state;
    assert_int_equal(ndlife_rule_dims("3D5..7/6"), 3);
    assert_int_equal(ndlife_rule_dims(" 3d/1"), 3);
    assert_int_equal(ndlife_rule_dims("clouds:T64"), 3);
    assert_int_equal(ndlife_rule_dims("B4,5/S4:P9,9,0,9"), 4);
    assert_int_equal(ndlife_rule_dims("Coral") + ndlife_rule_dims("HighLife:T64"), 0);
    assert_int_equal(ndlife_rule_dims("3/23") + ndlife_rule_dims("3") + ndlife_rule_dims("") + ndlife_rule_dims(NULL),
                     0);
}

int main(void) {
    ndlife_context *context = ndlife_context_new();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(notations_print_canonically_and_read_back, context),
        cmocka_unit_test_prestate(refusals_name_the_cause, context),
        cmocka_unit_test_prestate(rules_in_words, context),
        cmocka_unit_test_prestate(only_digits_like_a_number_get_a_warning, context),
        cmocka_unit_test(prefixes_names_and_grids_imply_a_dimension),
        cmocka_unit_test_prestate(people_get_ranges, context),
        cmocka_unit_test_prestate(each_name_stands_for_its_rule_and_its_start_lasts, context),
        cmocka_unit_test(neighbourhood_sizes),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ndlife_context_free(context);
    return failures;
}
