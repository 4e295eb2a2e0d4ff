/* Tiles in host memory, with the kernels compiled as C and run on the context's threads. */
#include "base/memory.h"
#include "base/pool.h"
#include "engines/tile/store.h"

#include <stdlib.h>
#include <string.h>

native_kernel_fn tile_kernels_baseline, tile_kernels_avx2, tile_kernels_avx512;

ndlife_status tile_pick_native_kernels(ndlife_context *context, native_kernel_fn **kernels) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2"), avx512 = __builtin_cpu_supports("avx512f");
#else
    bool avx2 = false, avx512 = false;
#endif
    const struct {
        const char *name;
        bool runs_here;
        native_kernel_fn *kernels;
    } sets[] = {{"avx512", avx512, tile_kernels_avx512},
                {"avx2", avx2, tile_kernels_avx2},
                {"baseline", true, tile_kernels_baseline}};
    const char *forced = getenv("NDLIFE_SIMD");
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if (forced && *forced ? strcmp(forced, sets[i].name) != 0 : !sets[i].runs_here) continue;
        if (!sets[i].runs_here)
            return FAIL(context, NDLIFE_BAD_INPUT, "NDLIFE_SIMD is %s, which this processor lacks", forced);
        *kernels = sets[i].kernels;
        return NDLIFE_OK;
    }
    return FAIL(context, NDLIFE_BAD_INPUT, "NDLIFE_SIMD must be baseline, avx2 or avx512, not '%.40s'", forced);
}

struct tiles tile_host_view(struct tile_store *store) {
    void **arrays = store->arrays;
    return (struct tiles){.is = store->is,
                          .pages = {arrays[RECORDS]},
                          .places = arrays[PLACES],
                          .links = arrays[LINKS],
                          .marks = arrays[MARKS],
                          .filled = arrays[FILLED],
                          .woken = arrays[WOKEN_FLAGS],
                          .awake = arrays[AWAKE_EVEN + store->is.parity],
                          .next_awake = arrays[AWAKE_ODD - store->is.parity],
                          .free_tiles = arrays[FREE_TILES],
                          .table = arrays[TABLE],
                          .counters = store->counters,
                          .rule = store->rule_words};
}

void tile_free_host_arrays(struct tile_store *store) {
    for (enum tile_array array = 0; array < TILE_ARRAYS; array++) {
        memory_free(store->context, store->arrays[array]);
        store->arrays[array] = NULL;
    }
}

static size_t most_tiles(const struct tile_store *store) {
    return store->is.capacity + memory_available(store->context) / tile_bytes(&store->is);
}

static ndlife_status grow(struct tile_store *store, u32 capacity) {
    for (enum tile_array array = 0; array < TILE_ARRAYS; array++) {
        void *grown =
            memory_resize(store->context, store->arrays[array], tile_array_bytes(&store->is, array, capacity), 1);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        store->arrays[array] = grown;
    }
    return NDLIFE_OK;
}

static ndlife_status clear_table(struct tile_store *store) {
    memset(store->arrays[TABLE], 0, tile_array_bytes(&store->is, TABLE, store->is.capacity));
    return NDLIFE_OK;
}

static ndlife_status launch(struct tile_store *store, enum tile_kernel kernel, size_t tiles, u32 *groups) {
    // A group should take some microseconds; more of them than threads even out a busy core.
    enum { HEAVY_TILES = 64, LIGHT_TILES = 1024, GROUPS_A_THREAD = 16, MOST_TILES = 1 << 19 };
    const u32 *counters = store->counters;
    if (kernel == LINK) tiles = counters[TAKEN] - counters[LINKED];
    if (kernel == STEP) tiles = counters[LISTED + !store->is.parity];
    size_t worthwhile = tiles / (kernel == STEP || kernel == LINK ? HEAVY_TILES : LIGHT_TILES);
    size_t most = MIN(store->context->threads * GROUPS_A_THREAD, MAX_TILE_GROUPS);
    *groups = (u32)MAX(MIN(worthwhile, most), tiles / MOST_TILES + 1);
    struct native_job job = {tile_host_view(store), kernel, *groups, tile_step_planes(&store->is),
                             tile_rule_is_life(store->rule)};
    pool_run(store->context, *groups, store->native, &job);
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

static ndlife_status read_counts(struct tile_store *store, u32 groups, u32 *counts) {
    memcpy(counts, tile_host_view(store).next_awake, groups * sizeof *counts);
    return NDLIFE_OK;
}

const struct tile_home host_home = {1,      most_tiles,          grow,          clear_table,
                                    launch, counters_are_shared, zero_counters, read_counts};
