/* The kernel that steps bricks, built for one kind of key and of sum. STEP_KEY_WORDS is 0 for keys of any width. */
#include "brick/step.h"

#ifndef STEP_KEY_WORDS
#define STEP_KEY_WORDS 1
#define STEP_PLANES 3
#endif

BRICK_KERNEL(step, struct brick_memory,
             step_ranges(&bricks, group,
                         ((struct brick_kind){STEP_KEY_WORDS ? STEP_KEY_WORDS : params.key_words, STEP_PLANES}),
                         &shared))
