/* The kernels that read and edit a few tiles between two cycles, while the rest stay on the device. Each works on
 * `count` parcels of the cargo. */
#include "tile/directory.h"
#include "tile/parcel.h"

#define CARGO_PARAMETERS global struct tile_parcel *cargo, u32 first, u32 count,
#define CARGO_KERNEL(name, shared_type, call)                                                                          \
    TILE_KERNEL_WITH(tile_##name, shared_type, ((void)cargo, (void)first, (void)count, call), CARGO_PARAMETERS)

/* Lists in next_awake, which is idle, the filled tiles between the places of two parcels. */
INLINE void select_tiles(const struct tiles *tiles, struct group group, LOCAL struct batch *batch,
                         global const struct tile_parcel *corners) {
    struct share share = share_of(group, tiles->is.capacity, ITEMS);
    struct list selected = list_begin(tiles->next_awake, &tiles->counters[SELECTED], batch);
    FOR_EACH_ITEM (tile, share) {
        bool is_inside = is_filled(tiles, tile, tiles->is.parity);
        for (u32 axis = 0; is_inside && axis < tiles->is.dims; axis++) {
            i64 at = tiles->places[(u64)tile * tiles->is.dims + axis];
            is_inside = at >= corners[0].place[axis] && at <= corners[1].place[axis];
        }
        if (is_inside) list_add(selected, tile);
    }
    list_flush(selected);
}

/* Packs the selected tiles from `first` on, a word to a work-item. */
INLINE void pack_tiles(const struct tiles *tiles, struct group group, global struct tile_parcel *cargo, u32 first,
                       u32 count) {
    u32 dims = tiles->is.dims, words = cell_words(dims);
    struct share share = share_of(group, count * words, ITEMS);
    FOR_EACH_ITEM (item, share) {
        global struct tile_parcel *parcel = cargo + item / words;
        u32 tile = tiles->next_awake[first + item / words], index = item % words;
        parcel->words[index] = cells_of(tiles, tile, dims, tiles->is.parity)[index];
        if (index < dims) parcel->place[index] = tiles->places[(u64)tile * dims + index];
        if (index == 0) parcel->tile = tile;
    }
}

INLINE struct key put_place(const struct tiles *tiles, u32 free_index, global const struct tile_parcel *parcel) {
    struct key key = {tiles->free_tiles[free_index], centre_of(tiles)};
    for (u32 axis = 0; axis < tiles->is.dims; axis++)
        tiles->places[(u64)key.tile * tiles->is.dims + axis] = parcel->place[axis];
    return key;
}

/* Finds the parcels' tiles. A key needs a tile to hold its place, so there must be a free one for each parcel. */
INLINE void find_tiles(const struct tiles *tiles, struct group group, global struct tile_parcel *cargo, u32 count) {
    struct share share = share_of(group, count, ITEMS);
    FOR_EACH_ITEM (index, share)
        cargo[index].tile = find_tile(tiles, put_place(tiles, tiles->counters[TAKEN] + index, cargo + index));
}

/* Makes those that were not found. No two parcels have one place. */
INLINE void make_tiles(const struct tiles *tiles, struct group group, global struct tile_parcel *cargo, u32 count) {
    struct share share = share_of(group, count, ITEMS);
    FOR_EACH_ITEM (index, share) {
        if (cargo[index].tile) continue;
        u32 free_index = ATOMIC_ADD(&tiles->counters[TAKEN], 1);
        cargo[index].tile = place_tile(tiles, free_index, put_place(tiles, free_index, cargo + index));
    }
}

/* A launch of its own, since a claim reads the places of other new tiles. */
INLINE void enter_tiles(const struct tiles *tiles, struct group group) {
    u32 linked = tiles->counters[LINKED];
    struct share share = share_of(group, tiles->counters[TAKEN] - linked, ITEMS);
    FOR_EACH_ITEM (index, share) {
        struct key key = {tiles->free_tiles[linked + index], centre_of(tiles)};
        claim_slot(tiles, key);
    }
}

INLINE void edit_tiles(const struct tiles *tiles, struct group group, global const struct tile_parcel *cargo, u32 count,
                       bool to_life) {
    u32 dims = tiles->is.dims, words = cell_words(dims);
    struct share share = share_of(group, count * words, ITEMS);
    FOR_EACH_ITEM (item, share) {
        global const struct tile_parcel *parcel = cargo + item / words;
        u32 index = item % words;
        global u64 *cells = cells_of(tiles, parcel->tile, dims, tiles->is.parity) + index;
        *cells = to_life ? *cells | parcel->words[index] : *cells & ~parcel->words[index];
        if (index) continue;
        tiles->marks[parcel->tile] |= parcel->marks;
        tiles->filled[2 * parcel->tile + tiles->is.parity] = true;
    }
}

CARGO_KERNEL(select, struct batch, select_tiles(&tiles, group, &shared, cargo))
CARGO_KERNEL(pack, u32, pack_tiles(&tiles, group, cargo, first, count))
CARGO_KERNEL(find, u32, find_tiles(&tiles, group, cargo, count))
CARGO_KERNEL(make, u32, make_tiles(&tiles, group, cargo, count))
CARGO_KERNEL(enter, u32, enter_tiles(&tiles, group))
CARGO_KERNEL(add, u32, edit_tiles(&tiles, group, cargo, count, true))
CARGO_KERNEL(kill, u32, edit_tiles(&tiles, group, cargo, count, false))
