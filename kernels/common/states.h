/* The states of a block of cells, as bit planes. The first plane has the live cells. Under a rule with dying states,
 * more planes follow with each dying cell's countdown: the generations until it is dead, so the number of states less
 * its own. The countdown of any other cell is 0. */
#ifndef NDLIFE_COMMON_STATES_H
#define NDLIFE_COMMON_STATES_H

#include "common/portable.h"

enum { MAX_COUNTDOWN_PLANES = 8, MAX_STATES = 1 << MAX_COUNTDOWN_PLANES };

struct state_planes {
    u32 states, countdown_planes;
    u32 stride; /* the words from one plane to the next */
};

/* Each function takes a word of the first plane. */

INLINE u64 dying_cells(struct state_planes planes, GLOBAL const u64 *at) {
    u64 cells = 0;
    for (u32 plane = 1; plane <= planes.countdown_planes; plane++) cells |= at[(u64)plane * planes.stride];
    return cells;
}

/* The cells that are not dead. */
INLINE u64 occupied_cells(struct state_planes planes, GLOBAL const u64 *at) {
    return *at | dying_cells(planes, at);
}

struct state_set {
    u32 state;
    u64 cells;
};

/* The cells in the same state as the one at this bit, which is not dead. */
INLINE struct state_set cells_like(struct state_planes planes, GLOBAL const u64 *at, u32 bit) {
    u64 cells = ~0UL;
    u32 countdown = 0;
    for (u32 plane = 0; plane < planes.countdown_planes; plane++) {
        u64 bits = at[(u64)(plane + 1) * planes.stride], is_set = bits >> bit & 1;
        cells &= bits ^ (is_set - 1);
        countdown |= (u32)is_set << plane;
    }
    struct state_set set = {countdown ? planes.states - countdown : 1, countdown ? cells : *at};
    return set;
}

/* Adds the cells of planes that are `stride` words apart. A cell that is in both keeps the lower state. */
INLINE void merge_cells(struct state_planes planes, GLOBAL u64 *at, GLOBAL const u64 *added, u32 stride) {
    u64 live = *at | *added, is_lower = 0;
    *at = live;
    for (u64 plane = 1; plane <= planes.countdown_planes; plane++) {
        u64 theirs = added[plane * stride], differs = theirs ^ at[plane * planes.stride];
        is_lower = (differs & theirs) | (~differs & is_lower);
    }
    for (u64 plane = 1; plane <= planes.countdown_planes; plane++) {
        GLOBAL u64 *ours = at + plane * planes.stride;
        *ours = ((added[plane * stride] & is_lower) | (*ours & ~is_lower)) & ~live;
    }
}

#endif
