/* File names and drivers' strings stay text in JSON, CSV, tables, charts and messages. */
#include "base/context.h"
#include "support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ON_ODD_DRIVER "LD_PRELOAD='" ODD_DRIVER "' ASAN_OPTIONS=verify_asan_link_order=0 "
#define ODD_NAME "=Gerät?[2J??"

static void assert_holds_between(const char *path, const char *before, const char *text, const char *after) {
    char words[1024];
    snprintf(words, sizeof words, "%s%s%s", before, text, after);
    assert_holds(path, words);
}

static void bench_file(const char *name, const char *options) {
    char command[256];
    snprintf(command, sizeof command, "ndlife bench -g 1 -e cpu-hash --repeats 1 %s -- \"$NAME\"", options);
    assert_int_equal(setenv("NAME", name, 1), 0);
    write_text(name, "0 0\n");
    shell_run(command, 0);
}

static void file_names_in_every_form(void **state) {
    (void)state;
    /* A null pointer stands for the name itself. */
    static const struct {
        const char *name, *json, *csv, *plain;
    } cases[] = {
        {.name = "é 生命 🙂.txt"},
        {.name = "a=b+c-d@e"},
        {.name = "a\\b", .json = "a\\\\b"},
        {.name = "=1+1.txt", .csv = "'=1+1.txt"},
        {.name = "+1", .csv = "'+1"},
        {.name = "-1", .csv = "'-1"},
        {.name = "@A1", .csv = "'@A1"},
        {.name = " =1", .csv = "' =1"},
        {.name = "=SUM(1,2)", .csv = "\"'=SUM(1,2)\""},
        {.name = "a;=1", .csv = "\"a;=1\""},
        {"\ta", "\\u0009a", "\"'\ta\"", "?a"},
        {"\ra", "\\u000da", "\"'\ra\"", "?a"},
        {"a\nb", "a\\u000ab", "\"a\nb\"", "a?b"},
        {"\x1b[2J\a", "\\u001b[2J\\u0007", "?[2J?", "?[2J?"},
        {"c1\xc2\x9bm", "c1\\u009bm", "c1?m", "c1?m"},
        {"line\xe2\x80\xa8", "line\\u2028", "line?", "line?"},
        {"latin\xe9.txt", "latin\\ufffd.txt", "latin?.txt", "latin?.txt"},
        {"cut\xe2\x82", "cut\\ufffd\\ufffd", "cut??", "cut??"},
        {"overlong\xc0\xa2", "overlong\\ufffd\\ufffd", "overlong??", "overlong??"},
        {"half\xed\xa0\x80", "half\\ufffd\\ufffd\\ufffd", "half???", "half???"},
        {"far\xf4\x90\x80\x80", "far\\ufffd\\ufffd\\ufffd\\ufffd", "far????", "far????"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *name = cases[i].name, *plain = cases[i].plain ? cases[i].plain : name;
        bench_file(name, "--json");
        assert_holds_between("out", "\"workload\": \"", cases[i].json ? cases[i].json : name, "\", ");
        bench_file(name, "--csv");
        assert_holds_between("out", "\n", cases[i].csv ? cases[i].csv : name, ",2,B3/S23,");
        bench_file(name, "-o chart.svg");
        assert_holds_between("out", "\n", plain, ": B3/S23 in 2D");
        assert_holds_between("chart.svg", ">", plain, ": B3/S23 in 2D");
        shell_run("ndlife info -- \"$NAME\".missing", 2);
        assert_holds_between("err", "ndlife: ", plain, ".missing: ");
    }
}

static void a_long_path_is_whole(void **state) {
    (void)state;
    char path[512] = "", *end = path;
    while (end < path + 400) end = stpcpy(end, "./");
    stpcpy(end, "é.txt");
    bench_file(path, "--json");
    assert_holds_between("out", "\"workload\": \"", path, "\", ");
}

static void a_drivers_strings_in_every_command(void **state) {
    (void)state;
    shell_run(ON_ODD_DRIVER "ndlife devices", 0);
    assert_holds("out", "0  " ODD_NAME);
    assert_holds("out", "driver " ODD_NAME "\n");
    shell_run(ON_ODD_DRIVER "ndlife devices --json", 0);
    assert_holds("out", "\"name\": \"=Gerät\\u001b[2J\\u009b\\ufffd\", ");
    shell_run(ON_ODD_DRIVER "ndlife run data/glider.txt -g 1 -e cl-sort", 0);
    assert_holds("out", "cl-sort on " ODD_NAME "\n");
    assert_prints(ON_ODD_DRIVER "ndlife info data/glider.txt -e cl-sort --print device", ODD_NAME "\n");
    shell_run(ON_ODD_DRIVER "ndlife bench data/glider.txt -g 1 -e cl-sort --repeats 1 --csv", 0);
    assert_holds("out", ",cl-sort,'" ODD_NAME ",");
    shell_run(ON_ODD_DRIVER "ndlife bench data/glider.txt -g 1 -e cl-sort --repeats 1 -o chart.svg", 0);
    assert_holds("out", " " ODD_NAME " (");
    assert_holds("out", "driver " ODD_NAME ", ");
    assert_holds("chart.svg", ": " ODD_NAME "<");
    assert_complains(ON_ODD_DRIVER "ndlife selftest --device no-such", 1, "0: " ODD_NAME " (");
}

static void write_warning(void *path, const char *message) {
    write_text(path, message);
}

static void the_librarys_own_messages_hold_no_controls(void **state) {
    ndlife_world *world;
    assert_int_equal(ndlife_world_load(*state, "\x1b[é\xc2\x9b.rle", NULL, 0, NULL, &world), NDLIFE_BAD_INPUT);
    assert_non_null(strstr(ndlife_message(*state), "?[é?.rle: "));
    write_text("\x1b[é\xc2\x9b.rle", "x = 3, y = 3\n3o");
    ndlife_set_warning(*state, write_warning, "warning");
    assert_ok(*state, ndlife_world_load(*state, "\x1b[é\xc2\x9b.rle", NULL, 0, NULL, &world));
    ndlife_world_free(world);
    assert_holds("warning", "?[é?.rle:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(file_names_in_every_form),
        cli_test(a_long_path_is_whole),
        cli_test(a_drivers_strings_in_every_command),
        cli_test(the_librarys_own_messages_hold_no_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
