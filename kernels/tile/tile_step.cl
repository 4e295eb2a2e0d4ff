/* The kernels that advance tiles (see step.h), built for one kind of step and, in a long run, for one rule. */
#include "tile/step.h"

#ifndef STEP_DIMS
#define STEP_DIMS 2
#define STEP_PLANES 4
#define STEP_IS_LIFE 0
#endif

TILE_KERNEL(step, struct step_memory,
            step_tiles(&tiles, group, (struct step_kind){STEP_DIMS, STEP_PLANES, STEP_IS_LIFE}, &shared))
TILE_KERNEL(dirty_all, struct step_memory, dirty_all_tiles(&tiles, group, STEP_DIMS, &shared))
