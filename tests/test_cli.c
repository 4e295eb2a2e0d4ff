/* The ndlife program, driven through a shell as its users drive it. */
#include "support/shell.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ENDLESS_RUN "exec ndlife run data/gosper-gun.rle -g 1000000000000 -e cpu -o a.txt"
#define NO_PLATFORM "mkdir -p none; OCL_ICD_VENDORS=$PWD/none OCL_ICD_FILENAMES= "

static void the_summary_reads_plainly(void **state) {
    (void)state;
    shell_run("ndlife run data/glider.txt --dims 4 -g 6", 0);
    assert_holds("out", "population  848\ngeneration  6\n");
    assert_holds("out", "born on 3; survives on 2, 3; 80 neighbours");
    assert_string_equal(text_of("err"), "");
}

static void json_has_every_field(void **state) {
    (void)state;
    shell_run("ndlife run data/glider.txt -g 4 -e cpu-hash --json", 0);
    assert_holds("out", "{\"dims\": 2, \"rule\": \"B3/S23\", \"generation\": 4, \"population\": 5, \"digest\": \"");
    assert_holds("out", "\"min\": [1, 1], \"max\": [3, 3], \"engine\": \"cpu-hash\", \"device\": \"");
    assert_holds("out", "\"device_type\": \"cpu\", \"seconds\": ");
    assert_holds("out", ", \"setup_seconds\": ");
    shell_run("echo '#' | ndlife run - -g 18446744073709551615 --json", 0);
    assert_holds("out", "\"population\": 0, \"digest\": \"0000000000000000\", \"min\": null, \"max\": null");
    shell_run("for field in $(ndlife info --help | sed -n '/^Fields/{n;s/,//g;p}'); do "
              "ndlife info data/glider.txt --print $field; done | grep -c .",
              0);
    assert_string_equal(text_of("out"), "17\n");
    assert_prints("ndlife --version --json", "{\"version\": \"" NDLIFE_VERSION "\"}\n");
}

static void a_run_can_be_profiled(void **state) {
    (void)state;
    shell_run("ndlife run data/glider.txt -g 4 -e cl-sort --profile", 0);
    assert_holds("out", "\n    emit ");
    assert_holds("out", "\n    the whole run uploaded ");
    /* Writing the cells out is counted, although it comes after the stepping. */
    shell_run("bytes() { f=$1; shift; ndlife run --soup 64x64 -g 1 -e cl-sort --profile --print profile \"$@\" | "
              "sed \"s/.*\\\"${f}_bytes\\\": \\([0-9]*\\).*/\\1/\"; }; "
              "test $(bytes uploaded) -gt 0 && test $(bytes downloaded -o a.txt) -gt $(bytes downloaded)",
              0);
    shell_run("ndlife run data/glider.txt -g 4 -e cpu --profile --json", 0);
    assert_holds("out", ", \"profile\": null}");
}

static void a_rule_may_give_the_dimension_or_a_warning(void **state) {
    (void)state;
    assert_prints("ndlife info --soup 8x8 -r 3D5..7/6 --print dims", "3\n");
    assert_prints("ndlife info --soup 8x8 -d 4 -r 3D5..7/6 --print dims", "4\n");
    assert_prints("ndlife info --soup 8x8x8 -r B12/S13 --print rule", "B12/S13\n");
    assert_holds("err", "warning: rule 'B12/S13': each digit is one count");
}

static void the_samples_do_what_they_say(void **state) {
    (void)state;
    assert_prints("ndlife run data/r-pentomino.rle -g 1103 --print population", "116\n");
    assert_prints("ndlife run data/acorn.rle -g 5206 --print population", "633\n");
    assert_prints("ndlife run data/gosper-gun.rle -g 60 --print population", "46\n");
    assert_prints("ndlife run data/bays-glider.txt -g 40 --print min", "[0, 10, 10]\n");
}

static void soups_follow_their_definition(void **state) {
    (void)state;
    assert_prints("ndlife run --soup 8x8 -d 4 --seed 17 -g 6 --threads 1 --memory 0.5G --print digest",
                  "1933bf7eaf541ced\n");
    assert_prints("ndlife info --soup 2x3 --density 1 --copies 4 --spread 1000000 --print population", "24\n");
}

static void a_run_continues_from_its_output(void **state) {
    (void)state;
    shell_run(
        "ndlife run data/acorn.rle -r b36s23 -g 50 -o whole.txt && ndlife run data/acorn.rle -r 23/36 -g 20 -o a.rle "
        "&& "
        "ndlife run a.rle -g 10 -o a.rle && ndlife convert a.rle - | ndlife run - --until 50 -o a.txt -o b.txt && "
        "cmp a.txt whole.txt && cmp b.txt whole.txt",
        0);
    assert_holds("a.txt", "# ndlife dims=2 rule=B36/S23 generation=50\n");
    assert_complains("ndlife run a.txt --until 49", 2, "before the input's generation, 50");
}

static void a_window_cuts_only_the_outputs(void **state) {
    (void)state;
    assert_prints("ndlife info data/glider.txt -d 5 -o - --format csv --window x=1:,y=:1,x4=0 --print population",
                  "x,y,z,w,x4\n1,0,0,0,0\n2,1,0,0,0\n");
    assert_string_equal(text_of("err"), "5\n");
    assert_prints("echo first; ndlife convert data/glider.txt /dev/stdout --format csv --window y=0",
                  "first\nx,y\n1,0\n");
}

static void counts_take_exponents(void **state) {
    (void)state;
    static const char *const examples[][2] = {{"1e3", "1000"},
                                              {"2.50E+2", "250"},
                                              {"2^40", "1099511627776"},
                                              {"3^40", "12157665459056928801"},
                                              {"1.8446744073709551615e19", "18446744073709551615"},
                                              {"1^9999999999999", "1"},
                                              {"0e99", "0"}};
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        char command[128], expected[32];
        snprintf(command, sizeof command, "echo 0 0 | ndlife run - -g %s --print generation", examples[i][0]);
        snprintf(expected, sizeof expected, "%s\n", examples[i][1]);
        assert_prints(command, expected);
    }
    assert_prints("ndlife info --soup 1e1x2^3 --density 1 --memory 2^30 --print population", "80\n");
    assert_prints("printf '%s\\n' -5 -4 10 11 | ndlife convert - - --format csv --window x=-2^2:1e1 2>/dev/null",
                  "x\n-4\n10\n");
}

static void the_help_and_messages_list_the_same_formats(void **state) {
    (void)state;
    shell_run("ndlife --help | tr -s ' \\n' ' ' >help && for option in '-o - --format' --input-format; do "
              "list=$(ndlife info data/glider.txt $option doc 2>&1 | sed -n 's/.*use one of //p') && "
              "grep -qF \"format NAME $list (\" help || exit 1; done",
              0);
}

static void bad_usage_gets_one_line(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"", "no command"},
        {"walk", "unknown command 'walk'"},
        {"run data/glider.txt", "needs -g"},
        {"run data/glider.txt -g", "--generations needs a value"},
        {"run data/glider.txt -g -1", "not '-1'"},
        {"run data/glider.txt -g 1.25e1", "not '1.25e1'"},
        {"run data/glider.txt -g 1.000", "not '1.000'"},
        {"run data/glider.txt -g 1e-3", "not '1e-3'"},
        {"run data/glider.txt -g 2e19", "not '2e19'"},
        {"run data/glider.txt -g 2^64", "not '2^64'"},
        {"run data/glider.txt -g 2^", "not '2^'"},
        {"info data/glider.txt --window x=2^63", "--window takes"},
        {"run data/glider.txt -g 18446744073709551616", "whole number"},
        {"run data/glider.txt -g 1 --until 1", "not both"},
        {"run -g 1", "no input"},
        {"info absent.rle", "absent.rle: cannot open"},
        {"info -", "standard input: no cells"},
        {"info 'two\nlines'", "two?lines"},
        {"info data/glider.txt extra", "unexpected argument 'extra'"},
        {"info data/glider.txt -g 1", "info does not take --generations"},
        {"info data/glider.txt --fast", "option '--fast'"},
        {"info data/glider.txt -Z", "option '-Z'"},
        {"info data/glider.txt --json=1", "takes no value"},
        {"info data/glider.txt -d 1", "2 dimensions"},
        {"info data/glider.txt -d 13 -e cpu-hash", "1 to 12"},
        {"info data/glider.txt -d 65", "1 to 64"},
        {"info data/glider.txt -r B0/S", "B0"},
        {"info data/glider.txt -e warp", "unknown engine"},
        {"info data/glider.txt --kernel-shape round", "round"},
        {"info data/glider.txt --threads 0", "--threads"},
        {"info data/glider.txt --memory 5X", "--memory"},
        {"info data/glider.txt --print size", "--print takes one of dims"},
        {"info data/glider.txt --seed 2", "--seed needs --soup"},
        {"info data/glider.txt --soup 2x2", "not both"},
        {"info data/glider.txt -o a.txt --window z=0", "axis z"},
        {"info data/glider.txt -o a.txt --window x=2:1", "low to high"},
        {"info data/glider.txt -o a.txt --window x=0:99999999999999999999", "--window"},
        {"info data/glider.txt -o a.txt -o b.lif -d 3", "holds 2 dimensions"},
        {"info --soup 8x0", "--soup"},
        {"info --soup 8x8x8 -d 2", "3 dimensions"},
        {"info --soup 8x8 --density nan", "--density"},
        {"info --soup 9999999x9999999", "--copies"},
        {"convert data/glider.txt", "two paths"},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        char command[256];
        snprintf(command, sizeof command, "ndlife %s", examples[i][0]);
        assert_complains(command, 2, examples[i][1]);
    }
    assert_int_equal(count_files(), STANDING_FILES);
}

static void the_examples_in_the_help_run(void **state) {
    (void)state;
    /* A server would run for ever. */
    shell_run("ndlife --help | sed -n '/^Examples/,/^$/p' | grep ndlife | grep -Ev 'opencl|ndlife view' > examples && "
              "sh -e examples",
              0);
    assert_holds("out", "848");
    shell_run("ndlife convert --help", 0);
    assert_holds("out", "--window");
    assert_null(strstr(text_of("out"), "--until"));
}

static void failures_leave_files_as_they_were(void **state) {
    (void)state;
    write_text("a.txt", "old");
    assert_complains("ndlife info data/glider.txt -o a.txt -o /dev/full", 1, "/dev/full: cannot write: No space");
    assert_complains("ulimit -f 1; ndlife info --soup 64x64 -o a.txt", 1, "a.txt: cannot write: File too large");
    assert_complains(ENDLESS_RUN " -o absent/b.txt", 1, "absent/b.txt");
    assert_complains("ndlife run --soup 8x8 -d 12 -g 9 -e cpu --memory 16M -o a.txt", 1, "last finished generation");
    assert_complains("printf '#CXRLE Pos=9223372036854775800,0\\nbo$2bo$3o!' | ndlife run - -g 99 -o a.txt", 1,
                     "last finished generation");
    assert_string_equal(text_of("a.txt"), "old");
    assert_int_equal(count_files(), STANDING_FILES + 1);
    assert_complains("ndlife info data/glider.txt >/dev/full", 1, "standard output: cannot write");
    assert_complains("ndlife --help >&-", 1, "standard output: cannot write");
}

static void a_closed_pipe_ends_quietly(void **state) {
    (void)state;
    int ends[2];
    assert_false(pipe2(ends, O_CLOEXEC) || close(ends[0]));
    assert_exits(shell_start("ndlife info data/glider.txt", STDOUT_FILENO, ends[1]), 128 + SIGPIPE);
    assert_string_equal(text_of("err"), "");
    assert_exits(shell_start("ndlife info data/glider.txt -o - -o a.txt", STDOUT_FILENO, ends[1]), 128 + SIGPIPE);
    assert_string_equal(text_of("err"), "");
    assert_holds("a.txt", "2 2\n");
    close(ends[1]);
}

static void interrupt(pid_t child, int signal_number) {
    assert_false(kill(child, signal_number));
    assert_exits(child, 128 + signal_number);
    assert_int_equal(count_files(), STANDING_FILES);
}

static void a_terminal_shows_progress_until_interrupted(void **state) {
    (void)state;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_false(terminal < 0 || grantpt(terminal) || unlockpt(terminal));
    int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    pid_t child = shell_start(ENDLESS_RUN, STDERR_FILENO, screen);
    close(screen);
    char text[4096] = "";
    for (size_t used = 0; !strstr(text, "gen/s") && used < sizeof text - 1; used++)
        if (read(terminal, text + used, 1) != 1) break;
    interrupt(child, SIGINT);
    for (size_t used = strlen(text); used < sizeof text - 1 && read(terminal, text + used, 1) == 1;) used++;
    close(terminal);
    assert_non_null(strstr(text, "--checkpoint PATH can be resumed"));
    assert_non_null(strstr(text, "%  generation "));
    assert_non_null(strstr(text, "  population "));
}

static void a_signal_ends_a_wait_on_a_pipe(void **state) {
    (void)state;
    static char blank_lines[1 << 18]; /* more than a pipe holds, so the program is reading once they are written */
    memset(blank_lines, '\n', sizeof blank_lines);
    int ends[2];
    assert_false(pipe2(ends, O_CLOEXEC));
    pid_t child = shell_start("exec ndlife run - -g 1 -o a.txt", STDIN_FILENO, ends[0]);
    assert_int_equal(write(ends[1], blank_lines, sizeof blank_lines), sizeof blank_lines);
    interrupt(child, SIGTERM);
    assert_false(close(ends[0]) || close(ends[1]) || pipe2(ends, O_CLOEXEC));

    child = shell_start("exec ndlife info --soup 512x512 -o a.txt -o -", STDOUT_FILENO, ends[1]);
    close(ends[1]);
    assert_int_equal(read(ends[0], blank_lines, 1), 1);
    interrupt(child, SIGINT);
    close(ends[0]);
}

static void it_works_without_opencl(void **state) {
    (void)state;
    assert_prints(NO_PLATFORM "ndlife run data/glider.txt -d 3 -g 6 --print population", "112\n");
    assert_prints(NO_PLATFORM "ndlife devices --json", "{\"count\": 0, \"devices\": []}\n");
    assert_complains(NO_PLATFORM "ndlife run data/glider.txt -g 1 -e cl-sort", 1, "pocl-opencl-icd");
}

static void flags_win_over_the_environment(void **state) {
    (void)state;
    shell_run("NDLIFE_DEVICE=imaginary ndlife run data/glider.txt -g 1 || exit 9", 9);
    assert_holds("err", "imaginary");
    assert_prints("NDLIFE_DEVICE=imaginary ndlife run data/glider.txt -g 1 -e cpu-hash --print engine", "cpu-hash\n");
    assert_prints("NDLIFE_DEVICE=imaginary ndlife run data/glider.txt -g 1 -e fold --print engine", "fold\n");
    assert_complains("NDLIFE_KERNEL_SHAPE=round ndlife info data/glider.txt", 2, "round");
    assert_prints("NDLIFE_KERNEL_SHAPE=round ndlife info data/glider.txt --kernel-shape cpu --print dims", "2\n");
}

static void opencl_works_with_an_unwritable_home(void **state) {
    (void)state;
    shell_run("ndlife devices --json", 0);
    assert_holds("out", "\"devices\": [{\"index\": 0, \"name\": \"");
    assert_prints("unset XDG_CACHE_HOME POCL_CACHE_DIR; HOME=/dev/null TMPDIR=$PWD NDLIFE_DEVICE=imaginary "
                  "ndlife run data/glider.txt -d 3 -g 6 -e cl-sort --device 0 --print population",
                  "112\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(the_summary_reads_plainly),
        cli_test(json_has_every_field),
        cli_test(a_run_can_be_profiled),
        cli_test(a_rule_may_give_the_dimension_or_a_warning),
        cli_test(the_samples_do_what_they_say),
        cli_test(soups_follow_their_definition),
        cli_test(a_run_continues_from_its_output),
        cli_test(a_window_cuts_only_the_outputs),
        cli_test(bad_usage_gets_one_line),
        cli_test(counts_take_exponents),
        cli_test(the_help_and_messages_list_the_same_formats),
        cli_test(the_examples_in_the_help_run),
        cli_test(failures_leave_files_as_they_were),
        cli_test(a_closed_pipe_ends_quietly),
        cli_test(a_terminal_shows_progress_until_interrupted),
        cli_test(a_signal_ends_a_wait_on_a_pipe),
        cli_test(it_works_without_opencl),
        cli_test(flags_win_over_the_environment),
        cli_test(opencl_works_with_an_unwritable_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
