/* Finds where the cells lie on each axis: their bounds, and the gaps too if the plain box would waste many bits. */
#include "base/memory.h"
#include "engines/keys/key_scan.h"
#include "engines/keys/key_sort.h"

enum {
    SHORT_AXIS = 16,      /* too short for a gap worth a search */
    TOLERATED_BITS = 16,  /* in a key, beyond those that number the cells */
    MOST_RECENT = 1 << 16 /* a power of two */
};

/* Collects the distinct places on one axis. A table of recent ones stops most repeats, so that few are sorted. */
struct collector {
    ndlife_context *context;
    unsigned dims, axis;
    struct occupancy *occupancy;
    size_t capacity;
    uint64_t *recent;
    size_t recent_mask;
    ndlife_status status;
};

static ndlife_status drop_repeats(struct collector *collector) {
    struct occupancy *occupancy = collector->occupancy;
    return keys_sort_distinct(collector->context, occupancy->places, &occupancy->count, sizeof *occupancy->places);
}

static ndlife_status make_room(struct collector *collector, size_t more) {
    struct occupancy *occupancy = collector->occupancy;
    if (occupancy->count + more <= collector->capacity) return NDLIFE_OK;
    TRY(context_check_cancel(collector->context));
    TRY(drop_repeats(collector));
    size_t capacity = 2 * (occupancy->count + more);
    if (capacity <= collector->capacity) return NDLIFE_OK;
    uint64_t *places = memory_resize(collector->context, occupancy->places, capacity, sizeof *places);
    if (!places) return NDLIFE_OUT_OF_MEMORY;
    occupancy->places = places;
    collector->capacity = capacity;
    return NDLIFE_OK;
}

static ndlife_status collect(void *user, const int64_t *cells, size_t count) {
    struct collector *collector = user;
    struct occupancy *occupancy = collector->occupancy;
    TRY(make_room(collector, count));
    for (size_t i = 0; i < count; i++) {
        uint64_t place = place_of(cells[i * collector->dims + collector->axis]);
        uint64_t *recent = &collector->recent[place & collector->recent_mask];
        occupancy->places[occupancy->count] = place;
        occupancy->count += *recent != place;
        *recent = place;
    }
    return NDLIFE_OK;
}

static void collect_keys(void *user, unsigned worker, size_t first, int64_t *cells, size_t count) {
    (void)worker, (void)first;
    struct collector *collector = user;
    if (!collector->status) collector->status = collect(collector, cells, count);
}

static ndlife_status find_gaps(const struct key_set *set, unsigned axis, struct occupancy *occupancy) {
    size_t slots = 2;
    while (slots < MOST_RECENT && slots < set->count + set->added.population) slots *= 2;
    uint64_t *recent = memory_new(set->context, slots, sizeof *recent);
    if (!recent) return NDLIFE_OUT_OF_MEMORY;
    recent[0] = 1; /* now no slot holds a place that belongs in it */

    struct collector collector = {set->context, set->rule->dims, axis, occupancy, 0, recent, slots - 1, NDLIFE_OK};
    ndlife_status status = key_scan_in_order(set, &(struct watch){.context = set->context}, collect_keys, &collector);
    if (status) collector.status = status;
    if (!collector.status) collector.status = strip_log_replay_cells(&set->added, collect, &collector);
    memory_free(set->context, recent);
    return collector.status ? collector.status : drop_repeats(&collector);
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
        axes[axis].first = place_of(bounds.min[axis]);
        axes[axis].last = place_of(bounds.max[axis]);
    }

    unsigned count_bits = 64 - (unsigned)__builtin_clzll(population);
    if (key_layout_least_bits(set->rule, axes, horizon) <= MAX(32, count_bits + TOLERATED_BITS)) return NDLIFE_OK;
    for (unsigned axis = 0; axis < dims; axis++)
        if (axes[axis].last - axes[axis].first >= SHORT_AXIS) TRY(find_gaps(set, axis, &axes[axis]));
    return NDLIFE_OK;
}

ndlife_status key_survey(const struct key_set *set, uint64_t horizon, struct key_layout **layout) {
    struct occupancy axes[ENGINE_MAX_DIMS] = {{0}};
    ndlife_status status = find_occupancy(set, horizon, axes);
    if (!status) status = key_layout_new(set->context, set->rule, axes, horizon, layout);
    for (unsigned axis = 0; axis < set->rule->dims; axis++) memory_free(set->context, axes[axis].places);
    return status;
}
