/* Arithmetic on the 256 neighbour counts of a patch at once. */
#ifndef NDLIFE_ENGINES_FOLD_COUNTS_H
#define NDLIFE_ENGINES_FOLD_COUNTS_H

#include "base/simd.h"
#include "engines/fold/patch.h"

/* A count includes the cell itself, and saturates at a ceiling above every count that the rule lets live. */
struct counting {
    const struct rule *rule;
    enum simd_level simd;
    unsigned own_axes, planes;
    unsigned __int128 ceiling;
};

struct counting counting_of(const struct rule *rule, unsigned own_axes, enum simd_level simd);

enum saturation { ALL_ZERO, SATURATED, UNSATURATED }; /* SATURATED: each count is 0 or at the ceiling */

/* Counts along the own axes, from a plane of each patch around; null for an empty one. Outside the mask
 * the counts are 0. */
enum saturation count_around(const struct counting *counting, const uint64_t *const *around, const uint64_t *mask,
                             uint64_t *count);
/* Any of the terms may be null. */
enum saturation count_sum(const struct counting *counting, const uint64_t *const terms[3], uint64_t *sum);
/* Two planes: where a dead cell with this count is born, and where a live one survives. False if both are empty. */
bool count_outcomes(const struct counting *counting, const uint64_t *count, uint64_t *outcomes);

#endif
