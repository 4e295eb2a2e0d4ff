/* Many threads take no memory and little address space beyond the budget. */
#include "base/memory.h"
#include "base/pool.h"
#include "support/shell.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { BLOCKS = 600 };

struct blocks {
    ndlife_context *context;
    unsigned char *at[BLOCKS];
    size_t bytes[BLOCKS];
    unsigned round;
    atomic_bool is_wrong;
};

/* Each block holds its own number, and moves between all sizes from a few bytes to 300 KB. */
static void resize_block(void *job, size_t task, unsigned worker) {
    (void)worker;
    struct blocks *blocks = job;
    size_t bytes = (size_t)37 << (task + (size_t)5 * blocks->round) % 14;
    unsigned char *block = memory_resize(blocks->context, blocks->at[task], bytes, 1), number = (unsigned char)task;
    bool is_wrong = (uintptr_t)block % 64;
    for (size_t i = 0; i < bytes; i++) is_wrong |= block[i] != (i < blocks->bytes[task] ? number : 0);
    if (is_wrong) blocks->is_wrong = true;
    blocks->at[task] = memset(block, number, bytes);
    blocks->bytes[task] = bytes;
}

static void blocks_pass_between_tasks_and_the_caller(void **state) {
    ndlife_context *context = *state;
    assert_ok(context, ndlife_set_threads(context, 8));
    struct blocks blocks = {.context = context};
    for (; blocks.round < 6; blocks.round++) {
        if (blocks.round % 3) pool_run(context, BLOCKS, resize_block, &blocks);
        for (size_t task = 0; blocks.round % 3 == 0 && task < BLOCKS; task++) resize_block(&blocks, task, 0);
    }
    assert_false(blocks.is_wrong);
    for (size_t i = 0; i < BLOCKS; i++) memory_free(context, blocks.at[i]);
    assert_int_equal(context->memory_used, 0);
}

/* Sanitizers add memory of their own, and reserve terabytes of address space. */
static void skip_if_sanitized(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip();
#endif
}

static long peak_kibibytes(const char *command) {
    int status;
    struct rusage usage;
    assert_true(wait4(shell_start(command, -1, -1), &status, 0, &usage) > 0);
    assert_int_equal(status, 0);
    return usage.ru_maxrss;
}

static void many_threads_keep_within_the_budget(void **state) {
    (void)state;
    skip_if_sanitized();
    enum { BUDGET_MEBIBYTES = 28 };
    long idle = peak_kibibytes("ndlife run data/glider.txt -g 1");
    for (unsigned threads = 16; threads <= 256; threads *= 4) {
        char command[256];
        snprintf(command, sizeof command,
                 "ndlife run --soup 2400x2400 --density 0.35 -g 2 -e cpu-hash --threads %u --memory %dM", threads,
                 BUDGET_MEBIBYTES);
        assert_in_range(peak_kibibytes(command), 0, idle + BUDGET_MEBIBYTES * 1024L);
    }
}

static void many_threads_run_in_a_limited_address_space(void **state) {
    (void)state;
    skip_if_sanitized();
    assert_prints("for start in '--soup 3000x3000 -e cpu-hash -g 2' '--soup 64x64 -d 12 -g 3'; do "
                  "for threads in 1 32 1024; do "
                  "(ulimit -v 300000; ndlife run $start --threads $threads --print population); "
                  "done | uniq -c | awk '{print $1}'; done",
                  "3\n3\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(blocks_pass_between_tasks_and_the_caller),
        cli_test(many_threads_keep_within_the_budget),
        cli_test(many_threads_run_in_a_limited_address_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
