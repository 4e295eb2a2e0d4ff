/* Steps an arena until a cell reaches its border, its cells repeat, or its `stop_generation` comes. A repeat is found
 * by comparing each generation with a snapshot. Snapshots grow rarer, so any period is found in the end. */
#ifndef NDLIFE_SEARCH_ADVANCE_H
#define NDLIFE_SEARCH_ADVANCE_H

#include "search/generation.h"

enum { LEAST_SNAPSHOT_INTERVAL = 4 };

INLINE void copy_plane(const struct pass *pass, GLOBAL const u64 *from, GLOBAL u64 *to) {
    FOR_OWN_WORDS(at, 0, pass->words) store_word(to + at, load_word(from + at));
}

/* Each cell is read before any is written, since a word may be on both sides of an edge. */
INLINE void fill_ghosts(GLOBAL u64 *live, GLOBAL const struct ghost *ghosts, u32 count, GLOBAL u64 *cells) {
    for (u32 index = ITEM; index < count; index += ITEMS) {
        u64 bits = live[ghosts[index].from], rotation = ghosts[index].rotation;
        cells[index] = (bits << rotation | bits >> (-rotation & 63)) & ghosts[index].mask;
    }
    GLOBAL_BARRIER();
    for (u32 index = ITEM; index < count; index += ITEMS) {
        if (GPU_SHAPE)
            ATOMIC_OR_64(live + ghosts[index].to, cells[index]);
        else
            live[ghosts[index].to] |= cells[index];
    }
    GLOBAL_BARRIER();
}

INLINE struct pass pass_over(GLOBAL u64 *memory, GLOBAL u64 *scratch, GLOBAL const struct arena_rule *rule,
                             enum arena_kind kind) {
    GLOBAL const struct arena *arena = (GLOBAL const struct arena *)memory;
    struct pass pass;
    pass.arena = arena;
    pass.circuit = (GLOBAL const u32 *)(rule + 1);
    pass.masks =
        kind == FEW_BY_AXES ? masks_of_toggles(pass.circuit) : rule_masks_of(pass.circuit[0], pass.circuit[1], false);
    pass.words = arena_words(arena);
    pass.column_words = arena->column_words;
    pass.stride = arena_plane_stride(arena);
    pass.border = memory + arena_plane_at(arena, PLANE_BORDER);
    pass.live = memory + arena_plane_at(arena, PLANE_CELLS);
    pass.countdowns = pass.live + pass.stride;
    pass.snapshot = memory + arena_plane_at(arena, snapshot_plane(rule));
    pass.inside = memory + arena_plane_at(arena, inside_plane(rule));
    pass.neighbours = memory + arena_neighbours_at(arena, rule);
    pass.next = scratch + arena->guard_words;
    pass.sums = pass.next + pass.stride;
    pass.dims = rule->dims;
    pass.total_planes = rule->total_planes;
    pass.states = rule->states;
    pass.countdown_planes = kind == LIFE_2D ? 0 : rule->countdown_planes;
    pass.is_bounded = kind != LIFE_2D && rule->is_bounded;
    pass.neighbour_count = rule->neighbours;
    pass.at_border = pass.changed = splat(0);
    return pass;
}

/* What the whole group has seen. `latest` has the last generation in which each thing was seen, and starts as zeros. */
INLINE u32 event_of(const struct pass *pass, u32 generation, LOCAL u32 *latest) {
    bool is_at_border = or_of_lanes(pass->at_border) != 0, has_changed = or_of_lanes(pass->changed) != 0;
#if GPU_SHAPE
    if (is_at_border) atomic_xchg(latest, generation);
    if (has_changed) atomic_xchg(latest + 1, generation);
    GLOBAL_BARRIER();
    is_at_border = latest[0] == generation;
    has_changed = latest[1] == generation;
    BARRIER();
#else
    (void)generation, (void)latest;
#endif
    return is_at_border ? ARENA_AT_BORDER : has_changed ? ARENA_RUNNING : ARENA_REPEATED;
}

INLINE void advance_arena(GLOBAL u64 *memory, GLOBAL u64 *scratch, GLOBAL const struct arena_rule *rule,
                          enum arena_kind kind, LOCAL u32 *latest) {
    GLOBAL struct arena *arena = (GLOBAL struct arena *)memory;
    struct pass pass = pass_over(memory, scratch, rule, kind);
    GLOBAL u64 *home = pass.live;
    u32 planes = scratch_planes(rule), generation = arena->generation, stop = arena->stop_generation;
    u32 snapshot_generation = arena->snapshot_generation, next_snapshot = arena->next_snapshot, event = ARENA_RUNNING;
    for (u32 plane = 0; plane <= planes; plane++)
        FOR_OWN_WORDS(at, 0, arena->guard_words) store_word(scratch + plane * pass.stride + at, splat(0));
    GLOBAL_BARRIER();
    while (generation < stop && event == ARENA_RUNNING) {
        if (generation == next_snapshot) {
            copy_plane(&pass, pass.live, pass.snapshot);
            for (u64 plane = 0; plane < pass.countdown_planes; plane++)
                copy_plane(&pass, pass.countdowns + plane * pass.stride, pass.snapshot + (plane + 1) * pass.stride);
            snapshot_generation = generation;
            next_snapshot += LEAST_SNAPSHOT_INTERVAL + (generation - arena->first_generation) / 4;
        }
        GLOBAL_BARRIER();
        if (kind != LIFE_2D)
            fill_ghosts(pass.live, (GLOBAL const struct ghost *)(memory + arena_ghosts_at(arena, rule)), arena->ghosts,
                        scratch + arena->guard_words + planes * pass.stride);
        pass.changed = splat(0);
        make_generation(&pass, kind);
        event = event_of(&pass, ++generation, latest);
        GLOBAL u64 *old = pass.live;
        pass.live = pass.next;
        pass.next = old;
    }
    if (pass.live != home) copy_plane(&pass, pass.live, home);
    GLOBAL_BARRIER();
    if (ITEM == 0) {
        arena->generation = generation;
        arena->snapshot_generation = snapshot_generation;
        arena->next_snapshot = next_snapshot;
        arena->event = event;
    }
}

#endif
