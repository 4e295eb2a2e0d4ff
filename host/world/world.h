/* A world: a rule, a generation, and cells that wait in a stage until an engine is chosen to hold them. */
#ifndef NDLIFE_WORLD_WORLD_H
#define NDLIFE_WORLD_WORLD_H

#include "base/big.h"
#include "base/stage.h"
#include "engines/tile/census.h"

struct ndlife_world {
    ndlife_context *context;
    struct rule rule;
    char *notation, *words;
    uint64_t generation;

    struct stage stage;
    struct tile_census census; /* of the staged cells, or of the engine's at the latest count */
    uint64_t age, last_census; /* generations stepped, now and at the latest count */
    bool stays_put;            /* a move failed, and is not tried again */
    struct engine *engine;
    bool engine_is_prepared; /* nothing was added or cleared since */
    unsigned open_cursors;

    struct box reach; /* holds every live cell, not always tightly */
    bool summary_is_current;
    struct summary summary;
    struct big_digits population_text;
};

/* The population, bounds and digest of the cells in the box. For a folded world it is quick at any size: the
 * population stops at UINT64_MAX, and above 10 M cells the digest is 0. */
ndlife_status world_summarise(ndlife_world *world, const struct box *box, struct summary *summary);
/* Stops at UINT64_MAX. */
ndlife_status world_population_saturated(ndlife_world *world, uint64_t *population);
/* Hands the cells in the box to `take`, in output order. */
ndlife_status world_drain(ndlife_world *world, const struct box *box, batch_fn *take, void *user);

/* For the core's own files. */

/* Call before changing the cells. */
ndlife_status world_begin_change(ndlife_world *world);
/* Gives cells to the engine, or to the stage until there is one. */
ndlife_status world_take(ndlife_world *world, const int64_t *cells, size_t count);
/* Call when adding cells has taken more memory. */
ndlife_status world_check_tiles_fit(ndlife_world *world);
/* Leaves the cells in a prepared engine: for a horizon above 0, the best one for that many generations. */
ndlife_status world_settle(ndlife_world *world, uint64_t horizon);
/* Moves the cells to a new engine. A failure leaves them where they were. */
ndlife_status world_migrate(ndlife_world *world, const struct engine_type *type, uint64_t horizon);
/* When memory has run out: moves a world that `auto` put on a device back to the host, or else fails again. */
ndlife_status world_leave_full_device(ndlife_world *world, uint64_t horizon);
/* Before a change that fold has refused: moves the world to another engine, if it may have one. */
ndlife_status world_leave_fold(ndlife_world *world);
/* Wraps an engine's cursor so that the world stays still under it. Frees that cursor if it fails. */
ndlife_status world_guard_cursor(ndlife_world *world, ndlife_cursor *inner, ndlife_cursor **cursor);
ndlife_status world_update_summary(ndlife_world *world);

#endif
