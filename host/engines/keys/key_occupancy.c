/* Finds where the cells lie on each axis: their bounds, and the gaps too if keys over the bounds would waste many bits.
 */
#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_scan.h"
#include "engines/keys/key_sort.h"

enum {
    SHORT_AXIS = 16,      /* too short for a gap worth a search */
    MOST_RECENT = 1 << 16 /* a power of two */
};

/* Collects the distinct coordinates on one axis. A table of recent ones stops most repeats, so that few are sorted. */
struct collector {
    const struct key_set *set;
    unsigned axis;
    struct occupancy *occupancy;
    size_t capacity;
    uint64_t unseen; /* cells still to come */
    uint64_t *recent;
    size_t recent_mask;
    ndlife_status status;
};

static ndlife_status drop_repeats(struct collector *collector) {
    struct occupancy *occupancy = collector->occupancy;
    return keys_sort_distinct(collector->set->context, occupancy->coordinates, &occupancy->count, sizeof(uint64_t));
}

static ndlife_status reserve(struct collector *collector, size_t more) {
    ndlife_context *context = collector->set->context;
    struct occupancy *occupancy = collector->occupancy;
    size_t before = occupancy->count;
    if (before + more <= collector->capacity) return NDLIFE_OK;
    TRY(context_check_cancel(context));
    TRY(drop_repeats(collector));
    /* A long array in which sorting finds hardly a repeat grows faster, so that most coordinates are sorted only once.
     */
    bool is_worth_sorting = before < MOST_RECENT || before - occupancy->count > before / 64;
    size_t least = 2 * (occupancy->count + more), affordable = memory_available(context) / 4 / sizeof(uint64_t);
    size_t capacity = is_worth_sorting ? least : MAX(least, MIN(8 * least, affordable));
    capacity = MIN(capacity, occupancy->count + collector->unseen);
    if (capacity <= collector->capacity) return NDLIFE_OK;
    uint64_t *grown = memory_resize(context, occupancy->coordinates, capacity, sizeof *grown);
    if (!grown) return NDLIFE_OUT_OF_MEMORY;
    occupancy->coordinates = grown;
    collector->capacity = capacity;
    return NDLIFE_OK;
}

static ndlife_status collect(void *user, const int64_t *cells, size_t count) {
    struct collector *collector = user;
    TRY(reserve(collector, count));
    uint64_t *coordinates = collector->occupancy->coordinates;
    size_t found = collector->occupancy->count, dims = collector->set->rule->dims;
    for (size_t i = 0; i < count; i++) {
        uint64_t coordinate = biased(cells[i * dims + collector->axis]);
        uint64_t *recent = &collector->recent[coordinate & collector->recent_mask];
        coordinates[found] = coordinate;
        found += *recent != coordinate;
        *recent = coordinate;
    }
    collector->occupancy->count = found;
    collector->unseen -= count;
    return NDLIFE_OK;
}

static void collect_keys(void *user, unsigned worker, size_t first, size_t count) {
    (void)worker;
    struct collector *collector = user;
    if (collector->status) return;
    const struct key_set *set = collector->set;
    int64_t cells[SCAN_BATCH_KEYS * ENGINE_MAX_DIMS];
    key_layout_unpack(set->layout, key_at(set->keys, first, set->key_bytes), count, cells);
    collector->status = collect(collector, cells, count);
}

static ndlife_status find_gaps(const struct key_set *set, unsigned axis, struct occupancy *occupancy) {
    size_t slots = 2, population = set->count + set->added.population;
    while (slots < MOST_RECENT && slots < population) slots *= 2;
    uint64_t *recent = memory_new(set->context, slots, sizeof *recent);
    if (!recent) return NDLIFE_OUT_OF_MEMORY;
    recent[0] = 1; /* now no slot holds a coordinate that belongs in it */

    struct collector collector = {set, axis, occupancy, 0, population, recent, slots - 1, NDLIFE_OK};
    ndlife_status status = key_scan_in_order(set, &(struct watch){.context = set->context}, collect_keys, &collector);
    if (status) collector.status = status;
    if (!collector.status) collector.status = strip_log_replay_cells(&set->added, collect, &collector);
    memory_free(set->context, recent);
    TRY(collector.status);
    TRY(drop_repeats(&collector));
    uint64_t *trimmed = memory_resize(set->context, occupancy->coordinates, occupancy->count, sizeof *trimmed);
    if (trimmed) occupancy->coordinates = trimmed;
    return NDLIFE_OK;
}

static ndlife_status extend_bounds(void *bounds, const struct strips *strips) {
    strips_extend_box(strips, bounds);
    return NDLIFE_OK;
}

static ndlife_status find_occupancy(const struct key_set *set, uint64_t horizon, struct occupancy *axes) {
    unsigned dims = set->rule->dims;
    uint64_t population = set->count + set->added.population;
    if (!population) return NDLIFE_OK;
    struct box bounds;
    TRY(key_set_bounds(set, &whole_lattice, &bounds));
    TRY(strip_log_replay(&set->added, extend_bounds, &bounds));
    for (unsigned axis = 0; axis < dims; axis++) {
        axes[axis].first = biased(bounds.min[axis]);
        axes[axis].last = biased(bounds.max[axis]);
    }

    if (key_layout_is_dense(set->rule, axes, population, horizon)) return NDLIFE_OK;
    for (unsigned axis = 0; axis < dims; axis++)
        if (axes[axis].last - axes[axis].first >= SHORT_AXIS) TRY(find_gaps(set, axis, &axes[axis]));
    return NDLIFE_OK;
}

ndlife_status key_layout_for_set(const struct key_set *set, uint64_t horizon, struct key_layout **layout) {
    struct occupancy axes[ENGINE_MAX_DIMS] = {{0}};
    ndlife_status status = find_occupancy(set, horizon, axes);
    if (!status) status = key_layout_new(set->context, set->rule, axes, horizon, layout);
    for (unsigned axis = 0; axis < set->rule->dims; axis++) memory_free(set->context, axes[axis].coordinates);
    return status;
}
