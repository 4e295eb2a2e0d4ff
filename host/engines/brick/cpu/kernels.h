/* The body of kernels_*.c, each of which compiles it for one instruction set under the name NATIVE_KERNELS. */
#include "brick/query.h"
#include "brick/rewrite.h"
#include "brick/step.h"
#include "engines/brick/cpu/job.h"
#include "engines/rule_circuit.h"

/* Not inlined, so that each kind of step has the registers to itself. The copy of `bricks` cannot alias the arrays. */
#define DEFINE_STEP(name, words, planes)                                                                               \
    __attribute__((noinline)) static void name(struct bricks bricks, struct group group) {                             \
        struct brick_memory memory;                                                                                    \
        step_ranges(&bricks, group, (struct brick_kind){words, planes}, &memory);                                      \
    }
DEFINE_STEP(step_1_3, 1, 3)
DEFINE_STEP(step_1_6, 1, 6)
DEFINE_STEP(step_2_3, 2, 3)
DEFINE_STEP(step_2_6, 2, 6)
DEFINE_STEP(step_any_6, bricks.params.key_words, 6)
DEFINE_STEP(step_any, bricks.params.key_words, MAX_PLANES)

static void step(const struct bricks *bricks, struct group group) {
    static void (*const steps[][2])(struct bricks, struct group) = {
        {step_any_6, step_any_6}, {step_1_3, step_1_6}, {step_2_3, step_2_6}};
    u32 planes = rule_circuit_most_planes(bricks->params.planes);
    (planes > 6 ? step_any : steps[step_key_words(&bricks->params)][planes > 3])(*bricks, group);
}

INLINE void run_kernel(u32 dims, const struct brick_job *job, struct group group) {
    struct bricks copy = job->bricks, *bricks = &copy;
    copy.params.dims = dims;
    struct rewrite_memory memory;
    switch (job->kernel) {
    case PLAN: plan_ranges(bricks, group); break;
    case GATHER: gather_slot(bricks, group, &memory.reduction); break;
    case REWRITE: rewrite_range(bricks, group, &memory); break;
    case COUNT: sum_bricks(bricks, group, false, &memory.reduction); break;
    case DIGEST: sum_bricks(bricks, group, true, &memory.reduction); break;
    case BOUNDS: bound_bricks(bricks, group, &memory.reduction); break;
    default: bin_bricks(bricks, group); break;
    }
}

void NATIVE_KERNELS(void *argument, size_t index, unsigned worker) {
    (void)worker;
    const struct brick_job *job = argument;
    struct group group = {(u32)index, job->groups};
    if (job->kernel == STEP)
        step(&job->bricks, group);
    else
        BY_DIMS(run_kernel, job->bricks.params.dims, job, group);
}
