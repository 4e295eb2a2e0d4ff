/* The fold engine on flat starts. The conformance suite covers it on worlds of up to three dimensions. */
#include "base/simd.h"
#include "support/shell.h"
#include "support/twin.h"
#include "world/compact.h"
#include "world/query.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GLIDER_40D "340237074283468428587040768"

static void add_flat(struct twin *twin, uint64_t *seed, unsigned own_axes, size_t count, uint64_t side,
                     int64_t corner) {
    while (count--) {
        int64_t cell[ORACLE_MAX_DIMS] = {0};
        for (unsigned axis = 0; axis < own_axes; axis++) cell[axis] = corner + (int64_t)(random_next(seed) % side);
        twin_add(twin, cell, 1);
    }
}

static ndlife_world *glider_after(ndlife_context *context, unsigned dims, uint64_t generations) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_load(context, SOURCE_DIR "/data/glider.txt", NULL, dims, NULL, &world));
    assert_ok(context, ndlife_world_step(world, generations));
    return world;
}

static void assert_population(ndlife_context *context, ndlife_world *world, const char *expected) {
    const char *population;
    assert_ok(context, ndlife_world_population_text(world, &population));
    assert_string_equal(population, expected);
}

/* Small counts, so that something lives, and a stretch of larger ones. */
static void random_rule(uint64_t *seed, unsigned dims, char *rule) {
    unsigned most = 2, low = 0;
    for (unsigned axis = 1; axis < dims; axis++) most = 3 * most + 2;
    for (const char *part = "BS"; *part; part++) {
        rule += sprintf(rule, *part == 'B' ? "B%u," : "/S", 1 + (unsigned)(random_next(seed) % 3));
        for (unsigned count = *part == 'B'; count <= 8; count++)
            if (random_next(seed) % 4 == 0) rule += sprintf(rule, "%u,", count);
        low = 1 + (unsigned)(random_next(seed) % MIN(most, 200));
        if (random_next(seed) % 2) rule += sprintf(rule, "%u-%u,", low, MIN(most, low + low / 3));
    }
}

static ndlife_world *soup_after(ndlife_context *context, unsigned dims, unsigned own_axes, const char *rule,
                                uint64_t seed, uint64_t generations) {
    uint64_t side = own_axes == 1 ? 20 : own_axes == 2 ? 5 : 3;
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, dims, rule, &world));
    assert_ok(context,
              ndlife_world_add_soup(world, (uint64_t[]){side, side, side}, own_axes, 0.45, seed, 1, 0, NULL, NULL));
    assert_ok(context, ndlife_world_step(world, generations));
    return world;
}

static void random_starts_and_rules_agree_with_tiles(void **state) {
    (void)state;
    static const uint64_t generations[] = {[2] = 40, 14, 8, 5, 4, 3};
    ndlife_context *contexts[] = {context_for("fold", NULL), context_for("cpu-tile", NULL)};
    uint64_t seed = 1, living = 0, trials = 0;
    assert_ok(contexts[0], ndlife_set_threads(contexts[0], 24)); // so that patches are cut into strips
    for (unsigned dims = 2; dims <= 7; dims++)
        for (unsigned trial = 0; trial < 9; trial++, trials++) {
            char rule[256];
            struct summary summaries[2];
            uint64_t digests[2];
            random_rule(&seed, dims, rule);
            for (size_t i = 0; i < COUNT_OF(contexts); i++) {
                ndlife_world *world =
                    soup_after(contexts[i], dims, 1 + trial % MIN(dims - 1, 3), rule, seed, generations[dims]);
                assert_ok(contexts[i], world_summarise(world, &whole_lattice, &summaries[i]));
                assert_ok(contexts[i], ndlife_world_digest(world, &digests[i]));
                ndlife_world_free(world);
            }
            assert_int_equal(summaries[0].population, summaries[1].population);
            assert_int_equal(digests[0], digests[1]);
            assert_memory_equal(summaries[0].bounds.min, summaries[1].bounds.min, dims * sizeof(int64_t));
            assert_memory_equal(summaries[0].bounds.max, summaries[1].bounds.max, dims * sizeof(int64_t));
            living += summaries[0].population > 0;
        }
    assert_in_range(living, trials * 3 / 4, trials);
    for (size_t i = 0; i < COUNT_OF(contexts); i++) ndlife_context_free(contexts[i]);
}

/* A cell that is added and cleared again makes y and z own axes. Only above 8 folded ones are equal parts always
 * shared, so the two worlds differ in method as well as in shape. */
static void nine_folded_axes_agree_with_seven(void **state) {
    static const int64_t off[10] = {-9, 0, 1};
    for (uint64_t seed = 5, trial = 0; trial < 4; trial++) {
        char rule[256];
        uint64_t digests[2];
        random_rule(&seed, 10, rule);
        for (unsigned i = 0; i < 2; i++) {
            ndlife_world *world = soup_after(*state, 10, 1, rule, seed, 0);
            if (i) assert_ok(*state, ndlife_world_add(world, off, 1));
            assert_ok(*state, ndlife_world_clear(world, off, off));
            assert_ok(*state, ndlife_world_step(world, 3));
            assert_int_equal(world->engine->type->compact->form(world->engine).symmetric_axes, i ? 7 : 9);
            assert_ok(*state, world_fingerprint(world, &digests[i]));
            ndlife_world_free(world);
        }
        assert_int_not_equal(digests[0], 0);
        assert_int_equal(digests[0], digests[1]);
    }
}

static void known_populations(void **state) {
    FILE *file = fopen(SOURCE_DIR "/tests/data/populations.tsv", "r");
    assert_non_null(file);
    unsigned rows = 0;
    for (char line[256], *rest; (rest = fgets(line, sizeof line, file));) {
        if (strcmp(strsep(&rest, "\t"), ".#./..#/###") != 0) continue;
        unsigned dims = (unsigned)strtoul(strsep(&rest, "\t"), NULL, 10);
        ndlife_world *world = glider_after(*state, dims, strtoull(strsep(&rest, "\t"), NULL, 10));
        assert_population(*state, world, strsep(&rest, "\t"));
        assert_string_equal(ndlife_world_engine(world), dims > 3 ? "fold" : "cpu-tile");
        ndlife_world_free(world);
        rows++;
    }
    fclose(file);
    assert_int_equal(rows, 13);
}

/* One cell becomes a cube of side 3, less its centre unless it survives. A cell beside that has 3^a 2^b neighbours in
 * the full cube, if it is 0 on a axes and at distance 1 on b. */
static void counts_and_populations_pass_64_bits(void **state) {
    static const struct {
        unsigned dims, generations;
        const char *rule, *population, *words;
    } cases[] = {
        // 9^40
        {40, 4, "B1-12157665459056928800/S0-12157665459056928800", "147808829414345923316083210206383297601",
         "; 12157665459056928800 neighbours"},
        // b = 0, or b = 63: 2^64 + 64 * 2^64
        {64, 2, "B1,9223372036854775808/S0", "1199038364791120855040", "; 3433683820292512484657849089280 neighbours"},
        // The corners survive too: 2^63 + 2^63
        {63, 2, "B1/S0,9223372036854775807", "18446744073709551616", "; 1144561273430837494885949696426 neighbours"},
        // 3^64, with counts that take 65 bits
        {64, 1, "B1/S0,18446744073709551614", "3433683820292512484657849089281", "18446744073709551614"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ndlife_world *world;
        uint64_t number;
        assert_ok(*state, ndlife_world_new(*state, cases[i].dims, cases[i].rule, &world));
        assert_ok(*state, ndlife_world_add(world, (int64_t[NDLIFE_MAX_DIMS]){0}, 1));
        assert_ok(*state, ndlife_world_step(world, cases[i].generations));
        assert_population(*state, world, cases[i].population);
        assert_non_null(strstr(ndlife_world_rule_in_words(world), cases[i].words));
        assert_fails(*state, ndlife_world_population(world, &number), NDLIFE_OUT_OF_RANGE, cases[i].population);
        assert_fails(*state, ndlife_world_digest(world, &number), NDLIFE_OUT_OF_RANGE, "10 M");
        ndlife_world_free(world);
    }
    ndlife_world *world;
    assert_fails(*state, ndlife_world_new(*state, 50, "B99999999999999999999,/S", &world), NDLIFE_BAD_INPUT, "2^64");
}

static void windows_are_counted_and_read_exactly(void **state) {
    uint64_t seed = 2;
    for (unsigned own_axes = 1; own_axes <= 3; own_axes++) {
        struct twin twin = twin_new(*state, 5, own_axes == 1 ? "B2/S03" : "B3/S23");
        add_flat(&twin, &seed, own_axes, 6 * own_axes, own_axes == 1 ? 12 : 4, -2);
        twin_step(&twin, 3);
        assert_in_range(twin.oracle.count, 500, 50000);
        for (unsigned trial = 0; trial < 60; trial++) {
            int64_t min[5], max[5];
            for (unsigned axis = 0; axis < 5; axis++) {
                bool is_free = random_next(&seed) % 2;
                min[axis] = is_free ? INT64_MIN : (int64_t)(random_next(&seed) % 8) - 5;
                max[axis] = is_free ? INT64_MAX : min[axis] + (int64_t)(random_next(&seed) % 7);
            }
            assert_box_matches(&twin, min, max, &seed);
        }
        twin_free(&twin);
    }
}

struct tally {
    uint64_t population, digest;
};

/* The cells in a 40D window, with two of its added axes moved to follow x and y. */
static struct tally slice_of(ndlife_context *context, ndlife_world *world, unsigned first, unsigned second) {
    int64_t min[40], max[40], cell[40];
    for (unsigned axis = 0; axis < 40; axis++) {
        bool is_free = axis < 2 || axis == first || axis == second;
        min[axis] = is_free ? INT64_MIN : -6;
        max[axis] = is_free ? INT64_MAX : -6;
    }
    struct tally summary = {0};
    ndlife_cursor *cursor;
    assert_ok(context, ndlife_world_read(world, min, max, &cursor));
    for (size_t count = 1; count;) {
        assert_ok(context, ndlife_cursor_next(cursor, cell, 1, &count));
        summary.population += count;
        summary.digest += cells_digest(4, (int64_t[]){cell[0], cell[1], cell[first], cell[second]}, count);
    }
    ndlife_cursor_free(cursor);
    return summary;
}

static void a_slice_of_40_dimensions_is_the_same_on_any_axes(void **state) {
    ndlife_world *world = glider_after(*state, 40, 6);
    struct tally low = slice_of(*state, world, 2, 3), high = slice_of(*state, world, 39, 20);
    assert_in_range(low.population, 10, 100000);
    assert_int_equal(low.population, high.population);
    assert_int_equal(low.digest, high.digest);
    ndlife_world_free(world);
}

static void classes_are_read_once_each(void **state) {
    uint64_t seed = 3;
    struct twin twin = twin_new(*state, 5, "B3/S23");
    add_flat(&twin, &seed, 2, 12, 4, -2);
    twin_step(&twin, 3);
    struct oracle classes = {.dims = 5};
    for (const int64_t *cell = twin.oracle.cells; cell < twin.oracle.cells + 5 * twin.oracle.count; cell += 5)
        if (0 <= cell[2] && cell[2] <= cell[3] && cell[3] <= cell[4]) oracle_add(&classes, cell, 1);
    ndlife_cursor *cursor;
    unsigned folded_axes;
    assert_ok(*state, world_read_classes(twin.world, &cursor, &folded_axes));
    assert_int_equal(folded_axes, 3);
    assert_cursor_matches(*state, cursor, &classes);
    oracle_free(&classes);
    twin_free(&twin);
}

#define ALL_OF(low, high)                                                                                              \
    (int64_t[]){low, low, INT64_MIN, INT64_MIN}, (int64_t[]) {                                                         \
        high, high, INT64_MAX, INT64_MAX                                                                               \
    }

static void only_edits_that_break_the_symmetry_leave_fold(void **state) {
    for (uint64_t seed = 4, by_clearing = 0; by_clearing < 2; by_clearing++) {
        struct twin twin = twin_new(*state, 4, "B3/S23");
        add_flat(&twin, &seed, 1, 5, 9, 0);
        twin_step(&twin, 0);
        add_flat(&twin, &seed, 2, 30, 8, -3);
        twin_step(&twin, 2);
        add_flat(&twin, &seed, 2, 10, 4, 14);
        twin_clear(&twin, ALL_OF(-1, 1));
        twin_clear(&twin, (int64_t[]){0, 0, 50, 0}, (int64_t[]){9, 9, 60, 0});
        twin_step(&twin, 1);
        assert_string_equal(ndlife_world_engine(twin.world), "fold");
        if (by_clearing)
            twin_clear(&twin, (int64_t[]){-9, -9, 1, -9}, (int64_t[]){9, 9, 9, 9});
        else
            twin_add(&twin, (int64_t[]){0, 0, 1, 0}, 1);
        twin_step(&twin, 1);
        assert_string_not_equal(ndlife_world_engine(twin.world), "fold");
        twin_free(&twin);
    }
}

static void a_copy_stays_folded_and_a_refused_edit_changes_nothing(void **state) {
    ndlife_world *world = glider_after(*state, 40, 3), *copy;
    int64_t off[40] = {[7] = 1};
    assert_ok(*state, ndlife_world_copy(world, &copy));
    assert_ok(*state, ndlife_world_clear(world, NULL, NULL));
    assert_population(*state, world, "0");
    assert_ok(*state, ndlife_world_step(world, UINT64_C(1) << 62));
    ndlife_world_free(world);
    assert_fails(*state, ndlife_world_add(copy, off, 1), NDLIFE_BAD_INPUT, "0 on every folded axis");
    assert_fails(*state, ndlife_world_clear(copy, off, off), NDLIFE_BAD_INPUT, "spans all the cells");
    assert_ok(*state, ndlife_world_step(copy, 3));
    assert_population(*state, copy, GLIDER_40D);
    ndlife_world_free(copy);
}

static void far_apart_cells_stop_at_the_edge(void **state) {
    struct twin twin = twin_new(*state, 5, "B1/S0");
    twin_add(&twin, (int64_t[]){INT64_MAX - 2, -5, 0, 0, 0, 7, INT64_MIN + 2, 0, 0, 0}, 2);
    assert_fails(*state, ndlife_world_step(twin.world, 9), NDLIFE_OUT_OF_RANGE, "finished generation is 2");
    assert_string_equal(ndlife_world_engine(twin.world), "fold");
    twin_catch_up(&twin, 0);
    twin_free(&twin);
}

static bool count_down(void *calls_left) {
    return !--*(unsigned *)calls_left;
}

static void a_step_that_is_cut_short_leaves_the_world_whole(void **state) {
    (void)state;
    for (unsigned threads = 1; threads <= 64; threads *= 4) {
        ndlife_context *context = ndlife_context_new();
        assert_ok(context, ndlife_set_threads(context, threads));
        ndlife_world *world = glider_after(context, 40, 5);
        size_t cap = context->memory_cap;
        context->memory_cap = context->memory_used + (200 << 10);
        assert_fails(context, ndlife_world_step(world, 1), NDLIFE_OUT_OF_MEMORY, "finished generation is 5");
        context->memory_cap = cap;
        unsigned calls = 3;
        ndlife_set_cancel(context, count_down, &calls);
        assert_fails(context, ndlife_world_step(world, 2), NDLIFE_CANCELLED, "interrupted");
        ndlife_set_cancel(context, NULL, NULL);
        assert_ok(context, ndlife_world_step(world, 6 - ndlife_world_generation(world)));
        assert_population(context, world, GLIDER_40D);
        ndlife_world_free(world);
        assert_int_equal(context->memory_used, 0);
        ndlife_context_free(context);
    }
}

#define RUN "ndlife run data/glider.txt "

static void the_program_folds_when_it_pays(void **state) {
    (void)state;
    assert_prints(RUN "-d 20 -g 6 --print population", "72668282093568\n");
    assert_prints(RUN "-d 20 -g 6 --print digest", "null\n");
    assert_prints(RUN "-d 20 -g 6 | grep -c 'digest.*more than 10 M'", "1\n");
    assert_prints("ndlife run --soup 8x8 --seed 17 -d 7 -g 6 -e cpu --print digest", "80bbccf66f8fb064\n");
    assert_prints(RUN "-d 4 -g 6 -e cpu --print engine", "fold\n");
    assert_prints(RUN "-d 3 -g 6 --print engine", "cpu-tile\n");
    assert_prints(RUN "-d 6 -g 2 -r B1/S1V --print engine", "cpu-hash\n");
    assert_prints("ndlife run --soup 3x3x3x3 -d 6 -g 1 --print engine", "cpu-tile\n");
}

static void the_program_says_why_it_cannot_fold(void **state) {
    (void)state;
    assert_complains(RUN "-d 65 -g 1", 2, "64");
    assert_complains(RUN "-d 13 -g 1 -r B1/S1V", 2, "only the Moore neighbourhood");
    assert_complains(RUN "-d 13 -g 1 -e opencl", 2, "no OpenCL device");
    assert_complains(RUN "-d 13 -g 1 -e cpu-tile", 2, "another engine is named");
    assert_complains(RUN "-d 5 -g 1 -e fold --device cpu", 2, "no OpenCL device");
    assert_complains("ndlife run --soup 3x3x3x3 -d 13 -g 1", 2, "after the third");
    assert_complains("ndlife run --soup 3x3x3x3 -g 1 -e fold", 2, "after the third");
}

static void an_output_too_large_is_refused_with_its_size(void **state) {
    (void)state;
    shell_run(RUN "-d 40 -g 6 -o -", 1);
    assert_holds("err", GLIDER_40D " cells");
    assert_prints("ndlife info ndlife-rescue-6.ndl --print population", GLIDER_40D "\n");
    shell_run(RUN "-d 20 -g 6 -o all.txt.gz", 1);
    assert_holds("err", "72668282093568 cells");
    assert_complains("ndlife convert ndlife-rescue-6.ndl part.npy --window z=0:9", 1, "too large for any disk");
    assert_int_equal(count_files(), STANDING_FILES + 2); /* the rescue snapshots */
    assert_prints(RUN "-d 6 -g 6 -o a.txt --print engine && " RUN "-d 6 -g 6 -e cpu-hash -o - 2>b | cmp - a.txt",
                  "fold\n");
}

static void a_window_never_makes_a_snapshot_that_nothing_opens(void **state) {
    (void)state;
    shell_run("ndlife run data/glider.txt -d 13 -g 2 --window x=0:1,y=:3,w=-2:2 -o part.ndl -o part.txt", 0);
    shell_run("ndlife convert part.ndl back.txt && cmp part.txt back.txt && [ $(wc -l < part.txt) -gt 1000 ]", 0);
    assert_complains("ndlife convert part.ndl part.ndl --window w=0:", 2, "the window cuts a folded axis");
    shell_run("ndlife convert part.ndl flat.ndl --window w..=0 && ndlife info flat.ndl", 0);
}

static void checkpoints_stay_folded_and_resume(void **state) {
    (void)state;
    assert_prints(RUN "-d 40 -g 3 --checkpoint a.ndl >log && " RUN
                      "-d 40 -g 6 --checkpoint a.ndl --resume --print population",
                  GLIDER_40D "\n");
    assert_prints(RUN "-d 40 -g 5 -o b.ndl --threads 1 >log && " RUN
                      "-d 40 -g 5 -o c.ndl --threads 40 >log && cmp b.ndl c.ndl && "
                      "ndlife run b.ndl -g 0 --checkpoint d.ndl >log && "
                      "ndlife run b.ndl -g 1 --checkpoint d.ndl --resume --print population",
                  GLIDER_40D "\n");
    assert_complains("ndlife run a.ndl -g 1 --checkpoint d.ndl --resume", 2, "another start");
    assert_prints(RUN "-d 6 -g 3 --checkpoint e.ndl >log && " RUN
                      "-d 6 -g 6 --checkpoint e.ndl --resume -e cpu-tile --print population",
                  "35936\n");
}

static uint64_t digest_of_soup(ndlife_context *context, unsigned own_axes, const char *rule) {
    ndlife_world *world = soup_after(context, 5, own_axes, rule, 7, 3);
    uint64_t digest;
    assert_ok(context, ndlife_world_digest(world, &digest));
    assert_int_not_equal(digest, 0);
    ndlife_world_free(world);
    return digest;
}

static void every_instruction_set_agrees_with_tiles(void **state) {
    (void)state;
    static const char *const levels[SIMD_LEVELS] = {"baseline", "avx2", "avx512"};
    static const char *const rules[] = {"B3/S23", "B2,9/S3,12-20"};
    ndlife_context *fold = context_for("fold", NULL), *tiles = context_for("cpu-tile", NULL);
    enum simd_level best;
    assert_ok(fold, simd_level(fold, &best));
    for (enum simd_level level = 0; level <= best; level++) {
        setenv("NDLIFE_SIMD", levels[level], 1);
        for (unsigned own_axes = 1; own_axes <= 3; own_axes++)
            for (size_t i = 0; i < COUNT_OF(rules); i++)
                assert_int_equal(digest_of_soup(fold, own_axes, rules[i]), digest_of_soup(tiles, own_axes, rules[i]));
    }
    ndlife_world *world;
    setenv("NDLIFE_SIMD", "mmx", 1);
    assert_fails(fold, ndlife_world_new(fold, 5, NULL, &world), NDLIFE_BAD_INPUT, "NDLIFE_SIMD must be");
    unsetenv("NDLIFE_SIMD");
    ndlife_context_free(fold);
    ndlife_context_free(tiles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_starts_and_rules_agree_with_tiles),
        cmocka_unit_test(every_instruction_set_agrees_with_tiles),
        scratch_test(nine_folded_axes_agree_with_seven),
        scratch_test(known_populations),
        scratch_test(counts_and_populations_pass_64_bits),
        scratch_test(windows_are_counted_and_read_exactly),
        scratch_test(a_slice_of_40_dimensions_is_the_same_on_any_axes),
        scratch_test(classes_are_read_once_each),
        scratch_test(only_edits_that_break_the_symmetry_leave_fold),
        scratch_test(a_copy_stays_folded_and_a_refused_edit_changes_nothing),
        scratch_test(far_apart_cells_stop_at_the_edge),
        cmocka_unit_test(a_step_that_is_cut_short_leaves_the_world_whole),
        cli_test(the_program_folds_when_it_pays),
        cli_test(the_program_says_why_it_cannot_fold),
        cli_test(an_output_too_large_is_refused_with_its_size),
        cli_test(a_window_never_makes_a_snapshot_that_nothing_opens),
        cli_test(checkpoints_stay_folded_and_resume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
