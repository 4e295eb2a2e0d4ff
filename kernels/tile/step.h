/* Steps the awake tiles, and leaves each a dirty mask, from which the next cycle's tiles are found.
 *
 * Up to 3D a cycle overwrites the state of two cycles ago, and only differences from that state make a tile dirty. A
 * tile that no dirty mask points to has the same input as two cycles ago, so its output is already there. It is
 * skipped, or "sleeps". */
#ifndef NDLIFE_TILE_STEP_H
#define NDLIFE_TILE_STEP_H

#include "tile/step_3d.h"
#include "tile/step_4d.h"
#include "tile/step_nd.h"

/* How far along the list a CPU prefetches cells, and the links that lead to them. */
enum { CELLS_AHEAD = 2, LINKS_AHEAD = 6 };

struct step_memory {
    struct window_memory window;
    u32 masks[ITEMS];
};

/* The OR of the team's masks. Only its first member gets the whole result. */
INLINE u32 team_or(u32 mask, LOCAL struct step_memory *memory) {
#if GPU_SHAPE
    BARRIER();
    memory->masks[ITEM] = mask;
    BARRIER();
    UNROLL
    for (u32 member = 1; member < TEAM; member++) mask |= memory->masks[ITEM | member];
#else
    (void)memory;
#endif
    return mask;
}

INLINE u32 dirty_of(const struct tiles *tiles, u32 dims, const word *cells) {
    return dims == 2   ? dirty_2d(cells, splat(0))
           : dims == 3 ? dirty_3d(cells)
           : dims == 4 ? dirty_4d(cells)
                       : dirty_nd(&tiles->params, cells);
}

INLINE struct rule_masks masks_for(const struct tiles *tiles, struct step_kind kind) {
    if (kind.circuit == LIFE_CIRCUIT) return rule_masks_of(LIFE_DEAD, LIFE_LIVE, true);
    if (kind.dims > 3 && ND_TAKES_MASKS(kind.planes)) return masks_of_toggles(tiles->rule);
    return rule_masks_of(RULE_OF(tiles->rule)[0], RULE_OF(tiles->rule)[1], RULE_IS_CONSTANT);
}

INLINE u32 advance_tile(const struct tiles *tiles, struct step_kind kind, struct rule_masks rule,
                        const struct axis_pass *pass, u32 tile, u32 upcoming, LOCAL struct step_memory *memory) {
    if (kind.dims == 2) return advance_2d(tiles, tile, upcoming, kind, rule, &memory->window);
    if (!tile) return 0;
    if (kind.dims == 3) return advance_3d(tiles, tile, upcoming, kind, rule);
    return kind.dims == 4 ? advance_4d(tiles, tile, upcoming, rule, kind.planes)
                          : advance_nd(tiles, pass, tile, upcoming, kind.planes);
}

/* Replaces parameters with constants that have the same values, so that the code for other values is dropped. */
INLINE const struct tiles *specialise(struct tiles *tiles, struct step_kind kind, u32 countdown_planes,
                                      bool has_edges) {
    tiles->params.countdown_planes = countdown_planes;
    if (kind.dims <= 4) {
        tiles->params.dims = kind.dims;
        tiles->params.directions = directions_in(kind.dims);
    }
    if (kind.dims <= 3) tiles->params.record_words = 2 * state_words(&tiles->params, kind.dims);
    if (kind.dims == 4) tiles->params.side_bits[0] = SIDE_BITS_4D;
    if (!has_edges) tiles->params.edges = NO_EDGES;
    return tiles;
}

/* The flags beside a tile's belong to other threads, and a needless store would take their cache line away. */
INLINE void note_step(const struct tiles *tiles, u32 tile, u32 step_mask) {
    u32 before = tiles->dirty[tile], next_parity = !tiles->params.parity;
    u32 dirty_mask = (step_mask & ~HOLDS_CELLS) | (before & EDITED ? 1U << centre_of(tiles) : 0);
    bool holds_cells = (step_mask & HOLDS_CELLS) != 0;
    if (before != dirty_mask) tiles->dirty[tile] = dirty_mask;
    if (is_filled(tiles, tile, next_parity) != holds_cells) tiles->filled[2 * tile + next_parity] = holds_cells;
    if (tiles->woken[tile]) tiles->woken[tile] = ASLEEP;
}

/* Advances each listed tile by one cycle. */
INLINE void step_tiles(const struct tiles *tiles, struct group group, struct step_kind kind,
                       LOCAL struct step_memory *memory) {
    GLOBAL u32 *counters = tiles->counters;
    u32 next_parity = !tiles->params.parity;
    bool halted = counters[HALTED];
    if (!halted && group.index == 0 && ITEM == 0) {
        counters[LISTED + tiles->params.parity] = 0;
        counters[LINKED] = counters[TAKEN];
        counters[CYCLES]++;
        counters[STEPPED] += counters[LISTED + next_parity];
    }
    struct rule_masks rule = masks_for(tiles, kind);
    struct axis_pass pass;
    if (kind.dims > 4) pass = axis_pass_of(&tiles->params, rule);
    struct share share = share_of(group, halted ? 0 : counters[LISTED + next_parity], TEAMS);
    for (u32 first = share.first; first < share.end; first += share.stride) {
        u32 index = first + ITEM / TEAM, tile = index < share.end ? tiles->next_awake[index] : 0;
        u32 upcoming = !GPU_SHAPE && index + CELLS_AHEAD < share.end ? tiles->next_awake[index + CELLS_AHEAD] : 0;
        if (!GPU_SHAPE && index + LINKS_AHEAD < share.end)
            prefetch_links(tiles, tiles->next_awake[index + LINKS_AHEAD]);
        u32 step_mask = team_or(advance_tile(tiles, kind, rule, &pass, tile, upcoming, memory), memory);
        if (tile && MEMBER == 0) note_step(tiles, tile, step_mask);
    }
}

/* Makes every tile dirty, as if all its cells had just changed, for when its other buffer cannot be trusted. */
INLINE void dirty_all_tiles(const struct tiles *tiles, struct group group, u32 dims, LOCAL struct step_memory *memory) {
    struct share share = share_of(group, tiles->params.capacity, TEAMS);
    for (u32 first = share.first; first < share.end; first += share.stride) {
        u32 tile = first + ITEM / TEAM, dirty_mask = 0;
        if (tile < share.end && (is_filled(tiles, tile, 0) || is_filled(tiles, tile, 1))) {
            word cells[OWN_WORDS];
            load_own_words(&tiles->params, cells_of(tiles, tile, dims, tiles->params.parity), dims, cells);
            dirty_mask = dirty_of(tiles, dims, cells) | 1U << centre_of(tiles);
        }
        dirty_mask = team_or(dirty_mask, memory);
        if (tile < share.end && MEMBER == 0)
            tiles->dirty[tile] = dirty_mask | (tiles->dirty[tile] & EDITED ? tiles->dirty[tile] : 0);
    }
}

#endif
