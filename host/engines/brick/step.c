/* A generation. The host cannot know how many records a range will need, or how many bricks will live. So it sizes the
 * arrays by the generations before, and in the rare case that one overflows it enlarges that and starts again. */
#include "engines/brick/store.h"

/* A range loads at most this many times its sample stride, apart from the halo. */
enum { MOST_STRIDES = 6, SHORTEST_STRIDE = 4 };

static void set_capacity(struct brick_store *store, double records) {
    enum { LEAST = 64, MOST = 1 << 30 };
    store->stream_capacity = (u32)MIN(MAX(records, LEAST), MOST) / FIRST_RECORD * FIRST_RECORD;
}

static size_t range_count(const struct brick_params *params) {
    return params->count / params->sample_stride + 1;
}

static ndlife_status fit_arrays(struct brick_store *store, size_t least_next, size_t *batch) {
    enum { FIRST_GROWTH = 2, SUDDEN_GROWTH = 16, CHEAP_RECORDS = 1 << 16 };
    struct brick_params *params = &store->params;
    params->new_key_words = params->key_words;
    params->sample_stride = store->sample_stride;
    if (!store->stream_capacity) set_capacity(store, (MOST_STRIDES + 2.0) * MIN(store->sample_stride, params->count));
    params->capacity = store->stream_capacity;
    size_t splitter_bytes = (range_count(params) + 1) * params->key_words * sizeof(u64);
    TRY(brick_fit(store, SPLITTERS, splitter_bytes, 2 * splitter_bytes));
    TRY(brick_fit_batch(store, STEP, range_count(params), batch));
    double hoped = 2 * (store->growth > 0 ? MAX(store->growth, 1) : FIRST_GROWTH) * params->count;
    return brick_fit_next(store, least_next, MAX(hoped, MIN(SUDDEN_GROWTH * (params->count + 4.0), CHEAP_RECORDS)));
}

static ndlife_status attempt(struct brick_store *store, size_t least_next, struct tally *totals) {
    enum { SAMPLES_AN_ITEM = 64 };
    size_t batch;
    TRY(fit_arrays(store, least_next, &batch));
    size_t ranges = range_count(&store->params);
    size_t samples_a_group = MAX(store->grain.items, SAMPLES_AN_ITEM);
    TRY(brick_launch(store, PLAN, MIN(DIVIDE_UP(ranges, samples_a_group), store->grain.most_groups), ranges));
    return brick_run_ranges(store, STEP, ranges, batch, totals);
}

/* Ranges lengthen where the halo outweighs them, as in a world that is thin on its last axes. They shorten where each
 * brick reaches very many others, as in high dimensions. Returns the factor of the change. */
static double adapt_ranges(struct brick_store *store, const struct tally *totals) {
    enum { CROWDED = 16 };
    double stride = MIN(store->sample_stride, MAX(store->params.count, 1)), usual = store->grain.range_records;
    double loaded = (double)totals->most_loaded, needed = (double)totals->most_needed, wanted = store->sample_stride;
    if (loaded > 2 * MOST_STRIDES * stride) {
        store->sample_stride = (u32)(loaded / STREAMS);
        return 2; /* the halo was most of it */
    }
    if (needed > CROWDED * usual && loaded <= MOST_STRIDES * stride)
        wanted = MAX(stride / 2, 1);
    else if (wanted < usual && needed < CROWDED * usual / 4)
        wanted = MIN(2 * wanted, usual);
    double change = wanted == store->sample_stride ? 1 : wanted / stride;
    store->sample_stride = (u32)wanted;
    return MIN(change, 2);
}

static void widen(struct box *bounds, unsigned dims) {
    for (unsigned axis = 0; axis < dims; axis++) {
        bounds->min[axis] -= bounds->min[axis] > INT64_MIN;
        bounds->max[axis] += bounds->max[axis] < INT64_MAX;
    }
}

ndlife_status brick_advance(struct brick_store *store) {
    TRY(brick_make_layout_hold(store, &empty_box));
    struct tally totals;
    for (size_t least_next = 0, most_stride = UINT32_MAX;;) {
        ndlife_status status = attempt(store, least_next, &totals);
        if (status == NDLIFE_OUT_OF_MEMORY && most_stride > SHORTEST_STRIDE) { /* shorter ranges need less scratch */
            most_stride = DIVIDE_UP(MIN(store->sample_stride, store->params.count), 2);
            store->sample_stride = (u32)most_stride;
            store->stream_capacity = 0;
            brick_release_work(store);
            continue;
        }
        TRY(status);
        if (totals.most_needed <= store->params.capacity && totals.records <= store->params.next_capacity) break;
        if (totals.most_needed <= store->params.capacity) {
            least_next = totals.records;
            continue;
        }
        if (store->stream_capacity >= 1U << 30)
            return FAIL(store->context, NDLIFE_OUT_OF_MEMORY, "out of memory: a range of bricks is too large");
        adapt_ranges(store, &totals);
        /* Shorter ranges do not help if each would load the same halo, so the failure stands. */
        if (store->sample_stride / MOST_STRIDES > most_stride) return NDLIFE_OUT_OF_MEMORY;
        store->sample_stride = (u32)MIN(store->sample_stride, most_stride);
        set_capacity(store, 2.0 * (double)totals.most_needed);
    }
    store->growth = (double)totals.records / store->params.count;
    double expected = (double)totals.most_needed * adapt_ranges(store, &totals);
    /* A world of less than one range grows within it, until it is full. */
    expected *= MAX(MIN(store->growth, (double)store->sample_stride / store->params.count), 1);
    if (1.25 * expected > store->stream_capacity || 8 * expected < store->stream_capacity)
        set_capacity(store, 2 * expected);
    widen(&store->bounds, store->params.dims);
    brick_adopt_next(store, &totals);
    return NDLIFE_OK;
}

/* Some drivers compile a kernel at its first launch, which is not to count as stepping. */
ndlife_status brick_prepare_step(struct brick_store *store) {
    if (!store->params.count || !store->backend->step_is_new(store)) return NDLIFE_OK;
    u32 count = store->params.count;
    store->params.count = 0;
    ndlife_status status = attempt(store, 0, &(struct tally){0});
    store->params.count = count;
    store->stream_capacity = 0;
    return status;
}
