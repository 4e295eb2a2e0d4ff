/* --trace, and the charts of bench. */
#include "support/shell.h"

#include <string.h>

#define GLIDER_ROWS "generation,population,min_x,max_x,min_y,max_y\n0,5,0,2,0,2\n4,5,1,3,1,3\n8,5,2,4,2,4\n"
#define R_PENTOMINO "ndlife run data/r-pentomino.rle --print generation "

static void rows_come_every_so_often_and_at_the_end(void **state) {
    (void)state;
    shell_run("ndlife run data/glider.txt -g 9 --every 4 --trace a.csv", 0);
    assert_string_equal(text_of("a.csv"), GLIDER_ROWS "9,5,2,4,3,5\n");
    assert_prints("ndlife run data/glider.txt -g 8 --every 4 --trace -", GLIDER_ROWS);
    assert_holds("err", "population  5");
    assert_prints("ndlife run data/glider.txt -d 3 -g 6 --trace - | cut -d, -f2 | xargs",
                  "population 5 11 21 38 58 101 112\n");
    assert_prints("echo '#' | ndlife run - -g 2 --trace - | tail -n +2", "0,1,0,0,0,0\n1,0,,,,\n2,0,,,,\n");
    assert_prints("echo '#' | ndlife run - -g 1000000000000 --trace - | tail -n +3", "1,0,,,,\n1000000000000,0,,,,\n");
}

static void a_resumed_trace_is_that_of_an_unbroken_run(void **state) {
    (void)state;
    for (int is_plot = 0; is_plot < 2; is_plot++) {
        write_text("kind", is_plot ? "svg" : "csv");
        assert_prints("k=$(cat kind); rm -f *.ndl; " R_PENTOMINO "-g 90 --every 10 --trace whole.$k && " R_PENTOMINO
                      "-g 40 --every 10 --trace parts.$k --checkpoint a.ndl && cp a.ndl early.ndl && " R_PENTOMINO
                      "-g 90 --every 10 --trace parts.$k --checkpoint a.ndl --resume && cmp whole.$k parts.$k",
                      "90\n40\n90\n");
        /* As after a kill: the rows have run ahead of the checkpoint, and the last is torn. */
        shell_run("k=$(cat kind); printf 10 >> parts.$k; cp early.ndl a.ndl; " R_PENTOMINO
                  "-g 90 --every 10 --trace parts.$k --checkpoint a.ndl --resume && cmp whole.$k parts.$k",
                  0);
    }
    shell_run(R_PENTOMINO "-g 43 --checkpoint late.ndl", 0);
    shell_run("ndlife run late.ndl --until 90 --every 10 --trace parts.csv --checkpoint late.ndl", 0);
    shell_run("cmp whole.csv parts.csv", 0);
}

#define MEASURED R_PENTOMINO "--every 10 --measure births,density --box x=0: --trace $n.csv --trace $n.svg "

static void other_measures_follow_the_usual_columns(void **state) {
    (void)state;
    assert_prints("printf '###' | ndlife run - -g 3 --every 2 --measure deaths,births,density --box y=1 --trace -",
                  "generation,population,min_x,max_x,min_y,max_y,density,births,deaths,box_population\n"
                  "0,3,0,2,0,0,1,,,0\n2,3,0,2,0,0,1,2,2,0\n3,3,1,1,-1,1,1,2,2,1\n");
    assert_prints("echo '#' | ndlife run - -g 1e12 --measure deaths --trace - | tail -n +3",
                  "1,0,,,,,1\n1000000000000,0,,,,,0\n");
    shell_run("n=whole; " MEASURED "-g 90 && n=parts && " MEASURED "-g 40 --checkpoint a.ndl && " MEASURED
              "-g 90 --checkpoint a.ndl --resume && cmp whole.csv parts.csv && cmp whole.svg parts.svg",
              0);
    assert_prints("grep -c '<polyline' whole.svg", "3\n");
    assert_complains(R_PENTOMINO "-g 99 --checkpoint a.ndl --resume --trace parts.svg", 2, "is no trace of this run");
    assert_complains(R_PENTOMINO "-g 9 --trace a.csv --measure mass", 2, "density, births and deaths");
}

static void a_log_log_plot_keeps_its_early_points(void **state) {
    (void)state;
    /* Densities of 0.05 from generation 1 to 100, on axes from 1 to 100 and from 0.01 to 0.1. */
    shell_run("ndlife run data/glider.txt -r B3/S23:T10 -g 100 --measure density --plot-scale log-log --trace a.svg",
              0);
    assert_prints(
        "grep -o 'points=\"[^ ]*' a.svg; sed -n 's/.*>\\(.*\\)<.text>/\\1/p' a.svg | tail -n +3 | paste -s -d '|'",
        "points=\"96.0,164.7\n1|10|100|generation (log scale)|0.01|0.1|density (log scale)\n");
    shell_run(R_PENTOMINO "-g 9000 --plot-scale log-log --trace a.svg", 0);
    assert_prints("grep -c '^[0-9][0-9]\\?,' a.svg", "100\n");
}

static void a_killed_run_leaves_no_gap_in_its_plot(void **state) {
    (void)state;
    shell_run(R_PENTOMINO "-g 1000000000 --trace parts.svg --checkpoint a.ndl --checkpoint-every 0.05 & "
                          "while [ ! -e a.ndl ] && kill -0 $!; do sleep 0.01; done; kill -KILL $!; wait; "
                          "cp parts.svg killed.svg; "
                          "g=$(($(ndlife info a.ndl --print generation) + 5)); " R_PENTOMINO
                          "-g $g --trace parts.svg --checkpoint a.ndl --resume && " R_PENTOMINO
                          "-g $g --trace whole.svg && cmp whole.svg parts.svg",
              0);
    /* The rows were inside the document, and were there before they were drawn. */
    assert_prints("sed -n '/<metadata>/,$p' killed.svg | grep -v '^[0-9]*,[0-9]*$'; grep -x 1,6 killed.svg",
                  "<metadata>\ngeneration,population\n</metadata>\n</svg>\n1,6\n");
}

/* Version 0.1.0 wrote this plot, and was killed between two drawings. Rows 0 to 20 are in its <metadata>, and the rest
 * in comments after the document. */
static void a_plot_from_version_0_1_resumes(void **state) {
    (void)state;
    shell_run("cp '" SOURCE_DIR "/tests/data/version-0.1-plot.svg' parts.svg && chmod u+w parts.svg && " R_PENTOMINO
              "-g 40 --checkpoint a.ndl && " R_PENTOMINO
              "-g 90 --trace parts.svg --checkpoint a.ndl --resume && " R_PENTOMINO
              "-g 90 --trace whole.svg && cmp whole.svg parts.svg",
              0);
}

/* The limit on file size lets the first drawing through, and then cuts a row short. */
static void a_plot_that_cannot_grow_stays_well_formed(void **state) {
    (void)state;
    shell_run("ulimit -f 8; " R_PENTOMINO "-g 100000 --trace a.svg --checkpoint a.ndl", 1);
    assert_holds("err", "a.svg: cannot write");
    assert_prints("grep -x 1,6 a.svg; tail -n 3 a.svg | sed 's/^[0-9]*,[0-9]*$/row/'",
                  "1,6\nrow\n</metadata>\n</svg>\n");
}

static void a_trace_destroys_nothing(void **state) {
    (void)state;
    write_text("in.csv", "1,2\n");
    assert_complains("ndlife run in.csv -g 1 --trace ./in.csv", 2, "both the trace and the input");
    assert_complains("ndlife run in.csv -g 1 --trace a.csv -o a.csv", 2, "both the trace and an output");
    assert_complains("ndlife run in.csv -g 1 --trace - -o -", 2, "both the trace and an output");
    assert_complains("ndlife run in.csv -g 1 --trace a --checkpoint a", 2, "both the trace and the checkpoint");
    assert_complains("ndlife run in.csv -g 1 --trace ./new.csv -o new.csv", 2, "both the trace and an output");
    assert_complains("ndlife run in.csv -g 1 --trace new --checkpoint $PWD/new", 2, "the trace and the checkpoint");
    shell_run("mkdir other && ndlife run in.csv -g 1 --trace other/new.csv -o new.csv", 0);
    assert_complains("ndlife run in.csv -g 1 --trace a.png", 2, "a trace is .csv, or .svg");
    assert_complains("ndlife run in.csv -g 1 --trace a.csv --every 0", 2, "--every takes a whole number from 1");
    assert_complains("ndlife run in.csv -g 1 --trace none/a.csv", 1, "none/a.csv: cannot write");
    assert_complains("ndlife run in.csv -g 1 --trace none/a.svg", 1, "none/a.svg");
    assert_complains("ndlife run in.csv -g 1 --trace /dev/full", 1, "No space left");
    shell_run(R_PENTOMINO "-g 5 --checkpoint a.ndl", 0);
    assert_complains(R_PENTOMINO "-g 9 --checkpoint a.ndl --resume --trace in.csv", 2, "is no trace of this run");
    assert_string_equal(text_of("in.csv"), "1,2\n");
    write_text("other.svg", "<svg/>\n");
    assert_complains(R_PENTOMINO "-g 9 --checkpoint a.ndl --resume --trace other.svg", 2, "is no trace of this run");
    assert_string_equal(text_of("other.svg"), "<svg/>\n");
}

static void a_plot_puts_points_on_its_axes(void **state) {
    (void)state;
    /* 3, 4 and 4 cells, on axes from 0 to 2 (96 to 724) and from 0 to 4 (380 to 72). */
    shell_run("printf '##\\n#.' | ndlife run - -g 2 --trace a.svg", 0);
    assert_prints("grep -o 'points=.*' a.svg", "points=\"96.0,149.0 410.0,72.0 724.0,72.0\"/>\n");
    assert_prints("sed -n 's/.*>\\(.*\\)<.text>/\\1/p' a.svg | paste -s -d '|'",
                  "Population of standard input|B3/S23 in 2D|0|1|2|generation|0|1|2|3|4|live cells\n");
}

static void a_long_plot_stays_small_and_keeps_its_peak(void **state) {
    (void)state;
    shell_run(R_PENTOMINO "-g 20000 --trace a.svg", 0);
    assert_prints("grep -x -e 0,5 -e 821,319 -e 20000,116 a.svg; [ $(wc -l < a.svg) -lt 9000 ]",
                  "0,5\n821,319\n20000,116\n");
}

static void names_stay_text(void **state) {
    (void)state;
    write_text("<a>&\"\xc3\xa9\xff\x01", "###\n");
    shell_run("ndlife run '<a>'* -g 2 --trace a.svg && ndlife bench '<a>'* -g 2 -e cpu-hash -o b.svg", 0);
    assert_prints("grep -ac '&#60;a&#62;&#38;&#34;\xc3\xa9[?][?]' a.svg b.svg", "a.svg:1\nb.svg:1\n");
}

static void bench_draws_bars_and_the_sweep(void **state) {
    (void)state;
    shell_run("ndlife bench data/glider.txt -r R2,C2,S1,B2 -g 2 -e cpu-hash,cpu-tile -o a.svg", 0);
    assert_prints("grep -c '<rect x=' a.svg; grep -c '>refused<' a.svg", "1\n1\n");
    assert_complains("ndlife bench -o a.png", 2, "ends in .svg");
    assert_complains("ndlife bench -o none/a.svg", 1, "none/a.svg");
    shell_run("ndlife bench --sweep -g 1 -e cpu-hash,cpu-tile --memory 8M --repeats 1 -o b.svg", 0);
    assert_prints("grep -c '<polyline.*points=\"[0-9.,]* [0-9]' b.svg", "2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(rows_come_every_so_often_and_at_the_end),
        cli_test(a_resumed_trace_is_that_of_an_unbroken_run),
        cli_test(other_measures_follow_the_usual_columns),
        cli_test(a_log_log_plot_keeps_its_early_points),
        cli_test(a_killed_run_leaves_no_gap_in_its_plot),
        cli_test(a_plot_from_version_0_1_resumes),
        cli_test(a_plot_that_cannot_grow_stays_well_formed),
        cli_test(a_trace_destroys_nothing),
        cli_test(a_plot_puts_points_on_its_axes),
        cli_test(a_long_plot_stays_small_and_keeps_its_peak),
        cli_test(names_stay_text),
        cli_test(bench_draws_bars_and_the_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
