/* Runs a kernel on a batch of ranges at a time, so that its scratch is bounded whatever the size of the world. Only the
 * totals come back, at the end. */
#include "engines/brick/store.h"

ndlife_status brick_fit_next(struct brick_store *store, size_t least, double hoped) {
    enum { MOST_RECORDS = INT32_MAX };
    if (least > MOST_RECORDS)
        return FAIL(store->context, NDLIFE_OUT_OF_MEMORY, "out of memory: a world holds at most %d bricks",
                    MOST_RECORDS);
    size_t bytes = record_bytes(store->params.new_key_words);
    size_t spare = store->backend->available(store) + store->buffers[NEXT].bytes;
    /* It takes turns with the live array, so it leaves that as much. */
    size_t fair = MIN(MIN(spare - spare / 8, (spare + store->buffers[LIVE].bytes) / 2), store->backend->largest(store));
    size_t wanted = (size_t)MIN(MIN(hoped, MOST_RECORDS) * (double)bytes, (double)fair);
    TRY(brick_fit(store, NEXT, MAX(least * bytes, wanted / 3 * 2), wanted));
    store->params.next_capacity = (u32)MIN(store->buffers[NEXT].bytes / bytes, MOST_RECORDS);
    return NDLIFE_OK;
}

ndlife_status brick_fit_batch(struct brick_store *store, enum brick_kernel kernel, size_t ranges, size_t *batch) {
    enum { SHARE_OF_MEMORY = 8, LARGE_SCRATCH = 4 << 20 };
    struct brick_params *params = &store->params;
    size_t slot = (params->capacity + (size_t)1) * record_bytes(params->new_key_words);
    size_t scratch = kernel == STEP ? 2 * side_words(params) * sizeof(u64) : 0;
    size_t held = store->buffers[SCRATCH].bytes + store->buffers[SLOTS].bytes + store->buffers[NEXT].bytes;
    size_t budget = MIN((store->backend->available(store) + held) / SHARE_OF_MEMORY, store->backend->largest(store));
    /* Large scratch takes longer to page in than more groups would gain. */
    size_t wanted = scratch > LARGE_SCRATCH ? store->grain.busy_groups : store->grain.most_groups;
    size_t groups = MAX(MIN(MIN(wanted, ranges), budget / (slot + scratch)), 1);
    size_t affordable = (budget - MIN(budget, groups * scratch)) / (groups * slot);
    params->ranges_a_group = (u32)MAX(MIN(MIN(DIVIDE_UP(ranges, groups), store->grain.ranges_a_group), affordable), 1);
    *batch = groups * params->ranges_a_group;
    const struct {
        enum brick_array array;
        size_t bytes;
    } needs[] = {{SCRATCH, groups * scratch}, {SLOTS, *batch * slot}, {TALLIES, *batch * sizeof(struct tally)}};
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (!needs[i].bytes) continue;
        if (needs[i].bytes > store->buffers[needs[i].array].bytes + store->backend->available(store))
            brick_release(store, NEXT); /* it may hold more than it needs */
        TRY(brick_fit(store, needs[i].array, needs[i].bytes, MIN(needs[i].bytes + needs[i].bytes / 4, budget)));
    }
    return NDLIFE_OK;
}

ndlife_status brick_run_ranges(struct brick_store *store, enum brick_kernel kernel, size_t ranges, size_t batch,
                               struct tally *totals) {
    struct brick_params *params = &store->params;
    for (params->first = 0; params->first < ranges; params->first += params->length) {
        /* The last batches are made equal, so that none leaves most of the groups idle. */
        size_t left = ranges - params->first;
        params->length = (u32)DIVIDE_UP(left, DIVIDE_UP(left, batch));
        params->parity = !params->parity;
        size_t groups = kernel == STEP ? DIVIDE_UP(params->length, params->ranges_a_group) : params->length;
        size_t records = (size_t)params->length * (kernel == STEP ? params->sample_stride : params->capacity);
        TRY(brick_launch(store, kernel, groups, MIN(records, (size_t)params->count + params->added_count)));
        TRY(brick_launch(store, GATHER, params->length, MIN(records, params->count)));
    }
    return store->backend->read(store, TOTALS, params->parity * sizeof *totals, sizeof *totals, totals);
}

void brick_adopt_next(struct brick_store *store, const struct tally *totals) {
    struct brick_buffer old = store->buffers[LIVE];
    store->buffers[LIVE] = store->buffers[NEXT];
    store->buffers[NEXT] = old;
    store->params.count = (u32)totals->records;
    store->population = totals->population;
    if (!store->population) store->bounds = empty_box;
}
