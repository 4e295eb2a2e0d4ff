/* Bounded grids above the engines: where a start goes, what is refused, and what is reported. */
#include "support/image.h"
#include "support/patterns.h"
#include "support/shell.h"
#include "support/twin.h"
#include "util/macros.h"

#include <stdio.h>
#include <string.h>

static void assert_placed(ndlife_context *context, const char *text, const char *rule, const char *cells) {
    ndlife_world *world;
    write_text("in", text);
    assert_ok(context, ndlife_world_load(context, "in", NULL, 0, rule, &world));
    assert_cells(context, world, cells);
    ndlife_world_free(world);
}

static void assert_does_not_fit(ndlife_context *context, const char *text, const char *rule, const char *words) {
    ndlife_world *world;
    write_text("in", text);
    assert_fails(context, ndlife_world_load(context, "in", NULL, 0, rule, &world), NDLIFE_BAD_INPUT, words);
}

static void files_with_no_position_are_centred(void **state) {
    assert_placed(*state, "x = 7, y = 6, rule = B3/S23:T20,11\n$2b2o$3bo!", NULL, "-1 -2;0 -2;0 -1"); /* as in bgolly */
    assert_placed(*state, "4o$o!", "B3/S23:P4,0", "-2 0;-1 0;0 0;1 0;-2 1");
    assert_placed(*state, "x = 1, y = 1\n3o!", "B3/S23:S3", "-1 0;0 0;1 0");
    assert_placed(*state, "x = 900, y = 1\n700b3o!", "B3/S23:P3,1", "-1 0;0 0;1 0");
    assert_placed(*state, "  #....\n  .....\n  .....\n\n", "B3/S23:P5,3", "-2 -1");
    assert_placed(*state, "3D version=1\nx=2 y=1 z=3 rule=3D4/4:P9\no2/bo!", NULL, "-1 0 -1;0 0 1");
    assert_placed(*state, "#.\n", "B3/S23:P2,1,1", "-1 0 0");
    assert_placed(*state, "x = 0, y = 0, rule = B3/S23:T5\n!", NULL, "");
    assert_does_not_fit(*state, "5o!", "B3/S23:T4", "in: the pattern does not fit the grid: it spans 5 cells along x");
}

static void stated_positions_wrap_or_are_refused(void **state) {
    assert_placed(*state, "#CXRLE Pos=1,-3\nx = 3, y = 1\n3o!", "B3/S23:T5,4", "-2 1;1 1;2 1");
    assert_placed(*state, "!ndlife dims=2 pos=1,1\n#.\n", "B3/S23:P9", "1 1");
    assert_placed(*state, "9223372036854775807 -9223372036854775808\n", "B3/S23:T10", "-3 2");
    assert_placed(*state, "0 2\n1 2\n", "B3/S23:T6+2,4", "-3 -2;2 -2");
    assert_placed(*state, "0 2\n1 2\n", "B3/S23:K6*,4", "-2 -2;-1 -2");
    assert_does_not_fit(*state, "0 0\n0 4\n0 11\n", "B3/S23:T4", "spans 12 cells along y, where the grid has 4");
    assert_does_not_fit(*state, "0 0\n2 0\n", "B3/S23:P4", "reaches x = 2, and the grid runs from -2 to 1");
    assert_does_not_fit(*state, "0 -3\n", "B3/S23:C4,4", "reaches y = -3");
    assert_does_not_fit(*state, "9223372036854775807 0\n-9223372036854775808 0\n", "B3/S23:T4", "does not fit");
}

static void a_refused_call_adds_nothing(void **state) {
    ndlife_world *world;
    uint64_t sides[2];
    assert_ok(*state, ndlife_world_new(*state, 2, "B3/S23:T100,3", &world));
    assert_true(ndlife_world_grid(world, sides) == 300 && sides[0] == 100 && sides[1] == 3);
    assert_fails(*state, ndlife_world_add(world, (int64_t[]){0, 0, 0, 3}, 2), NDLIFE_BAD_INPUT, "does not fit");
    assert_fails(*state, ndlife_world_add_strips(world, (int64_t[]){0, 0, 1, 37, 0, INT64_MIN}, 2), NDLIFE_BAD_INPUT,
                 "spans 101 cells");
    assert_ok(*state, ndlife_world_add_strips(world, (int64_t[]){47, 4, 0x1e}, 1));
    assert_cells(*state, world, "-50 1;-49 1;48 1;49 1");
    ndlife_world_free(world);
}

/* The engines make soups in their own ways. */
static void soups_are_centred_on_every_engine(void **state) {
    (void)state;
    static const char *const engines[] = {"cpu-hash", "cpu-brick", "cpu", "cl-sort", "opencl"};
    const struct soup_recipe soup = {{70, 61}, 2, 0.4, 3, 3, 8};
    struct twin unbounded = twin_new(context_for("cpu-hash", NULL), 2, "B3/S23");
    oracle_add_soup(&unbounded.oracle, &soup);
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        struct twin twin = twin_new(context_for(engines[i], NULL), 2, "B3/S23:P77,0");
        for (size_t cell = 0; cell < unbounded.oracle.count; cell++)
            oracle_add(&twin.oracle,
                       (int64_t[]){unbounded.oracle.cells[2 * cell] - 38, unbounded.oracle.cells[2 * cell + 1]}, 1);
        assert_ok(twin.context, ndlife_world_add_soup(twin.world, soup.size, 2, soup.density, soup.seed, soup.copies,
                                                      soup.spread, NULL, NULL));
        assert_world_matches(twin.context, twin.world, &twin.oracle);
        twin_free(&twin);
        ndlife_context_free(twin.context);
    }
    twin_free(&unbounded);
    ndlife_context_free(unbounded.context);
}

#define WRAP "| awk '!/#/ { print ($1 + 150) % 60 - 30, ($2 + 150) % 60 - 30 }' | ndlife info - --print digest"

static void copies_wrap_into_a_torus(void **state) {
    (void)state;
#define SWARM "ndlife info data/glider.txt -o - 2>/dev/null | ndlife info - --copies 40 --spread 200 --orient random "
    shell_run("test $(" SWARM "-r B3/S23:T60 --print digest) = $(" SWARM "-o - " WRAP ")", 0);
#define BLOCKS "ndlife info --soup 9x9 --copies 9 --spread 52 "
    shell_run("test $(" BLOCKS "-r B3/S23:T60 --print digest) = $(" BLOCKS
              "-o - | awk '!/#/ { print $1 - 30, $2 - 30 }' "
              "| ndlife info - --print digest)",
              0);
    assert_prints("ndlife info --soup 4x4 --density 1 --copies 200 --spread 99 -r B3/S23:T5 --print density", "1\n");
    assert_complains(BLOCKS "-r B3/S23:P59", 2, "the spread of the copies does not fit the grid: it spans 60 cells");
    assert_complains(SWARM "-r B3/S23:P300", 2, "reaches x = 201");
    assert_complains("ndlife info --soup 9x3 -r B3/S23:T8", 2,
                     "the soup does not fit the grid: it spans 9 cells along x");
    assert_complains("echo 5o! | ndlife info - --copies 2 --spread 2 --orient random -r B3/S23:T9,4", 2,
                     "a turned copy");
}

static void the_summary_and_traces_give_density(void **state) {
    (void)state;
    assert_prints("ndlife run data/glider.txt -r B3/S23:T8,10 -g 400 --print density", "0.0625\n");
    assert_prints("ndlife info data/glider.txt -r B3/S23:T8,10 | grep density", "density     0.0625\n");
    assert_prints("ndlife info data/glider.txt -r B3/S23:T8,0 --print density", "null\n");
    assert_prints("echo 3o! | ndlife run - -r B3/S23:P3,2 -g 2 --trace - 2>/dev/null",
                  "generation,population,min_x,max_x,min_y,max_y,density\n0,3,-1,1,0,0,0.5\n"
                  "1,2,0,0,-1,0,0.333333333333333\n2,0,,,,,0\n");
}

static void assert_identity(const char *cells, const char *rule, const char *expected) {
    char command[256];
    write_text("in", cells);
    snprintf(command, sizeof command, "ndlife identify in -r '%s' --json | cut -d, -f1-6 | tr -d '\"{'", rule);
    assert_prints(command, expected);
}

#define GLIDER_AT(position) "#CXRLE Pos=" position "\nx = 3, y = 3\nbo$2bo$3o"
#define GLIDES "kind: spaceship, period: 4, shift: [1, 1], speed: c/4 diagonal, first_generation: 0\n"

static void identify_allows_only_the_shifts_of_the_grid(void **state) {
    (void)state;
    assert_identity(GLIDER_AT("2,3") "!", "B3/S23:T8,9", GLIDES); /* across both edges */
    assert_identity(GLIDER_AT("2305843009213693950,0") "!", "B3/S23:T4611686018427387904,0", GLIDES);
    assert_identity(GLIDER_AT("2,3") "6$7bo$8bo$6b3o!", "B3/S23:T12,16", GLIDES); /* its projections repeat */
    assert_identity("0 0\n0 1\n0 2\n0 3\n1 0\n1 1\n1 2\n1 3\n", "B/S012345678:T8,4",
                    "kind: still life, period: 1, shift: [0, 0], speed: null, first_generation: 0\n");
    /* It comes back after crossing the twisted edge twice. */
    assert_identity(GLIDER_AT("0,0") "!", "B3/S23:K8*,8",
                    "kind: oscillator, period: 64, shift: [0, 0], speed: null, first_generation: 0\n");
    write_text("in", GLIDER_AT("-5,-5") "!");
    assert_prints("ndlife identify in -r B3/S23:P12 --print kind", "still life\n");
    write_text("in", "bo2bo$o$o3bo$4o!");
    assert_prints("ndlife identify in -r B3/S23:P0,12 --print shift", "[-2, 0]\n");
}

static void rle3_hints_at_its_cube(void **state) {
    char warning[LONGEST_WARNING] = "";
    ndlife_set_warning(*state, note_warning, warning);
    const char *text = "3D version=1 size=12 pos=4,11,0\nx=1 y=1 z=1 rule=3D5..7/6\no!";
    assert_placed(*state, text, "3D5..7/6:T12", "4 -1 0");
    assert_string_equal(warning, "");
    assert_placed(*state, text, NULL, "4 11 0");
    assert_non_null(strstr(warning, "use the rule B6/S567:T12"));
}

static void a_picture_shows_the_whole_grid(void **state) {
    (void)state;
    struct image image = {0};
    shell_run("echo '1 0' | ndlife info - -r B3/S23:T5,2 --bare -o a.png", 0);
    image_of_png(&image, "a.png");
    assert_shows(&image, (struct patch){0, 0, image.width, image.height, 0}, "...../...#.");
    shell_run("echo '1 0' | ndlife info - -r B3/S23:T5000,2 --bare -o a.png", 0);
    image_of_png(&image, "a.png");
    assert_shows(&image, (struct patch){0, 0, image.width, image.height, 0}, "./#");
    image_free(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(files_with_no_position_are_centred),
        scratch_test(stated_positions_wrap_or_are_refused),
        scratch_test(a_refused_call_adds_nothing),
        scratch_test(soups_are_centred_on_every_engine),
        cli_test(copies_wrap_into_a_torus),
        cli_test(the_summary_and_traces_give_density),
        cli_test(identify_allows_only_the_shifts_of_the_grid),
        scratch_test(rle3_hints_at_its_cube),
        cli_test(a_picture_shows_the_whole_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
