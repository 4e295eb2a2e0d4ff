/* Reductions where the tiles are. Only each group's results come back. */
#include "engines/tile/store.h"

#include <string.h>

/* Makes the range the next one of at most tiles_per_launch tiles, and says whether there is one. */
static bool next_range(struct tile_store *store) {
    struct access *range = &store->range;
    range->first += range->count;
    range->count = (u32)MIN(store->params.capacity - range->first, store->tiles_per_launch);
    return range->count;
}

static void begin_ranges(struct tile_store *store, const struct box *box) {
    tile_request_box(store, box);
    store->range.count = 0;
}

static ndlife_status read_results(void *user, size_t first, size_t count, uint64_t *results) {
    struct tile_store *store = user;
    return store->backend->read_results(store, first, count, results);
}

static ndlife_status reduce(struct tile_store *store, const struct box *box, enum tile_kernel kernel,
                            struct reduction_totals *totals) {
    for (begin_ranges(store, box); next_range(store);) {
        if (store->range.first) TRY(context_check_cancel(store->context));
        u32 groups;
        TRY(store->backend->launch(store, kernel, store->range.count, &groups));
        TRY(reduction_add_groups(totals, groups, read_results, store));
    }
    return NDLIFE_OK;
}

ndlife_status tile_count(struct tile_store *store, const struct box *box, uint64_t *cells, uint64_t *filled_tiles) {
    struct reduction_totals totals = reduction_of_sums(2);
    TRY(reduce(store, box, COUNT, &totals));
    *cells = totals.values[0];
    *filled_tiles = totals.values[1];
    return NDLIFE_OK;
}

ndlife_status tile_bounds(struct tile_store *store, const struct box *box, struct box *bounds) {
    struct reduction_totals totals = reduction_of_bounds(store->params.dims);
    TRY(reduce(store, box, BOUNDS, &totals));
    *bounds = reduction_bounds(&totals);
    return NDLIFE_OK;
}

ndlife_status tile_digest(struct tile_store *store, const struct box *box, uint64_t *digest) {
    struct reduction_totals totals = reduction_of_sums(1);
    TRY(reduce(store, box, DIGEST, &totals));
    *digest = *totals.values;
    return NDLIFE_OK;
}

/* For a kernel that keeps its counts in the staging buffer. */
static ndlife_status count_into_bins(struct tile_store *store, const struct box *box, enum tile_kernel kernel,
                                     size_t bins, uint64_t *counts) {
    size_t bytes = bins * sizeof *counts;
    TRY(tile_open_staging(store, 0, DIVIDE_UP(bytes, packed_bytes(&store->params))));
    memset(store->staging.tiles, 0, bytes);
    TRY(store->backend->send_staging(store, bytes));
    for (begin_ranges(store, box); next_range(store);) {
        TRY(context_check_cancel(store->context));
        TRY(tile_launch(store, kernel, store->range.count));
        TRY(store->backend->read_counters(store)); /* waits, so that the queue stays short */
    }
    TRY(store->backend->fetch_staging(store, bytes));
    memcpy(counts, store->staging.tiles, bytes);
    return NDLIFE_OK;
}

ndlife_status tile_density(struct tile_store *store, const struct density_grid *grid, uint64_t *counts) {
    memcpy(store->request.sides, grid->sides, sizeof store->request.sides);
    memcpy(store->request.strides, grid->strides, sizeof store->request.strides);
    return count_into_bins(store, &grid->box, DENSITY, grid->bins, counts);
}

ndlife_status tile_count_states(struct tile_store *store, const struct box *box, uint64_t *counts) {
    return count_into_bins(store, box, STATES, store->params.states - 1, counts);
}
