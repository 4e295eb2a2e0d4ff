/* Pattern files, as their formats define them and as people really save them. */
#include "base/context.h"
#include "support/scratch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GLIDER "1 0;2 1;0 2;1 2;2 2"

/* "1 0;2 1", in output order. */
static void assert_cells(ndlife_context *context, ndlife_world *world, const char *expected) {
    char text[4096] = "", *end = text;
    ndlife_cursor *cursor;
    assert_ok(context, ndlife_world_read(world, NULL, NULL, &cursor));
    for (size_t count = 1; count && end < text + sizeof text / 2;) {
        int64_t cell[NDLIFE_MAX_DIMS];
        assert_ok(context, ndlife_cursor_next(cursor, cell, 1, &count));
        for (unsigned axis = 0; count && axis < ndlife_world_dims(world); axis++)
            end += snprintf(end, 32, "%s%" PRId64, axis ? " " : end > text ? ";" : "", cell[axis]);
    }
    ndlife_cursor_free(cursor);
    assert_string_equal(text, expected);
}

static ndlife_world *load(ndlife_context *context, const char *path) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_load(context, path, NULL, 0, NULL, &world));
    return world;
}

static void assert_loads_as(ndlife_context *context, const char *cells) {
    ndlife_world *world = load(context, "in");
    assert_cells(context, world, cells);
    ndlife_world_free(world);
}

static void assert_refused(ndlife_context *context, const char *path, const char *words) {
    ndlife_world *world;
    assert_fails(context, ndlife_world_load(context, path, NULL, 0, NULL, &world), NDLIFE_BAD_INPUT, words);
    assert_null(world);
}

struct example {
    const char *text, *outcome;
};

static void assert_all_load(ndlife_context *context, const struct example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        write_text("in", examples[i].text);
        assert_loads_as(context, examples[i].outcome);
    }
}

static void check_case(ndlife_context *context, char *row) {
    char *name = strsep(&row, "\t"), *outcome = strsep(&row, "\t"), *dims = strsep(&row, "\t");
    char *rule = strsep(&row, "\t"), *generation = strsep(&row, "\t"), *cells = strsep(&row, "\t"), path[1024];
    snprintf(path, sizeof path, "%s/tests/formats/cases/%s", SOURCE_DIR, name);
    if (strcmp(outcome, "ok") != 0) {
        assert_refused(context, path, name);
        return;
    }
    if (strstr(name, ".lif") || strstr(name, ".mc") || strstr(name, ".rle3")) {
        assert_refused(context, path, "files cannot be read");
        return;
    }
    ndlife_world *world = load(context, path);
    assert_int_equal(ndlife_world_dims(world), strtoul(dims, NULL, 10));
    assert_string_equal(ndlife_world_rule(world), strcmp(rule, "-") ? rule : "B3/S23");
    assert_int_equal(ndlife_world_generation(world), strtoull(generation, NULL, 10));
    assert_cells(context, world, cells);
    ndlife_world_free(world);
}

static void the_table_of_cases_holds(void **state) {
    char *rows = strdup(text_of(SOURCE_DIR "/tests/formats/expected.tsv")), *rest = rows;
    unsigned count = 0;
    strsep(&rest, "\n");
    for (; rest && *rest; count++) check_case(*state, strsep(&rest, "\n"));
    free(rows);
    assert_true(count >= 31);
}

static void drawings_are_read(void **state) {
    static const struct example examples[] = {
        {".#.\n..#\n###\n", GLIDER},
        {".#.\r..#\r###", GLIDER},
        {"\ufeff.O\r\n..o\r\n***\r\n\x1a", GLIDER},
        {"\n\n    .#.\n    ..#\n    ###\n\n", GLIDER},
        {"   #\n    #\n  ###\n", GLIDER},
        {" #\n  #\n###\n", GLIDER},
        {"```\n.#.\n..#\n###\n```\n", GLIDER},
        {"# a glider\n.#.\n..#\n###\n", GLIDER},
        {"!Name: x = 3\n.O\n! 2 of 3\n..O\nOOO\n", GLIDER},
        {"###\n", "0 0;1 0;2 0"},
        {"#\n\n#\n", "0 0;0 2"},
        {"\u2026#\n", "3 0"},
        {"...\n...\n", ""},
        {"!Name: nothing\n", ""},
    };
    assert_all_load(*state, examples, COUNT_OF(examples));
}

static void rle_is_read(void **state) {
    static const struct example examples[] = {
        {"\ufeff  x = 3, y = 3\n  bo$2bo$3o!", GLIDER},
        {"x = 999999999999999999999, y = 1\nbo$2bo$3o!", GLIDER},
        {"Code: Select all\n```\nx=3,y=3\n.A$2.A$\n#C between\n3A!\n```", GLIDER},
        {"x = 3, y = 3\nb x $ 2b y $ 3o !", GLIDER},
        {"x = 3, y = 3\n1\n2\nbo!", "12 0"},
        {"3o!", "0 0;1 0;2 0"},
        {"x = 0, y = 0, rule = B3/S23\n!\n", ""},
        {"#C first\n#CXRLE Gen=4 Pos=-2,5\no!", "-2 5"},
        {"#CXRLE Pos=9223372036854775807,-9223372036854775808\no5b!", "9223372036854775807 -9223372036854775808"},
    };
    assert_all_load(*state, examples, COUNT_OF(examples));
}

static void coordinate_lists_are_read(void **state) {
    static const struct example examples[] = {
        {"5\n-7\n", "-7;5"},
        {"Y,X\n1,2\n", "2 1"},
        {"\"z\";\"x\";\"y\"\n\"3\";\"1,0\";\"2,00\"\n", "1 2 3"},
        {"# y x\n1 2\n", "2 1"},
        {"y (cells),x (cells)\n1,2\n", "2 1"},
        {"x4,w,z,y,x\n5,4,3,2,1\n", "1 2 3 4 5"},
        {",x,y\n0,5,6\n1,7,8\n", "5 6;7 8"},
        {"\ty\tx\n0\t5\t6\n", "6 5"},
        {"\"\",\"a\",\"b\"\n\"1\",5,6\n", "5 6"},
        {"name,x,y,note\n\"a, b\",1,2,\n7,3,4,last one\n", "1 2;3 4"},
        {"label,x,y\ncell #1,1,2\n", "1 2"},
        {"x,y,\n1,2,\n", "1 2"},
        {"Generation,5\nx,y\n1,2\n", "1 2"},
        {"row,col\n1,2\n", "1 2"},
        {"sep=;\n1;2\n", "1 2"},
        {"3D glider\n*********\nGeneration 5\n1 2\n", "1 2"},
        {"########\n# 9 9\n#\n1 2 # first\n", "1 2"},
        {"[[ 1  2]\n [-3  4]]\n", "1 2;-3 4"},
        {"[\n  [1, 2],\n  [3, 4]\n]\n", "1 2;3 4"},
        {"```text\n\"(1, 2)\"\n```\n", "1 2"},
        {"\u22121\u00a02\n", "-1 2"},
        {"+9 -0.0 1.5e1 100e-2 0.000\n", "9 0 15 1 0"},
        {"9007199254740993.0 0e999999999999999999999\n", "9007199254740993 0"},
        {"-9223372036854775808 9.223372036854775807e18\n", "-9223372036854775808 9223372036854775807"},
        {"# ndlife dims=2 rule=B3/S23 generation=1\n1 2\n# ndlife dims=2 rule=B3/S23 generation=1\n3 4\n", "1 2;3 4"},
        {"# ndlife dims=3\n", ""},
        {"x,y,z\n", ""},
    };
    assert_all_load(*state, examples, COUNT_OF(examples));
}

static void faults_are_named_with_their_line(void **state) {
    static const struct example examples[] = {
        {"", "in: no cells"},
        {"hello\n", "in:1: no cells"},
        {"x,y\none,two\n", "in:2: no cells"},
        {"# ndlife dims=2\n.#.\n", "in:2: no cells"},
        {"# only a comment\n#\n", "no cells"},
        {".#.\n..x\n", "in:2: 'x' is not a cell"},
        {"#..x#\n.#.\n", "in:1: 'x' is not a cell"},
        {".#.\n42\n", "in:2: '4' is not a cell"},
        {"1 2\r\n\r\n3\r\n", "in:3: the row has 1 field"},
        {"1 2\nx y\n", "in:2: 'x' is not a number"},
        {"1 2\n3,4\n", "in:2: '3,4' is not a number"},
        {"1,2\n,4\n", "in:2: the coordinate in column 1 is missing"},
        {"1,,3\n", "in:1: the coordinate in column 2 is missing"},
        {",2\n1,2\n", "in:1: a coordinate in this row is missing"},
        {"nan 2\n1 2\n", "in:1: a coordinate in this row is missing"},
        {"about 1,2\n1,2\n", "in:1: a coordinate in this row is missing"},
        {"l 2 3\n1 2 3\n", "in:1: a coordinate in this row is missing"},
        {"nan nan\n1 2\n", "in:1: a coordinate in this row is missing"},
        {"#DIV/0!,2\n1,2\n", "in:1: a coordinate in this row is missing"},
        {"1,2\n#N/A,2\n", "in:2: '#N/A' is not a number"},
        {"x,y\nabc,2\n1,2\n", "in:2: 'abc' is not a number"},
        {"1;1,5\n", "in:1: '1,5' is not a whole number"},
        {"1;1,000\n", "in:1: '1,000' may have grouped digits"},
        {"1.000 2\n", "in:1: '1.000' may have grouped digits"},
        {"1 9223372036854775808\n", "does not fit"},
        {"1 1e999999999999\n", "does not fit"},
        {"id,x,y\n1,2,3\n", "in:2: column 1 holds a number"},
        {"x y\n1 2 3\n", "in:2: column 3 holds a number"},
        {"x,y,z\n1,2\n", "in:2: the coordinate in column 3 is missing"},
        {"x,z\n1,2\n", "in:1: the header names no y column"},
        {"x,y,X\n1,2,3\n", "in:1: the header names x twice"},
        {"0 0 0 0 0 0 0 0 0 0 0 0 0\n", "in:1: a world has 1 to 12 dimensions"},
        {"# ndlife dims=3\n1 2\n", "in:2: the file states dims=3"},
        {"# ndlife dims=2 generation=-1\n", "in:1: the generation '-1' is negative"},
        {"# ndlife dims=2 rule=B9/S\n1 2\n", "in:1: rule 'B9/S'"},
        {"1 2\n# ndlife generation=5\n", "in:2: generation=5 differs"},
        {"1 2\n\x1b[2J\xc2\x9b 3\n", "in:2: '\\x1b[2J\\xc2\\x9b' is not a number"},
        {"1 2\n\x01", "in:2: binary data"},
        {"#C c\nx = 1, y = 1, rule = B0/S\no!", "in:2: rule 'B0/S'"},
        {"x = 1, y = 1, z = 1\no!", "in:1: unexpected 'z = 1' in the header"},
        {"x = 1, y = 1\n", "ends before the RLE's cells"},
        {"x = 1, y = 1\no$\n2B!", "in:3: 'B' marks a state"},
        {"x = 1, y = 1\nyA!", "marks a state"},
        {"x = 1, y = 1\no?!", "in:2: unexpected '?'"},
        {"x = 1, y = 1\n0o!", "a run count is 0"},
        {"x = 1, y = 1\no3!", "has no tag"},
        {"x = 1, y = 1\n1000000000000000000o!", "in:2: a run of 1000000000000000000 live cells"},
        {"#CXRLE Pos=9223372036854775807,0\n2o!", "in:2: a live cell lies beyond"},
        {"#CXRLE Pos=0,9223372036854775807\n$o!", "in:2: a live cell lies beyond"},
        {"#CXRLE Pos=1,2,3\no!", "in:1: the y of Pos"},
        {"#CXRLE Gen=9223372036854775808\no!", "in:1: the generation"},
        {"#Life 1.05\n.*\n", "Life 1.05 files cannot be read"},
        {"#P 4 4\n.*\n", "Life 1.05 files cannot be read"},
        {"\ufeff#Life 1.06\n1 2\n", "Life 1.06 files cannot be read"},
        {"[M2]\n.*$\n", "macrocell files cannot be read"},
        {"3D version=1\nx=1 y=1 z=1 rule=3D5/6\no!", "RLE3 files cannot be read"},
        {"\x93NUMPY\x01", "NumPy .npy files cannot be read"},
        {"\x1f\x8b\x08", "gzip files cannot be read"},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        write_text("in", examples[i].text);
        assert_refused(*state, "in", examples[i].outcome);
    }
    assert_refused(*state, "absent", "absent: cannot open");
    assert_refused(*state, ".", "cannot read");
}

static void note_warning(void *latest, const char *message) {
    snprintf(latest, 256, "%s", message);
}

static void doubtful_readings_are_warned_of(void **state) {
    static const struct example examples[] = {
        {". # .\n", "in:1: blanks inside a row"},
        {"010\n001\n", "in:1: read as a 1D coordinate"},
        {"x = 3, y = 3\nbo$2b", "in:2: no final !"},
    };
    char warning[256];
    ndlife_set_warning(*state, note_warning, warning);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        warning[0] = '\0';
        write_text("in", examples[i].text);
        ndlife_world_free(load(*state, "in"));
        assert_non_null(strstr(warning, examples[i].outcome));
    }
}

static void utf16_is_decoded(void **state) {
    static const char little[] = "\xff\xfe\x12\x22"
                                 "1\0 \0"
                                 "2\0\r\0\n\0",
                      big[] = "\xfe\xff\0.\0#\0\n";
    write_bytes("in", little, sizeof little - 1);
    assert_loads_as(*state, "-1 2");
    write_bytes("in", big, sizeof big - 1);
    assert_loads_as(*state, "1 0");
    write_bytes("in", big, sizeof big - 2);
    assert_refused(*state, "in", "not text");
    write_bytes("in", big + 2, sizeof big - 3);
    assert_refused(*state, "in", "not text");
}

static void write_repeated(const char *before, const char *piece, unsigned times, const char *after) {
    FILE *file = fopen("in", "w");
    assert_non_null(file);
    fputs(before, file);
    while (times--) fputs(piece, file);
    fputs(after, file);
    assert_int_equal(fclose(file), 0);
}

static void lines_may_outgrow_the_buffer(void **state) {
    write_repeated("", ".", 3000000, "#\n#\n");
    assert_loads_as(*state, "3000000 0;0 1");
    write_repeated("x = 1, y = 1\n", "10b", 1000000, "o!");
    assert_loads_as(*state, "10000000 0");
    write_repeated("1 2\n# ", "7", 3000000, "\n3 4\n");
    assert_loads_as(*state, "1 2;3 4");
    write_repeated("1 2\n", "7", 3000000, "\n");
    assert_refused(*state, "in", "in:2: the line is longer");
    write_repeated("", "1 2\r\n", 300000, "oops\r\n");
    assert_refused(*state, "in", "in:300001: ");
}

static void the_caller_overrides_the_file(void **state) {
    ndlife_context *context = *state;
    ndlife_world *world;
    write_text("in", "#r 23/36\nx = 1, y = 1, rule = WireWorld\nbo!");
    assert_ok(context, ndlife_world_load(context, "in", NULL, 4, "B5/S45", &world));
    assert_string_equal(ndlife_world_rule(world), "B5/S45");
    assert_cells(context, world, "1 0 0 0");
    ndlife_world_free(world);
    assert_fails(context, ndlife_world_load(context, "in", NULL, 1, "B1/S", &world), NDLIFE_BAD_INPUT, "2 dimensions");
    assert_fails(context, ndlife_world_load(context, "in", "png", 0, NULL, &world), NDLIFE_BAD_INPUT, "unknown format");
    assert_fails(context, ndlife_world_load(context, "in", NULL, 0, "B0/S", &world), NDLIFE_BAD_INPUT, "B0");
    assert_null(strstr(ndlife_message(context), "in:"));

    write_text("in", "#r 23/36\no\no\n");
    assert_ok(context, ndlife_world_load(context, "in", "rle", 0, NULL, &world));
    assert_string_equal(ndlife_world_rule(world), "B36/S23");
    assert_cells(context, world, "0 0;1 0");
    ndlife_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_table_of_cases_holds),
        scratch_test(drawings_are_read),
        scratch_test(rle_is_read),
        scratch_test(coordinate_lists_are_read),
        scratch_test(faults_are_named_with_their_line),
        scratch_test(doubtful_readings_are_warned_of),
        scratch_test(utf16_is_decoded),
        scratch_test(lines_may_outgrow_the_buffer),
        scratch_test(the_caller_overrides_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
