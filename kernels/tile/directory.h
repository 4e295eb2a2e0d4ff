/* The tile directory: which tiles exist, who their neighbours are, and which of them are awake.
 *
 * A table entry names a link: some tile and a direction from it. The entry's key is that tile's coordinates plus the
 * direction, and its value is the tile that the link holds. So a work-item can claim a slot for a tile that does not
 * exist yet, and the others can compare keys at once, from data that no one is writing. Entries are never removed; a
 * collection rebuilds the table. */
#ifndef NDLIFE_TILE_DIRECTORY_H
#define NDLIFE_TILE_DIRECTORY_H

#include "tile/batch.h"

struct link {
    u32 tile, direction;
};

/* The tile coordinates that lie in a direction from some others. */
struct key {
    GLOBAL const i64 *coordinates;
    u32 direction;
    i64 further_x, further_y; /* 0 but for a halo's keys */
};

INLINE u32 entry_of(const struct tiles *tiles, struct link link) {
    return link.tile * tiles->params.directions + link.direction;
}

INLINE struct link link_of(const struct tiles *tiles, u32 entry) {
    struct link link = {entry / tiles->params.directions, entry % tiles->params.directions};
    return link;
}

INLINE struct key key_of(const struct tiles *tiles, struct link link) {
    struct key key = {coordinates_of(tiles, link.tile), link.direction, 0, 0};
    return key;
}

INLINE struct key key_at(const struct tiles *tiles, GLOBAL const i64 *coordinates) {
    struct key key = {coordinates, centre_of(tiles), 0, 0};
    return key;
}

INLINE i64 key_on_axis(const struct tiles *tiles, struct key key, u32 axis) {
    i64 at = key.coordinates[axis] + direction_step(tiles->params.dims, key.direction, axis);
    if (tiles->params.dims == 2) return at + (axis ? key.further_y : key.further_x);
    if (tiles->params.edges != LINKED_EDGES) return at;
    i64 first = tiles->grid->first_tile[axis], last = tiles->grid->last_tile[axis];
    return at < first ? last : at > last ? first : at;
}

INLINE bool is_in_grid(const struct tiles *tiles, struct key key) {
    bool is_inside = true;
    for (u32 axis = 0; tiles->params.edges != NO_EDGES && axis < tiles->params.dims; axis++) {
        i64 at = key_on_axis(tiles, key, axis);
        is_inside = is_inside && tiles->grid->first_tile[axis] <= at && at <= tiles->grid->last_tile[axis];
    }
    return is_inside;
}

/* A free tile has no links, not even the one to itself. */
INLINE bool is_in_use(const struct tiles *tiles, u32 tile) {
    return links_of(tiles, tile)[centre_of(tiles)];
}

/* The hash is linear up to its last step, so the axes do not wait for each other. */
INLINE u32 first_slot(const struct tiles *tiles, struct key key) {
    u64 hash = 0, factor = 1;
    for (u32 axis = 0; axis < tiles->params.dims; axis++) {
        u64 bits = (u64)key_on_axis(tiles, key, axis);
        factor *= 0x9e3779b97f4a7c15UL;
        hash += (bits ^ bits >> 32) * factor;
    }
    return (u32)((hash ^ hash >> 32) * 0xbf58476d1ce4e5b9UL >> 32) & tiles->params.table_mask;
}

INLINE bool entry_has_key(const struct tiles *tiles, u32 entry, struct key key) {
    struct key other = key_of(tiles, link_of(tiles, entry));
    for (u32 axis = 0; axis < tiles->params.dims; axis++)
        if (key_on_axis(tiles, other, axis) != key_on_axis(tiles, key, axis)) return false;
    return true;
}

/* The tile at the key, or 0: an empty slot names a link of tile 0. No slot may be claimed meanwhile. The loop has one
 * way out, since rusticl loses a result that is returned from inside it while other work-items go on. */
INLINE u32 find_tile_from(const struct tiles *tiles, struct key key, u32 slot) {
    u32 entry = tiles->table[slot];
    while (entry && !entry_has_key(tiles, entry, key)) {
        slot = (slot + 1) & tiles->params.table_mask;
        entry = tiles->table[slot];
    }
    return tiles->links[entry];
}

INLINE u32 find_tile(const struct tiles *tiles, struct key key) {
    return find_tile_from(tiles, key, first_slot(tiles, key));
}

/* Enters the link in the table, and says whether its key was new. The table has several slots per tile, so it fills up
 * only in a cycle that has run out of tiles, and such a cycle stops claiming. */
INLINE bool claim_slot(const struct tiles *tiles, struct link link) {
    struct key key = key_of(tiles, link);
    u32 slot = first_slot(tiles, key);
    for (u32 tries = 0; tries <= tiles->params.table_mask; tries++, slot = (slot + 1) & tiles->params.table_mask) {
        u32 entry = GPU_SHAPE ? 0 : ATOMIC_READ(&tiles->table[slot]);
        if (!entry) entry = ATOMIC_FILL_IF_ZERO(&tiles->table[slot], entry_of(tiles, link));
        if (!entry) return true;
        if (entry_has_key(tiles, entry, key)) return false;
        if (tries % 32 == 31 && ATOMIC_READ(&tiles->counters[TAKEN]) > tiles->counters[FREE]) return false;
    }
    return false;
}

INLINE u32 opposite(const struct tiles *tiles, u32 direction) {
    return tiles->params.directions - 1 - direction;
}

/* Puts one of the free list's tiles at the key, without links to its neighbours. */
INLINE u32 take_free_tile(const struct tiles *tiles, u32 free_index, struct key key) {
    u32 tile = tiles->free_tiles[free_index];
    for (u32 axis = 0; axis < tiles->params.dims; axis++)
        coordinates_of(tiles, tile)[axis] = key_on_axis(tiles, key, axis);
    links_of(tiles, tile)[centre_of(tiles)] = tile;
    tiles->woken[tile] = BORN;
    return tile;
}

/* Enters such a tile in the table, and says whether it is the first with its coordinates. The others lose their link to
 * themselves, so that the next collection frees them. The coordinates must come from an earlier launch. */
INLINE bool enter_tile(const struct tiles *tiles, u32 tile) {
    struct link own = {tile, centre_of(tiles)};
    bool is_first = claim_slot(tiles, own);
    if (!is_first) {
        links_of(tiles, tile)[own.direction] = 0;
        tiles->woken[tile] = ASLEEP;
    }
    return is_first;
}

struct wake_memory {
    struct batch woken, claims;
};

/* Makes and lists the tile of a claimed entry, if the free list reaches that far. */
INLINE void make_neighbour(const struct tiles *tiles, u32 free_index, u32 entry, struct list next) {
    if (free_index >= tiles->counters[FREE]) return;
    struct link link = link_of(tiles, entry);
    u32 tile = take_free_tile(tiles, free_index, key_of(tiles, link));
    tiles->links[entry] = tile;
    links_of(tiles, tile)[opposite(tiles, link.direction)] = link.tile;
    list_add(next, tile);
}

INLINE void make_claimed(const struct tiles *tiles, LOCAL struct batch *claims, struct list next) {
    GLOBAL_BARRIER(); /* one item sets a link that another has read */
    u32 count = batch_reserve(claims, &tiles->counters[TAKEN]);
    for (u32 i = ITEM; i < count; i += ITEMS) make_neighbour(tiles, claims->first + i, claims->values[i], next);
}

/* Only one of the work-items that wake a tile lists it. A tile that is dirty lists itself. */
INLINE void wake_tile(const struct tiles *tiles, u32 tile, struct list next) {
    if (tiles->dirty[tile] || (!GPU_SHAPE && ATOMIC_READ(&tiles->woken[tile]))) return;
    if (!ATOMIC_SWAP(&tiles->woken[tile], WOKEN)) list_add(next, tile);
}

INLINE void wake_neighbour(const struct tiles *tiles, struct link link, LOCAL struct batch *claims, struct list next) {
    u32 entry = entry_of(tiles, link), neighbour = tiles->links[entry];
    if (neighbour) {
        wake_tile(tiles, neighbour, next);
    } else if (is_in_grid(tiles, key_of(tiles, link)) && claim_slot(tiles, link) && !batch_put(claims, entry)) {
        make_neighbour(tiles, ATOMIC_ADD(&tiles->counters[TAKEN], 1), entry, next);
        if (!GPU_SHAPE) make_claimed(tiles, claims, next);
    }
}

/* A dirty mask does not know where a torus cuts a tile short, so any change there may touch the tile above. */
INLINE u32 widen_at_seams(const struct tiles *tiles, u32 tile, u32 dirty_mask) {
    u32 dims = tiles->params.dims;
    for (u32 axis = 0; dirty_mask && axis < dims; axis++) {
        if (coordinates_of(tiles, tile)[axis] != tiles->grid->last_tile[axis]) continue;
        if (dims == 3)
            dirty_mask |= (dirty_mask & directions_down(3, axis) << direction_stride(axis)) << direction_stride(axis);
        else if (dims == 4 && axis / 2 == tiles->params.pass)
            dirty_mask |= directions_up(4, axis);
        else if (dims > 4 && axis == tiles->params.pass)
            dirty_mask |= 1U << (dims + 1 + axis);
    }
    return dirty_mask;
}

/* This work-item's part of the dirty mask, without the tile's own bit. In a busy region nearly all neighbours are dirty
 * too and list themselves, and a CPU filters those out faster without branches. */
INLINE u32 directions_to_wake(const struct tiles *tiles, u32 tile, u32 dirty_mask) {
    u32 needless = 1U << centre_of(tiles) | EDITED;
    if (GPU_SHAPE) return dirty_mask & ~needless & 0x01010101U << MEMBER;
    u32 dims = tiles->params.dims;
    if (dims > 4 || !(dirty_mask & ~needless)) return dirty_mask & ~needless;
    UNROLL
    for (u32 i = 0; i < MAX_DIRECTIONS; i++) {
        u32 direction = dims == 4 ? direction_4d(tiles->params.pass, i) : i;
        if (dims == 3 || i < 9) needless |= (u32)(tiles->dirty[links_of(tiles, tile)[direction]] != 0) << direction;
    }
    return dirty_mask & ~needless;
}

/* Lists this cycle's tiles: the dirty ones, and the neighbours that their masks point to. */
INLINE void wake_tiles(const struct tiles *tiles, struct group group, LOCAL struct wake_memory *memory) {
    GLOBAL u32 *counters = tiles->counters;
    struct share share = share_of(group, counters[HALTED] ? 0 : counters[LISTED + tiles->params.parity], TEAMS);
    struct list next = list_begin(tiles->next_awake, &counters[LISTED + !tiles->params.parity], &memory->woken);
    batch_begin(&memory->claims);
    FOR_EACH_TEAM (index, share) {
        if (!GPU_SHAPE && index + 8 < share.end) prefetch_links(tiles, tiles->awake[index + 8]);
        u32 tile = tiles->awake[index], dirty_mask = tiles->dirty[tile];
        if (dirty_mask && MEMBER == 0) list_add(next, tile);
        if (tiles->params.edges == LINKED_EDGES) dirty_mask = widen_at_seams(tiles, tile, dirty_mask);
        for (dirty_mask = directions_to_wake(tiles, tile, dirty_mask); dirty_mask; dirty_mask &= dirty_mask - 1) {
            struct link link = {tile, LOWEST_BIT(dirty_mask)};
            wake_neighbour(tiles, link, &memory->claims, next);
        }
    }
    make_claimed(tiles, &memory->claims, next);
    list_flush(next);
}

/* A link that a table entry names is already set, and is only read here. */
INLINE void link_neighbour(const struct tiles *tiles, struct link link, u32 slot) {
    GLOBAL u32 *target = &links_of(tiles, link.tile)[link.direction];
    u32 neighbour = *target ? 0 : find_tile_from(tiles, key_of(tiles, link), slot);
    if (!neighbour) return;
    *target = neighbour;
    if (tiles->woken[neighbour] != BORN) links_of(tiles, neighbour)[opposite(tiles, link.direction)] = link.tile;
}

INLINE void link_neighbours(const struct tiles *tiles, u32 tile) {
    struct link link = {tile, MEMBER};
#if GPU_SHAPE
    for (; link.direction < tiles->params.directions; link.direction += TEAM)
        link_neighbour(tiles, link, first_slot(tiles, key_of(tiles, link)));
#else /* the cache misses overlap */
    u32 slots[MAX_DIRECTIONS];
    for (; link.direction < tiles->params.directions; link.direction++) {
        slots[link.direction] = first_slot(tiles, key_of(tiles, link));
        PREFETCH(&tiles->table[slots[link.direction]]);
    }
    while (link.direction--) link_neighbour(tiles, link, slots[link.direction]);
#endif
}

/* Links each new tile with its neighbours, or halts if there were too few free ones. */
INLINE void link_tiles(const struct tiles *tiles, struct group group) {
    u32 taken = tiles->counters[TAKEN], linked = tiles->counters[LINKED];
    bool ran_out = taken > tiles->counters[FREE];
    if (ran_out && group.index == 0 && ITEM == 0) tiles->counters[HALTED] = 1;
    struct share share = share_of(group, ran_out ? 0 : taken - linked, TEAMS);
    FOR_EACH_TEAM (index, share) {
        struct link link = {tiles->free_tiles[linked + index], 0};
        if (!is_in_use(tiles, link.tile)) continue;
        /* A first touch that reads would map a shared page of zeros, and fault again at the first write. */
        if (!GPU_SHAPE && !is_filled(tiles, link.tile, tiles->params.parity)) *record_of(tiles, link.tile) = 0;
        link_neighbours(tiles, link.tile);
    }
}

/* Empty inactive tiles can be freed. */
INLINE bool is_needed(const struct tiles *tiles, u32 tile) {
    return tiles->dirty[tile] || is_filled(tiles, tile, 0) || is_filled(tiles, tile, 1);
}

/* The first half of a collection: unlinks the tiles that are not needed, and lists all free ones. */
INLINE void collect_tiles(const struct tiles *tiles, struct group group, LOCAL struct batch *batch) {
    struct share share = share_of(group, tiles->params.capacity, ITEMS);
    struct list free_list = list_begin(tiles->free_tiles, &tiles->counters[FREE], batch);
    FOR_EACH_ITEM (tile, share) {
        if (!tile || is_needed(tiles, tile)) continue;
        list_add(free_list, tile);
        if (!is_in_use(tiles, tile)) continue;
        GLOBAL u32 *links = links_of(tiles, tile);
        for (u32 direction = 0; direction < tiles->params.directions; direction++) {
            u32 neighbour = links[direction];
            if (neighbour && is_needed(tiles, neighbour)) links_of(tiles, neighbour)[opposite(tiles, direction)] = 0;
            links[direction] = 0;
        }
    }
    list_flush(free_list);
}

/* The second half: enters the remaining tiles in an emptied table. */
INLINE void rehash_tiles(const struct tiles *tiles, struct group group) {
    struct share share = share_of(group, tiles->params.capacity, ITEMS);
    FOR_EACH_ITEM (tile, share) {
        struct link link = {tile, centre_of(tiles)};
        if (is_needed(tiles, tile)) claim_slot(tiles, link);
    }
}

/* Rebuilds the awake list from the dirty masks of all tiles. */
INLINE void enlist_tiles(const struct tiles *tiles, struct group group, LOCAL struct batch *batch) {
    struct share share = share_of(group, tiles->params.capacity, ITEMS);
    struct list awake = list_begin(tiles->awake, &tiles->counters[LISTED + tiles->params.parity], batch);
    FOR_EACH_ITEM (tile, share) {
        tiles->woken[tile] = ASLEEP;
        if (tiles->dirty[tile]) list_add(awake, tile);
    }
    list_flush(awake);
}

#endif
