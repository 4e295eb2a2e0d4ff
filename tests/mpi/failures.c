/* A failure on any rank ends them all, with one message and nothing lost. */
#include "mpi/suite.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void refusals_are_said_once(void **state) {
    (void)state;
    assert_complains(on_ranks(3, "run data/glider.txt -g 1 --colour"), 2, "--colour");
    assert_complains(on_ranks(2, "run data/glider.txt -g 1 --dims 5 -e fold"), 2, "use plain ndlife");
    assert_complains(on_ranks(2, "run data/glider.txt -g 1 -e hashlife"), 2, "cannot share out the engine hashlife");
    assert_complains(on_ranks(2, "run data/glider.txt -g 1 --dims 20"), 2, "12 dimensions");
    assert_complains(on_ranks(2, "run --soup 9 -r B1/S1 -g 1 -e cpu-tile"), 2, "ndlife: cpu-tile cannot run");
    shell_run("ndlife run --soup 600x600 -g 0 -o bad.txt && echo 1 2 3 >> bad.txt", 0);
    assert_complains(on_ranks(3, "run bad.txt -g 1"), 2, "bad.txt:");
}

#define LAUNCH "timeout -k 5 60 " MPIEXEC
#define GLIDER_RUN " ndlife-mpi run data/glider.txt -d 4 -g 6 --print population"

void a_rank_without_threads_ends_them_all(void **state) {
    (void)state;
    assert_complains(LAUNCH " -n 2" GLIDER_RUN " : -n 1" ON_MINIMAL_MPI "GRANT_NO_THREADS=1" GLIDER_RUN, 1,
                     "needs MPI_THREAD_FUNNELED");
}

void waiting_makes_progress_on_any_mpi(void **state) {
    (void)state;
    assert_prints(LAUNCH " -n 2" ON_MINIMAL_MPI GLIDER_RUN, "848\n");
}

/* The pipe is inside the job, since Open MPI's launcher does not survive the closing of its own. */
void a_closed_pipe_ends_the_job_quietly(void **state) {
    (void)state;
    assert_prints(LAUNCH " -n 2 sh -c 'ndlife-mpi run --soup 600x600 -g 1 -o - -o kept.rle | head -n 1'",
                  "# ndlife dims=2 rule=B3/S23 generation=1\n");
    assert_string_equal(text_of("err"), "");
    shell_run("ndlife run --soup 600x600 -g 1 -o alone.rle && cmp kept.rle alone.rle", 0);
}

/* The checkpoint is one that plain ndlife reaches from the same start. */
static void assert_checkpoint_is_true(const char *start) {
    char command[512];
    snprintf(command, sizeof command,
             "g=$(ndlife info run.ndl --print generation) && test $g -gt 0 && "
             "test $(ndlife info run.ndl --print digest) = $(ndlife run %s -g $g --print digest)",
             start);
    shell_run(command, 0);
}

void one_rank_runs_out_of_memory(void **state) {
    (void)state;
    shell_run(on_ranks(3, "run --soup 20x20x20 --density 0.1 -g 500 -e cpu-tile --memory 4M --checkpoint run.ndl"), 1);
    assert_holds("err", "ndlife: rank ");
    assert_holds("err", "out of memory");
    assert_holds("err", "saved generation");
    assert_checkpoint_is_true("--soup 20x20x20 --density 0.1");
    assert_complains(on_ranks(3, "run --soup 3000x3000 -g 1 -e cpu-hash --memory 2M"), 1, "out of memory");
}

/* Starts an endless run, and sends its last rank a signal once there is a checkpoint. */
static pid_t signal_last_rank(int signal) {
#define RUN "ndlife-mpi run data/gosper-gun.rle -g 1000000000000 --checkpoint run.ndl --checkpoint-every 0.05"
    pid_t job =
        shell_start("timeout -k 5 300 " MPIEXEC " -n 2 " RUN " : -n 1 sh -c 'echo $$ > pid; exec " RUN "'", 0, -1);
    while (access("run.ndl", F_OK)) {
        assert_int_equal(waitpid(job, NULL, WNOHANG), 0);
        usleep(10000);
    }
    pid_t rank = (pid_t)strtol(text_of("pid"), NULL, 10);
    assert_true(rank > 1);
    assert_int_equal(kill(rank, signal), 0);
    return job;
}

void a_signal_to_one_rank_saves(void **state) {
    (void)state;
    assert_exits(signal_last_rank(SIGTERM), 128 + SIGTERM);
    assert_holds("err", "saved generation");
    assert_holds("err", "run: ndlife-mpi run run.ndl --until");
    assert_checkpoint_is_true("data/gosper-gun.rle");
}

void a_killed_rank_leaves_the_checkpoint_whole(void **state) {
    (void)state;
    enum { TIMED_OUT = 124 };
    int status;
    assert_true(waitpid(signal_last_rank(SIGKILL), &status, 0) > 0);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) && WEXITSTATUS(status) != TIMED_OUT);
    assert_checkpoint_is_true("data/gosper-gun.rle");
}
