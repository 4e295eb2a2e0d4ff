/* Whatever stops a run, its result is kept and nothing else is left behind. */
#include "base/context.h"
#include "support/shell.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define ACORN "ndlife run data/acorn.rle "
#define ENDLESS "ndlife run data/gosper-gun.rle -g 1000000000000 -e cpu "
#define ENDLESS_FRAMES                                                                                                 \
    "exec ndlife run data/gosper-gun.rle -g 100000000 --every 10000 --window x=0:40,y=0:20 -e cpu -o a.gif -o f%d.png"

static size_t count_matches(const char *pattern) {
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

static void await_matches(pid_t child, const char *pattern, size_t count) {
    while (count_matches(pattern) < count) {
        assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
        usleep(1000);
    }
}

static void kill_outright(pid_t child) {
    assert_false(kill(child, SIGKILL));
    assert_int_equal(waitpid(child, NULL, 0), child);
}

/* The snapshot is the acorn, after at least so many generations. */
static void assert_is_acorn(const char *path, unsigned least) {
    char command[512];
    snprintf(command, sizeof command,
             "g=$(ndlife info %s --print generation) && test $g -ge %u && "
             "test $(ndlife info %s --print digest) = $(" ACORN "-g $g --print digest)",
             path, least, path);
    shell_run(command, 0);
}

static void a_failed_trace_saves_the_checkpoint(void **state) {
    (void)state;
    shell_run("ulimit -f 16; " ACORN "-g 900 --trace a.csv --checkpoint a.ndl", 1);
    assert_holds("err", "a.csv: cannot write: File too large");
    assert_holds("err", "run: ndlife run a.ndl --until 900 --checkpoint a.ndl\n");
    assert_is_acorn("a.ndl", 100);
    shell_run(ACORN "-g 900 --trace a.csv --checkpoint a.ndl --resume && " ACORN "-g 900 --trace - | cmp - a.csv", 0);

    shell_run("(" ACORN "-g 100000000 --trace - --checkpoint b.ndl; echo $? > code) | head -n 50", 0);
    assert_string_equal(text_of("code"), "141\n");
    assert_is_acorn("b.ndl", 48);

    shell_run("ulimit -f 16; " ACORN "-g 3000 --trace c.svg --checkpoint c.ndl", 1);
    assert_is_acorn("c.ndl", 100);
    shell_run("ulimit -f 16; " ACORN "-g 900 --every 10 -o d.gif --window x=-40:40,y=-40:40 --checkpoint d.ndl", 1);
    assert_is_acorn("d.ndl", 10);
    assert_int_equal(count_matches("*rescue*"), 0);
}

static void a_refused_run_leaves_no_checkpoint(void **state) {
    (void)state;
    write_text("old.csv", "old");
    assert_complains(ACORN "-g 9 --checkpoint a.ndl --trace old.csv --trace none/a.csv", 1, "none/a.csv");
    assert_string_equal(text_of("old.csv"), "old");
    assert_int_equal(count_files(), STANDING_FILES + 1);
}

static void a_failed_output_leaves_a_rescue_snapshot(void **state) {
    (void)state;
    write_text("a.rle", "old");
    write_text("ndlife-rescue-400000.ndl", "older");
    shell_run("ndlife run data/r-pentomino.rle -g 400000 -o a.rle -o a.cells", 2);
    assert_holds("err", "generation 400000 is kept in the rescue snapshot ndlife-rescue-400000-2.ndl\n");
    assert_string_equal(text_of("a.rle"), "old");
    assert_string_equal(text_of("ndlife-rescue-400000.ndl"), "older");
    assert_int_equal(count_files(), STANDING_FILES + 3);
    assert_prints("ndlife info ndlife-rescue-400000-2.ndl --print population", "116\n");

    shell_run("mkdir results && " ACORN "-g 50 -o /dev/full -o results/a.txt", 1);
    assert_is_acorn("results/ndlife-rescue-50.ndl", 50);
    shell_run(ACORN "-g 51 > /dev/full", 1);
    assert_is_acorn("ndlife-rescue-51.ndl", 51);
    /* The canvas fits, but not the depth buffer, whose size depends on the cells. */
    shell_run("ndlife run data/glider.txt -d 3 -g 6 -o a.png --size 2000 --memory 20M", 1);
    assert_holds("err", "a.png: out of memory");
    assert_prints("ndlife info ndlife-rescue-6.ndl --print population", "112\n");
    shell_run("ulimit -f 16; " ACORN "-g 900 --trace a.csv", 1);
    assert_is_acorn("ndlife-rescue-[1-8][0-9][0-9].ndl", 100);
}

static void a_rescue_is_made_only_when_needed(void **state) {
    (void)state;
    shell_run(ACORN "-g 50 -o /dev/full --checkpoint a.ndl", 1);
    assert_holds("err", "saved generation 50 in a.ndl");
    assert_complains(ACORN "-g 0 -o /dev/full", 1, "No space left");
    assert_complains(ACORN "-g 50 -o a.txt > /dev/full", 1, "No space left");
    assert_int_equal(count_files(), STANDING_FILES + 2);
}

/* The output is a pipe, so that the run waits while the test takes its folder away. */
static void a_rescue_finds_another_folder(void **state) {
    (void)state;
    shell_run("mkdir gone spare; mkfifo pipe; export TMPDIR=$PWD/spare; top=$PWD; (cd gone; exec ndlife run --soup "
              "999x999 -g 2 -o $top/pipe -o a.txt) & { head -c 1; rmdir gone; cat; } < pipe > /dev/null; wait $!",
              1);
    assert_holds("err", "/spare/ndlife-rescue-2.ndl\n");
    assert_prints("ndlife info spare/ndlife-rescue-2.ndl --print generation", "2\n");
}

static void what_is_sure_to_fail_is_refused_before_stepping(void **state) {
    (void)state;
    assert_complains(ENDLESS "-o a.png --size 4000 --memory 20M", 1, "a.png: out of memory: the picture needs");
    assert_complains(ENDLESS "-o a.gif --size 2000 --memory 40M", 1, "a.gif: out of memory: the picture needs");
    assert_complains(ENDLESS "-d 3 -o a.png --size 2000 --window x..=0:9 --memory 20M", 1, "the picture needs");
    assert_complains("ndlife run data/gosper-gun.rle -g 9223372036854775808 -o a.rle", 1, "2^63");
    assert_int_equal(count_files(), STANDING_FILES);
    shell_run(ACORN "-g 5 -o a.png --size 2000 --memory 20M", 0);
}

static void a_checkpoint_is_locked_while_its_run_lives(void **state) {
    (void)state;
    shell_run("mkdir sub && ln -s ../c.ndl sub/link.ndl", 0);
    pid_t child = shell_start("exec " ENDLESS "--checkpoint c.ndl --checkpoint-every 0", 0, -1);
    await_matches(child, "c.ndl", 1);
    assert_complains(ENDLESS "--checkpoint c.ndl --resume", 2, "c.ndl is in use");
    assert_complains(ENDLESS "--checkpoint $PWD/sub/link.ndl --resume", 2, "is in use");
    assert_complains("ndlife convert data/glider.txt sub/../c.ndl", 2, "is in use");
    shell_run(ACORN "-g 1 --checkpoint d.ndl && ndlife info c.ndl", 0);
    kill_outright(child);
    shell_run("ndlife run c.ndl -g 1 --checkpoint c.ndl", 0);
    assert_int_equal(count_matches(".ndlife*"), 0);
}

static void the_lock_comes_before_the_first_save(void **state) {
    ndlife_context *context = *state;
    ndlife_world *world;
    ndlife_checkpoint *first, *second;
    assert_ok(context, ndlife_world_load(context, "data/acorn.rle", NULL, 0, NULL, &world));
    assert_ok(context, ndlife_checkpoint_open(context, "c.ndl", NDLIFE_CHECKPOINT_NEW, &world, &first));
    assert_fails(context, ndlife_checkpoint_open(context, "./c.ndl", NDLIFE_CHECKPOINT_NEW, &world, &second),
                 NDLIFE_BAD_INPUT, "is in use");
    ndlife_checkpoint_free(first);
    assert_ok(context, ndlife_checkpoint_open(context, "./c.ndl", NDLIFE_CHECKPOINT_NEW, &world, &second));
    ndlife_checkpoint_free(second);
    ndlife_world_free(world);
    assert_int_equal(count_files(), STANDING_FILES - 2); /* no shell has run */
}

static void only_a_dead_runs_temporaries_are_removed(void **state) {
    (void)state;
    pid_t child = shell_start(ENDLESS_FRAMES, 0, -1);
    await_matches(child, ".ndlife*", 6);
    assert_false(kill(child, SIGSTOP));
    assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
    size_t count = count_matches(".ndlife*");
    shell_run("ndlife convert data/glider.txt a.txt", 0);
    assert_in_range(count_matches(".ndlife*"), count - 1, count); /* it may have stopped before locking the latest */
    kill_outright(child);

    /* Another host's locks may not be visible here, so its files must also be old. */
    shell_run("touch .ndlife-00000000-7-0.tmp .ndlife-notes && touch -d '2 days ago' .ndlife-00000000-8-0.tmp", 0);
    assert_prints("ndlife convert data/glider.txt a.txt > /dev/null && echo .ndlife*",
                  ".ndlife-00000000-7-0.tmp .ndlife-notes\n");
}

static void frames_need_few_descriptors(void **state) {
    (void)state;
    shell_run("ulimit -n 20; ndlife run data/glider.txt -g 60 --size 16 -e cpu -o f%d.png", 0);
    assert_int_equal(count_files(), STANDING_FILES + 61);
}

static void an_interrupted_run_keeps_its_plot(void **state) {
    (void)state;
    pid_t child = shell_start("exec " ENDLESS "--trace a.svg --trace a.csv", 0, -1);
    shell_run("until grep -qs ^100, a.csv; do sleep 0.01; done", 0);
    assert_false(kill(child, SIGINT));
    assert_exits(child, 128 + SIGINT);
    shell_run("grep -x $(tail -n 1 a.csv | cut -d, -f1,2) a.svg && tail -n 1 a.svg | grep '</svg>'", 0);
}

/* After the first signal, the run blocks on standard error, which is a full pipe. */
static void a_second_signal_ends_the_run_at_once(void **state) {
    (void)state;
    for (const int *number = (const int[]){SIGINT, SIGTERM, 0}; *number; number++) {
        int ends[2];
        assert_false(pipe2(ends, O_CLOEXEC | O_NONBLOCK));
        while (write(ends[1], "x", 1) == 1) continue;
        assert_false(fcntl(ends[1], F_SETFL, 0));
        pid_t child = shell_start(ENDLESS_FRAMES " --checkpoint c.ndl", STDERR_FILENO, ends[1]);
        await_matches(child, ".ndlife*", 6);
        int status;
        do {
            assert_false(kill(child, *number));
            usleep(200000);
        } while (!waitpid(child, &status, WNOHANG));
        assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 128 + *number);
        assert_int_equal(count_matches(".ndlife*") + count_matches("c.ndl"), 0);
        assert_false(close(ends[0]) || close(ends[1]));
    }
}

static void the_resume_command_can_be_pasted(void **state) {
    (void)state;
    static const char *const names[][2] = {
        {"a b'$\xc3\xa9.ndl", "sh"}, {"-\t1\n%s\\n\033[m\xc2\x9b\xff.ndl", "sh"}, {"line\n", "bash"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_false(setenv("NAME", names[i][0], 1) || setenv("READER", names[i][1], 1));
        assert_prints("(ulimit -f 16; " ACORN "-g 900 --trace a.csv --checkpoint=\"$NAME\") 2> said; "
                      "$READER -c \"$(sed -n 's/.*, or run: //p' said)\" > /dev/null && "
                      "ndlife info \"./$NAME\" --print generation",
                      "900\n");
    }
}

static void every_trace_is_written(void **state) {
    (void)state;
    shell_run(ACORN "-g 40 --trace a.csv && " ACORN "-g 40 --trace a.svg", 0);
    shell_run("for g in 15 40; do " ACORN "-g $g --trace b.csv --trace b.svg --trace ./b.csv --trace c.txt "
              "--checkpoint c.ndl --resume; done; cmp a.csv b.csv && cmp a.svg b.svg && cmp a.csv c.txt",
              0);
    assert_complains(ACORN "-g 1 --trace d.csv --trace e.csv -o e.csv", 2, "both the trace and an output");
}

static void a_checkpoint_can_be_gzipped(void **state) {
    (void)state;
    shell_run("for g in 300 600; do " ACORN "-g $g --checkpoint c.ndl.gz --checkpoint-every 0 --resume || exit; done; "
              "gzip -d c.ndl.gz",
              0);
    assert_is_acorn("c.ndl", 600);
}

static void surprises_are_warned_of(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"ndlife convert data/glider.txt c.csv --format rle", "c.csv: the format 'rle' has no effect"},
        {"ndlife convert data/glider.txt c.rle --format rle.gz", "the format 'rle.gz' has no effect"},
        {"ndlife convert data/glider.txt c.rle.gz --format rle", NULL},
        {"ndlife info data/glider.txt -o c.csv -o plain --format rle", NULL},
        {ACORN "-g 1 --checkpoint a.ndl --checkpoint b.ndl", "--checkpoint is given more than once"},
        {"echo 0 -1 5 | ndlife convert - a.rle3", "3D.lua will refuse it, since its grid runs from 0 to 99 and y"},
        {"echo 0 0 100 | ndlife convert - a.rle3", "z runs from 100 to 100"},
        {"echo 0 0 0 | ndlife convert - a.rle3 -r R2,C0,M1,S1..5,B5..5,NM", "it has no rule like"},
        {"printf '0 0 0\\n99 99 99\\n' | ndlife convert - a.rle3", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell_run(cases[i][0], 0);
        if (cases[i][1])
            assert_holds("err", cases[i][1]);
        else
            assert_string_equal(text_of("err"), "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(a_failed_trace_saves_the_checkpoint),
        cli_test(a_refused_run_leaves_no_checkpoint),
        cli_test(a_failed_output_leaves_a_rescue_snapshot),
        cli_test(a_rescue_is_made_only_when_needed),
        cli_test(a_rescue_finds_another_folder),
        cli_test(what_is_sure_to_fail_is_refused_before_stepping),
        cli_test(a_checkpoint_is_locked_while_its_run_lives),
        cli_test(the_lock_comes_before_the_first_save),
        cli_test(only_a_dead_runs_temporaries_are_removed),
        cli_test(frames_need_few_descriptors),
        cli_test(an_interrupted_run_keeps_its_plot),
        cli_test(a_second_signal_ends_the_run_at_once),
        cli_test(the_resume_command_can_be_pasted),
        cli_test(every_trace_is_written),
        cli_test(a_checkpoint_can_be_gzipped),
        cli_test(surprises_are_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
