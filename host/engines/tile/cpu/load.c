/* Writes strips straight into the host's tiles. It makes none dirty, since a store's first step wakes them all. */
#include "engines/tile/cpu/backend.h"
#include "tile/directory.h"

ndlife_status tile_finish_load(struct tile_store *store) {
    if (store->counters[LINKED] == store->counters[TAKEN]) return NDLIFE_OK;
    TRY(tile_launch(store, LINK, 0));
    struct tiles tiles = tile_host_view(store);
    for (; store->counters[LINKED] < store->counters[TAKEN]; store->counters[LINKED]++)
        tiles.woken[tiles.free_tiles[store->counters[LINKED]]] = ASLEEP;
    return NDLIFE_OK;
}

static ndlife_status make_tile(struct tile_store *store, const i64 *coordinates, u32 *tile) {
    if (!tile_free_count(store)) {
        TRY(tile_finish_load(store));
        TRY(tile_collect(store, 0, false));
    }
    struct tiles tiles = tile_host_view(store);
    *tile = take_free_tile(&tiles, store->counters[TAKEN]++, key_at(&tiles, coordinates));
    claim_slot(&tiles, (struct link){*tile, centre_of(&tiles)});
    return NDLIFE_OK;
}

ALWAYS_INLINE struct tiles view_in(unsigned dims, struct tile_store *store) {
    struct tiles tiles = tile_host_view(store);
    tiles.params = with_dims(tiles.params, dims);
    return tiles;
}

/* Shuffled cells miss the cache at every word. A tight loop over many such writes lets the misses overlap. */
struct write_queue {
    size_t count;
    struct queued_write {
        u64 *word, bits;
    } writes[256];
};

static void apply_writes(struct write_queue *queue) {
    for (size_t i = 0, count = queue->count; i < count; i++) *queue->writes[i].word |= queue->writes[i].bits;
    queue->count = 0;
}

ALWAYS_INLINE ndlife_status load_in(unsigned dims, struct tile_store *store, const struct strips *strips) {
    struct tiles tiles = view_in(dims, store);
    struct write_queue queue;
    queue.count = 0;
    u32 tile = 0;
    FOR_EACH_STRIP (strip, strips) {
        for (u64 rest = strip_mask(strip, dims); rest;) {
            struct tile_row row = take_row(&tiles.params, strip, &rest);
            if (!tile || !is_same_tile(dims, row.coordinates, coordinates_of(&tiles, tile)))
                tile = find_tile(&tiles, key_at(&tiles, row.coordinates));
            if (!tile) {
                apply_writes(&queue); /* before the tiles can move */
                TRY(make_tile(store, row.coordinates, &tile));
                tiles = view_in(dims, store);
            }
            tiles.filled[2 * tile + tiles.params.parity] = true;
            u64 *words = cells_of(&tiles, tile, dims, tiles.params.parity);
            if (tiles.params.countdown_planes)
                add_row(&tiles.params, words, &row, strips->decay);
            else
                queue.writes[queue.count++] = (struct queued_write){words + row.index, row.bits};
            if (queue.count == COUNT_OF(queue.writes)) apply_writes(&queue);
        }
    }
    apply_writes(&queue);
    return NDLIFE_OK;
}

ndlife_status tile_load(struct tile_store *store, const struct strips *strips) {
    return BY_DIMS(load_in, store->params.dims, store, strips);
}
