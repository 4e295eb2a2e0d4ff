/* Adding and clearing cells, on the host. */
#include "engines/tile/store.h"
#include "tile/directory.h"

#include <string.h>

ndlife_status tile_link_added(struct tile_store *store) {
    TRY(tile_launch(store, LINK, 0));
    struct tiles tiles = tile_host_view(store);
    for (; store->counters[LINKED] < store->counters[TAKEN]; store->counters[LINKED]++)
        tiles.woken[tiles.free_tiles[store->counters[LINKED]]] = ASLEEP;
    return NDLIFE_OK;
}

/* The cells of the tile at the place, which is made if need be. `tiles` follows the store as it grows. */
static ndlife_status open_tile(struct tile_store *store, struct tiles *tiles, const int64_t *place, u64 **words) {
    struct key wanted = {0, centre_of(tiles)}; // tile 0 has no place of its own
    memcpy(tiles->places, place, tiles->is.dims * sizeof *place);
    u32 tile = find_tile(tiles, wanted);
    if (!tile) {
        if (store->counters[TAKEN] == store->counters[FREE]) {
            TRY(tile_link_added(store));
            TRY(tile_make_room(store, false));
            *tiles = tile_host_view(store);
        }
        tile = place_tile(tiles, store->counters[TAKEN]++, wanted);
        claim_slot(tiles, (struct key){tile, centre_of(tiles)});
    }
    tiles->filled[2 * tile + tiles->is.parity] = true;
    *words = cells_of(tiles, tile, tiles->is.dims, tiles->is.parity);
    return NDLIFE_OK;
}

ndlife_status tile_add(struct tile_store *store, const int64_t *cells, size_t count) {
    tile_rouse(store);
    struct tiles tiles = tile_host_view(store);
    unsigned dims = tiles.is.dims;
    u64 *words = NULL;
    for (size_t i = 0; i < count; i++) {
        int64_t place[ENGINE_MAX_DIMS];
        unsigned bit = tile_locate(&store->shape, cells + i * dims, place);
        bool same_tile = words;
        for (unsigned axis = 0; axis < dims; axis++) same_tile &= place[axis] == tiles.places[axis];
        if (!same_tile) TRY(open_tile(store, &tiles, place, &words));
        words[bit / 64] |= (u64)1 << bit % 64;
    }
    return NDLIFE_OK;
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
