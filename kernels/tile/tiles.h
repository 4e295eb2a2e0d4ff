/* The arrays that hold a world of tiles, as every tile kernel sees them.
 *
 * A tile is a box of cells, one bit each, x fastest. Tiles are numbered from 1; tile 0 stays empty and stands in for
 * every absent one. A tile is awake if the current cycle steps it. A cycle is three kernels: wake lists those tiles and
 * creates missing ones, link connects the new ones to their neighbours, and step advances the list. Each cycle flips
 * `parity`, which selects one of a tile's two buffers. */
#ifndef NDLIFE_TILE_TILES_H
#define NDLIFE_TILE_TILES_H

#include "common/fields.h"
#include "common/progress.h"
#include "common/share.h"
#include "common/states.h"

enum {
    TILE_WORDS = 64, /* from 3D up */
    SIDE_4D = 8,
    SIDE_BITS_4D = 0x3333,
    CACHE_LINE_WORDS = 8,
    MAX_PAGES = 8,
    MAX_DIRECTIONS = 27,
    /* A 2D tile is CORE rows, each with CORE cells between RIM empty bits. */
    CORE = 48,
    RIM = 8,
    /* The work-items that share a tile in the GPU shape. */
    GPU_TEAM = 8,
    TEAM = GPU_SHAPE ? GPU_TEAM : 1,
};

/* A group's teams, and a work-item's number in its own. */
#define TEAMS (ITEMS / TEAM)
#define MEMBER (ITEM % TEAM)

/* The cells of a 2D tile's word. */
#define CORE_BITS ((((u64)1 << CORE) - 1) << RIM)

enum counter {
    LISTED,             /* the length of the awake list; one for each parity */
    TAKEN = LISTED + 2, /* free tiles requested since the last collection; above FREE, they ran out */
    LINKED,             /* how many of those have their links */
    FREE,               /* the length of the free list */
    HALTED,             /* tiles ran out, so queued cycles do nothing until the host adds some */
    CYCLES,             /* cycles finished, modulo 2^32 */
    STEPPED,            /* tiles stepped, modulo 2^32 */
    SELECTED,           /* tiles in a box that is being read */
    COUNTERS,
};

enum { ASLEEP, WOKEN, BORN };

/* A flag in a tile's dirty mask: its cells were edited, so they do not follow from its other buffer. The tile must stay
 * awake for two cycles, until both buffers have been recomputed. */
#define EDITED (1U << 30)
/* Returned with the dirty mask by a step, if the tile is not empty. */
#define HOLDS_CELLS (1U << 31)

/* What lies past the ends of a bounded axis. */
enum edges {
    NO_EDGES,
    DEAD_EDGES,
    HALO_EDGES,   /* in 2D, copies of cells inside: see halo.h */
    LINKED_EDGES, /* from 3D, a torus: links lead from the last tile of the axis to the first */
};

/* A bounded axis starts with a whole tile, so only its last may be cut short. Cells outside are stored as dead. Only
 * 64-bit fields, so that host and device lay it out alike. */
struct tile_grid {
    i64 sides[MAX_AXES];                           /* 0 if unbounded */
    i64 first_tile[MAX_AXES], last_tile[MAX_AXES]; /* the ends of int64 if unbounded */
    u64 last_layers[MAX_AXES];                     /* of the last tile that are inside */
    /* In 2D: the joins, by the axis along which they move cells. See struct grid. */
    i64 shifts[2], reflects[2], is_sphere;
};

/* Only 32-bit fields, so that host and device lay it out alike. */
struct tile_params {
    u32 dims;
    u32 directions;   /* links per tile: see directions_in. The middle one leads to the tile itself */
    u32 side_bits[2]; /* log2 of each side, 4 bits an axis */
    u32 planes;       /* bits of a saturating count */
    u32 states, countdown_planes;
    u32 edges;      /* enum edges */
    u32 origin_bit; /* where the lattice's origin lies in the tile at coordinates 0 */
    u32 record_words;
    u32 capacity, table_mask, page_shift;
    u32 parity;
    u32 pass; /* 2D: the generations of this cycle. From 4D: its number in the generation */
};

struct tiles {
    struct tile_params params;
    /* 2^page_shift records each. Up to 3D a record is the tile's cells for each parity. From 4D it is the cells, then
     * the planes of a partial sum, which from 5D are there for each parity. The cells are planes too: see
     * common/states.h. */
    GLOBAL u64 *pages[MAX_PAGES];
    GLOBAL i64 *coordinates; /* `dims` per tile: its position, counted in tiles */
    GLOBAL u32 *links;       /* `directions` per tile; all 0 in a free one */
    GLOBAL u32 *dirty;       /* the dirty mask: a bit for each direction whose tile the next cycle must step */
    GLOBAL u8 *filled;       /* two per tile: whether it holds anything at each parity */
    GLOBAL u32 *woken;       /* ASLEEP, or how it came into the next awake list */
    GLOBAL u32 *awake;       /* the latest cycle's tiles */
    GLOBAL u32 *next_awake;  /* this cycle's */
    GLOBAL u32 *free_tiles;  /* taken from the front */
    GLOBAL u32 *table;       /* a hash table by tile coordinates; each entry is 0 or an index into `links` */
    GLOBAL u32 *counters;    /* enum counter */
    GLOBAL u32 *rule;        /* see common/rule_circuits.h, or gates.h */
    GLOBAL const struct tile_grid *grid;
};

/* Up to 3D a tile links to all that touch it, and from 5D to those that share a face. For 4D see direction_4d. */
INLINE u32 directions_in(u32 dims) {
    return dims == 2 ? 9 : dims == 3 ? 27 : dims == 4 ? 17 : 2 * dims + 1;
}

INLINE u32 centre_of(const struct tiles *tiles) {
    return tiles->params.directions / 2;
}

INLINE GLOBAL u32 *links_of(const struct tiles *tiles, u32 tile) {
    return tiles->links + (u64)tile * tiles->params.directions;
}

INLINE GLOBAL i64 *coordinates_of(const struct tiles *tiles, u32 tile) {
    return tiles->coordinates + (u64)tile * tiles->params.dims;
}

/* With the tile's flags. */
INLINE void prefetch_links(const struct tiles *tiles, u32 tile) {
    PREFETCH(links_of(tiles, tile));
    PREFETCH(links_of(tiles, tile) + tiles->params.directions - 1);
    PREFETCH(tiles->dirty + tile);
    PREFETCH(tiles->woken + tile);
    PREFETCH(tiles->filled + (u64)2 * tile);
}

INLINE bool is_filled(const struct tiles *tiles, u32 tile, u32 parity) {
    return tiles->filled[2 * tile + parity];
}

/* Tile 0 stands in for an empty one, whose partial sums are stale and whose words are seldom in the cache. */
INLINE u32 tile_to_read(const struct tiles *tiles, u32 tile, u32 parity) {
    return tile & -(u32)is_filled(tiles, tile, parity);
}

INLINE GLOBAL u64 *record_of(const struct tiles *tiles, u32 tile) {
#ifdef __OPENCL_C_VERSION__
    u32 page = tile >> tiles->params.page_shift, index = tile - (page << tiles->params.page_shift);
    GLOBAL u64 *start = tiles->pages[0];
    if (page) { /* a run-time index would put the array on a GPU's stack */
        UNROLL
        for (u32 other = 1; other < MAX_PAGES; other++) start = page == other ? tiles->pages[other] : start;
    }
    return start + (u64)index * tiles->params.record_words;
#else
    return tiles->pages[0] + (u64)tile * tiles->params.record_words;
#endif
}

INLINE u32 cell_words(u32 dims) {
    return dims == 2 ? CORE : TILE_WORDS;
}

INLINE struct state_planes state_planes_of(const struct tile_params *params) {
    struct state_planes planes = {params->states, params->countdown_planes, cell_words(params->dims)};
    return planes;
}

/* Of all the planes of a tile's cells. */
INLINE u32 state_words(const struct tile_params *params, u32 dims) {
    return (1 + params->countdown_planes) * cell_words(dims);
}

/* In 4D: the planes of a sum along x and y, if totals have so many. */
INLINE u32 square_planes(u32 planes) {
    return planes > 3 ? 4 : 3;
}

INLINE GLOBAL u64 *cells_of(const struct tiles *tiles, u32 tile, u32 dims, u32 parity) {
    return record_of(tiles, tile) + (dims <= 3 ? parity * state_words(&tiles->params, dims) : 0);
}

INLINE u32 side_bits_of(const struct tile_params *params, u32 axis) {
    return (axis < 8 ? params->side_bits[0] : params->side_bits[1]) >> axis % 8 * 4 & 15;
}

/* Up to 3D a direction has a base-3 digit for each axis. This leads from one to the next up the axis. */
INLINE u32 direction_stride(u32 axis) {
    return axis == 0 ? 1 : axis == 1 ? 3 : 9;
}

/* In 4D the links are two squares of 3 x 3 with one centre: one in x and y for the first cycle of a generation, and one
 * in z and w for the second. `square` is the direction in such a square, as in 2D. */
INLINE u32 direction_4d(u32 pass, u32 square) {
    return pass == 0 || square == 4 ? square + 4 : square < 4 ? square : square + 8;
}

/* The same for a mask of directions. */
INLINE u32 directions_4d(u32 pass, u32 mask) {
    return pass == 0 ? mask << 4 : (mask & 0017) | (mask & 0020) << 4 | (mask & 0740) << 8;
}

/* Up to 4D: the directions that lead down the axis, and up it. */
INLINE u32 directions_down(u32 dims, u32 axis) {
    if (dims == 4) return directions_4d(axis / 2, axis % 2 ? 0007 : 0111);
    return axis == 0 ? 0111111111 : axis == 1 ? 0007007007 : 0000000777;
}

INLINE u32 directions_up(u32 dims, u32 axis) {
    if (dims == 4) return directions_4d(axis / 2, axis % 2 ? 0700 : 0444);
    return directions_down(dims, axis) << 2 * direction_stride(axis);
}

/* -1, 0 or 1: where the direction leads along the axis. */
INLINE i64 direction_step(u32 dims, u32 direction, u32 axis) {
    if (dims > 4) return (i64)(direction == dims + 1 + axis) - (i64)(direction == dims - 1 - axis);
    return (i64)(directions_up(dims, axis) >> direction & 1) - (i64)(directions_down(dims, axis) >> direction & 1);
}

/* From 3D: the layers along an axis that are inside the grid, in a tile and in the one that it links to below. */
struct layers {
    u32 own, below;
};

INLINE struct layers layers_of(const struct tiles *tiles, u32 tile, u32 axis, u32 side) {
    struct layers layers = {side, side};
    if (tiles->params.edges == NO_EDGES) return layers;
    GLOBAL const struct tile_grid *grid = tiles->grid;
    i64 coordinate = coordinates_of(tiles, tile)[axis];
    if (coordinate == grid->last_tile[axis]) layers.own = (u32)grid->last_layers[axis];
    if (coordinate == grid->first_tile[axis] && tiles->params.edges == LINKED_EDGES)
        layers.below = (u32)grid->last_layers[axis];
    return layers;
}

/* For a share of width TEAMS. The loop may not contain a barrier. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#define FOR_EACH_TEAM(name, share)                                                                                     \
    for (u32 name = (share).first + ITEM / TEAM; name < (share).end; name += (share).stride)
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef __OPENCL_C_VERSION__
/* Defines the kernel tile_NAME, which runs `call` with `tiles`, `group` and the group's `shared` memory at hand.
 * The second form takes a whole name, and further parameters, which come first. OpenCL C has no variadic macros, so
 * pass those as the name of a macro that lists them, each followed by a comma. */
#define TILE_KERNEL(name, shared_type, call) TILE_KERNEL_WITH(tile_##name, shared_type, call, )
#define TILE_KERNEL_WITH(name, shared_type, call, parameters)                                                          \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void name(                                          \
        parameters struct tile_params params, global u64 *page0, global u64 *page1, global u64 *page2,                 \
        global u64 *page3, global u64 *page4, global u64 *page5, global u64 *page6, global u64 *page7,                 \
        global i64 *coordinates, global u32 *links, global u32 *dirty, global u8 *filled, global u32 *woken,           \
        global u32 *awake, global u32 *next_awake, global u32 *free_tiles, global u32 *table, global u32 *counters,    \
        global u32 *rule, global const struct tile_grid *grid, PROGRESS_PARAMETERS) {                                  \
        LOCAL shared_type shared;                                                                                      \
        BEGIN_KERNEL();                                                                                                \
        struct tiles tiles = {params,      {page0, page1, page2, page3, page4, page5, page6, page7},                   \
                              coordinates, links,                                                                      \
                              dirty,       filled,                                                                     \
                              woken,       awake,                                                                      \
                              next_awake,  free_tiles,                                                                 \
                              table,       counters,                                                                   \
                              rule,        grid};                                                                      \
        struct group group = {(u32)get_group_id(0), (u32)get_num_groups(0)};                                           \
        (void)shared;                                                                                                  \
        call;                                                                                                          \
        END_KERNEL();                                                                                                  \
    }
#endif

#endif
