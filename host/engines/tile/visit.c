/* The cells in a box, a tile or a row of a tile at a time. */
#include "engines/tile/cargo.h"
#include "engines/tile/clip.h"

struct strip_batch {
    const struct tile_store *store;
    batch_fn *visit;
    void *user;
    size_t count;
    int64_t strips[BATCH_NUMBERS];
};

static ndlife_status flush(struct strip_batch *batch) {
    size_t count = batch->count;
    batch->count = 0;
    return count ? batch->visit(batch->user, batch->strips, count) : NDLIFE_OK;
}

INLINE ndlife_status add_rows(struct strip_batch *batch, struct tile_shape shape, unsigned dims, const int64_t *place,
                              const u64 *words) {
    shape.dims = dims;
    unsigned width = 1U << shape.side_bits[0];
    u64 first_row = ~(u64)0 >> (64 - width);
    for (unsigned index = 0; index < cell_words(dims); index++) {
        if ((batch->count + 64 / width) * (dims + 1) > BATCH_NUMBERS) TRY(flush(batch));
        for (u64 rest = words[index]; rest;) {
            unsigned bit = (unsigned)__builtin_ctzll(rest);
            u64 row = rest & first_row << (bit & -width);
            int64_t *strip = batch->strips + batch->count++ * (dims + 1);
            tile_cell_at(&shape, place, 64 * index + bit, strip);
            strip[dims] = (int64_t)(row >> bit);
            rest ^= row;
        }
    }
    return NDLIFE_OK;
}

static ndlife_status add_tile(void *user, u32 tile, const int64_t *place, const u64 *words) {
    (void)tile;
    struct strip_batch *batch = user;
    struct tile_shape shape = batch->store->shape;
    TRY(context_check_cancel(batch->store->context));
    return shape.dims == 2   ? add_rows(batch, shape, 2, place, words)
           : shape.dims == 3 ? add_rows(batch, shape, 3, place, words)
                             : add_rows(batch, shape, shape.dims, place, words);
}

ndlife_status tile_visit_box(struct tile_store *store, const struct box *box, tile_fn *visit, void *user) {
    if (tile_is_remote(store)) return cargo_visit_box(store, box, visit, user);
    struct tiles tiles = tile_host_view(store);
    struct tile_clip clip = tile_clip_of(&store->shape, box);
    unsigned dims = tiles.is.dims;
    u64 inside[TILE_WORDS] = {0};
    for (u32 tile = 1; tile < tiles.is.capacity; tile++) {
        const int64_t *place = tiles.places + (size_t)tile * dims;
        if (is_filled(&tiles, tile, tiles.is.parity) && box_holds(&clip.places, dims, place) &&
            tile_clip_cells(&clip, place, cells_of(&tiles, tile, dims, tiles.is.parity), inside))
            TRY(visit(user, tile, place, inside));
    }
    return NDLIFE_OK;
}

ndlife_status tile_visit_strips(struct tile_store *store, const struct box *box, batch_fn *visit, void *user) {
    struct strip_batch batch = {.store = store, .visit = visit, .user = user};
    TRY(tile_visit_box(store, box, add_tile, &batch));
    return flush(&batch);
}
