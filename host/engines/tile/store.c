/* A store's life cycle, and the sweeps that free and add tiles. */
#include "engines/tile/store.h"

#include "base/memory.h"

enum { FIRST_CAPACITY = 32, SLOTS_A_TILE = 4 };

static size_t table_slots(size_t capacity) {
    size_t slots = 1;
    while (slots < SLOTS_A_TILE * capacity) slots *= 2;
    return slots;
}

size_t tile_array_bytes(const struct tile_params *is, enum tile_array array, size_t capacity) {
    switch (array) {
    case RECORDS: return capacity * is->record_words * sizeof(u64);
    case PLACES: return capacity * is->dims * sizeof(i64);
    case LINKS: return capacity * is->directions * sizeof(u32);
    case FILLED: return DIVIDE_UP(capacity, 2) * sizeof(u32);
    case TABLE: return table_slots(capacity) * sizeof(u32);
    default: return capacity * sizeof(u32);
    }
}

ndlife_status tile_launch(struct tile_store *store, enum tile_kernel kernel, size_t tiles) {
    u32 groups;
    return store->home->launch(store, kernel, tiles, &groups);
}

static ndlife_status collect(struct tile_store *store) {
    store->needs_sweep = true;
    TRY(store->home->zero_counters(store, TAKEN, HALTED));
    TRY(tile_launch(store, COLLECT, store->is.capacity));
    return store->home->read_counters(store);
}

static ndlife_status rehash(struct tile_store *store) {
    TRY(store->home->clear_table(store));
    TRY(tile_launch(store, REHASH, store->is.capacity));
    store->needs_sweep = false;
    return NDLIFE_OK;
}

ndlife_status tile_mend(struct tile_store *store) {
    if (!store->needs_sweep) return NDLIFE_OK;
    TRY(collect(store));
    return rehash(store);
}

/* Doubles, or more if `wanted` tiles need it; or takes most of what is left. */
static ndlife_status grow(struct tile_store *store, size_t wanted) {
    size_t old = store->is.capacity, least = old + MAX(old / 32, 2);
    // Table entries index the links with 32 bits, and kernels count somewhat past the end.
    size_t addressable = (UINT32_MAX - (1U << 24)) / MAX(store->is.directions, 16);
    if (least > addressable)
        return FAIL(store->context, NDLIFE_OUT_OF_MEMORY, "out of memory: a world holds at most %zu tiles",
                    addressable);
    size_t room = store->home->most_tiles(store),
           capacity = MIN(MAX(MAX(2 * old, old + wanted + wanted / 2), FIRST_CAPACITY), addressable);
    if (capacity > room) capacity = MAX(least, room - (room - MIN(room, old)) / 8);
    TRY(store->home->grow(store, (u32)capacity));
    store->is.capacity = (u32)capacity;
    store->is.table_mask = (u32)table_slots(capacity) - 1;
    return NDLIFE_OK;
}

ndlife_status tile_make_room(struct tile_store *store, bool must_grow) {
    size_t wanted = store->counters[TAKEN] - store->counters[LINKED]; // by a cycle that halted
    if (!must_grow) TRY(collect(store));
    // Sweeps visit every tile, so each must free a good part of them.
    bool wants_more = must_grow || store->counters[FREE] < MAX(DIVIDE_UP(store->is.capacity, 4), wanted);
    ndlife_status growth = wants_more ? grow(store, wanted) : NDLIFE_OK;
    if (growth && (growth != NDLIFE_OUT_OF_MEMORY || !store->is.capacity)) return growth;
    if (wants_more) TRY(collect(store));
    TRY(rehash(store));
    return must_grow || store->counters[FREE] <= store->is.capacity / 64 ? growth : NDLIFE_OK;
}

ndlife_status tile_store_init(struct tile_store *store, ndlife_context *context, const struct rule *rule) {
    *store = (struct tile_store){.context = context,
                                 .rule = rule,
                                 .shape = tile_shape_of(rule->dims),
                                 .is = tile_params_of(rule),
                                 .home = &host_home,
                                 .generations_a_wait = 1};
    TRY(tile_pick_native_kernels(context, &store->native));
    store->rule_words = tile_rule_words(context, rule, &store->rule_word_count);
    return store->rule_words ? tile_make_room(store, true) : NDLIFE_OUT_OF_MEMORY;
}

void tile_store_free(struct tile_store *store) {
    tile_free_device_arrays(store);
    tile_free_host_arrays(store);
    memory_free(store->context, store->rule_words);
}

ndlife_status tile_population(struct tile_store *store, uint64_t *population) {
    u32 groups, counts[MAX_TILE_GROUPS];
    TRY(store->home->launch(store, COUNT, store->is.capacity, &groups));
    TRY(store->home->read_counts(store, groups, counts));
    *population = 0;
    for (u32 group = 0; group < groups; group++) *population += counts[group];
    return NDLIFE_OK;
}
