/* The limits of exports. tests/python/test_exports.py reads their contents back. */
#include "support/patterns.h"
#include "support/shell.h"
#include "util/macros.h"

#include <stdio.h>

static void what_cannot_fit_is_refused_before_the_run(void **state) {
    (void)state;
    write_text("near", "0 0 0\n100000 100000 100000\n");
    write_text("far", "0 0 0\n0 9007199254740992 0\n");
    static const char *const cases[][2] = {
        {"near -o a.vti", "each of 100001 x 100001 x 100001 positions"},
        {"near -o - --format npy-grid.gz", "the limit is 1 TiB"},
        {"far -o a.vox", "2^31 cells a side, and y runs from 0 to 9007199254740992"},
        {"far -o a.obj", "2^53 cells a side"},
        {"data/glider.txt -r B3/S23:T2000000 -o a.npy --format npy-grid", "each of 2000000 x 2000000 positions"},
        {"data/glider.txt --window x=0:2000000000 -o a.vti", "2^30 cells a side"},
        {"data/glider.txt -d 4 -o a.vox", "up to 3 dimensions, not 4"},
        {"data/glider.txt -d 5 --window w=0 -o a.obj", "up to 3 dimensions, not 4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256];
        snprintf(command, sizeof command, "ndlife run %s -g 1000000000000 --trace t.csv", cases[i][0]);
        assert_complains(command, 2, cases[i][1]);
    }
    assert_int_equal(count_files(), STANDING_FILES + 2);
    assert_prints("ndlife info near -o a.vox -o a.obj --print dims; grep -c '^f' a.obj", "3\n12\n");
    assert_prints("ndlife info far --window y=:9 -o a.vti --print dims", "3\n");
    assert_complains("ndlife info a.vox", 2, "a MagicaVoxel file");
    assert_complains("ndlife info a.vti", 2, "an XML file");
}

static void the_format_goes_to_the_output_that_it_suits(void **state) {
    (void)state;
    assert_prints("ndlife info data/glider.txt --format npy-grid -o a.npy -o a.vti -o b --print dims 2>&1;"
                  "cmp a.npy b && wc -c <b",
                  "2\n137\n");
}

static uint64_t bytes_to_write(ndlife_context *context, const char *path, uint64_t layers) {
    ndlife_world *world;
    uint64_t population;
    assert_ok(context, ndlife_world_new(context, 3, NULL, &world) ||
                           ndlife_world_add_soup(world, (uint64_t[]){48, 48, layers}, 3, 1, 1, 1, 0, NULL, NULL) ||
                           ndlife_world_population(world, &population));
    ndlife_take_peak_memory(context);
    uint64_t before = ndlife_take_peak_memory(context);
    assert_ok(context, save(context, world, path));
    uint64_t added = ndlife_take_peak_memory(context) - before;
    ndlife_world_free(world);
    return added;
}

static void only_a_vox_file_is_held_in_memory(void **state) {
    enum { LAYERS = 40, ADDED_CELLS = 9 * LAYERS * 48 * 48 };
    static const struct {
        const char *path;
        double bytes_a_cell;
    } exports[] = {{"a.vti", 0.5}, {"a.obj", 0.5}, {"a.vox", 5}};
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        double few = (double)bytes_to_write(*state, exports[i].path, LAYERS);
        double many = (double)bytes_to_write(*state, exports[i].path, UINT64_C(10) * LAYERS);
        assert_true(many - few < exports[i].bytes_a_cell * ADDED_CELLS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(what_cannot_fit_is_refused_before_the_run),
        cli_test(the_format_goes_to_the_output_that_it_suits),
        scratch_test(only_a_vox_file_is_held_in_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
