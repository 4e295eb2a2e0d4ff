/* Bounded grids for an engine that knows only the unbounded lattice.
 *
 * The cells near each edge are copied to a halo beyond the edge that it is joined to. The engine steps them all, and
 * the cells in the grid stay right for as many generations as the halo is wide. Then all outside are dropped, and the
 * halo is copied anew. Queries leave the halo out, so it may stay between steps, and a failure need not remove it. */
#ifndef NDLIFE_ENGINES_GRID_OPERATIONS_H
#define NDLIFE_ENGINES_GRID_OPERATIONS_H

#include "engines/engine.h"

/* As in struct engine_type, but these pay no heed to the rule's grid. */
struct lattice_operations {
    ndlife_status (*add)(struct engine *engine, const struct strips *strips);
    /* Keeps the cells inside the box, or those outside it. */
    ndlife_status (*keep)(struct engine *engine, const struct box *box, bool inside);
    ndlife_status (*step)(struct engine *engine, uint64_t generations, uint64_t *done);
    ndlife_status (*count)(struct engine *engine, const struct box *box, struct big *count);
    ndlife_status (*bounds)(struct engine *engine, const struct box *box, struct box *bounds);
    ndlife_status (*digest)(struct engine *engine, const struct box *box, uint64_t *digest);
    /* `density` for the part of the bins that is in the box or, with null bins, `count_states`. */
    ndlife_status (*bin)(struct engine *engine, const struct box *box, const struct density_grid *bins,
                         uint64_t *counts);
    ndlife_status (*read)(struct engine *engine, const struct box *box, ndlife_cursor **cursor);
    /* These two may be null. */
    ndlife_status (*add_soup)(struct engine *engine, const struct soup *soup);
    ndlife_status (*visit)(struct engine *engine, const struct box *box, strips_fn *take, void *user);
};

ndlife_status grid_add(struct engine *engine, const struct strips *strips);
ndlife_status grid_add_soup(struct engine *engine, const struct soup *soup);
ndlife_status grid_clear(struct engine *engine, const struct box *box);
ndlife_status grid_step(struct engine *engine, uint64_t generations, uint64_t *done);
ndlife_status grid_count(struct engine *engine, const struct box *box, struct big *count);
ndlife_status grid_count_states(struct engine *engine, const struct box *box, uint64_t *counts);
ndlife_status grid_bounds(struct engine *engine, const struct box *box, struct box *bounds);
ndlife_status grid_digest(struct engine *engine, const struct box *box, uint64_t *digest);
ndlife_status grid_density(struct engine *engine, const struct density_grid *bins, uint64_t *counts);
ndlife_status grid_read(struct engine *engine, const struct box *box, ndlife_cursor **cursor);
ndlife_status grid_visit(struct engine *engine, const struct box *box, strips_fn *take, void *user);

/* Members of a struct engine_type. Its own `copy` may copy the halo too. */
#define GRID_OPERATIONS(operations)                                                                                    \
    .lattice = (operations), .add = grid_add, .add_soup = grid_add_soup, .clear = grid_clear, .step = grid_step,       \
    .count = grid_count, .count_states = grid_count_states, .bounds = grid_bounds, .digest = grid_digest,              \
    .density = grid_density, .read = grid_read, .visit = grid_visit

#endif
