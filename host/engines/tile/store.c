/* A store's life cycle, and the collections that free tiles and add more. */
#include "engines/tile/store.h"

#include "base/memory.h"
#include "engines/rule_circuit.h"
#include "engines/table_circuit.h"

enum { FIRST_CAPACITY = 32, SLOTS_PER_TILE = 4 };

static size_t table_slots(size_t capacity) {
    size_t slots = 1;
    while (slots < SLOTS_PER_TILE * capacity) slots *= 2;
    return slots;
}

size_t tile_result_groups(size_t capacity) {
    return MIN(capacity / 16 + 1, MAX_RESULT_GROUPS);
}

size_t tile_array_bytes(const struct tile_params *params, enum tile_array array, size_t capacity) {
    switch (array) {
    case RECORDS: return capacity * params->record_words * sizeof(u64);
    case COORDINATES: return capacity * params->dims * sizeof(i64);
    case LINKS: return capacity * params->directions * sizeof(u32);
    case FILLED: return DIVIDE_UP(capacity, 2) * sizeof(u32);
    case TABLE: return table_slots(capacity) * sizeof(u32);
    case RESULTS: return tile_result_groups(capacity) * 2 * params->dims * sizeof(u64);
    default: return capacity * sizeof(u32);
    }
}

ndlife_status tile_launch(struct tile_store *store, enum tile_kernel kernel, size_t tiles) {
    u32 groups;
    return store->backend->launch(store, kernel, tiles, &groups);
}

static ndlife_status list_free_tiles(struct tile_store *store) {
    store->needs_rebuild = true;
    TRY(store->backend->zero_counters(store, TAKEN, HALTED));
    TRY(tile_launch(store, COLLECT, store->params.capacity));
    return store->backend->read_counters(store);
}

static ndlife_status rehash(struct tile_store *store) {
    TRY(store->backend->clear_table(store));
    TRY(tile_launch(store, REHASH, store->params.capacity));
    store->needs_rebuild = false;
    return NDLIFE_OK;
}

ndlife_status tile_rebuild(struct tile_store *store) {
    if (!store->needs_rebuild) return NDLIFE_OK;
    TRY(list_free_tiles(store));
    return rehash(store);
}

/* Doubles, or more if `wanted` tiles need it; or takes most of what is left. */
static ndlife_status grow(struct tile_store *store, size_t wanted) {
    size_t old = store->params.capacity, least = old + MAX(old / 32, 2);
    // Table entries index the links with 32 bits, and kernels count somewhat past the end.
    size_t addressable = (UINT32_MAX - (1U << 24)) / MAX(store->params.directions, 16);
    if (least > addressable)
        return FAIL(store->context, NDLIFE_OUT_OF_MEMORY, "out of memory: a world holds at most %zu tiles",
                    addressable);
    size_t affordable = store->backend->most_tiles(store);
    size_t capacity = MIN(MAX(MAX(2 * old, old + wanted + wanted / 2), FIRST_CAPACITY), addressable);
    if (capacity > affordable) capacity = MAX(least, affordable - (affordable - MIN(affordable, old)) / 8);
    TRY(store->backend->grow(store, (u32)capacity));
    store->params.capacity = (u32)capacity;
    store->params.table_mask = (u32)table_slots(capacity) - 1;
    return NDLIFE_OK;
}

ndlife_status tile_collect(struct tile_store *store, size_t wanted, bool must_grow) {
    if (!must_grow) TRY(list_free_tiles(store));
    // A collection visits every tile, so each must free a good part of them.
    bool wants_more = must_grow || store->counters[FREE] < MAX(DIVIDE_UP(store->params.capacity, 4), wanted);
    ndlife_status growth = wants_more ? grow(store, wanted) : NDLIFE_OK;
    if (growth && (growth != NDLIFE_OUT_OF_MEMORY || !store->params.capacity)) return growth;
    if (wants_more) TRY(list_free_tiles(store));
    TRY(rehash(store));
    return must_grow || store->counters[FREE] <= store->params.capacity / 64 ? growth : NDLIFE_OK;
}

ndlife_status tile_store_init(struct tile_store *store, ndlife_context *context, const struct rule *rule,
                              const struct tile_backend *backend) {
    *store = (struct tile_store){.context = context, .rule = rule, .params = tile_params_of(rule), .backend = backend};
    store->grid = tile_grid_of(rule, &store->params);
    store->variant = tile_variant_for(rule);
    store->longest_pass = tile_longest_pass(rule);
    store->rule_words =
        (rule->has_table ? table_circuit_words : rule_circuit_words)(context, rule, &store->rule_word_count);
    return store->rule_words ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

void tile_store_free(struct tile_store *store) {
    store->backend->release(store);
    tile_close_staging(store);
    memory_free(store->context, store->rule_words);
}
