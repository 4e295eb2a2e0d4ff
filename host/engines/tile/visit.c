/* The cells in a box, in no set order: a tile at a time, or as strips. */
#include "engines/tile/cpu/backend.h"

#include <string.h>

static ndlife_status visit_if_filled(const struct tile_store *store, const i64 *coordinates, const u64 *words,
                                     tile_fn *visit, void *user) {
    u64 any = 0;
    for (u32 index = 0; index < state_words(&store->params, store->params.dims); index++) any |= words[index];
    if (!any) return NDLIFE_OK;
    TRY(context_check_cancel(store->context));
    return visit(user, coordinates, words);
}

static ndlife_status visit_shared(struct tile_store *store, const struct box *box, tile_fn *visit, void *user) {
    tile_request_box(store, box);
    const struct tile_request request = store->request; /* the visitor may query the store */
    const struct tiles tiles = tile_host_view(store);
    u64 inside[(1 + MAX_COUNTDOWN_PLANES) * TILE_WORDS] = {0};
    for (u32 tile = 1; tile < tiles.params.capacity; tile++) {
        struct clip clip = clip_tile(&tiles, &request, tile);
        if (clip.is_empty) continue;
        const u64 *words = cells_of(&tiles, tile, tiles.params.dims, tiles.params.parity);
        for (u32 index = 0; clip.is_partial && index < cell_words(tiles.params.dims); index++)
            copy_clipped(&tiles.params, clip, words, index, inside);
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
        TRY(store->backend->fetch_staging(store, count * packed_bytes(&store->params)));
        for (u32 index = 0; index < count; index++) {
            struct packed_tile *packed = tile_staged(store, index);
            TRY(visit_if_filled(store, packed->coordinates, packed_words(packed), visit, user));
        }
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
    struct strip_writer live;
    /* Strips of dying cells, each followed by its state. They wait to be grouped by it. */
    size_t dying_count;
    int64_t dying[BATCH_NUMBERS];
};

static ndlife_status flush_dying(struct row_writer *writer) {
    size_t count = writer->dying_count;
    writer->dying_count = 0;
    return strips_group_by_state(writer->live.dims, writer->dying, count, writer->live.take, writer->live.user);
}

/* Takes the dying cells of one row of a word, whose first bit is at `position`. */
static ndlife_status write_dying(struct row_writer *writer, const int64_t *position, const u64 *word, u32 first_bit,
                                 u64 cells) {
    size_t dims = writer->live.dims;
    while (cells) {
        u32 bit = LOWEST_BIT(cells);
        struct state_set set = cells_like(state_planes_of(writer->params), word, bit);
        int64_t *strip = memcpy(writer->dying + writer->dying_count++ * (dims + 2), position, dims * sizeof *strip);
        strip[0] = (int64_t)((u64)position[0] + bit - first_bit);
        strip[dims] = (int64_t)((cells & set.cells) >> bit);
        strip[dims + 1] = set.state;
        cells &= ~set.cells;
        if ((writer->dying_count + 1) * (dims + 2) > BATCH_NUMBERS) TRY(flush_dying(writer));
    }
    return NDLIFE_OK;
}

ALWAYS_INLINE ndlife_status write_rows_in(unsigned dims, struct row_writer *writer, const i64 *coordinates,
                                          const u64 *words) {
    struct tile_params params = with_dims(*writer->params, dims);
    u32 width = 1U << side_bits_of(&params, 0);
    u64 first_row = UINT64_MAX >> (64 - width);
    int64_t position[MAX_AXES] = {0};
    for (u32 index = 0; index < cell_words(dims); index++)
        for (u64 live = words[index], rest = occupied_cells(state_planes_of(&params), words + index); rest;) {
            u32 bit = LOWEST_BIT(rest) & -width;
            FOR_EACH_FIELD (field, &params)
                position[field.axis] = (int64_t)(tile_origin(&params, field, coordinates[field.axis]) +
                                                 offset_in(field, 64 * index + bit));
            TRY(strip_writer_put(&writer->live, position, live >> bit & first_row));
            u64 dying = rest & ~live & first_row << bit;
            if (dying) TRY(write_dying(writer, position, words + index, bit, dying));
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
    writer.dying_count = 0;
    strip_writer_init(&writer.live, store->params.dims, take, user);
    TRY(tile_visit(store, box, write_rows, &writer));
    TRY(strip_writer_flush(&writer.live));
    return flush_dying(&writer);
}
