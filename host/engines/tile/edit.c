/* Adding and clearing cells. Whatever is added becomes packed tiles in the staging buffer, which kernels then merge
 * into the store. */
#include "common/hash.h"
#include "engines/tile/store.h"

#include <string.h>

/* Up to 3D the kernels make dirty the tiles that an edit affects. From 4D no tile sleeps anyway. */
static void note_edit(struct tile_store *store) {
    store->list_is_stale = true;
    if (store->params.dims > 3) tile_wake_all(store);
}

/* Merges the range of staged tiles. New tiles are still empty if this fails, so the rebuild frees them again. */
static ndlife_status merge_staged(struct tile_store *store) {
    static const enum tile_kernel kernels[] = {FIND, ENTER, LINK, ADD};
    note_edit(store);
    store->needs_rebuild = true;
    for (size_t i = 0; i < COUNT_OF(kernels); i++) TRY(tile_launch(store, kernels[i], store->range.count));
    TRY(store->backend->read_counters(store));
    store->needs_rebuild = false;
    return NDLIFE_OK;
}

static ndlife_status begin_edit(struct tile_store *store) {
    TRY(tile_rebuild(store));
    return store->backend->finish_load ? store->backend->finish_load(store) : NDLIFE_OK;
}

ndlife_status tile_flush(struct tile_store *store) {
    struct tile_staging *staging = &store->staging;
    TRY(begin_edit(store));
    if (!staging->waiting) return NDLIFE_OK;
    TRY(store->backend->send_staging(store, staging->waiting * packed_bytes(&store->params)));
    store->range = (struct access){.count = staging->waiting};
    TRY(merge_staged(store));
    staging->waiting = 0;
    memset(staging->slots, 0, 2 * (size_t)staging->capacity * sizeof *staging->slots);
    return NDLIFE_OK;
}

ndlife_status tile_reserve(struct tile_store *store, double tiles) {
    TRY(tile_flush(store));
    if (tiles <= tile_free_count(store)) return NDLIFE_OK;
    ndlife_status status = tile_collect(store, (size_t)MIN(tiles, UINT32_MAX), false);
    return status == NDLIFE_OUT_OF_MEMORY ? tile_rebuild(store) : status;
}

/* Ensures that enough tiles are free for a batch of a fair size. */
static ndlife_status free_some_tiles(struct tile_store *store) {
    bool has_enough = tile_free_count(store) > MIN(store->staging.capacity, store->params.capacity / 64) / 2;
    return has_enough ? NDLIFE_OK : tile_collect(store, 0, false);
}

static u32 *slot_for(const struct tile_store *store, const i64 *coordinates) {
    const struct tile_staging *staging = &store->staging;
    size_t dims = store->params.dims, slots = 2 * (size_t)staging->capacity;
    uint64_t hash = 0;
    for (size_t axis = 0; axis < dims; axis++) hash = (hash + (uint64_t)coordinates[axis]) * GOLDEN_GAMMA;
    u32 *slot = staging->slots + ((mix64(hash) >> 32) * slots >> 32);
    while (*slot && memcmp(tile_staged(store, *slot - 1)->coordinates, coordinates, dims * sizeof *coordinates) != 0)
        if (++slot == staging->slots + slots) slot = staging->slots;
    return slot;
}

/* Finds or starts the staged tile with these coordinates. */
static ndlife_status stage(struct tile_store *store, const i64 *coordinates, struct packed_tile **packed) {
    struct tile_staging *staging = &store->staging;
    u32 *slot = staging->waiting ? slot_for(store, coordinates) : NULL;
    if (!slot || (!*slot && staging->waiting >= MIN(staging->capacity, tile_free_count(store)))) {
        TRY(tile_flush(store));
        TRY(free_some_tiles(store));
        TRY(tile_open_staging(store, store->params.capacity / 8, 1));
        slot = slot_for(store, coordinates);
    }
    bool is_new = !*slot;
    if (is_new) *slot = ++staging->waiting;
    *packed = tile_staged(store, *slot - 1);
    if (!is_new) return NDLIFE_OK;
    memset(*packed, 0, packed_bytes(&store->params));
    (*packed)->has_cells[0] = true;
    memcpy((*packed)->coordinates, coordinates, store->params.dims * sizeof *coordinates);
    return NDLIFE_OK;
}

ndlife_status tile_add_tile(void *user, const i64 *coordinates, const u64 *words) {
    struct tile_store *store = user;
    struct packed_tile *packed;
    TRY(tile_rebuild(store));
    TRY(stage(store, coordinates, &packed));
    struct state_planes planes = state_planes_of(&store->params);
    for (u32 index = 0; index < planes.stride; index++)
        merge_cells(planes, packed_words(packed) + index, words + index, planes.stride);
    return NDLIFE_OK;
}

ALWAYS_INLINE ndlife_status stage_strips(unsigned dims, struct tile_store *store, const struct strips *strips) {
    struct tile_params params = with_dims(store->params, dims);
    struct packed_tile *packed = NULL;
    FOR_EACH_STRIP (strip, strips) {
        for (u64 rest = strip_mask(strip, dims); rest;) {
            struct tile_row row = take_row(&params, strip, &rest);
            if (!packed || !is_same_tile(dims, row.coordinates, packed->coordinates))
                TRY(stage(store, row.coordinates, &packed));
            if (params.countdown_planes)
                add_row(&params, packed_words(packed), &row, strips->decay);
            else
                packed_words(packed)[row.index] |= row.bits;
        }
    }
    return NDLIFE_OK;
}

ndlife_status tile_add_strips(struct tile_store *store, const struct strips *strips) {
    TRY(tile_rebuild(store));
    if (store->backend->load && !store->pass_length && !store->staging.waiting)
        return store->backend->load(store, strips);
    return BY_DIMS(stage_strips, store->params.dims, store, strips);
}

/* Returns the number of slots. */
static uint64_t request_soup(struct tile_store *store, const struct soup *soup, const struct box *bounds) {
    const struct tile_params *params = &store->params;
    struct tile_request *request = &store->request;
    *request = (struct tile_request){.seed = soup->seed,
                                     .spread = soup->spread,
                                     .threshold = soup_threshold(soup),
                                     .corner_draws = soup_corner_draws(soup),
                                     .draws_per_copy = soup_corner_draws(soup) + soup_volume(soup),
                                     .slots_per_copy = 1};
    tile_request_box(store, bounds);
    uint64_t stride = 1;
    FOR_EACH_FIELD (field, params) {
        u32 axis = field.axis;
        i64 first = tile_coordinate(params, field, bounds->min[axis]);
        i64 last = tile_coordinate(params, field, bounds->max[axis]);
        uint64_t most = DIVIDE_UP(soup->size[axis] - 1, tile_side(params->dims, field)) + 1;
        request->slots_across[axis] = MIN((uint64_t)(last - first) + 1, most);
        request->slots_per_copy *= request->slots_across[axis];
        request->sides[axis] = soup->size[axis];
        request->origin[axis] = soup->origin[axis];
        request->strides[axis] = stride;
        for (u32 i = 0; i < 64; i++) {
            request->word_states[i] += offset_in(field, 64 * i) * stride * GOLDEN_GAMMA;
            request->bit_states[i] += offset_in(field, i) * stride * GOLDEN_GAMMA;
        }
        stride *= soup->size[axis];
    }
    return request->slots_per_copy * soup->copies;
}

ndlife_status tile_add_soup(struct tile_store *store, const struct soup *soup) {
    struct box bounds = soup_bounds(soup);
    if (box_is_empty(&bounds, soup->dims)) return NDLIFE_OK;
    int64_t sides[MAX_AXES];
    tile_sides(soup->dims, sides);
    TRY(tile_flush(store));
    uint64_t slots = request_soup(store, soup, &bounds);
    TRY(tile_open_staging(store, slots / 8, 1));
    /* A soup with few cells still has every slot to go through, and a batch needs a free tile for each. */
    TRY(tile_reserve(store, MAX(soup_blocks(soup, sides), store->staging.capacity)));
    for (uint64_t first = 0; first < slots; first += store->range.count) {
        TRY(context_check_cancel(store->context));
        TRY(free_some_tiles(store));
        u32 count = (u32)MIN(slots - first, MIN(store->staging.capacity, tile_free_count(store)));
        store->range = (struct access){.first = first, .count = count, .may_repeat = soup->copies > 1};
        TRY(tile_launch(store, SOUP, count));
        TRY(merge_staged(store));
    }
    return NDLIFE_OK;
}

ndlife_status tile_clear(struct tile_store *store, const struct box *box) {
    TRY(tile_flush(store));
    tile_request_box(store, box);
    note_edit(store);
    return tile_launch(store, CLEAR, store->params.capacity);
}
