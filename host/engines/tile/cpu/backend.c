#include "engines/tile/cpu/backend.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/simd.h"

#include <string.h>

pool_task_fn tile_kernels_baseline, tile_kernels_avx2, tile_kernels_avx512;

ndlife_status tile_start_on_host(struct tile_store *store, ndlife_context *context, const struct rule *rule) {
    static pool_task_fn *const kernels[SIMD_LEVELS] = {tile_kernels_baseline, tile_kernels_avx2, tile_kernels_avx512};
    TRY(tile_store_init(store, context, rule, &tile_cpu_backend));
    store->generations_per_wait = 1;
    store->staging.most = MIN(512 * store->context->threads, 1 << 14); /* a thread's share stays in its cache */
    store->tiles_per_launch = MIN(store->context->threads, 64) << 16;
    enum simd_level level;
    TRY(simd_level(store->context, &level));
    store->native_kernels = kernels[level];
    return tile_collect(store, 0, true);
}

struct tiles tile_host_view(struct tile_store *store) {
    void **arrays = store->arrays;
    return (struct tiles){.params = store->params,
                          .pages = {arrays[RECORDS]},
                          .coordinates = arrays[COORDINATES],
                          .links = arrays[LINKS],
                          .dirty = arrays[DIRTY_MASKS],
                          .filled = arrays[FILLED],
                          .woken = arrays[WOKEN_FLAGS],
                          .awake = arrays[AWAKE_EVEN + store->params.parity],
                          .next_awake = arrays[AWAKE_ODD - store->params.parity],
                          .free_tiles = arrays[FREE_TILES],
                          .table = arrays[TABLE],
                          .counters = store->counters,
                          .rule = store->rule_words,
                          .grid = &store->grid};
}

static void release(struct tile_store *store) {
    for (enum tile_array array = 0; array < TILE_ARRAYS; array++) {
        memory_free(store->context, store->arrays[array]);
        store->arrays[array] = NULL;
    }
}

static size_t most_tiles(const struct tile_store *store) {
    return store->params.capacity + memory_available(store->context) / tile_bytes(&store->params);
}

static ndlife_status grow(struct tile_store *store, u32 capacity) {
    for (enum tile_array array = 0; array < TILE_ARRAYS; array++) {
        void *grown =
            memory_resize(store->context, store->arrays[array], tile_array_bytes(&store->params, array, capacity), 1);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        store->arrays[array] = grown;
    }
    return NDLIFE_OK;
}

static ndlife_status clear_table(struct tile_store *store) {
    memset(store->arrays[TABLE], 0, tile_array_bytes(&store->params, TABLE, store->params.capacity));
    return NDLIFE_OK;
}

/* A group should take some microseconds; more of them than threads even out a busy core. */
static u32 groups_for(const struct tile_store *store, enum tile_kernel kernel, size_t tiles) {
    enum { HEAVY_TILES = 32, LIGHT_TILES = 256, GROUPS_PER_THREAD = 16 };
    bool is_heavy =
        kernel == STEP || kernel == LINK || kernel == SOUP || kernel == ADD || kernel == DIGEST || kernel == STATES;
    size_t most = MIN((size_t)store->context->threads * GROUPS_PER_THREAD, tile_result_groups(store->params.capacity));
    return (u32)MAX(MIN(tiles / (is_heavy ? HEAVY_TILES : LIGHT_TILES), most), 1);
}

static ndlife_status launch(struct tile_store *store, enum tile_kernel kernel, size_t tiles, u32 *groups) {
    const u32 *counters = store->counters;
    if (kernel == LINK) tiles = counters[TAKEN] - counters[LINKED];
    if (kernel == STEP) tiles = counters[LISTED + !store->params.parity];
    *groups = groups_for(store, kernel, tiles);
    struct native_job job = {.tiles = tile_host_view(store),
                             .access = store->range,
                             .kernel = kernel,
                             .groups = *groups,
                             .variant = (size_t)(store->variant - tile_variants)};
    job.access.request = &store->request;
    job.access.staging = store->staging.tiles;
    job.access.results = store->arrays[RESULTS];
    pool_run(store->context, *groups, store->native_kernels, &job);
    return NDLIFE_OK;
}

static ndlife_status counters_are_shared(struct tile_store *store) {
    (void)store;
    return NDLIFE_OK;
}

static ndlife_status zero_counters(struct tile_store *store, enum counter first, enum counter last) {
    memset(store->counters + first, 0, (last - first + 1) * sizeof *store->counters);
    return NDLIFE_OK;
}

static ndlife_status read_results(struct tile_store *store, size_t first, size_t count, u64 *results) {
    const u64 *all = store->arrays[RESULTS];
    memcpy(results, all + first, count * sizeof *results);
    return NDLIFE_OK;
}

static ndlife_status staging_is_shared(struct tile_store *store, size_t bytes) {
    (void)store, (void)bytes;
    return NDLIFE_OK;
}

static ndlife_status share_arrays(struct tile_store *store, bool *are_shared) {
    (void)store;
    *are_shared = true;
    return NDLIFE_OK;
}

const struct tile_backend tile_cpu_backend = {.most_queued = 1,
                                              .release = release,
                                              .most_tiles = most_tiles,
                                              .grow = grow,
                                              .clear_table = clear_table,
                                              .launch = launch,
                                              .read_counters = counters_are_shared,
                                              .zero_counters = zero_counters,
                                              .read_results = read_results,
                                              .resize_staging = staging_is_shared,
                                              .send_staging = staging_is_shared,
                                              .fetch_staging = staging_is_shared,
                                              .share_arrays = share_arrays,
                                              .load = tile_load,
                                              .finish_load = tile_finish_load};
