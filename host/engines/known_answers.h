/* Small worlds with known futures, which between them run every kernel. */
#ifndef NDLIFE_ENGINES_KNOWN_ANSWERS_H
#define NDLIFE_ENGINES_KNOWN_ANSWERS_H

#include "engines/engine.h"

/* The start is `clumps` far-flung cubes of this side, with `draws` random cells in each. On a grid they are centred. */
struct known_answer {
    const char *name;
    const char *engines[3]; /* that it is for */
    bool repeats_kernels;   /* of an earlier case, at another key width or with another neighbourhood */
    unsigned dims;
    const char *rule;
    unsigned clumps, side, draws, generations;
    uint64_t population, digest;
    unsigned flat_axes; /* the last ones, on which the start is 0 */
};

enum { KNOWN_ANSWERS = 15 };
extern const struct known_answer known_answers[KNOWN_ANSWERS];

bool known_answer_suits(const struct known_answer *known, const struct engine_type *type);
/* The case whose kernels are most like those of a world with this rule. */
size_t known_answer_like(const struct engine_type *type, const struct rule *rule);
ndlife_status known_answer_start(const struct known_answer *known, cells_fn *take, void *user);
/* A wrong answer is NDLIFE_DEVICE_FAILURE. */
ndlife_status known_answer_check(ndlife_context *context, const struct known_answer *known,
                                 const struct engine_type *type);

#endif
