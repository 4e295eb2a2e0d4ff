/* Deciding which engine holds a world: at first, again as the world changes, and when an engine fails it. */
#ifndef NDLIFE_WORLD_PLACEMENT_H
#define NDLIFE_WORLD_PLACEMENT_H

#include "world/world.h"

/* For a new world. It gets its engine at once if there is no choice. */
ndlife_status world_begin_placement(ndlife_world *world, const char *rule_text);
/* Leaves the cells in a prepared engine: for a horizon above 0, the best one for that many generations. */
ndlife_status world_ensure_engine(ndlife_world *world, uint64_t horizon);
/* Call when cells were added. Many dense ones need not stay pending, and scattered ones may have outgrown blocks. */
ndlife_status world_review_load(ndlife_world *world);

/* Work on the world's engine that can be taken up again after a failure, on that engine or another. */
typedef ndlife_status engine_task_fn(ndlife_world *world, void *user);
/* Runs the task. If the engine runs out of memory, or cannot hold the result, the world moves to another if it may. */
ndlife_status world_run_with_fallback(ndlife_world *world, uint64_t horizon, engine_task_fn *task, void *user);

/* For a world that is a tree. Each takes a pass over the cells, unless they cannot fit the memory. The first gives the
 * time for a generation in the best other engine, or a second a cell if there is none, and the second moves there. */
ndlife_status world_estimate_listed(ndlife_world *world, uint64_t horizon, double *seconds);
ndlife_status world_leave_tree(ndlife_world *world, uint64_t horizon);

/* Whether some engine could take in a list of cells with these bounds. */
bool world_could_list(const ndlife_world *world, const struct box *bounds);

#endif
