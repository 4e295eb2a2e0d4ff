/* Adding and clearing cells, on the host. */
#include "engines/tile/store.h"
#include "tile/directory.h"

ndlife_status tile_link_added(struct tile_store *store) {
    TRY(tile_launch(store, LINK, 0));
    struct tiles tiles = tile_host_view(store);
    for (; store->counters[LINKED] < store->counters[TAKEN]; store->counters[LINKED]++)
        tiles.woken[tiles.free_tiles[store->counters[LINKED]]] = ASLEEP;
    return NDLIFE_OK;
}

/* Tile 0 has no place of its own, so it holds the one that is looked for. */
INLINE struct key wanted_place(const struct tiles *tiles) {
    return (struct key){0, centre_of(tiles)};
}

static ndlife_status make_wanted_tile(struct tile_store *store) {
    if (store->counters[TAKEN] == store->counters[FREE]) {
        TRY(tile_link_added(store));
        TRY(tile_make_room(store, false));
    }
    struct tiles tiles = tile_host_view(store);
    u32 tile = place_tile(&tiles, store->counters[TAKEN]++, wanted_place(&tiles));
    claim_slot(&tiles, (struct key){tile, centre_of(&tiles)});
    return NDLIFE_OK;
}

/* Adds cells until one needs a new tile, and says how many that was. */
INLINE size_t add_to_old_tiles(struct tile_store *store, unsigned dims, const int64_t *cells, size_t count) {
    struct tiles tiles = with_dims(tile_host_view(store), dims);
    struct tile_shape shape = store->shape;
    shape.dims = dims;
    u64 *words = NULL;
    for (size_t i = 0; i < count; i++) {
        int64_t place[ENGINE_MAX_DIMS];
        unsigned bit = tile_locate(&shape, cells + i * dims, place);
        bool same_tile = words;
        for (unsigned axis = 0; axis < dims; axis++) same_tile &= place[axis] == tiles.places[axis];
        if (!same_tile) {
            for (unsigned axis = 0; axis < dims; axis++) tiles.places[axis] = place[axis];
            u32 tile = find_tile(&tiles, wanted_place(&tiles));
            if (!tile) return i;
            tiles.filled[2 * tile + tiles.is.parity] = true;
            words = cells_of(&tiles, tile, dims, tiles.is.parity);
        }
        words[bit / 64] |= (u64)1 << bit % 64;
    }
    return count;
}

ndlife_status tile_add(struct tile_store *store, const int64_t *cells, size_t count) {
    tile_rouse(store);
    for (unsigned dims = store->is.dims;;) {
        size_t added = dims == 2   ? add_to_old_tiles(store, 2, cells, count)
                       : dims == 3 ? add_to_old_tiles(store, 3, cells, count)
                                   : add_to_old_tiles(store, dims, cells, count);
        if (added == count) return NDLIFE_OK;
        TRY(make_wanted_tile(store));
        cells += added * dims;
        count -= added;
    }
}

void tile_clear(struct tile_store *store, const struct box *box) {
    tile_rouse(store);
    struct tiles tiles = tile_host_view(store);
    struct box places = tile_places_of(&store->shape, box);
    unsigned dims = tiles.is.dims;
    for (u32 tile = 1; tile < tiles.is.capacity; tile++) {
        const int64_t *place = tiles.places + (size_t)tile * dims;
        if (!is_filled(&tiles, tile, tiles.is.parity) || !box_holds(&places, dims, place)) continue;
        u64 *words = cells_of(&tiles, tile, dims, tiles.is.parity);
        for (unsigned index = 0; index < cell_words(dims); index++)
            for (u64 rest = words[index]; rest; rest &= rest - 1) {
                int64_t cell[ENGINE_MAX_DIMS];
                tile_cell_at(&store->shape, place, 64 * index + (unsigned)__builtin_ctzll(rest), cell);
                if (box_holds(box, dims, cell)) words[index] ^= rest & -rest;
            }
    }
}
