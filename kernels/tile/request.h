/* What the host gives to the kernels that edit and query tiles, and what they give back. */
#ifndef NDLIFE_TILE_REQUEST_H
#define NDLIFE_TILE_REQUEST_H

#include "tile/tiles.h"

/* A tile on its way into or out of the store. The staging buffer is an array of these, each followed by the planes of
 * its cells. */
struct packed_tile {
    u64 tile;               /* its number in the store; 0 if it has no cells to add */
    u8 has_cells[GPU_TEAM]; /* a flag for each member of the team that made it */
    i64 coordinates[MAX_AXES];
};

INLINE u64 packed_bytes(const struct tile_params *params) {
    return sizeof(struct packed_tile) + state_words(params, params->dims) * sizeof(u64);
}

/* These add integers, since rusticl 22.3 takes the wrong stride for a pointer that has been cast. */
/* NOLINTBEGIN(performance-no-int-to-ptr) */
INLINE GLOBAL struct packed_tile *packed_at(const struct tile_params *params, GLOBAL struct packed_tile *staging,
                                            u32 index) {
    return (GLOBAL struct packed_tile *)((uintptr_t)staging + index * packed_bytes(params));
}

INLINE GLOBAL u64 *packed_words(GLOBAL struct packed_tile *packed) {
    return (GLOBAL u64 *)((uintptr_t)packed + sizeof *packed);
}

/* Some queries keep their counts in the staging buffer. */
INLINE GLOBAL u64 *staged_count(GLOBAL struct packed_tile *staging, u64 index) {
    return (GLOBAL u64 *)((uintptr_t)staging + index * sizeof(u64));
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* Only 64-bit fields, so that host and device lay it out alike. */
struct tile_request {
    u64 is_boxed; /* else the request covers the whole lattice */
    i64 min[MAX_AXES], max[MAX_AXES];

    /* Of a density grid's bins, or of one copy of a soup: the sides, and the index's step along each axis. */
    u64 sides[MAX_AXES], strides[MAX_AXES];

    /* The rest describes a soup. Each copy has a block of slots, one for each tile that it may overlap. */
    u64 seed, spread, threshold;
    i64 origin[MAX_AXES];
    u64 corner_draws, draws_per_copy;
    u64 slots_across[MAX_AXES], slots_per_copy;
    /* The random generator's state is linear in the position. These are its offsets for each word of a tile, and each
     * bit of a word. */
    u64 word_states[TILE_WORDS], bit_states[64];
};

/* The further arguments of those kernels. */
struct access {
    GLOBAL const struct tile_request *request;
    GLOBAL struct packed_tile *staging;
    GLOBAL u64 *results; /* of a reduction: a few for each group, which the host combines */
    /* The range to work on: of the store's tiles, of the selected ones, or of a soup's slots. */
    u64 first;
    u32 count;
    u32 may_repeat; /* two staged tiles may have the same coordinates; all their cells are then live */
};

/* A group's part of a range of the store's tiles. */
INLINE struct share share_of_range(struct group group, const struct access *access, u32 width) {
    struct share share = share_of(group, access->count, width);
    share.first += (u32)access->first;
    share.end += (u32)access->first;
    return share;
}

#ifdef __OPENCL_C_VERSION__
#define ACCESS_PARAMETERS                                                                                              \
    global const struct tile_request *request, global struct packed_tile *staging, global u64 *results, u64 first,     \
        u32 count, u32 may_repeat,
/* As TILE_KERNEL, with `access` at hand too. */
#define ACCESS_KERNEL(name, shared_type, call)                                                                         \
    TILE_KERNEL_WITH(tile_##name, shared_type, WITH_ACCESS(call), ACCESS_PARAMETERS)
#define WITH_ACCESS(call)                                                                                              \
    struct access access = {request, staging, results, first, count, may_repeat};                                      \
    (void)access;                                                                                                      \
    call
#endif

#endif
