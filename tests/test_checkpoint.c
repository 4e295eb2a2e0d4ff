/* --checkpoint and --resume: however a run ends, it goes on to the result of an unbroken one. */
#include "base/context.h"
#include "support/shell.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SOUP "ndlife run --soup 48x48 "
#define JOB SOUP "--checkpoint c.ndl --resume "
#define ENDLESS_JOB "exec ndlife run data/gosper-gun.rle -g 1000000000000 --checkpoint c.ndl --resume -o a.txt -e cpu "

/* The checkpoint, stepped once more, is where an unbroken run from the start gets. */
static void assert_resumes(const char *start) {
    char command[512];
    snprintf(command, sizeof command,
             "last=$(($(ndlife info c.ndl --print generation) + 1)) && "
             "test $(ndlife run c.ndl --until $last --print digest) = $(ndlife run %s --until $last --print digest)",
             start);
    shell_run(command, 0);
}

static void a_repeated_command_counts_from_the_start(void **state) {
    (void)state;
    shell_run(SOUP "-g 90 -o whole.txt && " JOB "-g 20 -e cpu-hash && " JOB "-g 50 -e cpu-tile", 0);
    shell_run(JOB "-g 52 -e cpu-brick && " JOB "-g 55 -e cl-brick", 0);
    assert_prints("ndlife info c.ndl --print generation", "55\n");
    shell_run("ndlife run c.ndl -g 10 --checkpoint ./c.ndl && ndlife run - --until 70 --checkpoint c.ndl < c.ndl", 0);
    for (int again = 0; again < 2; again++) shell_run(JOB "-g 90 -o a.txt && cmp a.txt whole.txt && rm a.txt", 0);
    assert_int_equal(count_files(), STANDING_FILES + 2);
}

/* The first release wrote the file, at generation 20. */
static void a_version_1_checkpoint_resumes(void **state) {
    (void)state;
    shell_run("cp " SOURCE_DIR "/tests/data/version-1-checkpoint.ndl c.ndl && " SOUP "-g 90 -o whole.txt", 0);
    assert_complains(JOB "-g 10", 2, "at generation 20, past the 10");
    shell_run(JOB "-g 50 && " JOB "-g 90 -o a.txt && cmp a.txt whole.txt", 0);
}

static void the_wrong_file_is_refused_and_kept(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SOUP "-g 30 --checkpoint c.ndl", "already exists"},
        {JOB "-g 30 --seed 2", "another start"},
        {JOB "-g 30 -r B36/S23", "its rule is B3/S23 in 2D"},
        {JOB "-g 30 -d 3", "B3/S23 in 3D"},
        {JOB "-g 10", "at generation 20, past the 10"},
        {JOB "-g 30 -o ./c.ndl", "both the checkpoint and an output"},
        {"ndlife run c.ndl -g 5 --checkpoint c.ndl --resume", "use --until"},
        {"ndlife run a.rle -g 5 --checkpoint a.rle", "not an ndlife snapshot"},
        {SOUP "-g 30 --checkpoint a.rle --resume", "not an ndlife snapshot"},
        {SOUP "-g 30 --checkpoint cut.ndl --resume", "damaged"},
        {SOUP "-g 30 --checkpoint . --resume", "regular file"},
        {SOUP "-g 30 --checkpoint -", "regular file"},
        {SOUP "-g 30 --resume", "needs --checkpoint"},
        {JOB "-g 30 --checkpoint-every -1", "number of seconds"},
    };
    shell_run(JOB "-g 20 -o a.rle && head -c 100 c.ndl > cut.ndl && cksum c.ndl a.rle cut.ndl > sums", 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_complains(cases[i][0], 2, cases[i][1]);
    shell_run("cksum c.ndl a.rle cut.ndl | cmp - sums", 0);
    assert_complains("ndlife run data/gosper-gun.rle -g 1000000000000 --checkpoint absent/c.ndl", 1, "absent/c.ndl");
}

static pid_t start_until_saved(void) {
    unlink("c.ndl");
    pid_t child = shell_start(ENDLESS_JOB "--checkpoint-every 0", 0, -1);
    while (access("c.ndl", F_OK)) {
        assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
        usleep(1000);
    }
    return child;
}

static void a_signal_saves_and_says_how_to_resume(void **state) {
    (void)state;
    for (const int *number = (const int[]){SIGINT, SIGTERM, 0}; *number; number++) {
        pid_t child = start_until_saved();
        assert_false(kill(child, *number));
        assert_exits(child, 128 + *number);
        assert_holds("err", "--resume, or run: ndlife run c.ndl --until 1000000000000 --checkpoint c.ndl\n");
        assert_int_equal(count_files(), STANDING_FILES + 1);
        assert_false(rename("err", "said"));
        shell_run("grep \"last finished generation is $(ndlife info c.ndl --print generation)$\" said && rm said", 0);
        assert_resumes("data/gosper-gun.rle");
    }
}

static void assert_killed(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void a_killed_run_leaves_its_periodic_save(void **state) {
    (void)state;
    pid_t child = start_until_saved();
    assert_false(kill(child, SIGKILL));
    assert_killed(child);
    assert_resumes("data/gosper-gun.rle");
}

static void kill_self(int number) {
    (void)number;
    (void)raise(SIGKILL);
}

/* The limit on file size brings the kill in the midst of the write. */
static void a_kill_during_a_write_spares_the_earlier_file(void **state) {
    shell_run(JOB "-g 20 && cp c.ndl before", 0);
    pid_t child = fork();
    if (!child) {
        ndlife_world *world;
        ndlife_checkpoint *checkpoint;
        _exit(signal(SIGXFSZ, kill_self) == SIG_ERR || setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}) ||
              ndlife_world_load(*state, "c.ndl", NULL, 0, NULL, &world) ||
              ndlife_checkpoint_open(*state, "c.ndl", NDLIFE_CHECKPOINT_IS_INPUT, &world, &checkpoint) ||
              ndlife_world_step(world, 1) || ndlife_checkpoint_save(checkpoint, world));
    }
    assert_killed(child);
    assert_prints("cmp c.ndl before && cat .ndlife-*.tmp | wc -c", "100\n");
    assert_prints(JOB "-g 30 --print generation", "30\n");
    assert_int_equal(count_files(), STANDING_FILES + 2);
}

static void a_full_disk_spares_the_earlier_file_and_the_run(void **state) {
    (void)state;
    shell_run("ndlife run --soup 256x256 -g 1 --checkpoint c.ndl && cp c.ndl before", 0);
    shell_run("ulimit -f 4; ndlife run --soup 256x256 -g 9 --checkpoint c.ndl --resume -o a.txt --window x=0,y=0", 1);
    assert_holds("err", "no checkpoint at generation 9: c.ndl: cannot write: File too large");
    assert_holds("a.txt", "generation=9");
    assert_holds("out", "generation  9");
    shell_run("cmp c.ndl before", 0);
    assert_int_equal(count_files(), STANDING_FILES + 3);
}

static void exhausted_memory_saves(void **state) {
    (void)state;
    static const char *const commands[] = {
        "ndlife run data/glider.txt -d 7 -g 99 --checkpoint c.ndl --memory 2M -e cpu-hash",
        "ndlife run data/glider.txt -d 7 -g 99 --checkpoint c.ndl --memory 2M -e cpu-tile"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        shell_run(commands[i], 1);
        assert_holds("err", "to resume with more memory");
        assert_resumes("data/glider.txt -d 7");
        assert_false(unlink("c.ndl"));
    }
}

static bool always(void *user) {
    return user != NULL;
}

static void saving_passes_a_full_budget_and_a_pending_cancel(void **state) {
    ndlife_context *context = *state;
    ndlife_world *world;
    ndlife_checkpoint *checkpoint;
    assert_ok(context, ndlife_world_load(context, "data/acorn.rle", NULL, 0, NULL, &world));
    assert_ok(context, ndlife_checkpoint_open(context, "c.ndl", NDLIFE_CHECKPOINT_NEW, &world, &checkpoint));
    assert_ok(context, ndlife_world_step(world, 100));
    size_t cap = context->memory_cap = context->memory_used;
    ndlife_set_cancel(context, always, context);
    assert_ok(context, ndlife_checkpoint_save(checkpoint, world));
    assert_int_equal(context->memory_cap, cap);
    assert_fails(context, ndlife_world_step(world, 1), NDLIFE_CANCELLED, "interrupted");
    ndlife_checkpoint_free(checkpoint);
    ndlife_world_free(world);
    assert_resumes("data/acorn.rle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(a_repeated_command_counts_from_the_start),
        cli_test(a_version_1_checkpoint_resumes),
        cli_test(the_wrong_file_is_refused_and_kept),
        cli_test(a_signal_saves_and_says_how_to_resume),
        cli_test(a_killed_run_leaves_its_periodic_save),
        cli_test(a_kill_during_a_write_spares_the_earlier_file),
        cli_test(a_full_disk_spares_the_earlier_file_and_the_run),
        cli_test(exhausted_memory_saves),
        cli_test(saving_passes_a_full_budget_and_a_pending_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
