/* ndlife identify, and the search behind it. */
#include "analysis/identify.h"
#include "support/patterns.h"
#include "support/shell.h"
#include "util/speed.h"
#include "world/compact.h"

#include <stdio.h>
#include <string.h>

static void assert_identifies(const char *grid, const char *options, const char *expected) {
    char command[256];
    snprintf(command, sizeof command, "echo '%s' | tr / '\\n' | ndlife identify - --json %s", grid, options);
    shell_run(command, 0);
    assert_holds("out", expected);
}

static void every_known_object_comes_out_right(void **state) {
    (void)state;
    static const char script[] =
        "tail -n +2 " SOURCE_DIR "/tests/data/objects.tsv | while IFS='\t' read -r name rule period shift cells; do\n"
        "  echo \"$cells\" | tr ';' '\\n' > in.txt\n"
        "  case $shift in *[1-9]*) kind=spaceship;; *) kind=oscillator;; esac\n"
        "  for engine in auto cpu-hash cpu-tile; do\n"
        "    ndlife identify in.txt -r $rule -e $engine --json | tr -d '\",' |\n"
        "      grep -F \"kind: $kind period: $period shift: [$shift]\" | grep 'first_generation: 0 '\n"
        "  done\n"
        "done | wc -l";
    assert_prints(script, "24\n");
}

static void each_kind_is_told_apart(void **state) {
    (void)state;
    assert_identifies("......#./##....../.#...###", "",
                      "{\"kind\": \"extinct\", \"period\": null, \"shift\": null, \"speed\": null, "
                      "\"first_generation\": 130,");
    assert_identifies("##/#.", "",
                      "{\"kind\": \"still life\", \"period\": 1, \"shift\": [0, 0], \"speed\": null, "
                      "\"first_generation\": 1,");
    assert_identifies("###/.#.", "",
                      "{\"kind\": \"oscillator\", \"period\": 2, \"shift\": [0, 0], \"speed\": null, "
                      "\"first_generation\": 9,");
    assert_identifies(".##/##./.#.", "",
                      "{\"kind\": \"unknown\", \"period\": null, \"shift\": null, \"speed\": null, "
                      "\"first_generation\": null,");
    assert_identifies("...", "", "\"first_generation\": 0,");
}

static void folded_worlds_are_judged_as_any_other(void **state) {
    (void)state;
    assert_identifies("##/##", "-d 40 -r B/S3", "\"kind\": \"still life\"");
    /* B2/S makes a domino into one on each side, whose class looks like the first one shifted. */
    assert_identifies("0/1", "-d 2 -r B2/S -e fold -g 20", "\"kind\": \"unknown\"");
    assert_prints("for seed in $(seq 30); do for engine in fold cpu-hash; do "
                  "ndlife identify --soup 5x5 --seed $seed -d 4 -r B6/S2345 -g 12 -e $engine --json; done | uniq; "
                  "done | tee all | wc -l; cut -d, -f1 all | sort -u | wc -l",
                  "30\n3\n");
}

static void speeds_are_in_the_usual_notation(void **state) {
    (void)state;
    assert_identifies(".#./..#/###", "", "\"shift\": [1, 1], \"speed\": \"c/4 diagonal\"");
    assert_identifies(".#..#/#..../#...#/####.", "",
                      "\"period\": 4, \"shift\": [-2, 0], \"speed\": \"c/2 orthogonal\"");
    assert_identifies("#..#/.##.", "-r B2/S", "\"period\": 1, \"shift\": [0, 1], \"speed\": \"c orthogonal\"");
    assert_string_equal(speed_of((int64_t[]){0, -4}, 10, 2).text, "2c/5 orthogonal");
    assert_string_equal(speed_of((int64_t[]){-2, 0, 4}, 12, 3).text, "(2,1)c/6 oblique");
    assert_string_equal(speed_of((int64_t[]){6, 6, -6}, 2, 3).text, "3c diagonal");
    shell_run("ndlife identify data/bays-glider.txt", 0);
    assert_holds("out", "kind        spaceship, from generation 0\nperiod      4\nshift       x 0, y 1, z 1\n"
                        "speed       c/4 diagonal\n");
}

static void the_limit_is_exact_and_generations_are_absolute(void **state) {
    (void)state;
    assert_prints("ndlife identify data/glider.txt -g 4 --print kind", "spaceship\n");
    shell_run("ndlife identify data/glider.txt -g 3", 0);
    assert_holds("out", "unknown: no repeat within 3 generations");
    write_text("late.txt", "# ndlife dims=2 rule=B3/S23 generation=50\n0 0\n1 0\n0 1\n");
    assert_prints("ndlife identify late.txt --print first_generation", "51\n");
    assert_prints("ndlife identify late.txt --until 51 --print kind", "unknown\n");
    assert_complains("ndlife identify late.txt --until 49", 2, "before the input's generation");
    assert_complains("ndlife identify late.txt -o a.txt", 2, "does not take --output");
}

static void an_explosion_ends_the_search_unless_a_limit_is_given(void **state) {
    (void)state;
    /* A solid cube of side 40 + 2g passes a million cells at g = 31. */
    shell_run("ndlife identify --soup 40x40x40 --density 1 -r B1-26/S0-26", 0);
    assert_holds("out", "unknown: no repeat within 31 generations, in which it grew past a million cells");
    assert_prints("ndlife identify --soup 40x40x40 --density 1 -r B1-26/S0-26 -g 33 --print last_generation", "33\n");
    assert_prints("ndlife identify --soup 1100x1100 --density 1 -r B/S0-8 --print kind", "still life\n");
    assert_prints("ndlife identify data/gosper-gun.rle --print last_generation", "10000\n");
}

static bool count_call(void *calls) {
    return ++*(unsigned *)calls > 2000;
}

/* Listing the last generation's classes would take a call for every 48 of them. */
static void a_folded_world_is_not_listed(void **state) {
    ndlife_context *context = *state;
    ndlife_world *world;
    ndlife_identity identity;
    unsigned calls = 0;
    assert_ok(context, ndlife_world_new(context, 64, NULL, &world));
    int64_t glider[5][64] = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    assert_ok(context, ndlife_world_add(world, *glider, 5));
    ndlife_set_cancel(context, count_call, &calls);
    assert_ok(context, ndlife_world_identify(world, NULL, &identity));
    assert_int_equal(identity.gave_up, NDLIFE_STOP_POPULATION);
    assert_int_equal(identity.kind, NDLIFE_KIND_UNKNOWN);
    assert_int_equal(identity.last_generation, 7);
    calls = 0;
    assert_ok(context, ndlife_world_identify(world, &(uint64_t){8}, &identity));
    assert_int_equal(identity.last_generation, 8);
    ndlife_world_free(world);
}

static ndlife_status count_cells(void *total, const int64_t *cells, size_t count) {
    (void)cells;
    *(uint64_t *)total += count;
    return NDLIFE_OK;
}

static void a_folded_shape_ignores_shifts_and_nothing_else(void **state) {
    ndlife_context *context = *state;
    static const int64_t shifts[] = {0, 5, -1001, INT64_MIN + 99, INT64_MAX - 99};
    uint64_t hashes[4] = {0};
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        int64_t x = shifts[i], y = shifts[(i + 1) % COUNT_OF(shifts)];
        int64_t glider[5][9] = {{x + 1, y}, {x + 2, y + 1}, {x, y + 2}, {x + 1, y + 2}, {x + 2, y + 2}};
        ndlife_world *world;
        assert_ok(context, ndlife_world_new(context, 9, NULL, &world));
        assert_ok(context, ndlife_world_add(world, *glider, 5));
        for (size_t generation = 0; generation < COUNT_OF(hashes); generation++) {
            uint64_t size, hash, listed = 0;
            ndlife_cursor *cursor;
            assert_ok(context, ndlife_world_step(world, 1));
            assert_ok(context, world->engine->type->compact->shape(world->engine, &size, &hash));
            assert_ok(context, world_read_classes(world, &cursor, &(unsigned){0}));
            assert_ok(context, cursor_drain(cursor, count_cells, &listed));
            ndlife_cursor_free(cursor);
            assert_int_equal(size, listed);
            if (!i) hashes[generation] = hash;
            for (size_t other = 0; other < COUNT_OF(hashes); other++)
                assert_int_equal(hash == hashes[other], other == generation);
        }
        ndlife_world_free(world);
    }
    assert_identifies(".#./..#/###", "-e fold", "\"period\": 4, \"shift\": [1, 1]");
    assert_prints("ndlife identify data/bays-glider.txt -e fold --print speed", "c/4 diagonal\n");
}

static void equal_hashes_alone_are_no_repeat(void **state) {
    ndlife_context *context = *state;
    write_text("in", "###\n.#.\n");
    ndlife_world *world = load(context, "in");
    ndlife_identity identity;
    assert_ok(context, world_identify(world, NULL, 0, &identity));
    assert_int_equal(identity.kind, NDLIFE_KIND_OSCILLATOR);
    assert_int_equal(identity.period, 2);
    assert_int_equal(identity.first_generation, 9);
    assert_cells(context, world, "0 0;1 0;2 0;1 1");
    ndlife_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(every_known_object_comes_out_right),
        cli_test(each_kind_is_told_apart),
        cli_test(folded_worlds_are_judged_as_any_other),
        cli_test(speeds_are_in_the_usual_notation),
        cli_test(the_limit_is_exact_and_generations_are_absolute),
        cli_test(an_explosion_ends_the_search_unless_a_limit_is_given),
        scratch_test(a_folded_world_is_not_listed),
        cli_test(a_folded_shape_ignores_shifts_and_nothing_else),
        scratch_test(equal_hashes_alone_are_no_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
