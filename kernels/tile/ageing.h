/* One generation of the dying states: nothing is born on a dying cell, countdowns fall by one, and a live cell that
 * does not survive starts its own. */
#ifndef NDLIFE_TILE_AGEING_H
#define NDLIFE_TILE_AGEING_H

#include "common/adders.h"
#include "tile/tiles.h"

struct ageing {
    word live, borrow, died;
    u32 start; /* of a countdown */
};

/* `next` is what the rule makes of the live cells alone. */
INLINE struct ageing begin_ageing(u32 states, word alive, word dying, word next) {
    struct ageing ageing = {next & ~dying, dying, alive & ~next, states - 2};
    return ageing;
}

/* Takes the planes lowest first. */
INLINE word age_plane(struct ageing *ageing, u32 plane, word bits) {
    word next = (bits ^ ageing->borrow) | (ageing->died & splat_bit(ageing->start >> plane));
    ageing->borrow &= ~bits;
    return next;
}

/* What a step leaves in a word of a tile. */
struct outcome {
    word live, occupied;
    word changed; /* from what it overwrote */
};

/* Writes a word of each plane, from 3D up. `from` and `to` may be the same. */
INLINE struct outcome store_next(const struct tiles *tiles, GLOBAL const u64 *from, GLOBAL u64 *to, word alive,
                                 word next) {
    u32 planes = tiles->params.countdown_planes;
    word dying = splat(0);
    for (u32 plane = 0; plane < planes; plane++) dying |= load_word(from + (u64)(plane + 1) * TILE_WORDS);
    struct ageing ageing = begin_ageing(tiles->params.states, alive, dying, next);
    struct outcome outcome = {ageing.live, ageing.live, ageing.live ^ load_word(to)};
    store_word(to, ageing.live);
    for (u32 plane = 0; plane < planes; plane++) {
        u64 at = (u64)(plane + 1) * TILE_WORDS;
        word bits = age_plane(&ageing, plane, load_word(from + at));
        outcome.occupied |= bits;
        outcome.changed |= bits ^ load_word(to + at);
        store_word(to + at, bits);
    }
    return outcome;
}

#endif
