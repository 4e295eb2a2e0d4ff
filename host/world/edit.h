#ifndef NDLIFE_WORLD_EDIT_H
#define NDLIFE_WORLD_EDIT_H

#include "world/world.h"

/* Adds strips that keep the rules of base/strips.h, wrapping them into the grid. The caller has checked their state,
 * and their bounds with grid_check_fit. Takes an ndlife_world. */
strips_fn world_add_strips;
/* Refuses a state that the rule lacks. */
ndlife_status world_check_state(const ndlife_world *world, int64_t state);
/* Does that for each cell, and grows `bounds` to hold those that are not dead. Null states are all 1. */
ndlife_status world_check_cells(const ndlife_world *world, const int64_t *cells, const uint8_t *states, size_t count,
                                struct box *bounds);
/* Call before adding to the engine's cells or clearing some. */
ndlife_status world_begin_edit(ndlife_world *world);

#endif
