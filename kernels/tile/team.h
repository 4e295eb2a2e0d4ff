/* How a tile's words are divided among its team: the TEAM work-items that process it together. On a GPU each has one
 * 64-bit lane; on a CPU the team is one thread with a vector. */
#ifndef NDLIFE_TILE_TEAM_H
#define NDLIFE_TILE_TEAM_H

#include "common/words.h"
#include "tile/tiles.h"

enum {
    SPAN = LANES * TEAM,           /* the 64-bit words that a team takes at once */
    OWN_WORDS = TILE_WORDS / SPAN, /* the `word`s of a tile that fall to each member */
};

/* Which of a tile's 64-bit words is the first lane of this work-item's `own`th word. */
INLINE u32 own_index(u32 own) {
    return own * SPAN + MEMBER;
}

/* This work-item's words of a tile's cells that are not dead, and zeros for those that a 2D tile lacks. */
INLINE void load_own_words(const struct tile_params *params, GLOBAL const u64 *words, u32 dims, word *cells) {
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) cells[own] = splat(0);
    for (u32 plane = 0; plane <= params->countdown_planes; plane++, words += cell_words(dims)) {
        UNROLL
        for (u32 own = 0; own < OWN_WORDS; own++)
            if (own < cell_words(dims) / SPAN) cells[own] |= load_word(words + own_index(own));
    }
}

#endif
