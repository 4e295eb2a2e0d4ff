/* The edges of a 2D grid. Tiles store only the cells inside it, and have no links across its edges. Where edges are
 * joined, the part of a tile's window that lies outside, its halo, is cut into rectangles. Each is a copy of part of
 * one tile, which is found by its coordinates. So any side and any join will do. */
#ifndef NDLIFE_TILE_HALO_H
#define NDLIFE_TILE_HALO_H

#include "tile/directory.h"

/* An axis of the grid, as a tile sees it. Positions count from its low end. */
struct grid_axis {
    i64 first_tile, side;
    i64 start; /* the tile's first position */
};

/* An unbounded axis acts as one that ends beyond the window. */
INLINE struct grid_axis grid_axis_of(const struct tiles *tiles, u32 tile, u32 axis) {
    i64 coordinate = coordinates_of(tiles, tile)[axis], side = tiles->grid->sides[axis];
    i64 first_tile = side ? tiles->grid->first_tile[axis] : coordinate - 1;
    struct grid_axis seen = {first_tile, side ? side : 3L * CORE, (coordinate - first_tile) * CORE};
    return seen;
}

/* The columns or rows of the window that are inside the grid. */
INLINE u64 window_inside(struct grid_axis axis) {
    i64 end = axis.side - axis.start + RIM;
    return (axis.start ? ~0UL : ~0UL << RIM) & (end < 64 ? (1UL << end) - 1 : ~0UL);
}

INLINE i64 lesser(i64 a, i64 b) {
    return a < b ? a : b;
}

/* A position on an axis, and the sides that it was past the high end. */
struct lap {
    i64 at, laps;
};

/* No position is many laps away, and a GPU divides slowly. */
INLINE struct lap lap_of(i64 at, i64 side) {
    struct lap lap = {at, 0};
    for (; lap.at < 0; lap.laps--) lap.at += side;
    for (; lap.at >= side; lap.laps++) lap.at -= side;
    return lap;
}

/* Consecutive positions along one axis of the window that come from one tile. */
struct run {
    i64 tile; /* its coordinate */
    u32 offset, length;
    bool is_reversed;
};

INLINE struct run run_from(struct grid_axis axis, i64 at, i64 most, bool is_reversed) {
    i64 offset = at % CORE, length = is_reversed ? offset + 1 : lesser(CORE - offset, axis.side - at);
    struct run run = {axis.first_tile + at / CORE, (u32)offset, (u32)lesser(length, most), is_reversed};
    return run;
}

/* The run from `at`, once the laps along the other axis have shifted or reflected it. */
INLINE struct run run_after_laps(GLOBAL const struct tile_grid *grid, u32 number, struct grid_axis axis, i64 at,
                                 i64 laps) {
    i64 shift = grid->shifts[number], most = axis.side - at, sign = laps < 0 ? -1 : 1;
    bool reflects = grid->reflects[number], is_reversed = reflects && (laps & 1);
    if (is_reversed) at = lap_of(axis.side - 1 - at - shift, axis.side).at;
    for (; shift && !reflects && laps; laps -= sign) at = lap_of(at + sign * shift, axis.side).at;
    return run_from(axis, at, most, is_reversed);
}

/* A sphere's halo is one cell deep, and lies beside the nearest cells but for a transposition. */
INLINE struct run run_on_sphere(struct grid_axis axis, struct lap lap) {
    return run_from(axis, lap.laps < 0 ? 0 : lap.laps ? axis.side - 1 : lap.at, lap.laps ? 1 : CORE, false);
}

struct rectangle {
    u32 column, row; /* of its first cell in the window */
    struct run x, y;
    bool is_inside;     /* so it is no part of the halo, and its runs have only lengths */
    bool is_transposed; /* the run along x is one along y in the source */
};

/* Walks the part of a window that the cycle needs, in bands of rows. Rectangles may overlap. */
struct window_walk {
    struct grid_axis x, y;
    u32 column, row, next_row;
    u32 first, end_column, end_row;
};

INLINE struct window_walk begin_walk(const struct tiles *tiles, u32 tile) {
    struct grid_axis x = grid_axis_of(tiles, tile, 0), y = grid_axis_of(tiles, tile, 1);
    u32 first = RIM - tiles->params.pass, end = RIM + tiles->params.pass;
    u32 end_column = end + (u32)lesser(CORE, x.side - x.start), end_row = end + (u32)lesser(CORE, y.side - y.start);
    struct window_walk walk = {x, y, first, first, end_row, first, end_column, end_row};
    return walk;
}

INLINE bool walk_goes_on(const struct window_walk *walk) {
    return walk->row < walk->end_row;
}

INLINE struct rectangle next_rectangle(GLOBAL const struct tile_grid *grid, struct window_walk *walk) {
    struct lap x = lap_of(walk->x.start + walk->column - RIM, walk->x.side);
    struct lap y = lap_of(walk->y.start + walk->row - RIM, walk->y.side);
    struct run across = {0, 0, (u32)lesser(walk->x.side - x.at, 64), false};
    struct run down = {0, 0, (u32)lesser(walk->y.side - y.at, 64), false};
    bool is_inside = !x.laps && !y.laps, is_sphere = grid->is_sphere;
    if (!is_inside) {
        across = is_sphere ? run_on_sphere(walk->x, x) : run_after_laps(grid, 0, walk->x, x.at, y.laps);
        down = is_sphere ? run_on_sphere(walk->y, y) : run_after_laps(grid, 1, walk->y, y.at, x.laps);
    }
    across.length = (u32)lesser(across.length, walk->end_column - walk->column);
    down.length = (u32)lesser(down.length, walk->end_row - walk->row);
    struct rectangle rectangle = {walk->column, walk->row, across, down, is_inside, is_sphere && !x.laps != !y.laps};
    walk->column += across.length;
    walk->next_row = (u32)lesser(walk->next_row, walk->row + down.length);
    if (walk->column == walk->end_column) {
        walk->column = walk->first;
        walk->row = walk->next_row;
        walk->next_row = walk->end_row;
    }
    return rectangle;
}

/* The key of the tile that a rectangle of this tile's halo comes from. */
INLINE struct key source_of(const struct tiles *tiles, u32 tile, struct rectangle rectangle) {
    struct key key = key_at(tiles, coordinates_of(tiles, tile));
    key.further_x = (rectangle.is_transposed ? rectangle.y.tile : rectangle.x.tile) - key.coordinates[0];
    key.further_y = (rectangle.is_transposed ? rectangle.x.tile : rectangle.y.tile) - key.coordinates[1];
    return key;
}

INLINE u64 reverse_bits(u64 bits) {
    u64 low = ~0UL;
    UNROLL
    for (u32 width = 32; width; width /= 2) {
        low ^= low << width;
        bits = (bits & low) << width | (bits >> width & low);
    }
    return bits;
}

/* A row of a rectangle, in its place in the window, from a plane of its source. */
INLINE u64 rectangle_row(struct rectangle rectangle, GLOBAL const u64 *source, u32 row) {
    struct run x = rectangle.x, y = rectangle.y;
    u64 bits = 0;
    if (rectangle.is_transposed) {
        for (u32 i = 0; i < x.length; i++) bits |= (source[x.offset + i] >> (RIM + y.offset + row) & 1) << i;
    } else {
        bits = source[y.is_reversed ? y.offset - row : y.offset + row];
        bits = x.is_reversed ? reverse_bits(bits) >> (63 - RIM - x.offset) : bits >> (RIM + x.offset);
    }
    return (bits & ((1UL << x.length) - 1)) << rectangle.column;
}

/* A tile is in the halos of just those tiles that are in its own. An absent one is taken from the free list, perhaps
 * by several work-items; enter_halo_tiles keeps one. */
INLINE void wake_source(const struct tiles *tiles, struct key key, struct list next) {
    u32 source = find_tile(tiles, key);
    if (source) {
        wake_tile(tiles, source, next);
    } else {
        u32 free_index = ATOMIC_ADD(&tiles->counters[TAKEN], 1);
        if (free_index < tiles->counters[FREE]) take_free_tile(tiles, free_index, key);
    }
}

/* Lists the tiles that see a dirty one across a joined edge. This and the next come before wake_tiles. */
INLINE void wake_across_edges(const struct tiles *tiles, struct group group, LOCAL struct batch *batch) {
    GLOBAL u32 *counters = tiles->counters;
    struct share share = share_of(group, counters[HALTED] ? 0 : counters[LISTED + tiles->params.parity], ITEMS);
    struct list next = list_begin(tiles->next_awake, &counters[LISTED + !tiles->params.parity], batch);
    FOR_EACH_ITEM (index, share) {
        u32 tile = tiles->awake[index];
        if (!tiles->dirty[tile]) continue;
        for (struct window_walk walk = begin_walk(tiles, tile); walk_goes_on(&walk);) {
            struct rectangle rectangle = next_rectangle(tiles->grid, &walk);
            if (!rectangle.is_inside) wake_source(tiles, source_of(tiles, tile, rectangle), next);
        }
    }
    list_flush(next);
}

/* Enters and lists the new ones. If there were too few free tiles, link_tiles will halt. */
INLINE void enter_halo_tiles(const struct tiles *tiles, struct group group, LOCAL struct batch *batch) {
    GLOBAL u32 *counters = tiles->counters;
    u32 taken = counters[TAKEN], linked = counters[LINKED];
    struct share share = share_of(group, taken > counters[FREE] ? 0 : taken - linked, ITEMS);
    struct list next = list_begin(tiles->next_awake, &counters[LISTED + !tiles->params.parity], batch);
    FOR_EACH_ITEM (index, share) {
        u32 tile = tiles->free_tiles[linked + index];
        if (enter_tile(tiles, tile)) list_add(next, tile);
    }
    list_flush(next);
}

#endif
