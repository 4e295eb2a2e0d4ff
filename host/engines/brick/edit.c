/* Changes other than steps. Each rewrites the live array into the next one, where the bricks are. */
#include "engines/brick/store.h"

/* The caller has set the selection, and any added records. */
static ndlife_status rewrite(struct brick_store *store, const struct brick_layout *new_layout, double hoped,
                             struct tally *totals) {
    struct brick_params *params = &store->params;
    size_t places = (size_t)params->count + params->added_count, batch;
    params->repacks = new_layout != NULL;
    params->new_key_words = new_layout ? (u32)new_layout->key_words : params->key_words;
    if (new_layout) store->request.new_layout = *new_layout;
    params->capacity = (u32)MIN(4 * (size_t)store->grain.range_records, MAX(places, 1));
    size_t ranges = MAX(DIVIDE_UP(places, params->capacity), 1);
    *totals = (struct tally){0};
    do {
        TRY(brick_fit_batch(store, REWRITE, ranges, &batch));
        TRY(brick_fit_next(store, totals->records, hoped));
        TRY(brick_run_ranges(store, REWRITE, ranges, batch, totals));
    } while (totals->records > params->next_capacity);
    return NDLIFE_OK;
}

/* With room to spare, so that a step can use the array afterwards. */
static ndlife_status rewrite_live(struct brick_store *store, const struct brick_layout *new_layout) {
    struct tally totals;
    TRY(rewrite(store, new_layout, 2 * ((double)store->params.count + store->params.added_count), &totals));
    brick_adopt_next(store, &totals);
    return NDLIFE_OK;
}

ndlife_status brick_make_layout_hold(struct brick_store *store, const struct box *more) {
    unsigned dims = store->params.dims;
    struct box all = store->bounds;
    box_unite(&all, dims, more);
    if (store->params.count && brick_layout_holds(&store->request.layout, dims, &all)) return NDLIFE_OK;
    TRY(brick_bounds(store, &whole_lattice, &all));
    store->bounds = all;
    box_unite(&all, dims, more);
    struct brick_layout layout = brick_layout_for(dims, &all);
    store->params.selection = EVERYWHERE;
    if (store->params.count) TRY(rewrite_live(store, &layout));
    brick_set_layout(&store->request, dims, &layout);
    store->params.key_words = (u32)layout.key_words;
    return NDLIFE_OK;
}

ndlife_status brick_add(struct brick_store *store, const u64 *records, size_t count, const struct box *bounds) {
    struct brick_params *params = &store->params;
    if (count > INT32_MAX)
        return FAIL(store->context, NDLIFE_OUT_OF_MEMORY, "out of memory: a world holds at most %d bricks", INT32_MAX);
    size_t bytes = count * record_bytes(params->key_words);
    enum brick_array array = params->count ? ADDED : LIVE;
    TRY(brick_fit(store, array, bytes, bytes));
    TRY(store->backend->write(store, array, bytes, records));
    box_unite(&store->bounds, params->dims, bounds);
    if (array == LIVE) {
        params->count = (u32)count;
        for (size_t i = 0; i < count; i++) store->population += POPCOUNT(records[i * (1 + params->key_words)]);
        return NDLIFE_OK;
    }
    params->selection = EVERYWHERE;
    params->added_count = (u32)count;
    ndlife_status status = rewrite_live(store, NULL);
    params->added_count = 0;
    return status;
}

ndlife_status brick_clear(struct brick_store *store, const struct box *box) {
    struct box met = store->bounds;
    if (!store->params.count || !box_narrow(&met, store->params.dims, box)) return NDLIFE_OK;
    brick_select(store, box, OUTSIDE_BOX);
    return rewrite_live(store, NULL);
}

ndlife_status brick_crop(struct brick_store *store, const struct box *box) {
    if (!store->params.count || box_covers(box, store->params.dims, &store->bounds)) return NDLIFE_OK;
    brick_select(store, box, INSIDE_BOX);
    TRY(rewrite_live(store, NULL));
    if (!box_narrow(&store->bounds, store->params.dims, box)) store->bounds = empty_box;
    return NDLIFE_OK;
}

ndlife_status brick_extract(struct brick_store *store, const struct box *box, size_t *count) {
    struct tally totals;
    brick_select(store, box, INSIDE_BOX);
    TRY(rewrite(store, NULL, 1.5 * store->params.count, &totals));
    *count = totals.records;
    return NDLIFE_OK;
}
