/* 2D: a tile and a rim of its neighbours make a 64 x 64 window, which advances up to RIM generations in registers. */
#ifndef NDLIFE_TILE_STEP_2D_H
#define NDLIFE_TILE_STEP_2D_H

#include "tile/ageing.h"
#include "tile/generation_2d.h"
#include "tile/halo.h"

INLINE GLOBAL const u64 *cells_to_read(const struct tiles *tiles, u32 tile, u32 parity) {
    return cells_of(tiles, tile_to_read(tiles, tile, parity), 2, parity);
}

INLINE void gather_window(const struct tiles *tiles, u32 tile, u32 plane, word *rows) {
    GLOBAL const u32 *links = tiles->links + (u64)tile * 9;
    GLOBAL const u64 *around[9];
    UNROLL
    for (u32 direction = 0; direction < 9; direction++)
        around[direction] = cells_to_read(tiles, links[direction], tiles->params.parity) + (u64)plane * CORE;
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) {
        u32 band = (own * SPAN + CORE - RIM) / CORE * 3, row = (own * SPAN + CORE - RIM) % CORE + own_index(0);
        rows[own] = load_word(around[band] + row) >> CORE | load_word(around[band + 1] + row) |
                    load_word(around[band + 2] + row) << CORE;
    }
}

SHARED_CODE void gather_halo(const struct tiles *tiles, u32 tile, u32 plane, LOCAL word *halo) {
    for (u32 own = 0; own < OWN_WORDS; own++) halo[own] = splat(0);
    for (struct window_walk walk = begin_walk(tiles, tile); walk_goes_on(&walk);) {
        struct rectangle rectangle = next_rectangle(tiles->grid, &walk);
        u32 source = rectangle.is_inside ? 0 : find_tile(tiles, source_of(tiles, tile, rectangle));
        GLOBAL const u64 *words = cells_of(tiles, source, 2, tiles->params.parity) + (u64)plane * CORE;
        for (u32 row = (MEMBER - rectangle.row) % TEAM; source && row < rectangle.y.length; row += TEAM)
            ((LOCAL lane_bits *)halo)[(rectangle.row + row) / TEAM] |= rectangle_row(rectangle, words, row);
    }
}

/* The part of a window that is inside the grid. */
struct inside {
    u64 columns, rows;
};

INLINE struct inside inside_of(const struct tiles *tiles, u32 tile) {
    struct inside inside = {~0UL, ~0UL};
    if (tiles->params.edges != NO_EDGES && tile) {
        inside.columns = window_inside(grid_axis_of(tiles, tile, 0));
        inside.rows = window_inside(grid_axis_of(tiles, tile, 1));
    }
    return inside;
}

INLINE bool is_at_edge(struct inside inside) {
    return ~(inside.columns & inside.rows) != 0;
}

INLINE void clear_outside(struct inside inside, word *rows) {
    word block = splat(inside.rows) >> (LANE_NUMBERS + (u64)MEMBER) * (u64)OWN_WORDS;
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) rows[own] &= (splat(0) - (block >> (u64)own & 1UL)) & inside.columns;
}

/* Gives a plane of the window, in blocks. */
INLINE void load_plane(const struct tiles *tiles, u32 tile, u32 plane, struct inside inside, word *rows,
                       LOCAL struct row_exchange *exchange) {
    gather_window(tiles, tile, plane, rows);
    if (tiles->params.edges == HALO_EDGES && is_at_edge(inside)) {
        gather_halo(tiles, tile, plane, spare_rows(exchange));
        UNROLL
        for (u32 own = 0; own < OWN_WORDS; own++) rows[own] |= spare_rows(exchange)[own];
    }
    transpose_rows(rows, true, exchange);
}

/* Gives each row three bits of a dirty mask, from `first` on: for cells on its low side, anywhere, and on its high
 * side. */
INLINE word dirty_along_x(word rows, u32 first) {
    return (WHERE((rows & 0xffUL << RIM) != splat(0)) & 1UL << first) | (WHERE(rows != splat(0)) & 2UL << first) |
           (WHERE((rows & 0xffUL << CORE) != splat(0)) & 4UL << first);
}

/* The directions of the windows that hold any of these cells. It adds HOLDS_CELLS if there are any `occupied` ones. */
INLINE u32 dirty_2d(const word *cells, word occupied) {
    word bands[3] = {splat(0), splat(0), splat(0)};
    UNROLL
    for (u32 own = 0; own < CORE / SPAN; own++) {
        if (own < RIM / SPAN) bands[0] |= cells[own];
        bands[1] |= cells[own];
        if (own >= (CORE - RIM) / SPAN) bands[2] |= cells[own];
    }
    return (u32)or_of_lanes(dirty_along_x(bands[0], 0) | dirty_along_x(bands[1], 3) | dirty_along_x(bands[2], 6) |
                            (WHERE(occupied != splat(0)) & (u64)HOLDS_CELLS));
}

/* Writes the core of a plane, and returns its dirty mask, with HOLDS_CELLS. */
INLINE u32 store_plane(const struct tiles *tiles, u32 tile, u32 plane, struct inside inside, word *rows,
                       LOCAL struct row_exchange *exchange) {
    if (is_at_edge(inside)) clear_outside(inside, rows);
    transpose_rows(rows, false, exchange);
    if (GPU_SHAPE && !tile) return 0;
    word changed[CORE / SPAN], any = splat(0);
    UNROLL
    for (u32 own = 0; own < CORE / SPAN; own++) any |= rows[own + RIM / SPAN] & CORE_BITS;
    if (!GPU_SHAPE && !is_filled(tiles, tile, !tiles->params.parity) && !or_of_lanes(any)) return 0;
    GLOBAL u64 *out = cells_of(tiles, tile, 2, !tiles->params.parity) + (u64)plane * CORE;
    UNROLL
    for (u32 own = 0; own < CORE / SPAN; own++) {
        word next = rows[own + RIM / SPAN] & CORE_BITS;
        changed[own] = next ^ load_word(out + own_index(own));
        store_word(out + own_index(own), next);
    }
    return dirty_2d(changed, any);
}

/* A program for a device says how many planes it needs. */
#ifndef WINDOW_COUNTDOWN_PLANES
#define WINDOW_COUNTDOWN_PLANES MAX_COUNTDOWN_PLANES
#endif

struct window_memory {
    struct row_exchange exchange;
    /* Each work-item's words of each plane, which are too many for registers. The odd pitch avoids bank conflicts. */
    word countdowns[ITEMS][WINDOW_COUNTDOWN_PLANES * OWN_WORDS + 1];
};

SHARED_CODE void load_countdown(const struct tiles *tiles, u32 tile, struct inside inside,
                                LOCAL struct window_memory *memory) {
    NO_UNROLL
    for (u32 plane = 0; plane < tiles->params.countdown_planes; plane++) {
        word rows[OWN_WORDS];
        load_plane(tiles, tile, plane + 1, inside, rows, &memory->exchange);
        UNROLL
        for (u32 own = 0; own < OWN_WORDS; own++) memory->countdowns[ITEM][plane * OWN_WORDS + own] = rows[own];
    }
}

SHARED_CODE u32 store_countdown(const struct tiles *tiles, u32 tile, struct inside inside,
                                LOCAL struct window_memory *memory) {
    u32 step_mask = 0;
    NO_UNROLL
    for (u32 plane = 0; plane < tiles->params.countdown_planes; plane++) {
        word rows[OWN_WORDS];
        UNROLL
        for (u32 own = 0; own < OWN_WORDS; own++) rows[own] = memory->countdowns[ITEM][plane * OWN_WORDS + own];
        step_mask |= store_plane(tiles, tile, plane + 1, inside, rows, &memory->exchange);
    }
    return step_mask;
}

INLINE void age_rows_with(u32 planes, u32 states, const word *before, word *rows, LOCAL word *countdown) {
    UNROLL_ON_GPU
    for (u32 own = 0; own < OWN_WORDS; own++, countdown++) {
        word dying = splat(0);
        for (u64 plane = 0; plane < planes; plane++) dying |= countdown[plane * OWN_WORDS];
        struct ageing ageing = begin_ageing(states, before[own], dying, rows[own]);
        rows[own] = ageing.live;
        for (u64 plane = 0; plane < planes; plane++)
            countdown[plane * OWN_WORDS] = age_plane(&ageing, (u32)plane, countdown[plane * OWN_WORDS]);
    }
}

/* Takes the live cells from before and after a generation that ignored the dying ones. */
SHARED_CODE void age_rows(u32 planes, u32 states, const word *before, word *rows, LOCAL word *countdown) {
    if (planes == 1) /* constants unroll the loops */
        age_rows_with(1, states, before, rows, countdown);
    else if (planes == 2)
        age_rows_with(2, states, before, rows, countdown);
    else if (planes == 3)
        age_rows_with(3, states, before, rows, countdown);
    else
        age_rows_with(planes, states, before, rows, countdown);
}

/* The planes that a tile's step will touch whole: its own, those beside it, and the one that it overwrites. */
struct whole_planes {
    GLOBAL const u64 *words[4];
};

/* Prefetches the rows above and below the tile. The rest is spread over the generations, which hides the misses. */
INLINE struct whole_planes prefetch_rim(const struct tiles *tiles, u32 tile) {
    GLOBAL const u32 *links = tiles->links + (u64)tile * 9;
    u32 parity = tiles->params.parity;
    struct whole_planes planes;
    UNROLL
    for (u32 x = 0; x < 3; x++) {
        PREFETCH(cells_to_read(tiles, links[x], parity) + CORE - RIM);
        PREFETCH(cells_to_read(tiles, links[6 + x], parity));
        planes.words[x] = cells_to_read(tiles, links[3 + x], parity);
    }
    planes.words[3] = cells_to_read(tiles, tile, !parity);
    return planes;
}

/* Returns the tile's dirty mask, with HOLDS_CELLS. Errors spread from the window's edge by one cell per generation, and
 * so never reach the core. An idle team runs on tile 0, so that every work-item reaches each barrier. */
INLINE u32 advance_2d(const struct tiles *tiles, u32 tile, u32 upcoming, struct step_kind kind, struct rule_masks rule,
                      LOCAL struct window_memory *memory) {
    word rows[OWN_WORDS], before[OWN_WORDS];
    LOCAL struct row_exchange *exchange = &memory->exchange;
    struct inside inside = inside_of(tiles, tile);
    u32 planes = tiles->params.countdown_planes;
    if (planes) load_countdown(tiles, tile, inside, memory);
    load_plane(tiles, tile, 0, inside, rows, exchange);
    struct whole_planes soon = {{0}};
    if (!GPU_SHAPE) soon = prefetch_rim(tiles, upcoming);
    for (u32 generation = 0; generation < tiles->params.pass; generation++) {
        UNROLL
        for (u32 i = 0; i < 4; i++)
            if (!GPU_SHAPE && generation < CORE / CACHE_LINE_WORDS)
                PREFETCH(soon.words[i] + (u64)generation * CACHE_LINE_WORDS);
        if (planes) {
            UNROLL
            for (u32 own = 0; own < OWN_WORDS; own++) before[own] = rows[own];
        }
        advance_rows(tiles, rows, generation, kind, rule, exchange);
        if (planes) age_rows(planes, tiles->params.states, before, rows, memory->countdowns[ITEM]);
        if (tiles->params.edges == DEAD_EDGES && is_at_edge(inside)) clear_outside(inside, rows);
    }
    u32 step_mask = store_plane(tiles, tile, 0, inside, rows, exchange);
    return planes ? step_mask | store_countdown(tiles, tile, inside, memory) : step_mask;
}

#endif
