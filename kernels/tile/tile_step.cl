/* The kernels that advance tiles (see step.h), built for one kind of step, and for one rule if that is a table or the
 * run is long. */
#ifndef STEP_DIMS
#define STEP_DIMS 2
#define STEP_PLANES 4
#define STEP_STENCIL MOORE_2D
#define STEP_CIRCUIT TOTAL_CIRCUIT
#define COUNTDOWN_PLANES 0
#define HAS_EDGES 0
#endif
#define WINDOW_COUNTDOWN_PLANES (STEP_DIMS == 2 ? COUNTDOWN_PLANES : 0)

#include "tile/step.h"

#define KIND ((struct step_kind){STEP_DIMS, STEP_PLANES, STEP_STENCIL, STEP_CIRCUIT})

TILE_KERNEL(step, struct step_memory,
            step_tiles(specialise(&tiles, KIND, COUNTDOWN_PLANES, HAS_EDGES), group, KIND, &shared))
TILE_KERNEL(dirty_all, struct step_memory, dirty_all_tiles(&tiles, group, STEP_DIMS, &shared))

#if HAS_EDGES && STEP_DIMS == 2
TILE_KERNEL(wake_across, struct batch, wake_across_edges(specialise(&tiles, KIND, 0, true), group, &shared))
TILE_KERNEL(enter_halo, struct batch, enter_halo_tiles(specialise(&tiles, KIND, 0, true), group, &shared))
#endif
