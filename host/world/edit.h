#ifndef NDLIFE_WORLD_EDIT_H
#define NDLIFE_WORLD_EDIT_H

#include "world/world.h"

/* As ndlife_world_add_strips, for strips that keep the rules of base/strips.h. Takes an ndlife_world. */
strips_fn world_add_strips;

#endif
