#include "engines/choice.h"

#include <math.h>

#define HOPELESS_SECONDS 3600.0
#define MOVE_SECONDS_A_CELL 3e-9
#define LEAST_GAIN 1.25 /* of a move, so that a world near a tie stays where it is */

/* A world may triple, or fill its bounds and spread a little. */
static double grown_bytes(struct cost cost) {
    return cost.full_bytes > 0 ? MIN(3 * cost.bytes, 1.25 * cost.full_bytes) : 3 * cost.bytes;
}

struct verdict judge_option(const struct job *job, const struct engine_option *option, double memory) {
    struct cost cost = option->type->estimate(job, option->blocks);
    double setup = option->holds_cells ? 0 : cost.setup_seconds + job->population * MOVE_SECONDS_A_CELL;
    double stepping = cost.generation_seconds * MAX(job->generations, 1) * (option->holds_cells ? 1 : LEAST_GAIN);
    return (struct verdict){.is_possible = isfinite(setup),
                            .is_hopeless = job->generations > 0 && cost.generation_seconds > HOPELESS_SECONDS,
                            .fits = option->holds_cells || grown_bytes(cost) <= memory,
                            .seconds = setup + stepping,
                            .bytes = cost.bytes};
}

/* An engine that may not fit beats a hopeless one, since it either runs or says at once that it cannot. */
static bool is_better(struct verdict a, struct verdict b) {
    if (a.is_hopeless != b.is_hopeless) return b.is_hopeless;
    if (a.fits != b.fits && !a.is_hopeless) return a.fits;
    return a.fits || a.is_hopeless || a.bytes == b.bytes ? a.seconds < b.seconds : a.bytes < b.bytes;
}

const struct engine_option *choose_engine(const struct job *job, const struct engine_option *options, size_t count,
                                          double memory) {
    const struct engine_option *best = NULL;
    struct verdict best_verdict = {0};
    for (const struct engine_option *option = options; option < options + count; option++) {
        struct verdict verdict = judge_option(job, option, memory);
        if (!verdict.is_possible || (best && !is_better(verdict, best_verdict))) continue;
        best = option;
        best_verdict = verdict;
    }
    return best;
}
