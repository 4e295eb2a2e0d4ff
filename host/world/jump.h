/* Stepping a world whose engine keeps a tree. Such an engine is fastest in one long jump, but only the end of a jump
 * is a generation that can be reported or saved. */
#ifndef NDLIFE_WORLD_JUMP_H
#define NDLIFE_WORLD_JUMP_H

#include "world/world.h"

/* One call of a step. */
struct jumps {
    uint64_t first, last;  /* generations */
    uint64_t ceiling;      /* the longest that is not known to fail */
    bool finds_extinction; /* no jump may pass the first generation with no cells */
    double spent;          /* on the jump under way */
};

/* The length of the jump under way. */
uint64_t jump_length(const ndlife_world *world, const struct jumps *jumps);
/* Works on it for a short time, and no longer than about `seconds`. The world advances only if that finishes it. */
ndlife_status jump_on(ndlife_world *world, struct jumps *jumps, double seconds);

#endif
