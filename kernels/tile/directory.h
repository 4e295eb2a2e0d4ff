/* The tile directory: which tiles exist, who their neighbours are, and which of them are awake.
 *
 * A table entry names a link: some tile and a direction from it. Its key is that tile's place plus the direction, and
 * its tile is what the link holds. So a work-item can claim a slot for a tile that does not exist yet, and the others
 * can compare keys at once, from data that no one is writing. Entries are never removed; a sweep rebuilds the table. */
#ifndef NDLIFE_TILE_DIRECTORY_H
#define NDLIFE_TILE_DIRECTORY_H

#include "tile/tiles.h"

/* Collects a group's additions to a list, to make them with one atomic operation. */
enum { BATCH_TILES = 1024 };
struct batch {
    u32 count, first;
    u32 tiles[BATCH_TILES];
};

struct list {
    GLOBAL u32 *tiles, *length;
    LOCAL struct batch *batch;
};

INLINE struct list list_begin(GLOBAL u32 *tiles, GLOBAL u32 *length, LOCAL struct batch *batch) {
    if (ITEM == 0) batch->count = 0;
    BARRIER();
    struct list list = {tiles, length, batch};
    return list;
}

INLINE void list_flush(struct list list) {
    BARRIER();
    u32 count = list.batch->count < BATCH_TILES ? list.batch->count : BATCH_TILES;
    if (ITEM == 0 && count) list.batch->first = ATOMIC_ADD(list.length, count);
    BARRIER();
    for (u32 i = ITEM; i < count; i += ITEMS) list.tiles[list.batch->first + i] = list.batch->tiles[i];
}

INLINE void list_add(struct list list, u32 tile) {
#if !GPU_SHAPE
    if (list.batch->count == BATCH_TILES) {
        list_flush(list);
        list.batch->count = 0;
    }
#endif
    u32 index = LOCAL_ADD(&list.batch->count, 1);
    if (index < BATCH_TILES)
        list.batch->tiles[index] = tile;
    else
        list.tiles[ATOMIC_ADD(list.length, 1)] = tile;
}

/* The place that lies in a direction from a tile. */
struct key {
    u32 tile, direction;
};

INLINE i64 key_on_axis(const struct tiles *tiles, struct key key, u32 axis) {
    return tiles->places[(u64)key.tile * tiles->is.dims + axis] + direction_step(tiles->is.dims, key.direction, axis);
}

INLINE u32 first_slot(const struct tiles *tiles, struct key key) {
    u64 hash = 0;
    for (u32 axis = 0; axis < tiles->is.dims; axis++) {
        hash = (hash + (u64)key_on_axis(tiles, key, axis)) * 0x9e3779b97f4a7c15UL;
        hash ^= hash >> 32;
    }
    return (u32)(hash * 0xbf58476d1ce4e5b9UL >> 32) & tiles->is.table_mask;
}

INLINE bool entry_has_key(const struct tiles *tiles, u32 entry, struct key key) {
    struct key other = {entry / tiles->is.directions, entry % tiles->is.directions};
    for (u32 axis = 0; axis < tiles->is.dims; axis++)
        if (key_on_axis(tiles, other, axis) != key_on_axis(tiles, key, axis)) return false;
    return true;
}

/* The tile at the key, or 0. No slot may be claimed meanwhile. */
INLINE u32 find_tile(const struct tiles *tiles, struct key key) {
    for (u32 slot = first_slot(tiles, key);; slot = (slot + 1) & tiles->is.table_mask) {
        u32 entry = tiles->table[slot];
        if (!entry) return 0;
        if (entry_has_key(tiles, entry, key)) return tiles->links[entry];
    }
}

/* Enters the key in the table, and says whether it was new. The table fills only after the free tiles run out. */
INLINE bool claim_slot(const struct tiles *tiles, struct key key) {
    u32 slot = first_slot(tiles, key);
    for (u32 tries = 0; tries <= tiles->is.table_mask; tries++, slot = (slot + 1) & tiles->is.table_mask) {
        u32 entry = GPU_SHAPE ? 0 : ATOMIC_READ(&tiles->table[slot]);
        if (!entry) entry = ATOMIC_FILL_IF_ZERO(&tiles->table[slot], key.tile * tiles->is.directions + key.direction);
        if (!entry) return true;
        if (entry_has_key(tiles, entry, key)) return false;
    }
    return false;
}

INLINE u32 opposite(const struct tiles *tiles, u32 direction) {
    return tiles->is.directions - 1 - direction;
}

/* Puts a free tile at the key, without links to its neighbours. Gives 0 if there is none left. */
INLINE u32 take_free_tile(const struct tiles *tiles, struct key key) {
    u32 index = ATOMIC_ADD(&tiles->counters[TAKEN], 1);
    if (index >= tiles->counters[FREE]) return 0;
    u32 tile = tiles->free_tiles[index];
    for (u32 axis = 0; axis < tiles->is.dims; axis++)
        tiles->places[(u64)tile * tiles->is.dims + axis] = key_on_axis(tiles, key, axis);
    links_of(tiles, tile)[centre_of(tiles)] = tile;
    tiles->woken[tile] = BORN;
    return tile;
}

/* Makes the absent neighbour, unless another work-item does. Gives the new tile, or 0. */
INLINE u32 make_neighbour(const struct tiles *tiles, struct key key) {
    if (ATOMIC_READ(&tiles->counters[TAKEN]) > tiles->counters[FREE] || !claim_slot(tiles, key)) return 0;
    u32 tile = take_free_tile(tiles, key);
    if (!tile) return 0;
    links_of(tiles, key.tile)[key.direction] = tile;
    links_of(tiles, tile)[opposite(tiles, key.direction)] = key.tile;
    return tile;
}

/* Gives the neighbour if it falls to the caller to list it, or 0. One with marks lists itself. */
INLINE u32 wake_neighbour(const struct tiles *tiles, struct key key) {
    u32 neighbour = links_of(tiles, key.tile)[key.direction];
    if (!neighbour) return make_neighbour(tiles, key);
    if (tiles->marks[neighbour] || (!GPU_SHAPE && ATOMIC_READ(&tiles->woken[neighbour]))) return 0;
    return ATOMIC_SWAP(&tiles->woken[neighbour], WOKEN) ? 0 : neighbour;
}

/* Lists this cycle's tiles: those with marks, and the neighbours that the marks point to. */
INLINE void wake_tiles(const struct tiles *tiles, struct group group, LOCAL struct batch *batch) {
    GLOBAL u32 *counters = tiles->counters;
    struct share share = share_of(group, counters[HALTED] ? 0 : counters[LISTED + tiles->is.parity], ITEMS);
    struct list next = list_begin(tiles->next_awake, &counters[LISTED + !tiles->is.parity], batch);
    FOR_EACH_ITEM (index, share) {
        if (!GPU_SHAPE && index + 8 < share.end) prefetch_links(tiles, tiles->awake[index + 8]);
        u32 tile = tiles->awake[index], marks = tiles->marks[tile];
        if (marks) list_add(next, tile);
        for (marks &= ~(1U << centre_of(tiles)); marks; marks &= marks - 1) {
            struct key key = {tile, POPCOUNT((marks - 1) & ~marks)};
            u32 neighbour = wake_neighbour(tiles, key);
            if (neighbour) list_add(next, neighbour);
        }
    }
    list_flush(next);
}

/* Links each new tile with its neighbours, or halts if there were too few free ones. A link that a table entry names
 * is already set, and is only read here. */
INLINE void link_tiles(const struct tiles *tiles, struct group group) {
    u32 taken = tiles->counters[TAKEN], linked = tiles->counters[LINKED], others = tiles->is.directions - 1;
    bool ran_out = taken > tiles->counters[FREE];
    if (ran_out && group.index == 0 && ITEM == 0) tiles->counters[HALTED] = 1;
    struct share share = share_of(group, ran_out ? 0 : (taken - linked) * others, ITEMS);
    FOR_EACH_ITEM (index, share) {
        struct key key = {tiles->free_tiles[linked + index / others], index % others};
        key.direction += key.direction >= centre_of(tiles);
        GLOBAL u32 *link = &links_of(tiles, key.tile)[key.direction];
        u32 neighbour = *link ? 0 : find_tile(tiles, key);
        if (!neighbour) continue;
        *link = neighbour;
        if (tiles->woken[neighbour] != BORN) links_of(tiles, neighbour)[opposite(tiles, key.direction)] = key.tile;
    }
}

/* An empty tile that is at rest says no more than an absent one. */
INLINE bool is_needed(const struct tiles *tiles, u32 tile) {
    return tiles->marks[tile] || is_filled(tiles, tile, 0) || is_filled(tiles, tile, 1);
}

/* The first half of a sweep: cuts needless tiles loose and lists all free ones. */
INLINE void collect_tiles(const struct tiles *tiles, struct group group, LOCAL struct batch *batch) {
    struct share share = share_of(group, tiles->is.capacity, ITEMS);
    struct list free_list = list_begin(tiles->free_tiles, &tiles->counters[FREE], batch);
    FOR_EACH_ITEM (tile, share) {
        if (!tile || is_needed(tiles, tile)) continue;
        list_add(free_list, tile);
        GLOBAL u32 *links = links_of(tiles, tile);
        if (!links[centre_of(tiles)]) continue;
        for (u32 direction = 0; direction < tiles->is.directions; direction++) {
            u32 neighbour = links[direction];
            if (neighbour && is_needed(tiles, neighbour)) links_of(tiles, neighbour)[opposite(tiles, direction)] = 0;
            links[direction] = 0;
        }
    }
    list_flush(free_list);
}

/* The second half: enters the remaining tiles in an emptied table. */
INLINE void rehash_tiles(const struct tiles *tiles, struct group group) {
    struct share share = share_of(group, tiles->is.capacity, ITEMS);
    FOR_EACH_ITEM (tile, share) {
        struct key key = {tile, centre_of(tiles)};
        if (is_needed(tiles, tile)) claim_slot(tiles, key);
    }
}

/* Makes the awake list anew, from the marks of all tiles. */
INLINE void enlist_tiles(const struct tiles *tiles, struct group group, LOCAL struct batch *batch) {
    struct share share = share_of(group, tiles->is.capacity, ITEMS);
    struct list awake = list_begin(tiles->awake, &tiles->counters[LISTED + tiles->is.parity], batch);
    FOR_EACH_ITEM (tile, share) {
        tiles->woken[tile] = ASLEEP;
        if (tiles->marks[tile]) list_add(awake, tile);
    }
    list_flush(awake);
}

/* Leaves each group's count of live cells in next_awake, which is idle between cycles. */
INLINE void count_cells(const struct tiles *tiles, struct group group, LOCAL struct batch *batch) {
    u32 team = GPU_SHAPE ? GPU_TEAM : 1, dims = tiles->is.dims, cells = 0;
    struct share share = share_of(group, tiles->is.capacity, ITEMS / team);
    if (ITEM == 0) batch->count = 0;
    BARRIER();
    for (u32 tile = share.first + ITEM / team; tile < share.end; tile += share.stride) {
        if (!is_filled(tiles, tile, tiles->is.parity)) continue;
        GLOBAL const u64 *words = cells_of(tiles, tile, dims, tiles->is.parity);
        for (u32 index = ITEM % team; index < cell_words(dims); index += team) cells += POPCOUNT(words[index]);
    }
    (void)LOCAL_ADD(&batch->count, cells);
    BARRIER();
    if (ITEM == 0) tiles->next_awake[group.index] = batch->count;
}

#endif
