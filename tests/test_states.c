/* Dying states on their way through the API, the formats, the program and its pictures. */
#include "support/image.h"
#include "support/patterns.h"
#include "support/shell.h"
#include "util/macros.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Cells are spelled "1 0:2;2 1:1", with the state after the colon. Frees the world. */
static void assert_states(ndlife_context *context, ndlife_world *world, const char *expected) {
    char text[1024] = "", *end = text;
    ndlife_cursor *cursor;
    assert_ok(context, ndlife_world_read(world, NULL, NULL, &cursor));
    for (size_t count = 1; count && end < text + sizeof text / 2;) {
        int64_t cell[NDLIFE_MAX_DIMS];
        uint8_t state;
        assert_ok(context, ndlife_cursor_next_states(cursor, cell, &state, 1, &count));
        for (unsigned axis = 0; count && axis < ndlife_world_dims(world); axis++)
            end += sprintf(end, "%s%" PRId64, axis ? " " : end > text ? ";" : "", cell[axis]);
        if (count) end += sprintf(end, ":%u", state);
    }
    ndlife_cursor_free(cursor);
    ndlife_world_free(world);
    assert_string_equal(text, expected);
}

static void assert_text_loads_as(ndlife_context *context, const char *text, const char *rule, const char *expected) {
    ndlife_world *world;
    write_text("in", text);
    assert_ok(context, ndlife_world_load(context, "in", NULL, 0, rule, &world));
    assert_states(context, world, expected);
}

static void assert_text_refused(ndlife_context *context, const char *text, const char *words) {
    write_text("in", text);
    assert_refused(context, "in", words);
}

static uint64_t digest_of(ndlife_context *context, ndlife_world *world) {
    uint64_t digest;
    assert_ok(context, ndlife_world_digest(world, &digest));
    return digest;
}

static ndlife_status add_to_copy(void *copy, unsigned state, const int64_t *strips, size_t count) {
    return ndlife_world_add_state_strips(copy, state, strips, count);
}

static void the_api_takes_and_gives_states(void **state) {
    ndlife_context *context = *state;
    ndlife_world *world, *copy;
    assert_ok(context, ndlife_world_new(context, 2, "B2/S/4", &world));
    assert_int_equal(ndlife_world_states(world), 4);
    const int64_t cells[] = {0, 0, 1, 0, 2, 0, 3, 0, 1, 0, 9, 9};
    assert_fails(context, ndlife_world_add_states(world, cells, (uint8_t[]){1, 4}, 2), NDLIFE_BAD_INPUT,
                 "a cell has state 4, but the rule B2/S/4 has only 0 to 3");
    assert_fails(context, ndlife_world_add_state_strips(world, 4, (int64_t[]){0, 0, 1}, 1), NDLIFE_BAD_INPUT,
                 "state 4");
    assert_ok(context, ndlife_world_add_states(world, cells, (uint8_t[]){3, 3, 2, 3, 2, 0}, 6));
    assert_ok(context, ndlife_world_add(world, cells + 6, 1));
    uint64_t counts[3];
    assert_ok(context, ndlife_world_count_states(world, NULL, NULL, counts));
    assert_memory_equal(counts, ((uint64_t[]){1, 2, 1}), sizeof counts);
    assert_ok(context, ndlife_world_count_states(world, (int64_t[]){0, 0}, (int64_t[]){1, 0}, counts));
    assert_memory_equal(counts, ((uint64_t[]){0, 1, 1}), sizeof counts);
    assert_ok(context, ndlife_world_new(context, 2, "B2/S/4", &copy));
    assert_ok(context, ndlife_world_visit_state_strips(world, NULL, NULL, add_to_copy, copy));
    assert_states(context, world, "0 0:3;1 0:2;2 0:2;3 0:1");
    assert_states(context, copy, "0 0:3;1 0:2;2 0:2;3 0:1");
}

static void rle_has_a_letter_for_each_state(void **state) {
    assert_text_loads_as(*state, "x = 4, y = 2, rule = 345/2/4\n.2AB$Co!", NULL, "1 0:1;2 0:1;3 0:2;0 1:3;1 1:1");
    assert_text_loads_as(*state, "x = 1, y = 1, rule = /2/256\nX2pA.xX y\nO!", NULL,
                         "0 0:24;1 0:25;2 0:25;4 0:240;5 0:255");
    assert_text_loads_as(*state, "AB$.C!", "/2/4", "0 0:1;1 0:2;1 1:3");
    assert_text_loads_as(*state, "x = 3, y = 1, rule = /2/3\nxy.B!", NULL, "0 0:1;1 0:1;3 0:2");
    assert_text_loads_as(*state, "x = 3, y = 1, rule = B36/S23Super\nABGHpA!", NULL, "0 0:1;2 0:1;4 0:1");
    assert_text_refused(*state, "x = 1, y = 1, rule = /2/3\nA$\nC!", "in:3: a cell has state 3, but the rule B2/S/3");
    assert_text_refused(*state, "x = 1, y = 1, rule = /2/256\nyP!", "state 256");
    assert_text_refused(*state, "x = 1, y = 1, rule = /2/30\np2A!", "unexpected 'p'");
    assert_text_refused(*state, "x = 1, y = 1, rule = /2/30\nAp", "cut short");
    assert_text_refused(*state, "x = 1, y = 1, rule = LifeSuper\nF!", "state 6");

    write_text("in", "x = 1, y = 1, rule = /2/256\n2A.B3X$$yO2pA!");
    ndlife_world *world = load(*state, "in");
    assert_ok(*state, save(*state, world, "out.rle"));
    assert_string_equal(text_of("out.rle"), "#CXRLE Pos=0,0 Gen=0\nx = 7, y = 3, rule = B2/S/256\n2A.B3X2$yO2pA!\n");
    ndlife_world_free(world);
}

static void macrocell_holds_states(void **state) {
    assert_text_loads_as(*state, "[M2]\n#R 345/2/4\n1 1 2 0 3\n2 0 1 1 0\n", NULL,
                         "0 -1:1;1 -1:2;1 0:3;-2 1:1;-1 1:2;-1 2:3");
    assert_text_refused(*state, "[M2]\n#R 345/2/4\n1 1 4 0 3\n2 0 1 1 0\n", "in:3: a cell has state 4");
}

static void lists_end_with_a_column_of_states(void **state) {
    assert_text_loads_as(*state, "# ndlife dims=2 rule=/2/4\n0 0 3\n1 0 0\n2 0 1\n", NULL, "0 0:3;2 0:1");
    assert_text_loads_as(*state, "# ndlife dims=2 rule=/2/4\n0 0\n2 0\n", NULL, "0 0:1;2 0:1");
    assert_text_loads_as(*state, "0 0 3\n", "/2/4", "0 0 3:1");
    assert_text_loads_as(*state, "State;y;x\n2;5;1\n1,0;5;2\n", "/2/4", "1 5:2;2 5:1");
    assert_text_loads_as(*state, ",col,row,state\n0,7,8,2\n", "/2/4", "7 8:2");
    assert_text_loads_as(*state, "x,y,state\n1,2,alive\n3,2,alive\n", NULL, "1 2:1;3 2:1");
    assert_text_refused(*state, "x,y,state\n1,2,1\n1,3,2\n", "in:3: a cell has state 2, but the rule B3/S23 has only");
    assert_text_refused(*state, "x,y,state\n1,2,1\n1,3,\n", "the state in column 3 is missing");
    assert_text_refused(*state, "x,y,state\n1,2,\n1,3,1\n", "in:2: the state in column 3 is missing");
    assert_text_refused(*state, "x,y,state\n1,2,1\n1,3,nan\n", "'nan'");
    assert_text_refused(*state, "# ndlife dims=2 rule=/2/4\n0 0 -1\n", "state -1");
    assert_text_refused(*state, "# ndlife dims=2 rule=B3/S23\n0 0 1\n", "states dims=2, but its cells have 3");
}

static void write_npy(const char *shape, bool is_fortran_order, const uint8_t *values, size_t count) {
    char bytes[256] = "\x93NUMPY\x01";
    bytes[8] = (char)sprintf(bytes + 10, "{'descr': '|u1', 'fortran_order': %s, 'shape': %s}\n",
                             is_fortran_order ? "True" : "False", shape);
    memcpy(bytes + 10 + bytes[8], values, count);
    write_bytes("in", bytes, 10 + (size_t)bytes[8] + count);
}

static void arrays_hold_states(void **state) {
    static const struct {
        const char *format;
        bool is_fortran_order;
        const char *cells;
    } cases[] = {{"npy-grid", false, "1 0:1;2 0:2;0 1:3;2 1:1"},
                 {"npy-grid", true, "1 0:2;0 1:1;1 1:3;2 1:1"},
                 {"npy-states", false, "3 0:1;0 1:2"},
                 {"npy-states", true, "1 3:1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ndlife_world *world;
        write_npy("(2, 3)", cases[i].is_fortran_order, (uint8_t[]){0, 1, 2, 3, 0, 1}, 6);
        assert_ok(*state, ndlife_world_load(*state, "in", cases[i].format, 0, "/2/4", &world));
        assert_states(*state, world, cases[i].cells);
    }
}

#define MCELL "#MCell 4.20\n#GAME "

static void mcell_files_are_read(void **state) {
    assert_text_loads_as(*state, MCELL "Generations\n#RULE 345/2/60\n#D text\n#L .A2\n#L B$aAb\n#L C\n", NULL,
                         "1 0:1;2 0:2;3 0:2;0 1:25;1 1:51");
    assert_text_loads_as(*state, MCELL "Life\n#RULE 23/3\n#CCOLORS 9\n#L A.C\n", NULL, "0 0:1;2 0:1");
    /* As bgolly places it. */
    write_text("in",
               MCELL "Larger than Life\n#RULE R2,C3,M1,\n#RULE S3..5,B4..6,NM\n#BOARD 20x11\n#WRAP 1\n#L $..AB$3.A");
    ndlife_world *world = load(*state, "in");
    assert_string_equal(ndlife_world_rule(world), "R2,C3,M1,S3..5,B4..6,NM:T20,11");
    assert_states(*state, world, "1 0:1;2 0:2;2 1:1");
    write_text("in", MCELL "Rules table\n#GOLLY HighLife\n#RULE 1,0,0\n#BOARD 8x9\n#WRAP 0\n");
    world = load(*state, "in");
    assert_string_equal(ndlife_world_rule(world), "B36/S23:P8,9");
    assert_states(*state, world, "");
    assert_text_refused(*state, MCELL "Cyclic CA\n#RULE R1/T3/C3/NM\n#L A\n", "in:2: MCell's game 'Cyclic CA'");
    assert_text_refused(*state, MCELL "Life\n#RULE 23/9\n#L A\n", "in:3: rule '23/9'");
    assert_text_refused(*state, MCELL "Life\n#BOARD 30\n#L A\n", "should read like 300x200");
    assert_text_refused(*state, MCELL "Life\n#BOARD 3x3\n#L 4A\n", "spans 4 cells along x, where the grid has 3");
    assert_text_refused(*state, MCELL "Life\n#L A\n#WRAP 1\n", "#WRAP must come before the cells");
    assert_text_refused(*state, MCELL "Life\n#L A12", "cut short");
}

/* The largest has more cells than a snapshot's chunk holds. */
static void states_come_back_from_every_format_that_holds_them(void **state) {
    static const struct {
        const char *rule;
        unsigned dims;
        uint64_t side;
        const char *paths[6];
    } cases[] = {{"B1/S/3", 1, 300, {"a.txt", "a.csv", "a.npy", "a.ndl"}},
                 {"B2/S345/256:K70*,40", 2, 30, {"a.txt", "a.csv", "a.npy", "a.ndl", "a.rle"}},
                 {"445:P12,0,12", 3, 9, {"a.txt", "a.csv", "a.npy", "a.ndl.gz", "a.rle3"}},
                 {"B23/S1/40", 2, 420, {"a.ndl"}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ndlife_world *world, *copy;
        uint64_t side = cases[i].side;
        assert_ok(*state, ndlife_world_new(*state, cases[i].dims, cases[i].rule, &world));
        assert_ok(*state, ndlife_world_add_soup(world, (uint64_t[]){side, side, side}, cases[i].dims, 0.2, 1, 1, 0,
                                                NULL, NULL));
        assert_ok(*state, ndlife_world_step(world, cases[i].dims == 2 && side < 100 ? 250 : 6));
        for (const char *const *path = cases[i].paths; *path; path++) {
            bool holds_rule = !strstr(*path, "csv") && !strstr(*path, "npy");
            assert_ok(*state, save(*state, world, *path));
            assert_ok(*state, ndlife_world_load(*state, *path, NULL, 0, holds_rule ? NULL : cases[i].rule, &copy));
            assert_string_equal(ndlife_world_rule(copy), ndlife_world_rule(world));
            assert_int_not_equal(digest_of(*state, world), 0);
            assert_int_equal(digest_of(*state, copy), digest_of(*state, world));
            ndlife_world_free(copy);
        }
        ndlife_world_free(world);
    }
}

static void formats_without_states_refuse_dying_cells(void **state) {
    (void)state;
    write_text("a.rle", "x = 2, y = 1, rule = /2/3\nAB!");
    assert_complains("ndlife convert a.rle a.cells", 2, "a.cells: plaintext drawing cannot hold dying cells");
    assert_complains("ndlife run --soup 9x9 -r /2/3 -g 5 -o a.lif", 2, "a.lif: Life 1.06 cannot hold dying cells");
    assert_int_equal(count_files(), STANDING_FILES + 1);
    assert_prints("ndlife convert a.rle a.lif --window x=0 >/dev/null && tail -1 a.lif", "0 0\n");
    assert_prints("ndlife info a.rle --format slices 2>/dev/null | tail -n +2", "#2\n");
    assert_prints(
        "ndlife convert a.rle a.ply >/dev/null && grep -ac 'uchar state' a.ply && tail -c1 a.ply | od -An -tu1",
        "1\n   2\n");
    assert_complains("ndlife convert a.rle a.ndl >/dev/null && ndlife info a.ndl -r B3/S23", 2,
                     "a.ndl: a cell has state 2, but the rule B3/S23 has only 0 and 1");
}

#define SQUARE "printf '0 0 0\\n1 0 0\\n0 1 0\\n1 1 0\\n' | "

/* The counts and the digest are an independent program's. */
static void the_program_reports_states(void **state) {
    (void)state;
    assert_prints(SQUARE "ndlife run - -r 445 -g 4 --print states", "[8, 8, 16, 8]\n");
    assert_prints(SQUARE "ndlife run - -r 445 -g 4 --print digest", "b82f6feb4b592814\n");
    assert_prints(SQUARE "ndlife run - -r 445 -g 4 | grep ^states", "states      8, 8, 16, 8 (live first)\n");
    assert_prints("ndlife info data/glider.txt --print states", "[5]\n");
    assert_prints("ndlife info data/glider.txt -d 3 -r B13-14,17-19/S13-26 | grep -c 'B13,14,17-19/S13-26 in 3D'",
                  "1\n");
    assert_prints(SQUARE "ndlife run - -r 445 -g 1 --trace - 2>/dev/null",
                  "generation,population,min_x,max_x,min_y,max_y,min_z,max_z,state_1,state_2,state_3,state_4\n"
                  "0,4,0,1,0,1,0,0,4,0,0,0\n1,12,0,1,0,1,-1,1,8,4,0,0\n");
}

static void dying_cells_keep_a_world_from_extinction(void **state) {
    (void)state;
    write_text("a.rle", "x = 1, y = 1, rule = /2/9\nB!");
    assert_prints("ndlife run a.rle -g 6 --print states", "[0, 0, 0, 0, 0, 0, 0, 1]\n");
    assert_prints("ndlife identify a.rle | head -1", "kind        extinct, from generation 7\n");
    write_text("ship.rle", "x = 2, y = 2, rule = /2/3\n2A$2B!");
    assert_prints("ndlife identify ship.rle --print shift", "[0, -1]\n");
}

static void checkpoints_and_swarms_keep_states(void **state) {
    (void)state;
#define SOUP "ndlife run --soup 40x40 -r /2/200:T50 "
    shell_run(SOUP "-g 7 --checkpoint a.ndl --trace a.csv && " SOUP
                   "-g 12 --checkpoint a.ndl --trace a.csv --resume && " SOUP
                   "-g 12 --checkpoint b.ndl --trace b.csv && cmp a.ndl b.ndl && cmp a.csv b.csv",
              0);
    write_text("ship.rle", "x = 2, y = 2, rule = /2/3\n2A$2B!");
    assert_prints("ndlife run ship.rle --copies 50 --spread 100000 --orient random -g 9 --print states",
                  "[100, 100]\n");
    assert_prints("ndlife bench ship.rle -r /2/3:T9 -g 9 -e cpu --repeats 1 --json | grep -c \"$(ndlife run ship.rle "
                  "-r /2/3:T9 -g 9 --print digest)\"",
                  "1\n");
}

/* From left to right the states are 1, 2 and 3, and each is lighter than the one before. */
static void pictures_are_coloured_by_state(void **state) {
    (void)state;
    static const char *const views[] = {"", "-d 4 --view slices", "-d 3 --angle 0,0"};
    write_text("a.rle", "x = 3, y = 1, rule = /2/4\nABC!");
    struct image image = {0};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        char command[128];
        snprintf(command, sizeof command, "ndlife convert a.rle a.png --bare %s", views[i]);
        shell_run(command, 0);
        image_of_png(&image, "a.png");
        struct patch patch = coloured_patch(&image);
        uint32_t colours[3];
        for (int cell = 0; cell < 3; cell++)
            colours[cell] =
                pixel_at(&image, patch.left + patch.width * (2 * cell + 1) / 6, patch.top + patch.height / 2);
        if (i < 2) assert_int_equal(colours[0], LIVE);
        assert_true(brightness_of(colours[0]) < brightness_of(colours[1]));
        assert_true(brightness_of(colours[1]) < brightness_of(colours[2]) && is_coloured(colours[2]));
    }
    image_free(&image);
}

/* The table's one birth is beside a cell to the south-east. bgolly's Generations algorithm agrees. */
static void a_hexagonal_table_has_one_order_for_any_states(void **state) {
    (void)state;
    assert_prints("echo 0 0 | ndlife run - -r MAPQAAAAAAAAAAAAAAAAAAAAA -g 1 --print min", "[-1, -1]\n");
    assert_prints("echo 0 0 | ndlife run - -r MAPQAAAAAAAAAAAAAAAAAAAAA/3 -g 1 --print min", "[-1, -1]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_api_takes_and_gives_states),
        scratch_test(rle_has_a_letter_for_each_state),
        scratch_test(macrocell_holds_states),
        scratch_test(lists_end_with_a_column_of_states),
        scratch_test(arrays_hold_states),
        scratch_test(mcell_files_are_read),
        scratch_test(states_come_back_from_every_format_that_holds_them),
        cli_test(formats_without_states_refuse_dying_cells),
        cli_test(the_program_reports_states),
        cli_test(a_hexagonal_table_has_one_order_for_any_states),
        cli_test(dying_cells_keep_a_world_from_extinction),
        cli_test(checkpoints_and_swarms_keep_states),
        cli_test(pictures_are_coloured_by_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
