/* Adding and clearing cells. */
#include "engines/tile/cargo.h"
#include "tile/directory.h"
#include "tile/step_3d.h"

#include <string.h>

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

/* Wakes only the tiles that the change touches. From 4D none sleeps anyway. */
u32 tile_note_change(struct tile_store *store, const u64 *words) {
    store->list_is_stale = true;
    if (store->is.dims > 3) {
        tile_rouse(store);
        return 0;
    }
    word cells[OWN_WORDS];
    memcpy(cells, words, sizeof cells);
    return (store->is.dims == 2 ? marks_2d(cells) : marks_3d(cells)) | EDITED;
}

static ndlife_status add_change(struct tile_store *store, const int64_t *place, const u64 *change) {
    if (tile_is_remote(store)) return cargo_add(store, place, change);
    unsigned dims = store->is.dims;
    u32 marks = tile_note_change(store, change);
    struct tiles tiles = tile_host_view(store);
    memcpy(tiles.places, place, dims * sizeof *place);
    u32 tile = find_tile(&tiles, wanted_place(&tiles));
    if (!tile) {
        TRY(make_wanted_tile(store));
        tiles = tile_host_view(store);
        tile = find_tile(&tiles, wanted_place(&tiles));
    }
    tiles.filled[2 * tile + tiles.is.parity] = true;
    tiles.marks[tile] |= marks;
    u64 *words = cells_of(&tiles, tile, dims, tiles.is.parity);
    for (unsigned index = 0; index < cell_words(dims); index++) words[index] |= change[index];
    return NDLIFE_OK;
}

/* Gathers the strips that come together for one tile. A strip may run on through several. */
INLINE ndlife_status add_strips_in(struct tile_store *store, unsigned dims, const int64_t *strips, size_t count) {
    struct tile_shape shape = store->shape;
    shape.dims = dims;
    u64 change[TILE_WORDS] = {0};
    int64_t present[ENGINE_MAX_DIMS] = {0}, place[ENGINE_MAX_DIMS], cell[ENGINE_MAX_DIMS];
    bool has_cells = false;
    for (const int64_t *strip = strips; strip < strips + count * (dims + 1); strip += dims + 1)
        for (u64 rest = (u64)strip[dims]; rest;) {
            int first = __builtin_ctzll(rest);
            for (unsigned axis = 0; axis < dims; axis++) cell[axis] = strip[axis] + (axis ? 0 : first);
            unsigned bit = tile_locate(&shape, cell, place);
            bool same_tile = true;
            for (unsigned axis = 0; axis < dims; axis++) same_tile &= place[axis] == present[axis];
            if (!same_tile) {
                if (has_cells) TRY(add_change(store, present, change));
                memset(change, 0, sizeof change);
                memcpy(present, place, dims * sizeof *place);
            }
            u64 row = rest >> first & (((u64)1 << ((unsigned)shape.side[0] - tile_offset(&shape, bit, 0))) - 1);
            change[bit / 64] |= row << bit % 64;
            rest ^= row << first;
            has_cells = true;
        }
    return has_cells ? add_change(store, present, change) : NDLIFE_OK;
}

ndlife_status tile_add_strips(struct tile_store *store, const int64_t *strips, size_t count) {
    unsigned dims = store->is.dims;
    return dims == 2   ? add_strips_in(store, 2, strips, count)
           : dims == 3 ? add_strips_in(store, 3, strips, count)
                       : add_strips_in(store, dims, strips, count);
}

static ndlife_status kill_cells(void *user, u32 tile, const int64_t *place, const u64 *dying) {
    (void)place;
    struct tiles tiles = tile_host_view(user);
    tiles.marks[tile] |= tile_note_change(user, dying);
    u64 *words = cells_of(&tiles, tile, tiles.is.dims, tiles.is.parity);
    for (unsigned index = 0; index < cell_words(tiles.is.dims); index++) words[index] ^= dying[index];
    return NDLIFE_OK;
}

ndlife_status tile_clear(struct tile_store *store, const struct box *box) {
    return tile_is_remote(store) ? cargo_clear(store, box) : tile_visit_box(store, box, kill_cells, store);
}
