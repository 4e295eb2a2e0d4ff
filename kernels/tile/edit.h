/* Changes the cells between two cycles, and moves tiles through the staging buffer.
 *
 * Staged tiles are added by four launches: find_staged, enter_new_tiles, link_tiles and add_staged. The host ensures
 * that there is a free tile for each. */
#ifndef NDLIFE_TILE_EDIT_H
#define NDLIFE_TILE_EDIT_H

#include "tile/clip.h"
#include "tile/directory.h"
#include "tile/step_3d.h"

INLINE void make_staged(const struct tiles *tiles, u32 free_index, GLOBAL struct packed_tile *packed) {
    packed->tile = take_free_tile(tiles, free_index, key_at(tiles, packed->coordinates));
}

/* Finds each staged tile in the store, or gives it a free one. */
INLINE void find_staged(const struct tiles *tiles, struct group group, const struct access *access,
                        LOCAL struct batch *absent) {
    struct share share = share_of(group, access->count, ITEMS);
    batch_begin(absent);
    FOR_EACH_ITEM (index, share) {
        GLOBAL struct packed_tile *packed = packed_at(&tiles->params, access->staging, index);
        u32 has_cells = 0;
        for (u32 member = 0; member < TEAM; member++) has_cells |= packed->has_cells[member];
        u32 tile = has_cells ? find_tile(tiles, key_at(tiles, packed->coordinates)) : 0;
        if (tile || !has_cells)
            packed->tile = tile;
        else if (!batch_put(absent, index))
            make_staged(tiles, ATOMIC_ADD(&tiles->counters[TAKEN], 1), packed);
    }
    u32 count = batch_reserve(absent, &tiles->counters[TAKEN]);
    for (u32 i = ITEM; i < count; i += ITEMS)
        make_staged(tiles, absent->first + i, packed_at(&tiles->params, access->staging, absent->values[i]));
}

INLINE void enter_new_tiles(const struct tiles *tiles, struct group group) {
    u32 linked = tiles->counters[LINKED];
    struct share share = share_of(group, tiles->counters[TAKEN] - linked, ITEMS);
    FOR_EACH_ITEM (index, share) enter_tile(tiles, tiles->free_tiles[linked + index]);
}

/* Wakes the tile and the neighbours that see any of these words. From 4D the host wakes all tiles instead. */
INLINE void note_edit(const struct tiles *tiles, u32 tile, const word *cells) {
    u32 dims = tiles->params.dims;
    if (dims <= 3) ATOMIC_OR(&tiles->dirty[tile], (dims == 2 ? dirty_2d(cells, splat(0)) : dirty_3d(cells)) | EDITED);
}

/* For a word that other teams may add to as well. */
INLINE void add_live_cells(struct state_planes planes, GLOBAL u64 *at, u64 live) {
    ATOMIC_OR_64(at, live);
    for (u64 plane = 1; plane <= planes.countdown_planes; plane++) ATOMIC_AND_64(at + plane * planes.stride, ~live);
}

INLINE void add_staged(const struct tiles *tiles, struct group group, const struct access *access) {
    u32 dims = tiles->params.dims;
    if (group.index == 0 && ITEM == 0) tiles->counters[LINKED] = tiles->counters[TAKEN];
    struct share share = share_of(group, access->count, TEAMS);
    FOR_EACH_TEAM (index, share) {
        GLOBAL struct packed_tile *packed = packed_at(&tiles->params, access->staging, index);
        u32 tile = (u32)packed->tile;
        if (!tile) continue;
        if (!is_in_use(tiles, tile)) tile = find_tile(tiles, key_at(tiles, packed->coordinates));
        GLOBAL u64 *words = cells_of(tiles, tile, dims, tiles->params.parity);
        GLOBAL const u64 *from = packed_words(packed);
        struct state_planes planes = state_planes_of(&tiles->params);
        if (access->may_repeat) {
            for (u32 i = MEMBER; i < cell_words(dims); i += TEAM)
                if (from[i]) add_live_cells(planes, words + i, from[i]);
        } else if (planes.countdown_planes) {
            for (u32 i = MEMBER; i < cell_words(dims); i += TEAM)
                merge_cells(planes, words + i, from + i, planes.stride);
        } else {
            for (u32 i = own_index(0); i < cell_words(dims); i += SPAN)
                store_word(words + i, load_word(words + i) | load_word(from + i));
        }
        word added[OWN_WORDS];
        load_own_words(&tiles->params, from, dims, added);
        note_edit(tiles, tile, added);
        if (MEMBER) continue;
        tiles->filled[2 * tile + tiles->params.parity] = true;
        tiles->woken[tile] = ASLEEP;
    }
}

/* Kills the cells in the request's box. */
INLINE void clear_box(const struct tiles *tiles, struct group group, const struct access *access) {
    u32 dims = tiles->params.dims;
    struct share share = share_of_range(group, access, TEAMS);
    FOR_EACH_TEAM (tile, share) {
        struct clip clip = clip_tile(tiles, access->request, tile);
        if (clip.is_empty) continue;
        GLOBAL u64 *words = cells_of(tiles, tile, dims, tiles->params.parity);
        word before[OWN_WORDS];
        load_own_words(&tiles->params, words, dims, before);
        u64 any = 0;
        for (u32 index = MEMBER; index < cell_words(dims); index += TEAM) {
            u64 killed = clipped_word(&tiles->params, clip, words, index);
            for (u32 at = index; at < state_words(&tiles->params, dims); at += cell_words(dims)) words[at] &= ~killed;
            any |= killed;
        }
        if (any) note_edit(tiles, tile, before);
    }
}

/* Lists the filled tiles that meet the request's box in next_awake, which is idle between cycles. */
INLINE void select_tiles(const struct tiles *tiles, struct group group, const struct access *access,
                         LOCAL struct batch *batch) {
    struct share share = share_of_range(group, access, ITEMS);
    struct list selected = list_begin(tiles->next_awake, &tiles->counters[SELECTED], batch);
    FOR_EACH_ITEM (tile, share)
        if (!clip_tile(tiles, access->request, tile).is_empty) list_add(selected, tile);
    list_flush(selected);
}

/* Stages some of the selected tiles, with only their cells in the box. */
INLINE void pack_selected(const struct tiles *tiles, struct group group, const struct access *access) {
    u32 dims = tiles->params.dims;
    struct share share = share_of(group, access->count, TEAMS);
    FOR_EACH_TEAM (index, share) {
        GLOBAL struct packed_tile *packed = packed_at(&tiles->params, access->staging, index);
        u32 tile = tiles->next_awake[access->first + index];
        struct clip clip = clip_tile(tiles, access->request, tile);
        GLOBAL const u64 *words = cells_of(tiles, tile, dims, tiles->params.parity);
        for (u32 i = MEMBER; i < cell_words(dims); i += TEAM)
            copy_clipped(&tiles->params, clip, words, i, packed_words(packed));
        for (u32 axis = MEMBER; axis < dims; axis += TEAM)
            packed->coordinates[axis] = coordinates_of(tiles, tile)[axis];
    }
}

#endif
