/* Reductions where the tiles are. Only each group's results come back. */
#include "common/reduce.h"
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

/* Runs a kernel whose groups leave `count` results each, and combines those into `totals`. */
static ndlife_status reduce(struct tile_store *store, const struct box *box, enum tile_kernel kernel,
                            enum operation operation, size_t count, u64 *totals) {
    enum { READ_AT_ONCE = 6 * MAX_RESULT_GROUPS };
    for (size_t i = 0; i < count; i++) totals[i] = operation == SUM ? 0 : UINT64_MAX;
    for (begin_ranges(store, box); next_range(store);) {
        if (store->range.first) TRY(context_check_cancel(store->context));
        u32 groups;
        TRY(store->backend->launch(store, kernel, store->range.count, &groups));
        for (size_t first = 0, all = groups * count; first < all; first += READ_AT_ONCE) {
            u64 results[READ_AT_ONCE];
            size_t read = MIN(all - first, READ_AT_ONCE);
            TRY(store->backend->read_results(store, first, read, results));
            for (size_t i = 0; i < read; i++)
                totals[(first + i) % count] = combine(operation, totals[(first + i) % count], results[i]);
        }
    }
    return NDLIFE_OK;
}

ndlife_status tile_count(struct tile_store *store, const struct box *box, uint64_t *cells, uint64_t *filled_tiles) {
    u64 totals[2];
    TRY(reduce(store, box, COUNT, SUM, COUNT_OF(totals), totals));
    *cells = totals[0];
    *filled_tiles = totals[1];
    return NDLIFE_OK;
}

ndlife_status tile_bounds(struct tile_store *store, const struct box *box, struct box *bounds) {
    u64 totals[2 * TILE_MAX_AXES] = {0};
    size_t dims = store->params.dims;
    TRY(reduce(store, box, BOUNDS, LEAST, 2 * dims, totals));
    *bounds = empty_box;
    for (size_t axis = 0; axis < dims; axis++) {
        bounds->min[axis] = (int64_t)(totals[2 * axis] ^ SIGN_BIT);
        bounds->max[axis] = (int64_t)(~totals[2 * axis + 1] ^ SIGN_BIT);
    }
    return NDLIFE_OK;
}

ndlife_status tile_digest(struct tile_store *store, const struct box *box, uint64_t *digest) {
    return reduce(store, box, DIGEST, SUM, 1, digest);
}

/* The counts are kept in the staging buffer. */
ndlife_status tile_density(struct tile_store *store, const struct density_grid *grid, uint64_t *counts) {
    size_t bytes = grid->bins * sizeof *counts;
    TRY(tile_open_staging(store, 0, DIVIDE_UP(bytes, sizeof(struct packed_tile))));
    memset(store->staging.tiles, 0, bytes);
    TRY(store->backend->send_staging(store, bytes));
    memcpy(store->request.sides, grid->sides, sizeof store->request.sides);
    memcpy(store->request.strides, grid->strides, sizeof store->request.strides);
    for (begin_ranges(store, &grid->box); next_range(store);) {
        TRY(context_check_cancel(store->context));
        TRY(tile_launch(store, DENSITY, store->range.count));
        TRY(store->backend->read_counters(store)); /* waits, so that the queue stays short */
    }
    TRY(store->backend->fetch_staging(store, bytes));
    memcpy(counts, store->staging.tiles, bytes);
    return NDLIFE_OK;
}
