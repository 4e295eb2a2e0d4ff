/* An arena: one soup as planes of bits, in a box with a border. The kernels step it until something happens.
 *
 * A word holds 64 cells along x. The words at one x make a column, with y fastest, and a plane is its columns in turn.
 * Zeros guard each plane on both sides. The border is as thick as the rule's range and is dead, so a neighbour is
 * always at a fixed distance in words, and what wraps round a side is harmless. On a bounded axis the box is the grid,
 * and its border holds the cells that are across the edge.
 *
 * An arena's memory is this header, the planes of `enum arena_plane`, the neighbours and the ghosts. */
#ifndef NDLIFE_SEARCH_ARENA_H
#define NDLIFE_SEARCH_ARENA_H

#include "common/portable.h"

enum { ARENA_MAX_DIMS = 6, ARENA_ALIGNMENT = 8, ARENA_HEADER_WORDS = 16 };

enum arena_event {
    ARENA_RUNNING,
    ARENA_AT_BORDER, /* a cell was born there */
    ARENA_REPEATED,  /* the cells are those of the snapshot */
};

struct arena {
    u32 column_words, columns, guard_words; /* the first and last are multiples of ARENA_ALIGNMENT */
    u32 strides[ARENA_MAX_DIMS];            /* in words, from y on */
    u32 ghosts;
    u32 generation, first_generation; /* the second is when the arena was laid out */
    u32 snapshot_generation, next_snapshot;
    u32 stop_generation;
    u32 event;
};

/* The cells and the snapshot each have the planes of common/states.h. */
enum arena_plane { PLANE_BORDER, PLANE_CELLS };

/* How the neighbours are counted. */
enum arena_kind {
    LIFE_2D,     /* with neither dying states nor a grid */
    TOTAL_2D,    /* these three have the Moore neighbourhood of range 1 */
    FEW_BY_AXES, /* totals of FEW_PLANES */
    MANY_BY_AXES,
    TABLE_2D,
    BY_NEIGHBOURS, /* one at a time */
    ARENA_KINDS,
};
enum { FEW_PLANES = 3, MANY_PLANES = 10, NEIGHBOUR_PLANES = 16 };

/* The words of its circuit follow it: the masks or toggles of common/rule_circuits.h, or the gates of tile/gates.h. */
struct arena_rule {
    u32 kind, dims, total_planes;
    u32 states, countdown_planes;
    u32 is_bounded;
    u32 neighbours; /* with the cell itself, and only for BY_NEIGHBOURS */
};

/* A neighbour is one word: its distance in words plus `guard_words`, times 128, plus its distance along x plus 64. */
enum { NEIGHBOUR_X_BITS = 7 };

/* Copies cells from inside a grid into its border. */
struct ghost {
    u32 from, to; /* words of a plane */
    u64 rotation; /* towards the high bits */
    u64 mask;     /* after the rotation */
};
enum { GHOST_WORDS = 3 };

INLINE u32 arena_words(GLOBAL const struct arena *arena) {
    return arena->column_words * arena->columns;
}

INLINE u32 arena_plane_stride(GLOBAL const struct arena *arena) {
    return arena_words(arena) + arena->guard_words;
}

/* Where a plane starts in the arena's memory. */
INLINE u64 arena_plane_at(GLOBAL const struct arena *arena, u32 plane) {
    return ARENA_HEADER_WORDS + arena->guard_words + (u64)plane * arena_plane_stride(arena);
}

INLINE u32 snapshot_plane(GLOBAL const struct arena_rule *rule) {
    return PLANE_CELLS + 1 + rule->countdown_planes;
}

/* Of the cells within the grid. Only a bounded rule has it. */
INLINE u32 inside_plane(GLOBAL const struct arena_rule *rule) {
    return snapshot_plane(rule) + 1 + rule->countdown_planes;
}

INLINE u64 arena_neighbours_at(GLOBAL const struct arena *arena, GLOBAL const struct arena_rule *rule) {
    return arena_plane_at(arena, inside_plane(rule) + rule->is_bounded);
}

INLINE u64 arena_ghosts_at(GLOBAL const struct arena *arena, GLOBAL const struct arena_rule *rule) {
    return arena_neighbours_at(arena, rule) + rule->neighbours;
}

/* Scratch memory has guarded planes too: the next live cells, and then up to two sets of partial sums. The ghosts'
 * cells come last. */
INLINE u32 scratch_planes(GLOBAL const struct arena_rule *rule) {
    bool has_sums = rule->kind == FEW_BY_AXES || rule->kind == MANY_BY_AXES;
    return 1 + (has_sums ? rule->total_planes * (rule->dims > 3 ? 2 : 1) : 0);
}

#endif
