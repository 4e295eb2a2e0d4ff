/* The cells in a box, in no set order: a tile at a time, or as strips. */
#include "engines/tile/cpu/backend.h"

static ndlife_status visit_if_filled(const struct tile_store *store, const i64 *coordinates, const u64 *words,
                                     tile_fn *visit, void *user) {
    u64 any = 0;
    for (u32 index = 0; index < cell_words(store->params.dims); index++) any |= words[index];
    if (!any) return NDLIFE_OK;
    TRY(context_check_cancel(store->context));
    return visit(user, coordinates, words);
}

static ndlife_status visit_shared(struct tile_store *store, const struct box *box, tile_fn *visit, void *user) {
    tile_request_box(store, box);
    const struct tile_request request = store->request; /* the visitor may query the store */
    const struct tiles tiles = tile_host_view(store);
    u64 inside[TILE_WORDS] = {0};
    for (u32 tile = 1; tile < tiles.params.capacity; tile++) {
        struct clip clip = clip_tile(&tiles, &request, tile);
        if (clip.is_empty) continue;
        const u64 *words = cells_of(&tiles, tile, tiles.params.dims, tiles.params.parity);
        for (u32 index = 0; clip.is_partial && index < cell_words(tiles.params.dims); index++)
            inside[index] = clipped_word(&tiles.params, clip, words, index);
        TRY(visit_if_filled(store, coordinates_of(&tiles, tile), clip.is_partial ? inside : words, visit, user));
    }
    return NDLIFE_OK;
}

static ndlife_status visit_selected(struct tile_store *store, const struct box *box, tile_fn *visit, void *user) {
    const struct tile_staging *staging = &store->staging;
    for (u32 first = 0, selected = store->counters[SELECTED]; first < selected; first += staging->capacity) {
        u32 count = MIN(selected - first, staging->capacity);
        tile_request_box(store, box);
        store->range = (struct access){.first = first, .count = count};
        TRY(tile_launch(store, PACK, count));
        TRY(store->backend->fetch_staging(store, count * sizeof *staging->tiles));
        for (const struct packed_tile *packed = staging->tiles; packed < staging->tiles + count; packed++)
            TRY(visit_if_filled(store, packed->coordinates, packed->words, visit, user));
    }
    return NDLIFE_OK;
}

static ndlife_status visit_fetched(struct tile_store *store, const struct box *box, tile_fn *visit, void *user) {
    TRY(tile_open_staging(store, 0, 1));
    tile_request_box(store, box);
    TRY(store->backend->zero_counters(store, SELECTED, SELECTED));
    TRY(tile_launch(store, SELECT, store->params.capacity));
    TRY(store->backend->read_counters(store));
    TRY(tile_open_staging(store, store->counters[SELECTED], 1));
    store->staging.is_being_read = true;
    ndlife_status status = visit_selected(store, box, visit, user);
    store->staging.is_being_read = false;
    return status;
}

ndlife_status tile_visit(struct tile_store *store, const struct box *box, tile_fn *visit, void *user) {
    bool are_shared;
    TRY(store->backend->share_arrays(store, &are_shared));
    return (are_shared ? visit_shared : visit_fetched)(store, box, visit, user);
}

struct row_writer {
    const struct tile_params *params;
    struct strip_writer strips;
};

ALWAYS_INLINE ndlife_status write_rows_in(unsigned dims, struct row_writer *writer, const i64 *coordinates,
                                          const u64 *words) {
    struct tile_params params = with_dims(*writer->params, dims);
    u32 width = 1U << side_bits_of(&params, 0);
    u64 first_row = UINT64_MAX >> (64 - width);
    for (u32 index = 0; index < cell_words(dims); index++)
        for (u64 rest = words[index]; rest;) {
            u32 bit = LOWEST_BIT(rest) & -width;
            int64_t position[MAX_AXES];
            FOR_EACH_FIELD (field, &params)
                position[field.axis] =
                    (int64_t)(tile_origin(dims, field, coordinates[field.axis]) + offset_in(field, 64 * index + bit));
            TRY(strip_writer_put(&writer->strips, position, rest >> bit & first_row));
            rest &= ~(first_row << bit);
        }
    return NDLIFE_OK;
}

static ndlife_status write_rows(void *user, const i64 *coordinates, const u64 *words) {
    struct row_writer *writer = user;
    return BY_DIMS(write_rows_in, writer->params->dims, writer, coordinates, words);
}

ndlife_status tile_visit_strips(struct tile_store *store, const struct box *box, strips_fn *take, void *user) {
    struct row_writer writer;
    writer.params = &store->params;
    strip_writer_init(&writer.strips, store->params.dims, take, user);
    TRY(tile_visit(store, box, write_rows, &writer));
    return strip_writer_flush(&writer.strips);
}
