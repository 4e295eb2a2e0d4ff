/* Reductions where the bricks are. Only each group's results come back. */
#include "engines/brick/store.h"
#include "engines/reduction.h"

#include <string.h>

/* Moves on to the next records that one launch takes, few enough for a cancellation to come in time. */
static bool next_records(struct brick_store *store) {
    struct brick_params *params = &store->params;
    params->first += params->length;
    params->length = MIN(params->count - params->first, MIN(store->grain.most_groups, 128) << 18);
    return params->length;
}

static void begin_records(struct brick_store *store, const struct box *box) {
    brick_select(store, box, INSIDE_BOX);
    store->params.first = store->params.length = 0;
}

static size_t groups_for(const struct brick_store *store, size_t records) {
    return MIN(records / store->grain.range_records + 1, MIN(store->grain.most_groups, MAX_RESULT_GROUPS));
}

static ndlife_status read_results(void *user, size_t first, size_t count, uint64_t *results) {
    struct brick_store *store = user;
    return store->backend->read(store, RESULTS, first * sizeof *results, count * sizeof *results, results);
}

/* With a full budget one group does it all, in the array that the store has had from the start. */
static ndlife_status reduce(struct brick_store *store, const struct box *box, enum brick_kernel kernel,
                            struct reduction_totals *totals) {
    size_t group_bytes = totals->count * sizeof(u64), wanted = groups_for(store, store->params.count) * group_bytes;
    if (wanted > store->buffers[RESULTS].bytes && 8 * wanted + 4096 < store->backend->available(store)) {
        struct brick_buffer larger = {.bytes = wanted};
        TRY(store->backend->create(store, wanted, &larger));
        brick_release(store, RESULTS);
        store->buffers[RESULTS] = larger;
    }
    for (begin_records(store, box); next_records(store);) {
        size_t groups = MIN(groups_for(store, store->params.length), store->buffers[RESULTS].bytes / group_bytes);
        TRY(brick_launch(store, kernel, groups, store->params.length));
        TRY(reduction_add_groups(totals, groups, read_results, store));
    }
    return NDLIFE_OK;
}

static ndlife_status sum(struct brick_store *store, const struct box *box, enum brick_kernel kernel, uint64_t *total) {
    struct reduction_totals totals = reduction_of_sums(1);
    TRY(reduce(store, box, kernel, &totals));
    *total = *totals.values;
    return NDLIFE_OK;
}

ndlife_status brick_count(struct brick_store *store, const struct box *box, uint64_t *count) {
    *count = store->population;
    return box_covers(box, store->params.dims, &store->bounds) ? NDLIFE_OK : sum(store, box, COUNT, count);
}

ndlife_status brick_digest(struct brick_store *store, const struct box *box, uint64_t *digest) {
    return sum(store, box, DIGEST, digest);
}

ndlife_status brick_bounds(struct brick_store *store, const struct box *box, struct box *bounds) {
    struct reduction_totals totals = reduction_of_bounds(store->params.dims);
    TRY(reduce(store, box, BOUNDS, &totals));
    *bounds = reduction_bounds(&totals);
    return NDLIFE_OK;
}

ndlife_status brick_density(struct brick_store *store, const struct box *box, const struct density_grid *grid,
                            uint64_t *counts) {
    size_t bytes = grid->bins * sizeof *counts;
    TRY(brick_fit(store, ADDED, bytes, bytes));
    TRY(store->backend->write(store, ADDED, bytes, counts));
    struct brick_request *request = &store->request;
    memcpy(request->corner, grid->box.min, sizeof request->corner);
    memcpy(request->sides, grid->sides, sizeof request->sides);
    memcpy(request->strides, grid->strides, sizeof request->strides);
    for (begin_records(store, box); next_records(store);)
        TRY(brick_launch(store, DENSITY, groups_for(store, store->params.length), store->params.length));
    return store->backend->read(store, ADDED, 0, bytes, counts);
}
