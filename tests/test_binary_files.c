/* NumPy arrays and gzip, whole and damaged. */
#include "base/context.h"
#include "io/page_cache.h"
#include "support/patterns.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

struct array {
    const char *type, *order, *shape, *values;
    size_t size;
    const char *outcome;
};
#define BYTES(text) text, sizeof(text) - 1

static void write_npy(int version, const char *header, const char *values, size_t size) {
    FILE *file = fopen("in", "w");
    assert_non_null(file);
    fprintf(file, "\x93NUMPY%c%c%c%c", version, 0, (int)strlen(header), 0);
    if (version > 1) fwrite("\0\0", 1, 2, file);
    fputs(header, file);
    fwrite(values, 1, size, file);
    assert_int_equal(fclose(file), 0);
}

static void write_array(struct array array) {
    char header[200];
    snprintf(header, sizeof header, "{'descr': %s, 'fortran_order': %s, 'shape': (%s), }  \n", array.type, array.order,
             array.shape);
    write_npy(1, header, array.values, array.size);
}

static void arrays_are_read(void **state) {
    static const struct array arrays[] = {
        {"'|i1'", "False", "2, 3", BYTES("\1\2\3\4\5\xff"), "4 5 -1;1 2 3"},
        {"'|i1'", "True", "2, 3", BYTES("\1\2\3\4\5\xff"), "2 4 -1;1 3 5"},
        {"'|u1'", "False", "2,", BYTES("\1\xff"), "1;255"},
        {"'<i2'", "False", "1, 2", BYTES("\0\1\0\xff"), "256 -256"},
        {"'>i2'", "False", "1, 2", BYTES("\0\1\xff\0"), "1 -256"},
        {"'>u4'", "False", "1, 1", BYTES("\xff\0\0\1"), "4278190081"},
        {"'<i4'", "True", "1, 1", BYTES("\0\0\0\x80"), "-2147483648"},
        {"'>i8'", "False", "1, 1", BYTES("\x80\0\0\0\0\0\0\1"), "-9223372036854775807"},
        {"'<u8'", "False", "1, 1", BYTES("\2\0\0\0\0\0\0\1"), "72057594037927938"},
        {"'>f4'", "False", "1, 1", BYTES("\xc0\x40\0\0"), "-3"},
        {"'<f8'", "False", "1, 1", BYTES("\0\0\0\0\0\0\x28\x40"), "12"},
        {"'<i8'", "False", "0, 5", BYTES(""), ""},
        {"'|b1'", "False", "2, 3", BYTES("\0\1\0\0\0\1"), "1 0;2 1"},
        {"'|b1'", "True", "2, 3", BYTES("\0\1\0\0\0\1"), "0 1;2 1"},
        {"'|b1'", "False", "2, 1, 3", BYTES("\0\1\0\0\0\1"), "1 0 0;2 0 1"},
        {"'|b1'", "True", "3, 2, 1", BYTES("\0\1\0\0\0\1"), "0 0 1;0 1 2"},
        {"'|u1'", "False", "2, 1, 3", BYTES("\0\1\0\0\0\1"), "1 0 0;2 0 1"},
    };
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        write_array(arrays[i]);
        assert_loads_as(*state, arrays[i].outcome);
    }
    write_npy(2, "{\"shape\":(1L,2L),\"fortran_order\":False,\"descr\":\"i1\"}", BYTES("\3\4"));
    assert_loads_as(*state, "3 4");
}

static void columns_may_outgrow_a_batch(void **state) {
    enum { ROWS = 20000 };
    char values[3 * ROWS];
    for (size_t i = 0; i < sizeof values; i++) values[i] = (char)(10 * (i / ROWS) + (i % ROWS == ROWS - 7));
    write_array((struct array){"'|i1'", "True", "20000, 3", values, sizeof values, NULL});
    assert_loads_as(*state, "0 10 20;1 11 21");
    for (size_t i = 0; i < sizeof values; i++) values[i] = (char)(10 * (i % 3) + (i / 3 == ROWS - 7));
    write_array((struct array){"'|i1'", "False", "20000, 3", values, sizeof values, NULL});
    assert_loads_as(*state, "0 10 20;1 11 21");
}

static void grid_rows_may_outgrow_a_strip_and_a_batch(void **state) {
    enum { WIDTH = 10001 };
    char values[2 * WIDTH] = {[63] = 1, [64] = 1, [WIDTH - 1] = 1, [WIDTH] = 1, [16383] = 1, [16384] = 1};
    write_array((struct array){"'|b1'", "False", "2, 10001", values, sizeof values, NULL});
    assert_loads_as(*state, "63 0;64 0;10000 0;0 1;6382 1;6383 1");
}

static void only_a_huge_uncached_file_is_dropped_from_the_cache(void **state) {
    (void)state;
    enum { SIZE = 1 << 30 };
    int fd = open("in", O_RDWR | O_CREAT, 0600);
    assert_int_equal(ftruncate(fd, 1 << 20), 0);
    assert_int_equal(page_cache_for_reading(fd).policy, NO_ADVICE);
    assert_int_equal(ftruncate(fd, SIZE), 0);
    assert_int_equal(page_cache_for_reading(fd).policy, DROP_BEHIND);
    assert_int_equal(pwrite(fd, "x", 1, SIZE / 2), 1);
    assert_int_equal(page_cache_for_reading(fd).policy, NO_ADVICE);
    close(fd);
}

static void faulty_arrays_are_refused(void **state) {
    static const struct array arrays[] = {
        {"'|i1'", "False", "2, 2", BYTES("\1\2\3"), "ends after 3 of the 4 values"},
        {"'|i1'", "False", "1, 2", BYTES("\1\2\3"), "more data follows"},
        {"'|i1'", "False", "1, 13", BYTES(""), "13 columns"},
        {"'|i1'", "False", "1, 0", BYTES(""), "0 columns"},
        {"'|i1'", "False", "1, 1, 1", BYTES("\2"), "holds 2, but a grid has only 0 and 1"},
        {"'|i1'", "False", "", BYTES("\2"), "a single value"},
        {"'|i1'", "False", "-1, 2", BYTES(""), "damaged at '-1"},
        {"'|i1'", "Maybe", "1,", BYTES("\2"), "damaged at 'Maybe"},
        {"'|b1'", "False", "2,1,1,1,1,1,1,1,1,1,1,1,1", BYTES("\0\1"), "dimensions"},
        {"'|b1'", "False", "1000000000, 1000000000", BYTES("\1"), "ends after 1 of the 1000000000000000000"},
        {"'<i8'", "True", "1000000000000000000, 3", BYTES(""), "ends after 0 of"},
        {"'|b1'", "False", "4294967296, 4294967296", BYTES(""), "2^63 values"},
        {"'>u8'", "False", "1,", BYTES("\x80\0\0\0\0\0\0\0"), "9223372036854775808 does not fit"},
        {"'>f4'", "False", "1,", BYTES("\x3f\xc0\0\0"), "holds 1.5"},
        {"'>f4'", "False", "1,", BYTES("\x7f\xc0\0\0"), "holds nan"},
        {"'|O\x1b'", "False", "1,", BYTES(""), "type is '|O\\x1b'"},
        {"[('x', '<i8')]", "False", "1,", BYTES(""), "named fields"},
    };
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        write_array(arrays[i]);
        assert_refused(*state, "in", arrays[i].outcome);
    }
    write_npy(1, "{'descr': '|i1', 'shape': (1,)}", BYTES("\2"));
    assert_refused(*state, "in", "lacks one of");
    write_npy(4, "{}", BYTES(""));
    assert_refused(*state, "in", "version 4");
    write_bytes("in", BYTES("\x93NUMPY\2\0\xff\xff\xff\xff{"));
    assert_refused(*state, "in", "header is longer");
    write_text("in", "\x93NUMPY\1");
    assert_refused(*state, "in", "cut short");
}

static void the_caller_settles_an_array_of_bits(void **state) {
    static const char *const readings[][2] = {{"npy-grid", "1 0;0 1;1 1"}, {"npy-coords", "0 1;1 1"}};
    write_array((struct array){"'|i1'", "False", "2, 2", BYTES("\0\1\1\1"), NULL});
    assert_refused(*state, "in", "--input-format npy-grid or npy-coords");
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        ndlife_world *world;
        assert_ok(*state, ndlife_world_load(*state, "in", readings[i][0], 0, NULL, &world));
        assert_cells(*state, world, readings[i][1]);
        ndlife_world_free(world);
    }
}

/* Mode "a" adds a member. */
static void write_gzip(const char *mode, const void *bytes, size_t size) {
    gzFile file = gzopen("in", mode);
    assert_int_equal(gzwrite(file, bytes, (unsigned)size), size);
    assert_int_equal(gzclose(file), Z_OK);
}

static size_t read_back(char *bytes, size_t capacity) {
    FILE *file = fopen("in", "r");
    assert_non_null(file);
    size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    return size;
}

static void gzip_is_unpacked(void **state) {
    char bytes[256] = "";
    write_gzip("w", BYTES("\xff\xfe.\0#\0"));
    assert_loads_as(*state, "1 0");
    write_gzip("w", BYTES("1 2\n3"));
    write_gzip("a", BYTES(""));
    write_gzip("a", BYTES(" 4\n"));
    assert_loads_as(*state, "1 2;3 4");

    size_t size = read_back(bytes, sizeof bytes);
    write_bytes("in", bytes, sizeof bytes);
    assert_loads_as(*state, "1 2;3 4");
    write_gzip("w", bytes, size);
    assert_refused(*state, "in", "gzip inside gzip");
    memset(bytes + size, '5', 9);
    write_bytes("in", bytes, size + 9);
    assert_refused(*state, "in", "damaged");
}

static void every_damage_to_gzip_is_reported(void **state) {
    enum { HEADER_BYTES = 10 }; /* which no checksum covers */
    char bytes[256];
    write_gzip("w", BYTES("x = 3, y = 3\nbo$2bo$3o!\n"));
    size_t size = read_back(bytes, sizeof bytes);
    for (size_t at = 2; at < size; at++) {
        write_bytes("in", bytes, at);
        assert_refused(*state, "in", "cut short");
        if (at < HEADER_BYTES) continue;
        bytes[at] ^= 1;
        write_bytes("in", bytes, size);
        assert_refused(*state, "in", "in: the gzip data");
        bytes[at] ^= 1;
    }
}

static void the_checksum_is_read_beyond_the_pattern(void **state) {
    static char bytes[4 << 20] = "o!";
    memset(bytes + 2, '\n', sizeof bytes - 2);
    write_gzip("w1", bytes, sizeof bytes);
    assert_loads_as(*state, "0 0");
    size_t size = read_back(bytes, sizeof bytes);
    bytes[size - 5] ^= 1;
    write_bytes("in", bytes, size);
    assert_refused(*state, "in", "damaged (incorrect data check)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(arrays_are_read),
        scratch_test(columns_may_outgrow_a_batch),
        scratch_test(grid_rows_may_outgrow_a_strip_and_a_batch),
        scratch_test(only_a_huge_uncached_file_is_dropped_from_the_cache),
        scratch_test(faulty_arrays_are_refused),
        scratch_test(the_caller_settles_an_array_of_bits),
        scratch_test(gzip_is_unpacked),
        scratch_test(every_damage_to_gzip_is_reported),
        scratch_test(the_checksum_is_read_beyond_the_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
