/* Kinds of file that no format defines, but that people have: from editors, puzzles, scripts and catalogues. */
#include "support/patterns.h"
#include "util/macros.h"

#include <stdio.h>
#include <string.h>

#define GLIDER "1 0;2 1;0 2;1 2;2 2"

/* Null cells mean a refusal. `words` are those of the refusal or the warning, or null for neither. */
struct example {
    const char *text, *cells, *words;
};

static void check_examples(ndlife_context *context, const struct example *examples, size_t count) {
    char warning[LONGEST_WARNING];
    ndlife_set_warning(context, note_warning, warning);
    for (const struct example *example = examples; example < examples + count; example++) {
        warning[0] = '\0';
        write_text("in", example->text);
        if (!example->cells) {
            assert_refused(context, "in", example->words);
            continue;
        }
        assert_loads_as(context, example->cells);
        if (example->words ? !strstr(warning, example->words) : warning[0] != '\0')
            fail_msg("%s: warned '%s'", example->text, warning);
    }
    ndlife_set_warning(context, NULL, NULL);
}

static ndlife_world *parse(ndlife_context *context, const char *text, unsigned dims, const char *rule) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_parse(context, text, strlen(text), NULL, dims, rule, &world));
    return world;
}

static void assert_parses(ndlife_context *context, const char *text, unsigned dims, const char *rule,
                          const char *cells) {
    ndlife_world *world = parse(context, text, dims, rule);
    assert_cells(context, world, cells);
    ndlife_world_free(world);
}

static void comments_may_name_the_columns(void **state) {
    static const struct example examples[] = {
        {"# an editor\n# X Y Z RRGGBB\n0 1 2 336699\n1 1 2 ff00aa\n2 1 2 1e5000\n", "0 1 2;1 1 2;2 1 2", NULL},
        {"// columns: z, y, x, r, g, b, a\n1,2,3,255,0,0,255\n", "3 2 1", NULL},
        {"% x y colour\n1 2 #ff0000\n3 4 #336699\n", "1 2;3 4", NULL},
        {"x,y,z,color_index\n1,2,3,4\n", "1 2 3", NULL},
        {"i j k rgb\n1 2 3 4\n", "1 2 3", NULL},
        {"# name x y\nfirst 1 2\n", "1 2", NULL},
        {"# id x y\n7 1 2\n", "1 2", "in:1: column 1 is ignored"},
        {"# x y z t\n1 2 3 4\n", "1 2 3 4", "all 4 are read as axes"},
        {"# x y z\n1 2 3 336699\n", "1 2 3 336699", "in:1: this names 3 columns"},
        {"# x and y\n1 2 3\n", "1 2 3", NULL},
        {"# x, y, z of each cell\n1,2,3\n", "1 2 3", NULL},
        {"# y x\n# x y are integers\n1 2\n", "2 1", NULL},
        {"// x y\nGeneration 5\n1 2\n", "1 2", NULL},
        {"// y x\nGeneration 5\n1 2\n", "2 1", NULL},
        {"/* x y z color */\n1 2 3 7\n", "1 2 3", NULL},
        {"# format: <x> <y> <z> <rgb>.\n1 2 3 7\n", "1 2 3", NULL},
        {"# [x] [y] [z] [rgb]\n1 2 3 7\n", "1 2 3", NULL},
        {"# x | y | z | colour\n1 2 3 7\n", "1 2 3", NULL},
        {"# x\ty\tz\tcolor index\n1\t2\t3\t7\n", "1 2 3", NULL},
        {"# The position, and then the colour.\n1 2 3 7\n", "1 2 3 7", "in:1: this mentions a colour"},
        {"x,y,a,b\n1,2,3,4\n", NULL, "column 3 holds a number"},
    };
    check_examples(*state, examples, COUNT_OF(examples));
}

static void counts_and_sizes_are_no_cells(void **state) {
    static const struct example examples[] = {
        {"2\n1 2\n3 4\n", "1 2;3 4", NULL},
        {"Cells\n2,\nx,y\n1,2\n3,4\n", "1 2;3 4", NULL},
        {"# y x\n1\n(1, 2)\n", "2 1", NULL},
        {"8\n1 2\n3 4\n", "1 2;3 4", "in:1: skipped as a size"},
        {"8 8\n1 2 3\n", "1 2 3", "in:1: skipped as a size"},
        {"8\n2\n1 2\n3 4\n", "1 2;3 4", "in:2: skipped as a size"},
        {"8 8\n2\n1 2\n3 4\n", "1 2;3 4", "in:2: skipped as a size"},
        {"8 8 2\n1 2\n3 4\n", "1 2;3 4", "in:1: skipped as a size"},
        {"2 cells\n1 2\n3 4\n", "1 2;3 4", NULL},
        {"3 3\nbo$2bo$3o!", GLIDER, NULL},
        {"8 8 8\n1 2\n3 4\n", NULL, "in:1: the row has 3 fields, but those below it have 2"},
        {"1 2\n3\n4 5\n6 7\n", NULL, "in:2: the row has 1 field"},
        {"-1 2\n1 2 3\n4 5 6\n", NULL, "in:2: the row has 3 fields"},
        {"x,y\n2\n1,2\n3,4\n", NULL, "in:2: the coordinate in column 2 is missing"},
        {"3 3\n.#.\n..#\n###\n", GLIDER, NULL},
        {"10x10\n-X-\n--X\nXXX\n", GLIDER, "in:1: skipped as a size"},
        {"3\n3\n-X-\n--X\nXXX\n", GLIDER, NULL},
        {"3 3\n#----\n", "3 3", NULL},
    };
    check_examples(*state, examples, COUNT_OF(examples));
}

static void doubtful_rows_are_named(void **state) {
    static const struct example examples[] = {
        {"0,1\n5,6\n", "0 1;5 6", "in:1: read as a cell; if it is the header that pandas"},
        {",0,1\n0,5,6\n1,7,8\n", "5 6;7 8", "the first column is an index"},
        {"x,y\n0,1\n5,6\n", "0 1;5 6", NULL},
        {"0 1\n5 6\n", "0 1;5 6", NULL},
        {"(0, 1)\n(5, 6)\n", "0 1;5 6", NULL},
        {"[1, 0, 2, 1, 0, 2]\n", "1 0 2 1 0 2", "in:1: the only row is read as one cell in 6D"},
        {"1 2 0 0 0 0\n", "1 2 0 0 0 0", NULL},
        {"{1,0,2,1,0,2,1,2,2,2,7,7,8,8}\n", NULL, "14 numbers are too many for one cell"},
    };
    check_examples(*state, examples, COUNT_OF(examples));
    assert_parses(*state, "[1, 0, 2, 1, 0, 2, 1, 2, 2, 2]", 2, NULL, GLIDER);
    assert_parses(*state, "1 2 3 4 5 6", 3, NULL, "1 2 3;4 5 6");
}

static void drawings_may_have_any_two_characters(void **state) {
    static const struct example examples[] = {
        {"-X--\n--X-\nXXX-\n", GLIDER, NULL},
        {"A glider\n!comment\n  _@\n  __@\n  @@@\n", GLIDER, NULL},
        {"Box\n-X-\n--X\nXXX\n", GLIDER, NULL},
        {"Glider\n------\n-X-\n--X\nXXX\n", GLIDER, NULL},
        {"Glider\n===\n.#.\n..#\n###\n", GLIDER, NULL},
        {"Blinker\n---\nXXX\n---\n", "0 1;1 1;2 1", NULL},
        {"-#-\n--#\n###\n", GLIDER, NULL},
        {" x\n  x\nxxx\n", GLIDER, NULL},
        {".0.\n..0\n000\n", GLIDER, NULL},
        {"bob\nbbo\nooo\n", GLIDER, NULL},
        {"\u2b1c\u2b1b\ufe0f\n\u2b1c\u2b1c\u2b1b\n\u2b1b\u2b1b\u2b1b\n", GLIDER, NULL},
        {"AAA\n..A\n", "0 0;1 0;2 0;2 1", NULL},
        {"111\n.1.\n", "0 0;1 0;2 0;1 1", NULL},
        {"010\n001\n111\n", GLIDER, "in:1: read as a drawing in 0 and 1"},
        {"110\n101\n", "101;110", "in:1: read as a 1D coordinate"},
        {"-1\n11\n", "-1;11", NULL},
        {"1.\n11.\n", "1;11", NULL},
        {"x\n0\n", "0", NULL},
        {"#-#-#-\n1 2\n", "1 2", NULL},
        {"OXO\nOOX\nXXX\n", NULL, "in:1: the drawing has 'O' and 'X', and either could be"},
        {"-X-\n--X\nXxX\n", NULL, "in:3: 'x' is not a cell: this drawing has '-' for dead and 'X' for live"},
    };
    check_examples(*state, examples, COUNT_OF(examples));
    assert_parses(*state, "010\n001\n", 1, NULL, "1;10");
}

static void drawings_may_have_layers(void **state) {
    static const struct example examples[] = {
        {"Before any cycles:\n\nz=-1\n.#\n..\n\nz=0\n\n..\n#.\n", "1 0 -1;0 1 0", NULL},
        {"z=0\n###\n", "0 0 0;1 0 0;2 0 0", NULL},
        {"  z = 1, w = -2:\n  .#\n  Z=0 W=5\n   #\n", "1 0 1 -2;1 0 0 5", NULL},
        {"w=1, x4=2\n-X\n", "1 0 0 1 2", NULL},
        {"Layer 1\n.#\n--- Layer 2 ---\n#.\n", "1 0 1;0 0 2", NULL},
        {"# z=0\n.#\n# z=3\n#.\n", "1 0 0;0 0 3", NULL},
        {"Layer 1\n.#\n", "1 0", NULL},
        {"z=0\n01\nz=1\n10\n", "1 0 0;0 0 1", "a drawing in 0 and 1"},
        {"z=0\n10\n00\nz=1\n00\n01\n", "0 0 0;1 1 1", "a drawing in 0 and 1"},
        {"z=5\n1 2\n", "1 2", NULL},
        {"no live cells\n", "", NULL},
        {".#\nz=1\n#.\n", NULL, "in:2: the rows above"},
        {"z=0\n.#\nz=1, w=1\n#.\n", NULL, "in:3: this layer's heading names other axes"},
        {"z=0\n.#\nz=1\n#.\nz=0\n##\n", NULL, "in:5: this layer was drawn before"},
        {"z=0\n#2\n", NULL, "in:2: a cell has state 2"},
        {"!ndlife rule=/2/99 states=99\n#+\n", NULL, "in:2: '+' stands for any state above 34"},
        {"!ndlife dims=1\n#.\n.#\n", NULL, "in:1: the file states dims=1"},
    };
    check_examples(*state, examples, COUNT_OF(examples));
    assert_parses(*state, "z=2\n#..\nz=3\n..#\n", 0, "B3/S23:T10", "-1 0 2;1 0 3");
}

static uint64_t digest_of(ndlife_context *context, ndlife_world *world) {
    uint64_t digest;
    assert_ok(context, ndlife_world_digest(world, &digest));
    ndlife_world_free(world);
    return digest;
}

/* The cell at 0 fixes the corner, which bare slices do not state. */
static void slices_read_back(void **state) {
    for (unsigned seed = 0; seed < 60; seed++) {
        unsigned dims = 2 + seed % 6;
        const char *rule = seed / 6 % 2 ? "B3/S23/10" : "B3/S23";
        int64_t cells[20 * 7] = {0};
        uint8_t states[20];
        for (unsigned i = dims; i < 20 * dims; i++)
            cells[i] = (int64_t)((i * i * 7 + i * seed) % 11 % (2 + seed % 3)) - (i % dims > 1);
        for (unsigned i = 0; i < 20; i++) states[i] = (uint8_t)(seed / 6 % 2 ? 1 + (i + seed) % 9 : 1);
        ndlife_world *world, *copy;
        assert_ok(*state, ndlife_world_new(*state, dims, rule, &world));
        assert_ok(*state,
                  ndlife_world_add_states(world, cells, states, 3 + seed % 17) || save(*state, world, "a.slices"));
        assert_ok(*state, ndlife_world_load(*state, "a.slices", seed / 6 % 2 ? "slices" : NULL, 0, rule, &copy));
        assert_int_equal(digest_of(*state, copy), digest_of(*state, world));
    }
    assert_parses(*state, "2..\n#3#\n", 0, "B3/S23/4", "0 0;0 1;1 1;2 1");
}

static void slices_with_dying_states_keep_everything(void **state) {
    static const char *const rules[] = {"B1/S2/35", "B1/S2/35:T9"};
    for (unsigned seed = 0; seed < 68; seed++) {
        unsigned dims = 1 + seed % 4;
        int64_t cells[6 * 4];
        uint8_t states[6];
        for (unsigned i = 0; i < 6 * dims; i++) cells[i] = (int64_t)((i * i + i * seed + seed) % 7) - 4;
        for (unsigned i = 0; i < 6; i++) states[i] = (uint8_t)(1 + (i * 5 + seed) % 34);
        ndlife_world *world;
        assert_ok(*state, ndlife_world_new(*state, dims, rules[seed / 34], &world));
        ndlife_world_set_generation(world, seed);
        assert_ok(*state,
                  ndlife_world_add_states(world, cells, states, 1 + seed % 5) || save(*state, world, "a.slices"));
        ndlife_world *copy = load(*state, "a.slices");
        assert_string_equal(ndlife_world_rule(copy), ndlife_world_rule(world));
        assert_int_equal(ndlife_world_generation(copy), seed);
        assert_int_equal(digest_of(*state, copy), digest_of(*state, world));
    }
}

static void a_named_format_overrules_an_exports_extension(void **state) {
    static const char *const paths[] = {"a.vox", "a.obj", "a.vti", "a.mcl", "a.apgcode"};
    ndlife_world *world = parse(*state, "1 2", 0, NULL);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ndlife_output *output;
        assert_ok(*state, ndlife_output_open(*state, paths[i], "csv", 2, &output) ||
                              ndlife_output_write(output, world, NULL, NULL) || ndlife_output_commit(output));
        ndlife_output_free(output);
        assert_string_equal(text_of(paths[i]), "x,y\n1,2\n");
    }
    ndlife_world_free(world);
}

static void rle_needs_no_header(void **state) {
    static const struct example examples[] = {
        {"My first ship\nbo$2bo$3o!\n", GLIDER, NULL},
        {"GLIDER\nB3/S23\n!by Guy\n\nbo$\n2bo$3o!\nand so on", GLIDER, NULL},
        {"A blinker:\n3o!", "0 0;1 0;2 0", NULL},
        {"Title\n.A$2.A$\n3A!", GLIDER, NULL},
        {"#\noob\nbo\n", "0 0;1 0;4 0", NULL},
        {"Title\noo\n$o!", "0 0;1 0;0 1", NULL},
        {"#CXRLE Pos=1,2\nAA\n$A!", "1 2;2 2;1 3", NULL},
        {"1 2\n#CXRLE Pos=5,5\n", "1 2", NULL},
        {"Title\nbob\n1 2\n", "1 2", NULL},
        {"o/bo%Wo!", "0 0 0 0;1 0 1 0;0 0 0 1", NULL},
        {"#CXRLE Pos=1,2,3\no!", "1 2 3", NULL},
        {"#CXRLE Pos=1,2\nx=1 y=1 z=2\no/o!", "1 2 0;1 2 1", NULL},
        {"x = 1, y = 1, z = 1, w = 3\no2\n%\nWo!", "0 0 0 0;0 0 0 2", NULL},
        {"Title\nbo$2b?o$\n3o!", NULL, "no cells"},
        {"x = 1, y = 1, z = 1\no%Wo!", NULL, "in:2: unexpected '%W' in RLE of 3 dimensions"},
        {"x = 1, y = 1, z = 1\no%o!", NULL, "W, U or V"},
        {"#CXRLE Pos=1\nx = 1, y = 1\no!", NULL, "in:1: Pos has 1 number"},
    };
    check_examples(*state, examples, COUNT_OF(examples));
    ndlife_world *world = parse(*state, "Replicator\nrule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!", 0, NULL);
    assert_string_equal(ndlife_world_rule(world), "B36/S23");
    ndlife_world_free(world);
}

static void apgcodes_are_decoded(void **state) {
    static const struct example examples[] = {
        {"xq4_153\n", "0 0;1 0;2 0;2 1;1 2", NULL},
        {"# the block\nBlock: `xs4_33`.\n", "0 0;1 0;0 1;1 1", NULL},
        {"xp2_1w1x1y01yz1zzg", "0 0;3 0;7 0;12 0;52 0;0 14", NULL},
        {"xs0_0", "", NULL},
        {"xq4_153\n1 2\n", "1 2", NULL},
        {"xs6_69", NULL, "states 6 cells but has 4"},
        {"xp2_7y", NULL, "unexpected 'y'"},
        {"xp2_7_7", NULL, "dying cells after its second underscore"},
        {"xp2_", NULL, "nothing after"},
        {"xs4_33\nxp2_7\n", NULL, "in:2: a second apgcode"},
    };
    check_examples(*state, examples, COUNT_OF(examples));
    ndlife_world *world = parse(*state, "catalogue/object/xp2_7/b36s23", 0, NULL);
    assert_string_equal(ndlife_world_rule(world), "B36/S23");
    ndlife_world_free(world);

    world = load(*state, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401");
    ndlife_identity pulsar;
    assert_ok(*state, ndlife_world_identify(world, NULL, &pulsar));
    assert_true(pulsar.kind == NDLIFE_KIND_OSCILLATOR && pulsar.period == 3 && !pulsar.first_generation);
    ndlife_world_free(world);

    write_text("xs4_33", "7 7\n");
    world = load(*state, "xs4_33");
    assert_cells(*state, world, "7 7");
    ndlife_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(comments_may_name_the_columns),
        scratch_test(counts_and_sizes_are_no_cells),
        scratch_test(doubtful_rows_are_named),
        scratch_test(drawings_may_have_any_two_characters),
        scratch_test(drawings_may_have_layers),
        scratch_test(slices_read_back),
        scratch_test(rle_needs_no_header),
        scratch_test(apgcodes_are_decoded),
        scratch_test(slices_with_dying_states_keep_everything),
        scratch_test(a_named_format_overrules_an_exports_extension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
