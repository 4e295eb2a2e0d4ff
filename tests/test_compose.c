/* --orient and --place, stops, boxes and bins in the program, and composing through the C API. The Python tests compare
 * the same calls with sets of cells. */
#include "support/patterns.h"
#include "support/shell.h"
#include "support/twin.h"

#define CELLS " -o - 2> summary | grep -v '^#' | paste -s -d ';'"

static void the_input_is_turned_and_others_are_placed(void **state) {
    (void)state;
    write_text("a.txt", "1 2\n5 2\n");
    write_text("b@2:x.txt", "1 0\n0 3\n");
    assert_prints("ndlife info a.txt --orient y,-x" CELLS, "2 -5;2 -1\n");
    assert_prints("ndlife info a.txt -d 3 --orient -z,x,Y" CELLS, "0 1 2;0 5 2\n");
    assert_prints("ndlife info a.txt --place b@2:x.txt@40,10 --place b@2:x.txt@-1e3,0:y,-x" CELLS,
                  "-1000 -1;-997 0;1 2;5 2;41 10;40 13\n");
    assert_prints("ndlife info -d 3 --place a.txt@1 --place a.txt@0,0,7:-x" CELLS, "2 2 0;6 2 0;-5 2 7;-1 2 7\n");
    assert_prints("ndlife info a.txt --orient y,x --copies 1 --spread 1 --place a.txt@0,0" CELLS, "2 1;1 2;5 2;2 5\n");
    assert_prints("ndlife info --soup 2x1 --density 1 --orient y,-x" CELLS, "0 -1;0 0\n");
    assert_prints("for e in fold cpu-hash; do ndlife run data/glider.txt -d 5 -g 2 -e $e -o f.ndl > summary; "
                  "ndlife info f.ndl --orient w,y,z,x --print digest; done | uniq -d | wc -l",
                  "1\n");
}

static void a_pattern_is_turned_before_it_meets_the_grid(void **state) {
    (void)state;
    write_text("a.rle", "x = 4, y = 2\n2obo$o!\n");
    write_text("far.txt", "1000 1000\n");
    assert_prints("ndlife info a.rle -r B3/S23:P2,4 --orient y,-x" CELLS, "-1 -2;-1 0;-1 1;0 1\n");
    assert_prints("ndlife info far.txt -r B3/S23:T7,16 --orient y,-x" CELLS, "-1 -8\n");
    assert_prints("ndlife info -r B3/S23:P8 --place far.txt@-999,-1000" CELLS, "1 0\n");
    assert_prints("ndlife info -r B3/S23:T8 --place a.rle@9223372036854775807,0" CELLS, "-3 -1;-2 -1;0 -1;-3 0\n");
    assert_complains("ndlife info a.rle -r B3/S23:P8 --place a.rle@3,0", 2, "a.rle: the pattern does not fit the grid");
}

static void bad_turns_and_places_are_refused(void **state) {
    (void)state;
    write_text("a.txt", "1 2\n");
    assert_complains("ndlife info a.txt --orient y,y", 2, "names y twice");
    assert_complains("ndlife info a.txt --orient z,y,x", 2, "the axis z, which a 2D world lacks");
    assert_complains("ndlife info a.txt --place a.txt", 2, "as in FILE@40,10");
    assert_complains("ndlife info a.txt --place a.txt@1.5,2", 2, "as in FILE@40,10");
    assert_complains("ndlife info a.txt --place a.txt@1,2,3", 2, "no axis z");
    assert_complains("ndlife info a.txt --place a.txt@1,2:", 2, "as in y,-x");
    assert_complains("ndlife info a.txt --place none.txt@1,2", 2, "none.txt");
    assert_complains("ndlife info a.txt --place data/bays-glider.txt@1,2", 2, "3 dimensions");
    assert_complains("ndlife info a.txt --place a.txt@9223372036854775807,0", 2, "int64 along x");
    assert_complains("ndlife run --soup 4x4 -g 1 --place a.txt@1,2 --trace a.txt", 2, "both the trace and the input");
    assert_complains("ndlife run a.txt -g 1 --orient y,x --checkpoint a.txt", 2, "both the checkpoint and an input");
    assert_string_equal(text_of("a.txt"), "1 2\n");
}

static void a_run_says_what_stopped_it(void **state) {
    (void)state;
    write_text("a.txt", "0 0\n1 1\n2 2\n");
    shell_run("ndlife run a.txt -g 1e15 --stop-extinct", 0);
    assert_holds("out", "generation  2\nstopped     at extinction\n");
    shell_run("ndlife run a.txt -g 9 --stop-below 2 --stop-above 3", 0);
    assert_holds("out", "generation  1\nstopped     at a population below 2\n");
    assert_prints("ndlife run a.txt -g 1e15 --stop-above 3 --print stopped", "generation\n");
    assert_prints("ndlife run a.txt -g 1 --print stopped", "null\n");
    /* The populations are 5, 11, 21 and 38. The frames and the checkpoint end there too. */
    for (int i = 0; i < 2; i++) {
        shell_run("ndlife run data/glider.txt -d 3 -g 1e9 --stop-above 21 -o f%d.ply --every 1 --checkpoint a.ndl "
                  "--resume --json",
                  0);
        assert_holds("out", "\"generation\": 3, \"population\": 38");
        assert_holds("out", "\"stopped\": \"population\"");
        assert_prints("ls *.ply | wc -l; rm *.ply", "4\n");
    }
}

static void boxes_and_bins_are_counted(void **state) {
    (void)state;
    assert_prints("ndlife info data/glider.txt --box y=1: --print box_population", "4\n");
    assert_prints("ndlife info data/glider.txt --bin 2 --print density_grid", "[[1, 1], [2, 1]]\n");
    assert_prints("ndlife info data/glider.txt -d 3 --bin 9x1 --box y=-1: --print density_grid",
                  "[[0], [1], [1], [3]]\n");
    assert_prints("ndlife info data/glider.txt -r B3/S23:T8 --bin 4 | tail -n 3",
                  "bins        2 from x = -4, 2 from y = -4\n            0 1\n            1 3\n");
    assert_prints("ndlife info data/glider.txt --bin 2 --box x=9: --print density_grid", "null\n");
    assert_complains("ndlife run data/glider.txt -g 1e15 --bin 1 --box x=0:1e9,y=0:1e9", 2, "a larger --bin");
    assert_complains("ndlife info data/glider.txt --box z=0", 2, "--box names the axis z");
}

static void identify_takes_a_window(void **state) {
    (void)state;
    assert_prints("ndlife identify data/gosper-gun.rle -g 20 --print gave_up", "generation\n");
    assert_prints("ndlife identify data/gosper-gun.rle --window x=0:3 --print kind", "still life\n");
    assert_prints("ndlife identify data/glider.txt --print gave_up", "null\n");
}

/* On a device, between contexts, and with far more squares of bits than the transposer holds at once. */
static void four_quarter_turns_change_nothing(void **state) {
    ndlife_context *host = *state, *device = context_for("cl-tile", NULL);
    ndlife_world *start, *world, *next;
    assert_ok(device, ndlife_world_new(device, 2, NULL, &start));
    assert_ok(device, ndlife_world_add_soup(start, (uint64_t[]){1500, 900}, 2, 0.2, 1, 1, 0, NULL, NULL));
    assert_ok(host, ndlife_world_transform(host, start, NULL, &world));
    for (int turns = 1; turns <= 4; turns++) {
        assert_ok(host, ndlife_world_transform(host, world, &(ndlife_transform){"y,-x", {7, -70}}, &next));
        ndlife_world_free(world);
        world = next;
        bool are_equal;
        assert_ok(host, ndlife_world_equal(world, start, &are_equal));
        assert_int_equal(are_equal, turns == 4);
    }
    assert_ok(host, ndlife_world_combine(host, world, NDLIFE_DIFFERENCE, start, &next));
    assert_cells(host, next, "");
    ndlife_world_free(next);
    assert_fails(host, ndlife_world_combine(host, world, 9, start, &next), NDLIFE_BAD_INPUT, "not an ndlife_operation");
    assert_null(next);
    ndlife_world_free(world);
    ndlife_world_free(start);
    ndlife_context_free(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(the_input_is_turned_and_others_are_placed),
        cli_test(a_pattern_is_turned_before_it_meets_the_grid),
        cli_test(bad_turns_and_places_are_refused),
        cli_test(a_run_says_what_stopped_it),
        cli_test(boxes_and_bins_are_counted),
        cli_test(identify_takes_a_window),
        scratch_test(four_quarter_turns_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
