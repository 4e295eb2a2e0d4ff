/* Fitting the cells that are added to a world into its grid. */
#ifndef NDLIFE_WORLD_GRID_FIT_H
#define NDLIFE_WORLD_GRID_FIT_H

#include "base/turn.h"
#include "world/world.h"

/* Whether cells past an edge come back at the opposite one, from any distance. */
bool grid_wraps_far(const struct grid *grid);
/* Refuses cells with these bounds if they are wider than the grid, or lie outside one that they cannot wrap into.
 * `what` names them in the message. */
ndlife_status grid_check_fit(const ndlife_world *world, const struct box *bounds, const char *what);
/* The same for the image of such cells, which must also lie within int64. */
ndlife_status grid_check_image(const ndlife_world *world, const struct transform *transform, struct box bounds);
/* Takes the whole laps out of a move round a torus. */
void grid_shorten_move(const ndlife_world *world, struct transform *transform);
/* Hands over the cells, wrapped into the grid. If it does not wrap far, they must be inside. */
ndlife_status grid_wrap_strips(const struct rule *rule, const struct strips *strips, strips_fn *take, void *user);
/* Centres a soup on the bounded axes, and refuses a soup or a swarm that does not fit. On a grid that wraps only each
 * copy has to. */
ndlife_status grid_place_soup(const ndlife_world *world, struct soup *soup);

#endif
