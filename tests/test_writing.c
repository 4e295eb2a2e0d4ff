/* What outputs hold, and how they reach the disk. */
#include "base/cursor.h"
#include "common/hash.h"
#include "io/destination.h"
#include "support/patterns.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define GLIDER_LIST "# ndlife dims=2 rule=B36/S23 generation=7\n-1 -5\n0 -4\n-2 -3\n-1 -3\n0 -3\n"

static ndlife_world *world_of(ndlife_context *context, const int64_t *cells, size_t count) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, 2, "B36/S23", &world));
    assert_ok(context, ndlife_world_add(world, cells, count));
    ndlife_world_set_generation(world, 7);
    return world;
}

static ndlife_world *glider(ndlife_context *context) {
    return world_of(context, (int64_t[]){0, -3, -1, -3, -2, -3, 0, -4, -1, -5}, 5);
}

static void each_format_has_its_exact_text(void **state) {
    ndlife_world *world = glider(*state);
    assert_ok(*state, save(*state, world, "a.txt"));
    assert_string_equal(text_of("a.txt"), GLIDER_LIST);
    assert_ok(*state, save(*state, world, "a.CSV"));
    assert_string_equal(text_of("a.CSV"), "x,y\n-1,-5\n0,-4\n-2,-3\n-1,-3\n0,-3\n");
    assert_ok(*state, save(*state, world, "a.rle"));
    assert_string_equal(text_of("a.rle"), "#CXRLE Pos=-2,-5 Gen=7\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n");
    assert_ok(*state, save_box(*state, world, "a.rle", (int64_t[]){-1, -4}, (int64_t[]){9, 9}));
    assert_string_equal(text_of("a.rle"), "#CXRLE Pos=-1,-4 Gen=7\nx = 2, y = 2, rule = B36/S23\nbo$2o!\n");
    assert_ok(*state, save(*state, world, "a.cells"));
    assert_string_equal(text_of("a.cells"), "!ndlife dims=2 rule=B36/S23 generation=7 pos=-2,-5\n.O\n..O\nOOO\n");
    assert_ok(*state, save_box(*state, world, "a.lif", NULL, (int64_t[]){9, -4}));
    assert_string_equal(text_of("a.lif"),
                        "#Life 1.06\n# ndlife dims=2 rule=B36/S23 generation=7\n#R B36/S23\n-1 -5\n0 -4\n");
    assert_int_equal(count_files(), 5);
    ndlife_world_free(world);

    write_text("in", "# ndlife rule=B6/S567 generation=8\n4 40 -1\n5 41 -1\n5 40 2\n");
    world = load(*state, "in");
    assert_ok(*state, save(*state, world, "a.rle3"));
    assert_string_equal(text_of("a.rle3"),
                        "3D version=1 size=42 pos=4,40,-1 gen=8\nx=2 y=2 z=4 rule=3D5..7/6\no$bo3/bo!\n");
    ndlife_world_free(world);
}

static void rle_has_up_to_six_axes(void **state) {
    static const char text[] =
        "#CXRLE Pos=1,2,3,4,5,-6 Gen=0\nx = 2, y = 2, z = 2, w = 3, u = 2, v = 2, rule = B3/S23\no$o/o2%Wo%Ubo%Vo!\n";
    write_text("in", text);
    ndlife_world *world = load(*state, "in");
    assert_cells(*state, world, "1 2 3 4 5 -6;1 3 3 4 5 -6;1 2 4 4 5 -6;1 2 3 6 5 -6;2 2 3 4 6 -6;1 2 3 4 5 -5");
    assert_ok(*state, save(*state, world, "a.rle"));
    assert_string_equal(text_of("a.rle"), text);
    ndlife_world_free(world);
    assert_ok(*state, ndlife_world_new(*state, 7, NULL, &world));
    assert_fails(*state, save(*state, world, "a.rle"), NDLIFE_BAD_INPUT, "up to 6 dimensions, not 7");
    ndlife_world_free(world);
}

static void pinned_axes_are_left_out(void **state) {
    char warning[LONGEST_WARNING] = "";
    ndlife_set_warning(*state, note_warning, warning);
    write_text("in", "# ndlife dims=4 rule=B3,9/S2,20-30/3:T10,12,14,16\n1 2 3 4 1\n2 2 5 4 2\n1 3 3 4 1\n1 2 3 5 1\n");
    ndlife_world *world = load(*state, "in");
    assert_ok(*state, save_box(*state, world, "a.rle", (int64_t[]){0, 2, 0, 4}, (int64_t[]){9, 2, 9, 4}));
    assert_string_equal(text_of("a.rle"), "#CXRLE Pos=1,3 Gen=0\nx = 2, y = 3, rule = B3/S2/3:T10,14\nA2$.B!\n");
    assert_non_null(strstr(warning, "so the file states B3/S2/3:T10,14"));
    assert_ok(*state, save_box(*state, world, "in.rle", (int64_t[]){0, 0, 0, 4}, (int64_t[]){9, 9, 9, 4}));
    assert_false(rename("in.rle", "in"));
    assert_loads_as(*state, "1 2 3;1 3 3;2 2 5");
    assert_ok(*state, save_box(*state, world, "in.lif", (int64_t[]){1, 0, 3, 4}, (int64_t[]){1, 9, 3, 4}));
    assert_false(rename("in.lif", "in"));
    assert_loads_as(*state, "1 2;1 3");
    assert_fails(*state, save_box(*state, world, "a.cells", (int64_t[]){0, 0, 0, 4}, (int64_t[]){9, 9, 9, 4}),
                 NDLIFE_BAD_INPUT, "2 dimensions, not 3");
    ndlife_world_free(world);
}

struct pipe_buffer {
    char bytes[256];
    size_t written, read;
};

static ndlife_status append_bytes(void *user, const void *bytes, size_t size) {
    struct pipe_buffer *buffer = user;
    if (size > sizeof buffer->bytes - buffer->written) return NDLIFE_IO_FAILURE;
    memcpy(buffer->bytes + buffer->written, bytes, size);
    buffer->written += size;
    return NDLIFE_OK;
}

static ndlife_status give_one_byte(void *user, void *bytes, size_t capacity, size_t *got) {
    struct pipe_buffer *buffer = user;
    *got = MIN(MIN(capacity, 1), buffer->written - buffer->read);
    memcpy(bytes, buffer->bytes + buffer->read, *got);
    buffer->read += *got;
    return NDLIFE_OK;
}

static ndlife_status save_to(ndlife_context *context, ndlife_world *world, const char *name,
                             struct pipe_buffer *buffer) {
    ndlife_output *output;
    ndlife_status status = ndlife_output_open_to(context, name, append_bytes, buffer, NULL, 2, &output);
    if (!status) status = ndlife_output_write(output, world, NULL, NULL);
    ndlife_output_free(output);
    return status;
}

static void bytes_may_stay_with_the_caller(void **state) {
    ndlife_world *world = glider(*state), *copies[2];
    struct pipe_buffer text = {0}, packed = {0};
    assert_ok(*state, save_to(*state, world, "text", &text) || save_to(*state, world, "a.rle.gz", &packed));
    assert_string_equal(text.bytes, GLIDER_LIST);
    assert_int_equal(packed.bytes[0], '\x1f');
    assert_ok(*state, ndlife_world_parse(*state, text.bytes, text.written, NULL, 0, NULL, &copies[0]));
    assert_ok(*state, ndlife_world_load_from(*state, "packed", give_one_byte, &packed, NULL, 0, NULL, &copies[1]));
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        assert_cells(*state, copies[i], "-1 -5;0 -4;-2 -3;-1 -3;0 -3");
        ndlife_world_free(copies[i]);
    }
    assert_fails(*state, ndlife_world_parse(*state, NULL, 0, NULL, 0, NULL, copies), NDLIFE_BAD_INPUT,
                 "<text>: no cells");
    assert_fails(*state, save_to(*state, world, "a.png", &text), NDLIFE_IO_FAILURE,
                 "a.png: the caller's write function");
    assert_int_equal(count_files(), 0);
    ndlife_world_free(world);
}

static void runs_join_across_strips_and_lines_wrap(void **state) {
#define TEN "2ob2ob2ob2ob2ob2ob2ob2ob2ob2ob"
    static const char text[] = "#CXRLE Pos=-70,3 Gen=0\nx = 394, y = 4, rule = B3/S23\n"
                               "200o62bo2b129o$o62bo$" TEN "2ob2ob2ob2ob2ob2ob\n"
                               "2ob10o$64o!\n";
#undef TEN
    write_text("in", text);
    ndlife_world *world = load(*state, "in");
    assert_ok(*state, save(*state, world, "a.rle"));
    assert_string_equal(text_of("a.rle"), text);
    ndlife_world_free(world);
}

static void losses_are_warned_of(void **state) {
    char warning[LONGEST_WARNING] = "";
    ndlife_set_warning(*state, note_warning, warning);
    ndlife_world *world = glider(*state);
    assert_ok(*state, save(*state, world, "a.cells") || save(*state, world, "a.lif") || save(*state, world, "a.rle"));
    assert_string_equal(warning, "");
    assert_ok(*state, save(*state, world, "a.csv"));
    assert_non_null(strstr(warning, "a.csv: CSV drops the rule (B36/S23) and the generation (7)"));
    assert_ok(*state, save(*state, world, "a.npy.gz"));
    assert_non_null(strstr(warning, "a.npy.gz: NumPy .npy drops the rule"));
    assert_ok(*state, ndlife_world_add(world, (int64_t[]){30000, 0}, 1) || save(*state, world, "a.cells"));
    assert_non_null(strstr(warning, "a.cells: Golly misreads rows"));
    assert_ok(*state, ndlife_world_add(world, (int64_t[]){0, INT64_C(1) << 31}, 1) || save(*state, world, "a.lif"));
    assert_non_null(strstr(warning, "a.lif: Golly misreads"));
    assert_fails(*state, save(*state, world, "a.cells"), NDLIFE_BAD_INPUT, "30003 by 2147483654 is too large");
    ndlife_world_free(world);
}

static void assert_reads_back(ndlife_context *context, ndlife_world *world, const char *path) {
    bool holds_only_cells = strstr(path, ".csv") || strstr(path, ".npy");
    ndlife_world *copy;
    uint64_t digest, copy_digest;
    assert_ok(context, save(context, world, path));
    assert_ok(context, ndlife_world_load(context, path, NULL, 0, holds_only_cells ? "B1/S1" : NULL, &copy));
    assert_ok(context, ndlife_world_digest(world, &digest));
    assert_ok(context, ndlife_world_digest(copy, &copy_digest));
    assert_int_equal(copy_digest, digest);
    assert_int_equal(ndlife_world_dims(copy), ndlife_world_dims(world));
    if (!holds_only_cells) {
        assert_string_equal(ndlife_world_rule(copy), ndlife_world_rule(world));
        assert_int_equal(ndlife_world_generation(copy), ndlife_world_generation(world));
    }
    ndlife_world_free(copy);
}

/* A drawing is left out when the cells lie far apart. */
static void assert_reads_back_and_free(ndlife_context *context, ndlife_world *world, bool is_compact,
                                       const char *suffix) {
    static const struct {
        const char *extension;
        unsigned least_dims, most_dims;
        bool is_dense;
    } formats[] = {{"txt", 1, 64, false}, {"csv", 1, 64, false}, {"npy", 1, 64, false}, {"rle", 1, 6, false},
                   {"lif", 2, 2, false},  {"cells", 2, 2, true}, {"rle3", 3, 3, false}, {"mc", 2, 2, false}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (ndlife_world_dims(world) < formats[i].least_dims || ndlife_world_dims(world) > formats[i].most_dims)
            continue;
        if (formats[i].is_dense && !is_compact) continue;
        char path[32];
        snprintf(path, sizeof path, "a.%s%s", formats[i].extension, suffix);
        assert_reads_back(context, world, path);
        assert_int_equal(text_of(path)[0] == '\x1f', suffix[0] != '\0');
    }
    ndlife_world_free(world);
}

static void soups_read_back(void **state) {
    static const char *const rules[] = {"B1/S02", "B2/S013V", "B12,/S5", "B3/S12,", "B13-14/S13-26"};
    for (unsigned dims = 1; dims <= 12; dims++)
        for (uint64_t seed = 1; seed <= 3; seed++) {
            ndlife_world *world;
            assert_ok(*state, ndlife_world_new(*state, dims, rules[dims < 5 ? dims - 1 : 4], &world));
            const uint64_t size[12] = {dims == 2 ? 300 : 9, dims == 2 ? 200 : 9, 2, 1, 1, 1, 1, 1, 1, 1, 1, 2};
            assert_ok(*state, ndlife_world_add_soup(world, size, dims, 0.3 * (double)seed, seed, 3,
                                                    UINT64_C(1) << (25 * seed - 16), NULL, NULL));
            ndlife_world_set_generation(world, seed << 40);
            assert_reads_back_and_free(*state, world, seed == 1, seed == 2 ? ".gz" : "");
        }
}

/* Few cells make the odd files: one row, one column, no dot, or coordinates of only 0 and 1. */
static void small_random_worlds_read_back(void **state) {
    static const char *const rules[][3] = {{"B1/S", "B/S", "B2/S012"},
                                           {"B2/S34H", "R5,C0,M1,S34..58,B34..45,NM", "R2,C2,S6-9,12,B7-8"},
                                           {"3D/1,3F", "3D4,7/5,8E", "R2,C0,M0,S3..9,B4..5,NN"}};
    for (unsigned seed = 0; seed < 90; seed++) {
        unsigned dims = 1 + seed % 3;
        uint64_t draw = mix64(seed + GOLDEN_GAMMA), side = 1 + draw % 5,
                 corner = seed % 4 ? mix64(draw) >> (draw >> 58) : 0;
        int64_t cells[3 * 8];
        for (size_t i = 0; i < COUNT_OF(cells); i++) cells[i] = (int64_t)(mix64(draw + i) % side - corner);
        ndlife_world *world;
        assert_ok(*state, ndlife_world_new(*state, dims, rules[dims - 1][seed / 3 % 3], &world));
        assert_ok(*state, ndlife_world_add(world, cells, (draw >> 8) % 9));
        ndlife_world_set_generation(world, draw >> 1);
        assert_reads_back_and_free(*state, world, true, seed % 5 ? "" : ".GZ");
    }
}

static void extremes_read_back(void **state) {
    const int64_t corners[] = {INT64_MIN, INT64_MIN, INT64_MAX, INT64_MIN, INT64_MAX, INT64_MAX};
    assert_reads_back_and_free(*state, world_of(*state, corners, 3), false, "");
    assert_reads_back_and_free(*state, world_of(*state, corners, 0), true, "");
    assert_reads_back_and_free(*state, world_of(*state, corners + 4, 1), true, "");
}

static void a_file_changes_only_on_commit(void **state) {
    ndlife_world *world = glider(*state);
    ndlife_output *output;
    write_text("a.txt", "old");
    assert_ok(*state, ndlife_output_open(*state, "a.txt", NULL, 2, &output));
    assert_int_equal(count_files(), 1);
    assert_fails(*state, ndlife_output_commit(output), NDLIFE_BAD_INPUT, "nothing was written");
    assert_ok(*state, ndlife_output_write(output, world, NULL, NULL));
    assert_fails(*state, ndlife_output_write(output, world, NULL, NULL), NDLIFE_BAD_INPUT, "once");
    ndlife_output_free(output);
    assert_string_equal(text_of("a.txt"), "old");
    assert_int_equal(count_files(), 1);
    ndlife_world_free(world);
}

static void links_and_modes_are_kept(void **state) {
    ndlife_world *world = glider(*state);
    struct stat status;
    assert_false(mkdir("folder", 0700) || symlink("real", "folder/link") || symlink("folder/link", "a.txt"));
    assert_ok(*state, save(*state, world, "a.txt"));
    assert_false(chmod("folder/real", 0640));
    assert_ok(*state, save(*state, world, "a.txt"));
    assert_string_equal(text_of("folder/real"), GLIDER_LIST);
    assert_true(!lstat("a.txt", &status) && S_ISLNK(status.st_mode));
    assert_true(!lstat("folder/real", &status) && (status.st_mode & 0777) == 0640);
    ndlife_world_free(world);
}

static void a_pipe_is_written_in_place(void **state) {
    ndlife_world *world = glider(*state);
    char text[256] = "";
    assert_false(mkfifo("pipe", 0600));
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(*state, save(*state, world, "pipe"));
    assert_true(read(reader, text, sizeof text - 1) > 0);
    assert_string_equal(text, GLIDER_LIST);
    close(reader);
    ndlife_world_free(world);
}

static void what_cannot_be_written_is_refused(void **state) {
    ndlife_world *world = glider(*state);
    ndlife_output *output;
    assert_fails(*state, ndlife_output_open(*state, "a.cells", NULL, 1, &output), NDLIFE_BAD_INPUT,
                 "2 dimensions, not 1");
    assert_fails(*state, ndlife_output_open(*state, "a.txt", "doc", 2, &output), NDLIFE_BAD_INPUT, "unknown format");
    assert_fails(*state, save(*state, world, "a.doc"), NDLIFE_BAD_INPUT, "unknown extension '.doc'");
    assert_fails(*state, save(*state, world, "a.mcl.gz"), NDLIFE_BAD_INPUT, "MCell files cannot be written");
    assert_fails(*state, save(*state, world, "a.doc.gz"), NDLIFE_BAD_INPUT, "unknown extension '.doc'");
    assert_fails(*state, save(*state, world, "a.rle3"), NDLIFE_BAD_INPUT, "3 dimensions, not 2");
    assert_fails(*state, save(*state, world, "absent/a.txt"), NDLIFE_IO_FAILURE, "absent/a.txt: cannot write");
    assert_fails(*state, save(*state, world, "."), NDLIFE_IO_FAILURE, "directory");
    assert_fails(*state, save(*state, world, "/dev/full"), NDLIFE_IO_FAILURE, "No space left");
    ndlife_world_set_generation(world, UINT64_MAX);
    assert_fails(*state, save(*state, world, "a.txt"), NDLIFE_OUT_OF_RANGE, "generation");
    assert_int_equal(count_files(), 0);
    ndlife_world_free(world);
}

static void what_the_disk_cannot_hold_is_refused(void **state) {
    static struct destination destination;
    assert_ok(*state, destination_open(&destination, *state, "a.txt"));
    assert_fails(*state, destination_begin(&destination, UINT64_MAX), NDLIFE_IO_FAILURE, "but the disk has");
    destination_close(&destination);
    assert_int_equal(count_files(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_format_has_its_exact_text),
        scratch_test(rle_has_up_to_six_axes),
        scratch_test(pinned_axes_are_left_out),
        scratch_test(bytes_may_stay_with_the_caller),
        scratch_test(runs_join_across_strips_and_lines_wrap),
        scratch_test(losses_are_warned_of),
        scratch_test(soups_read_back),
        scratch_test(small_random_worlds_read_back),
        scratch_test(extremes_read_back),
        scratch_test(a_file_changes_only_on_commit),
        scratch_test(links_and_modes_are_kept),
        scratch_test(a_pipe_is_written_in_place),
        scratch_test(what_cannot_be_written_is_refused),
        scratch_test(what_the_disk_cannot_hold_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
