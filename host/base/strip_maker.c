#include "base/strip_maker.h"

#include "base/memory.h"
#include "base/pool.h"

enum { TASK_NUMBERS = 8 << 10, MOST_TASKS = 64 };

/* In each round, each task makes one batch from consecutive segments. */
struct round {
    const struct strip_maker *maker;
    uint64_t first_segment;
    size_t task_segments, task_numbers;
    int64_t *numbers;
    size_t counts[MOST_TASKS];
};

static void make_batch(void *job, size_t task, unsigned worker) {
    (void)worker;
    struct round *round = job;
    const struct strip_maker *maker = round->maker;
    uint64_t first = round->first_segment + task * round->task_segments;
    round->counts[task] = maker->make(maker->job, first, MIN(first + round->task_segments, maker->segments),
                                      round->numbers + task * round->task_numbers);
}

static ndlife_status run_rounds(ndlife_context *context, struct round *round, size_t most_tasks, strips_fn *take,
                                void *user) {
    const struct strip_maker *maker = round->maker;
    while (round->first_segment < maker->segments) {
        TRY(context_check_cancel(context));
        size_t tasks = MIN(most_tasks, DIVIDE_UP(maker->segments - round->first_segment, round->task_segments));
        pool_run(context, tasks, make_batch, round);
        for (size_t task = 0; task < tasks; task++) {
            struct strips batch = {maker->dims, round->counts[task], round->numbers + task * round->task_numbers,
                                   maker->decay};
            if (batch.count) TRY(take(user, &batch));
        }
        round->first_segment += tasks * round->task_segments;
    }
    return NDLIFE_OK;
}

ndlife_status strip_maker_run(ndlife_context *context, const struct strip_maker *maker, strips_fn *take, void *user) {
    size_t segment_numbers = maker->most_strips * (maker->dims + 1);
    struct round round = {.maker = maker,
                          .task_segments = MIN(MAX(TASK_NUMBERS / segment_numbers, 1), maker->segments)};
    round.task_numbers = round.task_segments * segment_numbers;
    size_t tasks = MIN(MIN(2 * context->threads, MOST_TASKS), DIVIDE_UP(maker->segments, round.task_segments));
    round.numbers = memory_new(context, tasks * round.task_numbers, sizeof *round.numbers);
    if (!round.numbers) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = run_rounds(context, &round, tasks, take, user);
    memory_free(context, round.numbers);
    return status;
}
