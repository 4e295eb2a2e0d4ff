/* Pattern files, as their formats define them and as people really save them. */
#include "base/context.h"
#include "support/patterns.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GLIDER "1 0;2 1;0 2;1 2;2 2"

struct example {
    const char *text, *outcome;
};

static void assert_all_load(ndlife_context *context, const struct example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        write_text("in", examples[i].text);
        assert_loads_as(context, examples[i].outcome);
    }
}

static void assert_all_refused(ndlife_context *context, const struct example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        write_text("in", examples[i].text);
        assert_refused(context, "in", examples[i].outcome);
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
        {"Conway's glider, 1970.\n\n.#.\n..#\n###\n", GLIDER},
        {"\x1b[32m!Name\x1b[0m\n.\x1b[1;31m#\x1b[m.\n..#\n###\n", GLIDER},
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

static void the_other_formats_of_golly_are_read(void **state) {
    static const struct example examples[] = {
        {"#Life 1.05\n.*\n\n..*\n***", GLIDER},
        {"My glider\n\n#LIFE 1.05\n#N name\n#P 5 5\n  .*  \n.\n*\n#p\n*\n", "0 0;6 5;5 7"},
        {"#D no first line\n#P -4,\t4\n.*\n", "-3 4"},
        {"#Life 1.05\n", ""},
        {"\ufeff#Life 1.06\r\n +1\t2\r\n\r\n#D between\r\n5000000000 2", "1 2;5000000000 2"},
        {"#Life 1.06\n", ""},
        {"A title\n[M2] (golly 4.2)\n#C \u00e9\n.*$\n", "-3 -3"},
        {"[M2]\n", ""},
        {"[M2]\n1 0 1 1 0\n2 0 0 0 1\n3 0 2 0 0\n4 0 0 3 0\n", "-1 3;-2 4"},
        {"[M2]\n#R LifeHistory\n1 2 3 4 5\n", "0 0;0 1"},
        {"x = 6, y = 1, rule = LifeHistory\nA2BC.DE!", "0 0;3 0;6 0"},
        {"3D\nx=1 y=1 z=1 rule=3D5/6\nbo2$o3/o!", "1 0 0;0 2 0;0 0 3"},
        {"Title\n3d VERSION=1 new=key POS=-1,-2,-3\n\n#CXRLE Pos=9,9\nX=1 Y=1 Z=2 RULE=3D5/6\no/o",
         "-1 -2 -3;-1 -2 -2"},
        {"x = 1, y = 1, rule = 3D5/6\nbo!", "1 0 0"},
        {"!ndlife pos=-3,4\n  .O\n", "-2 4"},
    };
    assert_all_load(*state, examples, COUNT_OF(examples));
}

static void rules_are_found_in_every_format(void **state) {
    static const char *const texts[] = {"#Life 1.05\n#R 23/36\n#N\n*\n", "#Life 1.06\n#N\n#R 23/36\n0 0\n",
                                        "[M2]\n*$\n#R B36/S23\n", "x=1,y=1,rule=B36/S23History\nC!",
                                        "! ndlife rule=B36/S23\nO\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        write_text("in", texts[i]);
        ndlife_world *world = load(*state, "in");
        assert_string_equal(ndlife_world_rule(world), "B36/S23");
        ndlife_world_free(world);
    }
}

static void coordinate_lists_are_read(void **state) {
    static const struct example examples[] = {
        {"5\n-7\n", "-7;5"},
        {"Y,X\n1,2\n", "2 1"},
        {"\"z\";\"x\";\"y\"\n\"3\";\"1,0\";\"2,00\"\n", "1 2 3"},
        {"# y x\n1 2\n", "2 1"},
        {"y (cells),x (cells)\n1,2\n", "2 1"},
        {"x,y,z\n0,0,0\n1,0,0\n0,1,0\n", "0 0 0;1 0 0;0 1 0"},
        {"x4,w,z,y,x\n5,4,3,2,1\n", "1 2 3 4 5"},
        {",x,y\n0,5,6\n1,7,8\n", "5 6;7 8"},
        {"\ty\tx\n0\t5\t6\n", "6 5"},
        {"\"\",\"a\",\"b\"\n\"1\",5,6\n", "5 6"},
        {"name,x,y,note\n\"a, b\",1,2,\n7,3,4,last one\n", "1 2;3 4"},
        {"label,x,y\ncell #1,1,2\n", "1 2"},
        {"x,y,\n1,2,\n", "1 2"},
        {"Generation,5\nx,y\n1,2\n", "1 2"},
        {"row,col\n1,2\n", "1 2"},
        {"\uff08\uff11\uff0c\uff0d\uff12\uff09\n", "1 -2"},
        {"sep=;\n1;2\n", "1 2"},
        {"3D glider\n*********\nGeneration 5\n1 2\n", "1 2"},
        {"########\n# 9 9\n#\n1 2 # first\n", "1 2"},
        {"[[ 1  2]\n [-3  4]]\n", "1 2;-3 4"},
        {"[\n  [1, 2],\n  [3, 4]\n]\n", "1 2;3 4"},
        {"[(1, 2), (-3, 4)]\n", "1 2;-3 4"},
        {"[[1,2],[3,4],\n [5,6]] # (7, 8)\n", "1 2;3 4;5 6"},
        {"array([[1, 2],\n       [3, 4]])\n", "1 2;3 4"},
        {"cells2 = [(1, 2), (3, 4),\n  (5, 6)]\n", "1 2;3 4;5 6"},
        {"cells = {(1, 2),\n  (3, 4)}\n", "1 2;3 4"},
        {"{\"cells\": [[1, 2],\n [3, 4]]}\n", "1 2;3 4"},
        {"Glider (1970,\nfound by Guy)\nThe shape is (5, 2)\n1 2\n", "1 2"},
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
        {"Hello there\n!\n", "in:2: no cells"},
        {"XXX.\n.#.\n", "in:1: 'X' is not a cell"},
        {".#.\nsecond layer\n#\n", "in:2: 's' is not a cell"},
        {".#.\n42\n", "in:2: a cell has state 4"},
        {"1 2\r\n\r\n3\r\n", "in:3: the row has 1 field"},
        {"[\n [\n  1,\n  2\n ],\n [\n  3,\n  4\n ]\n]\n", "in:6: a cell's coordinates must be on one line"},
        {"[(1, 2), (3, 4, 5)]\n", "in:1: the row has 3 fields"},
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
        {"0 0 0 1 0 0 0 0 0 0 0 0 0\n", "in: fold cannot hold these cells"},
        {"# ndlife dims=3\n1 2\n", "in:2: the file states dims=3"},
        {"# ndlife dims=2 generation=-1\n", "in:1: the generation '-1' is negative"},
        {"# ndlife dims=2 rule=B9/S\n1 2\n", "in:1: rule 'B9/S'"},
        {"1 2\n# ndlife generation=5\n", "in:2: generation=5 differs"},
        {"1 2\n\x1b[2J\xc2\x9b 3\n", "in:2: '\\x1b[2J\\xc2\\x9b' is not a number"},
        {"1 2\n\x01", "in:2: binary data"},
    };
    assert_all_refused(*state, examples, COUNT_OF(examples));
}

static void faults_in_the_formats_of_golly_are_named(void **state) {
    static const struct example examples[] = {
        {"#C c\nx = 1, y = 1, rule = B0/S\no!", "in:2: rule 'B0/S'"},
        {"x = 1, y = 1, w = 1\no!", "in:1: unexpected 'w = 1' in the header"},
        {"x = 1, y = 1\n", "ends before the RLE's cells"},
        {"x = 1, y = 1\no$\n2B!", "in:3: a cell has state 2"},
        {"x = 1, y = 1\nyA!", "a cell has state 241"},
        {"x = 1, y = 1\no?!", "in:2: unexpected '?'"},
        {"x = 1, y = 1\n0o!", "a run count is 0"},
        {"x = 1, y = 1\no3!", "has no tag"},
        {"x = 1, y = 1\n1000000000000000000o!", "in:2: a run of 1000000000000000000 live cells"},
        {"#CXRLE Pos=9223372036854775807,0\n2o!", "in:2: a live cell lies beyond"},
        {"#CXRLE Pos=0,9223372036854775807\n$o!", "in:2: a live cell lies beyond"},
        {"#CXRLE Pos=1,2,3\nx = 1, y = 1\no!", "in:1: Pos has 3 numbers"},
        {"#CXRLE Gen=9223372036854775808\no!", "in:1: the generation"},
        {"#Life 1.05\n.*\n.x\n", "in:3: 'x' is not a cell"},
        {"#Life 1.05\n#P 4\n.*\n", "in:2: the y of #P '' is not a number"},
        {"#Life 1.05\n#P 4 4 4\n.*\n", "in:2: unexpected '4' after"},
        {"#Life 1.05\n#P 9223372036854775807 0\n.*\n", "in:3: a live cell lies beyond"},
        {"#Life 1.05\n*\n#R 23/36\n", "in:3: rule=23/36 differs"},
        {"#Life 1.06\n1 2 3\n", "in:2: the file states dims=2"},
        {"[M2]\n........*$\n", "in:2: the leaf is larger"},
        {"[M2]\n$$$$$$$$*\n", "in:2: the leaf is larger"},
        {"[M2]\n.2*$\n", "in:2: unexpected '2' in a leaf"},
        {"[M2]\n*$\n4 1 0 0 2\n", "in:3: node 2 is not defined"},
        {"[M2]\n*$\n5 1 0 0 0\n", "in:3: node 1 has level 3"},
        {"[M2]\n*$\n4 1 0\n", "in:3: a node needs a level and four quarters"},
        {"[M2]\n*$\n4 1 0 0 0 0\n", "in:3: a node needs a level and four quarters"},
        {"[M2]\n127 0 0 0 0\n", "in:2: level 127"},
        {"[M2]\n1 0 2 0 0\n", "in:2: a cell has state 2"},
        {"x = 1, y = 1, rule = LifeHistory\nAF!", "in:2: LifeHistory's state 6"},
        {"x = 1, y = 1, rule = LifeHistory\nG!", "in:2: a cell has state 7"},
        {"x = 1, y = 1\no/o!", "in:2: unexpected '/'"},
        {"3D version=2\nx=1 y=1 z=1 rule=3D5/6\no!", "in:1: version '2'"},
        {"3D pos=1,2\nx=1 y=1 z=1 rule=3D5/6\no!", "in:1: the z of Pos"},
        {"3D pos=0,0,9223372036854775807\nx=1 y=1 z=1 rule=3D5/6\n/o!", "in:3: a live cell lies beyond"},
        {"!ndlife dims=3\nO\n", "in:1: the file states dims=3"},
        {"O\n!ndlife pos=4,4\nO\n", "in:2: pos=4,4 differs"},
        {"!ndlife pos=9223372036854775807,0\n.O\n", "in:2: a live cell lies beyond"},
        {"PK\x03\x04", "zip archive"},
        {"<!DOCTYPE html>\n<html>", "a web page"},
    };
    assert_all_refused(*state, examples, COUNT_OF(examples));
    assert_refused(*state, "absent", "absent: cannot open");
    assert_refused(*state, ".", "cannot read");
}

static void doubtful_readings_are_warned_of(void **state) {
    static const struct example examples[] = {
        {". # .\n", "in:1: blanks inside a row"},
        {"010\n1\n", "in:1: read as a 1D coordinate"},
        {"x = 3, y = 3\nbo$2b", "in:2: no final !"},
        {"3D\nx=1 y=1 z=3 rule=3D5/6\no/o", "in:3: no final !"},
        {"[M2]\n*$\n.*$\n", "in:3: not every node"},
        {"# grid\n0 1 0\n0 0 1\n1 1 1\n", "in:2: each row of 0 and 1"},
        {"x,y,alive\n1,2,True\n3,4,False\n", "in:3: every row is read as a live cell"},
        {"cells: 1 0\n2 1\n", "in:1: read as a title"},
    };
    char warning[LONGEST_WARNING];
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

static void utf16_pairs_may_straddle_the_buffer(void **state) {
    enum { PAIRS = 40000 };
    static const char opening[] = "\xff\xfe#\0 \0 \0 \0", pair[] = "\x3d\xd8\x00\xde",
                      closing[] = "\n\0"
                                  "7\0";
    static char bytes[sizeof opening + PAIRS * sizeof pair + sizeof closing];
    char *end = mempcpy(bytes, opening, sizeof opening - 1);
    for (unsigned i = 0; i < PAIRS; i++) end = mempcpy(end, pair, sizeof pair - 1);
    end = mempcpy(end, closing, sizeof closing - 1);
    write_bytes("in", bytes, (size_t)(end - bytes));
    assert_loads_as(*state, "7");
}

static void rows_may_outgrow_a_strip(void **state) {
    for (unsigned gap = 56; gap < 68; gap++) {
        char cells[64];
        snprintf(cells, sizeof cells, "0 0;%u 0;%u 0;%u 0;1 1", gap + 1, gap + 2, gap + 3);
        write_repeated("o", "b", gap, "3o$bo!");
        assert_loads_as(*state, cells);
        write_repeated("  O", ".", gap, "OOO\n  .O\n");
        assert_loads_as(*state, cells);
        write_repeated("#Life 1.05\n#P 0 0\n*", ".", gap, "***\n.*\n");
        assert_loads_as(*state, cells);
    }
}

static void only_live_cells_need_fit_int64(void **state) {
    static const struct example within[] =
        {
            {"#CXRLE Pos=9223372036854775805,0\nobo9b!", "9223372036854775805 0;9223372036854775807 0"},
            {"!ndlife pos=9223372036854775806,0\n.O..\n", "9223372036854775807 0"},
            {"#Life 1.05\n#P 0 9223372036854775807\n.*\n..\n", "1 9223372036854775807"},
        },
                                beyond[] = {
                                    {"#CXRLE Pos=9223372036854775805,0\nob2o!", "beyond the signed 64-bit"},
                                    {"#CXRLE Pos=9223372036854775700,0\n109o!", "beyond the signed 64-bit"},
                                    {"!ndlife pos=9223372036854775806,0\n.OO.\n", "beyond the signed 64-bit"},
                                    {"#Life 1.05\n#P 0 9223372036854775807\n.*\n.*\n", "beyond the signed 64-bit"},
                                };
    assert_all_load(*state, within, COUNT_OF(within));
    assert_all_refused(*state, beyond, COUNT_OF(beyond));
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
    assert_fails(context, ndlife_world_load(context, "in", "jpeg", 0, NULL, &world), NDLIFE_BAD_INPUT,
                 "unknown format");
    assert_fails(context, ndlife_world_load(context, "in", NULL, 0, "B0/S", &world), NDLIFE_BAD_INPUT, "B0");
    assert_null(strstr(ndlife_message(context), "in:"));

    assert_fails(context, ndlife_world_load(context, SOURCE_DIR "/data/acorn.rle", "cells", 0, NULL, &world),
                 NDLIFE_BAD_INPUT, "acorn.rle:");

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
        scratch_test(the_other_formats_of_golly_are_read),
        scratch_test(rules_are_found_in_every_format),
        scratch_test(coordinate_lists_are_read),
        scratch_test(faults_are_named_with_their_line),
        scratch_test(faults_in_the_formats_of_golly_are_named),
        scratch_test(doubtful_readings_are_warned_of),
        scratch_test(utf16_is_decoded),
        scratch_test(lines_may_outgrow_the_buffer),
        scratch_test(utf16_pairs_may_straddle_the_buffer),
        scratch_test(rows_may_outgrow_a_strip),
        scratch_test(only_live_cells_need_fit_int64),
        scratch_test(the_caller_overrides_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
