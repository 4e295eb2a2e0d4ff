/* A rule in a notation for 3D gets a warning on a flat world, wherever it comes from. */
#include "support/shell.h"

#include <string.h>

static void assert_warns(const char *command, const char *words) {
    shell_run(command, 0);
    assert_holds("err", "is in a notation for 3D, but the world has ");
    assert_holds("err", words);
    assert_int_equal(strcspn(text_of("err"), "\n") + 1, strlen(text_of("err")));
}

static void assert_is_quiet(const char *command) {
    shell_run(command, 0);
    assert_string_equal(text_of("err"), "");
}

static void on_a_flat_start(void **state) {
    (void)state;
    assert_warns("ndlife run --soup 16x16 -r 4555 -g 1", "rule '4555' is in a notation for 3D, but the world has 2 "
                                                         "dimensions; ask for 3, or write B5/S45 if 2 is meant");
    assert_warns("ndlife info data/glider.txt -r ' 5766'", "B6/S567");
    assert_warns("ndlife identify data/acorn.rle -r 5-7/6/2/M", "B6/S567");
    assert_warns("ndlife info --soup 16x16 -r 1/1,3/2/VN", "B13/S1V");
    assert_warns("ndlife info --soup 16 -r 1211", "has 1 dimension;");
    assert_warns("ndlife bench --sweep -r 4555 -g 1 -e cpu-hash --memory 1M --repeats 1", "B5/S45");
}

static void in_a_flat_file(void **state) {
    (void)state;
    write_text("flat.rle", "x = 3, y = 1, rule = 4555\n3o!\n");
    assert_warns("ndlife info flat.rle", "B5/S45");
    assert_warns("ndlife info flat.rle -r 5766", "B6/S567");
    assert_is_quiet("ndlife info flat.rle -d 3");
    assert_is_quiet("ndlife info flat.rle -r B5/S45");
}

static void and_not_on_ordinary_input(void **state) {
    (void)state;
    assert_is_quiet("ndlife info --soup 8x8x8 -r 4555");
    assert_is_quiet("ndlife info --soup 8x8 -d 3 -r 5-7/6/2/M");
    assert_is_quiet("ndlife info --soup 8x8 -d 4 -r 4555");
    assert_is_quiet("ndlife info data/bays-glider.txt -r 5766");
    assert_is_quiet("for r in B5/S45 45/5 2345/4 23/3/2 2333 3D4,5/5; do ndlife info --soup 8x8 -r $r || exit; done");
}

int main(void) {
    const struct CMUnitTest tests[] = {cli_test(on_a_flat_start), cli_test(in_a_flat_file),
                                       cli_test(and_not_on_ordinary_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
