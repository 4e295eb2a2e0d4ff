/* The kernels that step bricks, built for one kind of key and of sum. STEP_KEY_WORDS is 0 for keys of any width.
 * The GPU shape takes any number of planes, and ignores STEP_PLANES. */
#include "brick/step.h"

#ifndef STEP_KEY_WORDS
#define STEP_KEY_WORDS 1
#define STEP_PLANES 3
#endif

#define KIND ((struct brick_kind){STEP_KEY_WORDS ? STEP_KEY_WORDS : params.key_words, STEP_PLANES})

#if GPU_SHAPE
BRICK_KERNEL(emit, struct brick_memory, run_stage(&bricks, group, BEGIN_RANGE, KIND, &shared))
BRICK_KERNEL(pass, struct brick_memory, run_stage(&bricks, group, SUM_RANGE, KIND, &shared))
BRICK_KERNEL(step, struct brick_memory, run_stage(&bricks, group, FINISH_RANGE, KIND, &shared))
#else
BRICK_KERNEL(step, struct brick_memory, step_ranges(&bricks, group, KIND, &shared))
#endif
