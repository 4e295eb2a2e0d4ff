/* Makes a soup straight into packed tiles. Every draw follows from its index alone, so tiles need no order. */
#ifndef NDLIFE_TILE_SOUP_H
#define NDLIFE_TILE_SOUP_H

#include "common/hash.h"
#include "tile/clip.h"
#include "tile/team.h"

/* Which of the wanted bits of a word come to life. `state` is the generator's at the word's first bit. */
INLINE u64 draw_word(GLOBAL const struct tile_request *soup, u64 state, u64 wanted) {
    enum { SCALAR_DRAWS = 128 / LANES }; /* up to this many are faster one by one than a whole word in vectors */
    if (POPCOUNT(wanted) <= SCALAR_DRAWS) {
        u64 live = 0;
        for (; wanted; wanted &= wanted - 1) {
            u32 bit = LOWEST_BIT(wanted);
            live |= (u64)(mix64(state + soup->bit_states[bit]) >> DRAW_SHIFT < soup->threshold) << bit;
        }
        return live;
    }
    word live = splat(0);
    UNROLL_ON_CPU
    for (u32 bit = 0; bit < 64; bit += LANES) {
        word draws = load_word(soup->bit_states + bit) + state;
        MIX_IN_PLACE(draws);
        live |= WHERE(draws >> DRAW_SHIFT < splat(soup->threshold)) & splat(1UL << bit) << LANE_NUMBERS;
    }
    return or_of_lanes(live) & wanted;
}

/* Fills this work-item's words of the packed tile for a slot. */
INLINE void make_slot(const struct tile_params *params, GLOBAL const struct tile_request *soup, u64 slot,
                      GLOBAL struct packed_tile *packed) {
    u64 copy = slot / soup->slots_per_copy, rest = slot - copy * soup->slots_per_copy;
    u64 first_draw = copy * soup->draws_per_copy, draw = first_draw + soup->corner_draws;
    struct clip clip = whole_tile();
    FOR_EACH_FIELD (field, params) {
        u32 axis = field.axis;
        u64 corner = axis < soup->corner_draws ? mix64(draw_state(soup->seed, first_draw + axis)) % soup->spread : 0;
        corner += (u64)soup->origin[axis];
        i64 min = (i64)corner, max = (i64)(corner + soup->sides[axis] - 1);
        if (min < soup->min[axis]) min = soup->min[axis];
        if (max > soup->max[axis]) max = soup->max[axis];
        u64 outer = rest / soup->slots_across[axis];
        i64 coordinate = tile_coordinate(params, field, min) + (i64)(rest - outer * soup->slots_across[axis]);
        rest = outer;
        if (MEMBER == 0) packed->coordinates[axis] = coordinate;
        clip = clip_axis(clip, params, field, coordinate, min, max);
        draw += (tile_origin(params, field, coordinate) - corner) * soup->strides[axis];
    }
    u64 state = draw_state(soup->seed, draw), any = 0;
    for (u32 index = MEMBER; !clip.is_empty && index < cell_words(params->dims); index += TEAM) {
        u64 live = draw_word(soup, state + soup->word_states[index], clip_mask(params, clip, index));
        packed_words(packed)[index] = live;
        for (u32 plane = 1; plane <= params->countdown_planes; plane++)
            packed_words(packed)[index + plane * cell_words(params->dims)] = 0;
        any |= live;
    }
    packed->has_cells[MEMBER] = any != 0;
}

INLINE void make_soup(const struct tiles *tiles, struct group group, const struct access *access) {
    struct share share = share_of(group, access->count, TEAMS);
    FOR_EACH_TEAM (index, share)
        make_slot(&tiles->params, access->request, access->first + index,
                  packed_at(&tiles->params, access->staging, index));
}

#endif
