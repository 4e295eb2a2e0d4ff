/* Copies of a pattern: their cells, the estimates of them, and the program's options. */
#include "base/swarm.h"
#include "support/check.h"
#include "support/oracle.h"
#include "support/shell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct recipe {
    unsigned dims;
    size_t cells;        /* drawn at random, with repeats */
    int64_t least, side; /* from a cube */
    bool is_turned;
    uint64_t copies, spread;
};

enum { SEED = 77 };

static int64_t *draw_pattern(const struct recipe *recipe) {
    int64_t *cells = calloc(recipe->cells * recipe->dims, sizeof *cells);
    assert_non_null(cells);
    uint64_t state = recipe->cells;
    for (size_t i = 0; i < recipe->cells * recipe->dims; i++)
        cells[i] = recipe->least + (int64_t)(random_next(&state) % (uint64_t)recipe->side);
    return cells;
}

/* The definition in docs/usage.md, word for word. */
static struct oracle expected_cells(const struct recipe *recipe, const int64_t *pattern) {
    unsigned dims = recipe->dims;
    int64_t *cells = calloc(recipe->copies * recipe->cells * dims, sizeof *cells), *cell = cells;
    assert_non_null(cells);
    uint64_t state = SEED;
    for (uint64_t copy = 0; copy < recipe->copies; copy++) {
        uint64_t offset[ORACLE_MAX_DIMS], draws[ORACLE_MAX_DIMS];
        unsigned order[ORACLE_MAX_DIMS];
        for (unsigned axis = 0; axis < dims; axis++) offset[axis] = random_next(&state) % recipe->spread;
        for (unsigned axis = 0; axis < dims; axis++) {
            draws[axis] = recipe->is_turned ? random_next(&state) : 0;
            unsigned at = axis;
            for (; at && draws[order[at - 1]] > draws[axis]; at--) order[at] = order[at - 1];
            order[at] = axis;
        }
        for (size_t i = 0; i < recipe->cells; i++)
            for (unsigned axis = 0; axis < dims; axis++) {
                int64_t old = pattern[i * dims + order[axis]];
                *cell++ = (int64_t)((uint64_t)(draws[order[axis]] % 2 ? -old : old) + offset[axis]);
            }
    }
    struct oracle oracle = {.dims = dims, .rule = "B3/S23"};
    oracle_add(&oracle, cells, recipe->copies * recipe->cells);
    free(cells);
    return oracle;
}

/* The pattern is wiped and freed before the cells are made. */
static void check_cells(const struct recipe *recipe, const char *engine, const int64_t *min, const int64_t *max) {
    ndlife_context *context = ndlife_context_new();
    ndlife_world *world;
    assert_ok(context, ndlife_set_engine(context, engine));
    assert_ok(context, ndlife_set_threads(context, 3));
    assert_ok(context, ndlife_world_new(context, recipe->dims, NULL, &world));
    for (int round = 0; round < 2; round++) { /* the second adds to a world that has an engine */
        int64_t *pattern = draw_pattern(recipe);
        struct oracle oracle = expected_cells(recipe, pattern);
        if (min) oracle_keep(&oracle, min, max, true);
        assert_true(oracle.count > 0);
        assert_ok(context, ndlife_world_add_swarm(world, pattern, recipe->cells,
                                                  recipe->is_turned ? NDLIFE_ORIENT_RANDOM : NDLIFE_ORIENT_AS_GIVEN,
                                                  SEED, recipe->copies, recipe->spread, min, max));
        memset(pattern, 0, recipe->cells * recipe->dims * sizeof *pattern);
        uint64_t digest, population;
        assert_ok(context, ndlife_world_population(world, &population));
        assert_ok(context, ndlife_world_digest(world, &digest));
        assert_int_equal(population, oracle.count);
        assert_int_equal(digest, oracle_digest(&oracle));
        assert_ok(context, ndlife_world_clear(world, NULL, NULL));
        oracle_free(&oracle);
        free(pattern);
    }
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static void cells_follow_the_definition(void **state) {
    (void)state;
    static const struct recipe recipes[] = {
        {1, 9, -70, 200, true, 50, 1000},
        {2, 5, 0, 3, true, 5000, 300},
        {2, 5, 0, 3, false, 5000, 1000000},
        {2, 1500, -40, 100, true, 30, 500}, /* more cells than a segment */
        {2, 1025, -40, 100, false, 3, 1},
        {3, 10, -2, 4, true, 3, 1},
        {3, 10, -2, 4, true, 3000, 100},
        {4, 20, 0, 3, true, 2000, 50},
        {7, 12, -1, 3, true, 300, 4}, /* too many orientations for a table */
        {12, 6, -1, 3, true, 100, 2},
        {2, 30, INT64_MAX - 7, 6, true, 40, 3},
        {2, 30, INT64_MIN, 6, false, 40, UINT64_MAX - 5},
    };
    for (const struct recipe *recipe = recipes; recipe < recipes + COUNT_OF(recipes); recipe++)
        check_cells(recipe, "cpu-hash", NULL, NULL);
    check_cells(&recipes[1], "cpu-tile", NULL, NULL);
    check_cells(&recipes[6], "auto", NULL, NULL);
    check_cells(&recipes[1], "cpu-hash", (int64_t[]){100, -5}, (int64_t[]){130, 200});
    check_cells(&recipes[3], "cpu-tile", (int64_t[]){100, INT64_MIN}, (int64_t[]){130, 400});
}

static void check_estimate(const struct recipe *recipe, const int64_t *sides) {
    int64_t *pattern = draw_pattern(recipe);
    struct soup swarm = {
        .dims = recipe->dims,
        .seed = SEED,
        .copies = recipe->copies,
        .spread = recipe->spread,
        .box = whole_lattice,
        .pattern = {.cells = pattern, .count = recipe->cells, .bounds = empty_box, .is_turned = recipe->is_turned}};
    box_extend(&swarm.pattern.bounds, recipe->dims, pattern, recipe->cells);
    struct oracle cells = expected_cells(recipe, pattern), blocks = {.dims = recipe->dims};
    struct box bounds = swarm_bounds(&swarm);
    for (size_t i = 0; i < cells.count; i++) assert_true(box_holds(&bounds, cells.dims, cells.cells + i * cells.dims));
    for (size_t i = 0; i < cells.count * cells.dims; i++)
        cells.cells[i] = (int64_t)floor((double)cells.cells[i] / (double)sides[i % cells.dims]);
    oracle_add(&blocks, cells.cells, cells.count);
    double estimate = swarm_blocks(&swarm, sides);
    if (fabs(estimate / (double)blocks.count - 1) > 0.1)
        fail_msg("%uD, spread %g, side %g: %zu blocks were estimated as %g", recipe->dims, (double)recipe->spread,
                 (double)sides[0], blocks.count, estimate);
    oracle_free(&cells);
    oracle_free(&blocks);
    free(pattern);
}

static void estimates_are_within_a_tenth(void **state) {
    (void)state;
    static const struct recipe recipes[] = {
        {2, 5, 0, 3, true, 5000, 4000000}, {2, 5, 0, 3, true, 5000, 500},         {2, 5, 1000000, 3, true, 5000, 2000},
        {2, 200, 0, 40, false, 300, 9000}, {3, 10, 0, 4, true, 3000, 20000},      {3, 10, 0, 4, true, 5000, 120},
        {4, 20, 0, 3, true, 2000, 30000},  {2, 20, 0, 1000000, false, 2000, 100},
    };
    static const int64_t bricks[][4] = {[2] = {8, 8}, {4, 4, 4}, {4, 4, 2, 2}};
    for (const struct recipe *recipe = recipes; recipe < recipes + COUNT_OF(recipes); recipe++) {
        check_estimate(recipe, (int64_t[]){1, 1, 1, 1});
        check_estimate(recipe, bricks[recipe->dims]);
        if (recipe->spread > 1000) check_estimate(recipe, (int64_t[]){48, 16, 16, 4});
    }
}

static void bad_swarms_are_refused(void **state) {
    (void)state;
    ndlife_context *context = ndlife_context_new();
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, 2, NULL, &world));
#define ADD(x, orientation, copies, spread)                                                                            \
    ndlife_world_add_swarm(world, (int64_t[]){x, 0}, 1, orientation, 1, copies, spread, NULL, NULL)
    assert_fails(context, ADD(0, NDLIFE_ORIENT_RANDOM, 0, 5), NDLIFE_BAD_INPUT, "at least 1 copy");
    assert_fails(context, ADD(0, NDLIFE_ORIENT_RANDOM, 5, 0), NDLIFE_BAD_INPUT, "spread of at least 1");
    assert_fails(context, ADD(0, NDLIFE_ORIENT_RANDOM, UINT64_MAX, 5), NDLIFE_BAD_INPUT, "2^44");
    assert_fails(context, ADD(INT64_MAX, NDLIFE_ORIENT_AS_GIVEN, 1, 2), NDLIFE_BAD_INPUT, "int64");
    assert_fails(context, ADD(INT64_MIN, NDLIFE_ORIENT_RANDOM, 1, 1), NDLIFE_BAD_INPUT, "int64");
    assert_fails(context, ADD(-INT64_MAX, NDLIFE_ORIENT_RANDOM, 1, 2), NDLIFE_BAD_INPUT, "int64");
    assert_ok(context, ndlife_world_add_swarm(world, NULL, 0, NDLIFE_ORIENT_RANDOM, 1, 5, 5, NULL, NULL));
    uint64_t population;
    assert_ok(context, ndlife_world_population(world, &population));
    assert_int_equal(population, 0);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

#define SWARM " data/bays-glider.txt --copies 50 --spread 60 --orient random --seed 9"

/* The digests are those of bench/numpy_peer.py. */
static void every_command_takes_a_swarm(void **state) {
    (void)state;
    assert_prints("ndlife info" SWARM " --print digest", "fade042c28fd4541\n");
    assert_prints("ndlife run" SWARM " -g 8 --print digest", "41b5ade35eb2ea23\n");
    assert_prints("ndlife convert" SWARM " a.txt >log && ndlife run a.txt -g 8 --print digest", "41b5ade35eb2ea23\n");
    assert_prints("ndlife identify data/glider.txt --copies 9 --spread 99999 --print kind", "spaceship\n");
    assert_prints("ndlife run" SWARM " -g 3 --checkpoint a.ndl >log && "
                  "ndlife run" SWARM " -g 8 --checkpoint a.ndl --resume --print digest",
                  "41b5ade35eb2ea23\n");
    assert_complains("ndlife run" SWARM " --seed 8 -g 9 --checkpoint a.ndl --resume", 2, "another start");
    assert_complains("ndlife run a.ndl --spread 9 -g 1 --checkpoint a.ndl", 2, "both the pattern to copy and the");
    shell_run("ndlife run a.ndl --copies 2 --spread 9999 -g 1 --json", 0);
    assert_holds("out", "\"generation\": 9,");
    assert_holds("out", "\"rule\": \"B5/S45\"");
}

static void odd_files_and_options(void **state) {
    (void)state;
    assert_prints("echo 'x = 0, y = 0\n!' | ndlife info - --copies 9 --spread 9 --print population", "0\n");
    assert_prints("ndlife run data/glider.txt -d 4 -g 6 -e fold -o small.ndl >log && "
                  "ndlife info small.ndl --copies 3 --spread 99999 --orient random --print population",
                  "2544\n");
    assert_complains("ndlife run data/glider.txt -d 40 -g 6 -o huge.ndl >log && ndlife info huge.ndl --spread 1", 1,
                     "too many to list for copying");
    assert_complains("ndlife info data/glider.txt --copies 9", 2, "need --spread");
    assert_complains("ndlife info data/glider.txt --orient random --spread 0", 2, "need --spread");
    assert_complains("ndlife info data/glider.txt --spread 9 --orient any", 2, "as in y,-x or z,x,y, not 'any'");
    assert_complains("ndlife info data/glider.txt --spread 9 --density 0.1", 2, "--density needs --soup");
    assert_complains("ndlife info --soup 3x3 --spread 9 --orient random", 2, "not for --soup");
    assert_complains("ndlife info data/glider.txt --spread 9223372036854775807", 2, "int64");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_follow_the_definition),
        cmocka_unit_test(estimates_are_within_a_tenth),
        cmocka_unit_test(bad_swarms_are_refused),
        cli_test(every_command_takes_a_swarm),
        cli_test(odd_files_and_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
