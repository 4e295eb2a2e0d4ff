/* Cells out of the tiles on the host, a row of a tile at a time. */
#include "engines/tile/clip.h"
#include "engines/tile/store.h"

struct strip_batch {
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

ndlife_status tile_visit_strips(struct tile_store *store, const struct box *box, batch_fn *visit, void *user) {
    struct tiles tiles = tile_host_view(store);
    struct tile_clip clip = tile_clip_of(&store->shape, box);
    struct strip_batch batch = {.visit = visit, .user = user};
    unsigned dims = tiles.is.dims;
    for (u32 tile = 1; tile < tiles.is.capacity; tile++) {
        const int64_t *place = tiles.places + (size_t)tile * dims;
        u64 inside[TILE_WORDS];
        if (!is_filled(&tiles, tile, tiles.is.parity) || !box_holds(&clip.places, dims, place) ||
            !tile_clip_cells(&clip, place, cells_of(&tiles, tile, dims, tiles.is.parity), inside))
            continue;
        TRY(context_check_cancel(store->context));
        TRY(dims == 2   ? add_rows(&batch, store->shape, 2, place, inside)
            : dims == 3 ? add_rows(&batch, store->shape, 3, place, inside)
                        : add_rows(&batch, store->shape, dims, place, inside));
    }
    return flush(&batch);
}
