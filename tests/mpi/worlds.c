/* Any number of ranks gives the results of one process. */
#include "base/context.h"
#include "mpi/suite.h"

#include <inttypes.h>
#include <stdio.h>

static void put_glider(FILE *file, int64_t x, int64_t y, int64_t heading) {
    static const int64_t cells[][2] = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        fprintf(file, "%" PRId64 " %" PRId64 "\n", x + heading * cells[i][0], y + heading * cells[i][1]);
}

/* Two fleets pass each other in lanes of their own. The larger drags the edges along, so both cross them. */
static void write_fleets(void) {
    FILE *file = fopen("fleets.txt", "w");
    assert_non_null(file);
    for (int64_t i = 0; i < 24; i++) put_glider(file, 0, 24 * i, 1);
    for (int64_t i = 0; i < 8; i++) put_glider(file, 12, 48 * i + 480, -1);
    assert_int_equal(fclose(file), 0);
}

void gliders_cross_moving_edges(void **state) {
    (void)state;
    static const unsigned rank_counts[] = {1, 2, 3, 5};
    write_fleets();
    for (size_t i = 0; i < COUNT_OF(rank_counts); i++) {
        assert_agrees(rank_counts[i],
                      i % 2 ? "run fleets.txt -g 2003 --profile" : "run fleets.txt -g 2003 --profile -e cpu-hash");
        assert_holds("out", "population  160\n");
        if (rank_counts[i] == 1) continue;
        struct profile profile = read_profile(rank_counts[i]);
        assert_int_equal(profile.generations, 2003);
        assert_in_range(profile.exchanges, 1, 2003 / 8);
        assert_true(profile.moves > 2);
        for (unsigned rank = 0; rank < rank_counts[i]; rank++) assert_true(profile.rows[rank].halo_bytes > 0);
    }
}

void thin_slabs_and_empty_ranks(void **state) {
    (void)state;
    assert_agrees(5, "run --soup 3x3x3 --density 0.4 -g 14");
    assert_agrees(5, "run data/glider.txt -g 301");
    assert_agrees(3, "run --soup 3000x20 -g 100 --profile");
    assert_int_equal(read_profile(3).axis, 0);
}

void other_rules_and_dimensions(void **state) {
    (void)state;
    assert_agrees(3, "run --soup 500 -r B1/S1 -g 600");
    assert_agrees(5, "run --soup 40x40 -r R5,C0,M1,S34..58,B34..45,NM -g 30");
    assert_agrees(3, "run data/glider.txt --dims 4 -g 8");
    assert_agrees(2, "run --soup 9x9x9 --copies 7 --spread 4000000000000000000 --density 0.2 -g 9");
    assert_agrees(3, "run data/bays-glider.txt --copies 300 --spread 90 --orient random --seed 4 -g 9");
    assert_agrees(3, "run --soup 150x90 --orient y,-x --place data/acorn.rle@99,5:-x,y -g 99 --stop-below 2500 "
                     "--measure births --trace t.csv --every 8 --box x=9: --bin 64");
}

void states_and_grids(void **state) {
    (void)state;
    assert_agrees(3, "run --soup 90x200 -r B3/S23:T90,200 -g 300");
    assert_agrees(5, "run --soup 7x6x9 --density 0.2 -r 445:T7,6,9 -g 20");
    assert_agrees(3, "run --soup 300x20 -r 345/2/4:P310,0 -g 70");
    assert_agrees(2, "run data/glider.txt --copies 30 --spread 400 --orient random -r B3/S23:T30,400 -g 200");
    assert_complains(on_ranks(2, "run data/glider.txt -r 'B3/S23:K9*,9' -g 1"), 2, "no shifted or twisted grids");
    /* Cut across x, and read back from a file. */
#define STATES "run in.rle -g 5 --trace a.csv -o a.rle -o a.ndl > /dev/null"
    shell_run("ndlife run --soup 3000x12 -r /2/7:T3000,12 -g 6 -o in.rle && ndlife " STATES " && cat a.* > alone", 0);
    shell_run(on_ranks(3, STATES), 0);
    shell_run("cat a.* | cmp - alone", 0);
}

void interiors_step_before_late_halos(void **state) {
    (void)state;
    static const char *const runs[] = {
        "run --soup 60x400 -g 40 --profile",
        "run --soup 12x12x151 --density 0.2 -r 445:T12,12,151 -g 9 --profile",
        "run --soup 30x300 -r R2,C0,M1,S7..12,B7..9,NM:P40,310 -g 6 --profile",
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_agrees_on_slow_network(3, runs[i]);
        struct profile profile = read_profile(3);
        for (unsigned rank = 0; rank < 3; rank++) assert_true(profile.rows[rank].overlaps > 0);
    }
}

void the_edges_of_int64(void **state) {
    (void)state;
    write_text("corners.txt", "-9223372036854775808 -9223372036854775808\n-9223372036854775807 -9223372036854775808\n"
                              "-9223372036854775808 -9223372036854775807\n-9223372036854775807 -9223372036854775807\n"
                              "9223372036854775807 9223372036854775807\n9223372036854775806 9223372036854775807\n"
                              "9223372036854775807 9223372036854775806\n9223372036854775806 9223372036854775806\n"
                              "0 0\n1 0\n2 0\n");
    assert_agrees(3, "run corners.txt -g 5");
    FILE *file = fopen("glider.txt", "w");
    assert_non_null(file);
    put_glider(file, 0, INT64_MAX - 20, 1);
    assert_int_equal(fclose(file), 0);
    assert_complains("ndlife run glider.txt -g 100", 1, "past the range of int64");
    char alone[256];
    snprintf(alone, sizeof alone, "%s", text_of("err"));
    assert_complains(on_ranks(3, "run glider.txt -g 100"), 1, alone);
}

/* Beyond the face, this wall gives the counts 1 to 6 and 8 to 10. Cut off at a halo's end, it would also give 7. */
void a_halo_gives_no_false_birth_beyond_int64(void **state) {
    (void)state;
    FILE *file = fopen("wall.txt", "w");
    assert_non_null(file);
    for (int y = 0; y < 206; y++) {
        fprintf(file, "%" PRId64 " %d\n", INT64_MAX, y);
        if (y % 5 || y == 0 || y == 205) fprintf(file, "%" PRId64 " %d\n", INT64_MAX - 1, y);
    }
    assert_int_equal(fclose(file), 0);
    assert_agrees(3, "run wall.txt -r R2,C2,S0-24,B7 -g 1");
}

void worlds_at_rest_finish_at_once(void **state) {
    (void)state;
    assert_agrees(3, "run --soup 20x20 -r B/S8 -g 9000000000000000000");
    write_text("ash.txt", "0 0\n0 1\n0 2\n0 100\n1 100\n2 100\n0 200\n1 200\n0 201\n1 201\n");
    assert_agrees(3, "run ash.txt -g 1000000000000001");
}

void queries_match_the_oracle(void **state) {
    (void)state;
    shell_run("timeout -k 5 300 " MPIEXEC " -n 3 '" QUERIES "'", 0);
}

void outputs_are_identical(void **state) {
    (void)state;
    /* Cut across x, so that the ranks' cells are merged row by row, and with more of them than a message holds. */
#define RUN "run - -g 12 --every 4 --trace a.csv -o a.rle -o a.ndl -o a.gif --size 200x200 -o - < in.txt > a.txt"
    shell_run("ndlife run --soup 4000x40 -g 0 -o in.txt && ndlife " RUN " && mkdir alone && mv a.* alone", 0);
    shell_run(on_ranks(3, RUN), 0);
    assert_prints("for file in alone/*; do cmp $file ${file#*/} && echo same; done; rm -r alone",
                  "same\nsame\nsame\nsame\nsame\n");
    assert_prints(on_ranks(2, "identify data/bays-glider.txt --print period"), "4\n");
}

void checkpoints_pass_between_any_ranks(void **state) {
    (void)state;
#define SOUP "run --soup 70x70x70 --density 0.1 "
    shell_run(on_ranks(3, SOUP "-g 5 --checkpoint run.ndl"), 0);
    shell_run("ndlife " SOUP "-g 9 --checkpoint run.ndl --resume", 0);
    shell_run(on_ranks(5, SOUP "-g 12 --checkpoint run.ndl --resume --profile"), 0);
    assert_int_equal(read_profile(5).generations, 3);
    shell_run("ndlife " SOUP "-g 12 --checkpoint alone.ndl && cmp alone.ndl run.ndl", 0);
}

void opencl_engines(void **state) {
    (void)state;
    write_fleets();
    assert_agrees(2, "run fleets.txt -g 100 -e cl-sort");
    assert_holds("out", "engine      cl-sort on ");
    assert_agrees(2, "run fleets.txt -g 300 -e cpu-brick");
    assert_agrees(2, "run fleets.txt -g 300 -e cl-brick --profile");
    assert_holds("out", "brick step");
    assert_agrees(2, "run fleets.txt -g 1000 -e cl-tile");
    assert_agrees(3, "run fleets.txt -g 1000 -e cl-tile --kernel-shape gpu --profile");
    assert_holds("out", "tile step");
    assert_agrees(2, "run --soup 70x70x70 --density 0.1 -g 20 -e cl-tile --kernel-shape gpu");
}
