/* The .ndl format: what goes in comes out, it is small, and no damage goes unnoticed. */
#include "base/context.h"
#include "support/shell.h"
#include "support/twin.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define VERSION_1 SOURCE_DIR "/tests/data/version-1.ndl"
#define VERSION_2(kind) SOURCE_DIR "/tests/data/version-2" kind ".ndl"
#define FOLDED SOURCE_DIR "/tests/data/version-1-folded.ndl"

static size_t save(ndlife_context *context, ndlife_world *world, const char *path) {
    ndlife_output *output;
    assert_ok(context, ndlife_output_open(context, path, NULL, ndlife_world_dims(world), &output));
    assert_ok(context, ndlife_output_write(output, world, NULL, NULL));
    assert_ok(context, ndlife_output_commit(output));
    ndlife_output_free(output);
    struct stat file;
    assert_false(stat(path, &file));
    return (size_t)file.st_size;
}

static void assert_reads_back(struct twin *twin, const char *path) {
    save(twin->context, twin->world, path);
    ndlife_world *world;
    assert_ok(twin->context, ndlife_world_load(twin->context, path, NULL, 0, NULL, &world));
    assert_string_equal(ndlife_world_rule(world), ndlife_world_rule(twin->world));
    assert_int_equal(ndlife_world_generation(world), ndlife_world_generation(twin->world));
    assert_world_matches(twin->context, world, &twin->oracle);
    ndlife_world_free(world);
}

static void worlds_read_back(void **state) {
    for (uint64_t dims = 1, seed = 1; dims <= ORACLE_MAX_DIMS; dims += dims < 4 ? 1 : 4) {
        struct twin twin = twin_new(*state, (unsigned)dims, dims % 2 ? "B1/S02" : "R2,C2,S1,3,B4,NN");
        assert_reads_back(&twin, "empty.ndl");
        int64_t ends[3 * ORACLE_MAX_DIMS];
        for (size_t i = 0; i < 3 * dims; i++) ends[i] = i == dims || i >= 2 * dims ? INT64_MAX : INT64_MIN;
        twin_add(&twin, ends, 3);
        ndlife_world_set_generation(twin.world, UINT64_MAX - dims);
        assert_reads_back(&twin, "ends.ndl.gz");
        twin_scatter(&twin, &seed, 5000, 3 + 200 / dims / dims, NULL);
        twin_scatter(&twin, &seed, 5000, UINT64_MAX, NULL);
        assert_reads_back(&twin, "blocks.ndl");
        twin_free(&twin);
    }
}

static void a_dense_soup_takes_under_a_byte_a_cell(void **state) {
    static const uint64_t shapes[][2] = {{2, 512}, {3, 64}, {4, 16}, {8, 4}, {10, 3}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        unsigned dims = (unsigned)shapes[i][0];
        uint64_t sides[ORACLE_MAX_DIMS], population;
        for (unsigned axis = 0; axis < dims; axis++) sides[axis] = shapes[i][1];
        ndlife_world *world;
        assert_ok(*state, ndlife_world_new(*state, dims, NULL, &world));
        assert_ok(*state, ndlife_world_add_soup(world, sides, dims, 0.5, 1, 1, 0, NULL, NULL));
        assert_ok(*state, ndlife_world_population(world, &population));
        assert_in_range(save(*state, world, "soup.ndl"), 1, population - 1);
        ndlife_world_free(world);
    }
}

static void assert_holds_far_cells(void **state, const char *path) {
    static const int64_t cells[] = {5, -3, INT64_MIN, INT64_MIN, 0, 0, INT64_MAX, 0,  0, 0, 1, 0,
                                    1, 1,  0,         300,       1, 0, -2,        -9, 1, 7, 7, INT64_MAX};
    struct oracle oracle = {.dims = 3, .rule = "B5/S45"};
    oracle_add(&oracle, cells, COUNT_OF(cells) / 3);
    ndlife_world *world;
    assert_ok(*state, ndlife_world_load(*state, path, NULL, 0, NULL, &world));
    assert_string_equal(ndlife_world_rule(world), oracle.rule);
    assert_int_equal(ndlife_world_generation(world), 5000000000);
    assert_world_matches(*state, world, &oracle);
    ndlife_world_free(world);
    oracle_free(&oracle);
}

/* The files in tests/data are never to be made anew: every release must open them. */
static void both_versions_open(void **state) {
    assert_holds_far_cells(state, VERSION_1);
    assert_holds_far_cells(state, VERSION_2(""));
}

struct bytes {
    size_t size;
    uint8_t at[512];
};

static struct bytes bytes_of(const char *path) {
    struct bytes bytes = {0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    bytes.size = fread(bytes.at, 1, sizeof bytes.at - 1, file);
    assert_false(fclose(file));
    assert_in_range(bytes.size, 60, 400);
    return bytes;
}

static void assert_refused(ndlife_context *context, const struct bytes *bytes, size_t size, const char *cause) {
    write_bytes("bad.ndl", bytes->at, size);
    ndlife_world *world;
    assert_fails(context, ndlife_world_load(context, "bad.ndl", NULL, 0, NULL, &world), NDLIFE_BAD_INPUT, cause);
    assert_int_equal(context->memory_used, 0);
}

enum { MAGIC_BYTES = 8, RULE_AT = 56, HEADER_BYTES = RULE_AT + sizeof "B5/S45" - 1 };

static void damage_in_every_way(void **state, const char *path) {
    struct bytes bytes = bytes_of(path);
    for (size_t place = 0; place < bytes.size; place++) {
        const char *cause = place < MAGIC_BYTES ? "bad.ndl" : "damaged";
        assert_refused(*state, &bytes, place, cause);
        for (unsigned bit = 1; bit <= UINT8_MAX; bit *= 2) {
            bytes.at[place] ^= (uint8_t)bit;
            assert_refused(*state, &bytes, bytes.size, cause);
            bytes.at[place] ^= (uint8_t)bit;
        }
    }
    assert_refused(*state, &bytes, bytes.size + 1, "bytes follow its end");
}

static void every_truncation_and_bit_flip_is_reported(void **state) {
    damage_in_every_way(state, VERSION_1);
    damage_in_every_way(state, FOLDED);
    damage_in_every_way(state, VERSION_2(""));
    damage_in_every_way(state, VERSION_2("-folded"));
}

static void append(struct bytes *bytes, const void *more, size_t size, uLong *check) {
    memcpy(bytes->at + bytes->size, more, size);
    bytes->size += size;
    *check = crc32(*check, more, (uInt)size);
}

static void append_check(struct bytes *bytes, uLong check) {
    for (int i = 0; i < 4; i++) bytes->at[bytes->size++] = (uint8_t)(check >> 8 * i);
}

/* The model's header, then the code in a stored block, all under the right checksums. */
static struct bytes forge(const struct bytes *model, const char *code, uint8_t size) {
    struct bytes bytes = {0};
    uLong check = 0;
    append(&bytes, model->at, HEADER_BYTES, &check);
    append_check(&bytes, check);
    const uint8_t frame[] = {(uint8_t)(size + 5), 0, 0, 0, 1, size, 0, (uint8_t)~size, 0xff}, end[4] = {0};
    append(&bytes, frame, sizeof frame, &check);
    append(&bytes, code, size, &check);
    append_check(&bytes, check);
    append(&bytes, end, sizeof end, &check);
    append_check(&bytes, check);
    return bytes;
}

static void right_checksums_do_not_excuse_nonsense(void **state) {
    static const struct {
        size_t place;
        uint8_t value;
        const char *code, *cause;
    } cases[] = {
        {8, 3, "\1\1\1", "newer ndlife"},
        {12, 0, "\1\1\1", "dimension"},
        {12, 65, "\1\1\1", "dimension"},
        {12, 13, "\1\1\1", "malformed"},
        {16, 3, "\1\1\1", "folded axes"},
        {39, 0x0e, "\1\1\1", "do not number"},
        {RULE_AT, '\x1b', "\1\1\1", "plain text"},
        {RULE_AT + 1, '0', "\1\1\1", "B0"},
        {8, 1, "", "does not unpack"},
        {8, 1, "\1\1", "malformed"},
        {8, 1, "\1\1\1\2\1\1", "malformed"},
        {8, 1, "\1\1\xff\xff\xff\xff\xff\xff\xff\xff\xff\2", "malformed"},
        {8, 1, "\1\1\xfe\xff\xff\xff\xff\xff\xff\xff\xff\1\3", "malformed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct bytes model = bytes_of(VERSION_1);
        model.at[cases[i].place] = cases[i].value;
        struct bytes bytes = forge(&model, cases[i].code, (uint8_t)strlen(cases[i].code));
        assert_refused(*state, &bytes, bytes.size, cases[i].cause);
    }
}

/* The file is never to be made anew. It holds the glider in 5D after 2 generations. */
static void folded_version_1_opens_on_any_engine(void **state) {
    static const int64_t glider[][5] = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    struct oracle oracle = {.dims = 5, .rule = "B3/S23"};
    oracle_add(&oracle, *glider, COUNT_OF(glider));
    assert_true(oracle_step(&oracle) && oracle_step(&oracle));
    static const char *const engines[][2] = {{"auto", "fold"}, {"cpu-hash", "cpu-hash"}, {"cpu-tile", "cpu-tile"}};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        ndlife_context *context = context_for(engines[i][0], NULL);
        ndlife_world *world;
        assert_ok(context, ndlife_world_load(context, FOLDED, NULL, 0, NULL, &world));
        assert_int_equal(ndlife_world_generation(world), 2);
        assert_world_matches(context, world, &oracle);
        assert_string_equal(ndlife_world_engine(world), engines[i][1]);
        ndlife_world_free(world);
        ndlife_context_free(context);
    }
    ndlife_world *world;
    uint64_t population;
    assert_ok(*state, ndlife_world_load(*state, FOLDED, NULL, 7, NULL, &world));
    assert_ok(*state, ndlife_world_population(world, &population));
    assert_int_equal(population, oracle.count);
    ndlife_world_free(world);
    assert_fails(*state, ndlife_world_load(*state, FOLDED, NULL, 13, NULL, &world), NDLIFE_BAD_INPUT,
                 "after the third");
    oracle_free(&oracle);
}

#define CODE(text) text, sizeof(text) - 1
#define LEAF "\0\1\0\0\0"

/* In 3D with the last two axes folded, so a patch is a place and then nodes up to one of order 2. */
static struct bytes forge_folded(uint8_t patches, const char *code, uint8_t size) {
    struct bytes model = bytes_of(VERSION_1);
    model.at[16] = 2;
    model.at[32] = patches;
    return forge(&model, code, size);
}

static void a_folded_form_is_distrusted(void **state) {
    static const struct {
        uint8_t patches;
        const char *code;
        uint8_t size;
        const char *cause;
    } cases[] = {
        {1, CODE("\0\0\0\0\0\0"), "a leaf is empty"},
        {1, CODE("\0\1\0\0"), "leads to no node"},
        {1, CODE("\0" LEAF "\1\0\1"), "leads to no node"},
        {1, CODE("\0" LEAF "\1\5\0\1\4\0"), "cannot follow"},
        {1, CODE("\0" LEAF "\1\0\0\2\0\0\0\1"), "cannot follow"},
        {1, CODE("\0" LEAF "\1\x80\x80\x80\x80\x08\0"), "too long"},
        {1, CODE("\0" LEAF "\xff\xff\xff\xff\xff\x7f\0\0"), "do not number"},
        {1, CODE("\xfe\xff\xff\xff\xff\xff\xff\xff\x7f"), "outside the lattice"},
        {1, CODE("\0\x80"), "malformed"},
        {2, CODE("\0" LEAF "\1\0\0\1\0\0\0"), "twice"},
        {2, CODE("\0" LEAF "\1\0\0\1\0\0"), "do not number"},
        {1, CODE("\0" LEAF "\1\0\0\1\0\0\2"), "do not number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct bytes bytes = forge_folded(cases[i].patches, cases[i].code, cases[i].size);
        assert_refused(*state, &bytes, bytes.size, cases[i].cause);
    }
}

static void the_farthest_class_loads_and_goes_no_further(void **state) {
    struct bytes bytes = forge_folded(1, CODE("\2" LEAF "\1\0\0\1\xff\xff\xff\xff\7\0"));
    write_bytes("far.ndl", bytes.at, bytes.size);
    ndlife_world *world;
    assert_ok(*state, ndlife_world_load(*state, "far.ndl", NULL, 0, "B1/S", &world));
    assert_fails(*state, ndlife_world_step(world, 1), NDLIFE_OUT_OF_RANGE, "as far as fold reaches");
    struct oracle oracle = {.dims = 3};
    oracle_add(&oracle, (int64_t[]){256, INT32_MAX, 0, 256, -INT32_MAX, 0, 256, 0, INT32_MAX, 256, 0, -INT32_MAX}, 4);
    assert_world_matches(*state, world, &oracle);
    oracle_free(&oracle);
    ndlife_world_free(world);
}

#define SAME_CELLS(path, command) "ndlife convert " path " a.txt && ndlife " command " -o b.txt && cmp a.txt b.txt"

static void each_coding_of_version_2_opens(void **state) {
    (void)state;
    shell_run(SAME_CELLS(VERSION_2("-bits"), "info --soup 200x4"), 0);
    shell_run(SAME_CELLS(VERSION_2("-compressed"), "run data/gosper-gun.rle -g 3000"), 0);
    shell_run(SAME_CELLS(VERSION_2("-folded"), "run data/glider.txt -d 5 -g 2"), 0);
}

/* Each world takes several chunks: of bits, of gaps, and of short rows. */
static void the_bytes_depend_only_on_the_cells(void **state) {
    (void)state;
    shell_run("set -e; for soup in '1500x1500 --density 0.2' '3000x3000 --density 0.01' '9x180x180 --density 0.3'; do "
              "digest=$(ndlife info --soup $soup -e cpu-tile --threads 1 -o a.ndl --print digest); "
              "for how in '-e cpu-tile --threads 3' '-e cpu-hash --threads 2 --memory 64M'; do "
              "ndlife info --soup $soup $how -o b.ndl; cmp a.ndl b.ndl; done; "
              "test $digest = $(gzip -1 < a.ndl | ndlife info - --threads 2 --print digest); done",
              0);
}

/* The first two limits are the sizes in version 1. */
static void sparse_and_regular_worlds_are_small(void **state) {
    (void)state;
    shell_run("ndlife info --soup 3000x3000 --density 0.01 -o a.ndl && test $(wc -c < a.ndl) -le 107533", 0);
    shell_run("ndlife info data/glider.txt -o a.ndl && test $(wc -c < a.ndl) -le 94", 0);
    shell_run("ndlife info --soup 1500x1500 --density 1 -o a.ndl && test $(wc -c < a.ndl) -le 4000", 0);
}

struct frame {
    const char *bytes;
    uint8_t size;
};

/* The header and the chunks under the right checksums. The first empty frame is the end mark. */
static void assert_frames_refused(ndlife_context *context, const struct frame *frame, const char *cause) {
    struct bytes bytes = {0};
    uLong check = 0;
    append(&bytes, CODE("\x89NDL\r\n\x1a\n\2\0\0\0"), &check);
    do {
        append(&bytes, (uint8_t[4]){frame->size}, 4, &check);
        if (frame->size) append(&bytes, frame->bytes, frame->size, &check);
        append_check(&bytes, check);
    } while (frame++->size);
    assert_refused(context, &bytes, bytes.size, cause);
}

static void a_version_2_header_is_judged(void **state) {
    static const struct {
        struct frame header;
        const char *cause;
    } cases[] = {
        {{CODE("\2\1\1\x80\2\0\0\0\0\0B4/S4/256")}, "newer ndlife: it is folded, and has 256 states"},
        {{CODE("\2\0\0\5\0\0\0\0\0B4/S4/6")}, "not those of its rule"},
        {{CODE("\2\0\0\2\1\0\0\0\0\x40\0B3/S23:P64,0")}, "not those of its rule"},
        {{CODE("\2\0\0\2\2\0\0\0\0\x41\0B3/S23:P64,0")}, "not those of its rule"},
        {{CODE("\2\0\0\2\6\0\0\0\0\1\1B3/S23")}, "kind of grid is impossible"},
        {{CODE("\5\2\0\2\0\0\0\0\0B3/S23")}, "newer ndlife: it holds a tree in 5D"},
        {{CODE("\2\2\0\2\0\0\0\0\0B3/S23")}, "has no root"},
        {{CODE("\2\3\0\2\0\0\0\0\0B3/S23")}, "form is impossible"},
        {{CODE("\2\0\0\1\0\0\0\0\0B3/S23")}, "states is impossible"},
        {{CODE("\2\0\1\2\0\0\0\0\0B3/S23")}, "folded axes"},
        {{CODE("\0\0\0\2\0\0\0\0\0B3/S23")}, "dimension"},
        {{CODE("\2\0\0\2\0\0\0\0\0")}, "rule has an impossible length"},
        {{CODE("\2\0\0")}, "header is malformed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_frames_refused(*state, (struct frame[2]){cases[i].header}, cases[i].cause);
}

#define ONE_CELL "\0\0\2\0\0\0\0\0"

/* The bytes are those that docs/formats.md lays out. */
static void states_and_grids_take_the_room_left_for_them(void **state) {
    static const struct frame header = {CODE("\2\0\0\3\1\0\1\0\0\4\5B2/S/3:T4,5")};
    assert_frames_refused(*state, (struct frame[3]){header, {CODE(ONE_CELL "\1\0\2")}}, "a state is impossible");
    assert_frames_refused(*state, (struct frame[3]){header, {CODE(ONE_CELL "\2\0\1\1")}}, "a state is impossible");
    assert_frames_refused(*state, (struct frame[3]){header, {CODE(ONE_CELL)}}, "does not unpack");
    shell_run("echo 'x = 1, y = 1, rule = /2/3:T4,5\nB!' | ndlife convert - a.ndl && od -An -v -tx1 a.ndl | tr -d '\n'",
              0);
    assert_holds("out", "02 00 00 03 01 00 01 00");
    assert_holds("out", "04 05 42 32 2f 53 2f 33 3a");
    assert_holds("out", "0b 00 00 00 00 00 02 00 00 00 00 00 01 00 01");
}

/* The header promises two cells in 2D. */
static void a_version_2_chunk_is_distrusted(void **state) {
    static const struct {
        struct frame chunks[2];
        const char *cause;
    } cases[] = {
        {{{CODE(ONE_CELL)}}, "do not number"},
        {{{CODE(ONE_CELL)}, {CODE(ONE_CELL)}}, "out of order"},
        {{{CODE("\1\0\3\0\0\0\0\0\1\0\7")}}, "do not number"},
        {{{CODE("\2\0\2\0\0\0\0\0")}}, "impossible coding"},
        {{{CODE(ONE_CELL "\0")}}, "does not unpack"},
        {{{CODE("\0\0\2\2\0\0\0\0")}}, "does not unpack"},
        {{{CODE("\0\0\xff\xff\xff\xff\x7f\1\0\0\0")}}, "does not unpack"},
        {{{CODE("\0\0\1\0\0\0\0")}}, "malformed"},
        {{{CODE("\1\0\3\0\0\0\1\0\1\0\3")}}, "malformed"}, // a run longer than its column
        {{{CODE("\1\0\3\0\0\0\0\0\1\0\0")}}, "malformed"}, // no cell
        {{{CODE("\1\0\3\0\0\x80\0\x08\0\x80\x80\x80\x80\x80\x80\x80\x20\1\0\3")}}, "malformed"}, // x = 2^63
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct frame frames[4] = {{CODE("\2\0\0\2\0\0\2\0\0B3/S23")}, cases[i].chunks[0], cases[i].chunks[1]};
        assert_frames_refused(*state, frames, cases[i].cause);
    }
}

/* Of numbers below 128, as a chunk with only heads. */
static void assert_tree_refused(void **state, uint8_t nodes, const char *numbers, size_t count, const char *cause) {
    char header[] = "\4\2\0\3\0\0N\0\0B4/S4/3", chunk[64] = {2, 0, (char)count, 0};
    header[6] = (char)nodes;
    memcpy(chunk + 4, numbers, count);
    const struct frame frames[3] = {{header, sizeof header - 1}, {chunk, (uint8_t)(4 + count + 2)}};
    assert_frames_refused(*state, frames, cause);
}

#define TREE_LEAF "\0\1\0"
#define CORNER "\0\0\0\0"

static void a_tree_is_distrusted(void **state) {
    assert_tree_refused(state, 1, CODE("\0\0" CORNER), "a leaf of its tree is impossible");
    assert_tree_refused(state, 1, CODE("\0\1\2" CORNER), "a state is impossible");
    assert_tree_refused(state, 1, CODE("\1\0\0" CORNER), "impossible child");
    assert_tree_refused(state, 2, CODE(TREE_LEAF "\1\x10\0" CORNER), "impossible child");
    assert_tree_refused(state, 2, CODE(TREE_LEAF "\2\x0f\0\0\0" CORNER), "impossible child");
    assert_tree_refused(state, 3, CODE(TREE_LEAF "\1\0\0\2\0\0\0\1" CORNER), "impossible level");
    assert_tree_refused(state, 127, CODE(TREE_LEAF), "nodes do not number");
    assert_tree_refused(state, 1, CODE(TREE_LEAF CORNER "\0"), "nodes do not number");
}

static void trees_of_version_2_open_on_any_engine(void **state) {
    assert_holds_far_cells(state, VERSION_2("-tree"));
    assert_ok(*state, ndlife_set_engine(*state, "cpu-hash"));
    assert_holds_far_cells(state, VERSION_2("-tree"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(worlds_read_back),
        scratch_test(a_dense_soup_takes_under_a_byte_a_cell),
        scratch_test(both_versions_open),
        cli_test(each_coding_of_version_2_opens),
        cli_test(the_bytes_depend_only_on_the_cells),
        cli_test(sparse_and_regular_worlds_are_small),
        scratch_test(a_version_2_header_is_judged),
        cli_test(states_and_grids_take_the_room_left_for_them),
        scratch_test(a_version_2_chunk_is_distrusted),
        scratch_test(every_truncation_and_bit_flip_is_reported),
        scratch_test(right_checksums_do_not_excuse_nonsense),
        scratch_test(folded_version_1_opens_on_any_engine),
        scratch_test(a_folded_form_is_distrusted),
        scratch_test(a_tree_is_distrusted),
        scratch_test(trees_of_version_2_open_on_any_engine),
        scratch_test(the_farthest_class_loads_and_goes_no_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
