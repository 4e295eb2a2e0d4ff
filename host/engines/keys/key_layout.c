#include "engines/keys/key_layout.h"

#include "base/memory.h"
#include "base/watch.h"
#include "engines/keys/key.h"

#include <string.h>

/* A repacking costs about as much as emitting a few keys a cell. These are the keys that a cell emits between two
 * repackings: at least, even if it widens the key, and at most. */
enum { LEAST_EMITTED = 256, MOST_EMITTED = 1 << 15 };

/* Measures an axis, and fills in its islands if it has tables for them. */
static ndlife_status lay_out_axis(struct watch *watch, const struct occupancy *occupancy, uint64_t margin,
                                  struct axis_layout *axis) {
    uint64_t value = 0, start = occupancy->first;
    axis->islands = 0;
    for (size_t i = 1; i <= MAX(occupancy->count, 1); i++) {
        TRY(watch_tick(watch, 1));
        bool is_last = i >= occupancy->count;
        uint64_t end = is_last ? occupancy->last : occupancy->places[i - 1];
        if (!is_last && occupancy->places[i] - end - 1 <= 2 * margin) continue;
        if (axis->values) {
            axis->values[axis->islands] = value;
            axis->places[axis->islands] = start;
        }
        axis->islands++;
        /* Only an axis whose gaps are still to be found can be this long. */
        value += MIN(end - start, UINT64_C(1) << 62) + 1 + 2 * margin;
        if (!is_last) start = occupancy->places[i];
    }
    axis->bits = 64 - (unsigned)__builtin_clzll(value - 1);
    return NDLIFE_OK;
}

static ndlife_status lay_out(struct watch *watch, struct key_layout *layout, const struct rule *rule,
                             const struct occupancy *axes, uint64_t generations) {
    layout->dims = rule->dims;
    layout->generations = generations;
    layout->margin = generations * rule->range;
    layout->key_bits = 0;
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        TRY(lay_out_axis(watch, &axes[axis], layout->margin, &layout->axes[axis]));
        layout->axes[axis].shift = layout->key_bits;
        layout->key_bits += layout->axes[axis].bits;
    }
    layout->key_bytes = layout->key_bits <= 32 ? 4 : DIVIDE_UP((size_t)layout->key_bits, 64) * 8;
    return NDLIFE_OK;
}

static uint64_t generations_to_emit(const struct rule *rule, uint64_t keys) {
    return (keys - 1) / rule_neighbours(rule) + 1;
}

static uint64_t least_generations(const struct rule *rule, uint64_t horizon) {
    return MIN(MAX(horizon, 1), generations_to_emit(rule, LEAST_EMITTED));
}

unsigned key_layout_least_bits(const struct rule *rule, const struct occupancy *axes, uint64_t horizon) {
    struct key_layout layout = {0};
    lay_out(NULL, &layout, rule, axes, least_generations(rule, horizon));
    return layout.key_bits;
}

/* The margin grows while that costs no further byte, which is what a pass of a radix sort takes. It grows past a short
 * horizon too, for the caller who steps one generation at a time. */
static ndlife_status plan_layout(struct watch *watch, struct key_layout *plan, const struct rule *rule,
                                 const struct occupancy *axes, uint64_t horizon) {
    uint64_t wanted = MAX(horizon, generations_to_emit(rule, LEAST_EMITTED));
    wanted = MIN(wanted, generations_to_emit(rule, MOST_EMITTED));
    TRY(lay_out(watch, plan, rule, axes, least_generations(rule, horizon)));
    unsigned free_bits = DIVIDE_UP(plan->key_bits, 8) * 8;
    for (struct key_layout wider = {0}; plan->generations < wanted; *plan = wider) {
        TRY(lay_out(watch, &wider, rule, axes, MIN(2 * plan->generations, wanted)));
        if (wider.key_bits > free_bits) break;
    }
    return NDLIFE_OK;
}

ndlife_status key_layout_new(ndlife_context *context, const struct rule *rule, const struct occupancy *axes,
                             uint64_t horizon, struct key_layout **made) {
    struct watch watch = {.context = context};
    struct key_layout plan = {0};
    TRY(plan_layout(&watch, &plan, rule, axes, horizon));
    size_t islands = 0;
    for (unsigned axis = 0; axis < rule->dims; axis++) islands += plan.axes[axis].islands;

    struct key_layout *layout = memory_new(context, 1, sizeof *layout + 2 * islands * sizeof *layout->tables);
    if (!layout) return NDLIFE_OUT_OF_MEMORY;
    uint64_t *table = layout->tables;
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        layout->axes[axis].values = table;
        layout->axes[axis].places = table + plan.axes[axis].islands;
        table += 2 * plan.axes[axis].islands;
    }
    ndlife_status status = lay_out(&watch, layout, rule, axes, plan.generations);
    if (status) memory_free(context, layout);
    *made = status ? NULL : layout;
    return status;
}

struct key_layout *key_layout_copy(ndlife_context *context, const struct key_layout *layout) {
    size_t bytes = sizeof *layout;
    for (unsigned axis = 0; axis < layout->dims; axis++)
        bytes += 2 * layout->axes[axis].islands * sizeof *layout->tables;
    struct key_layout *copy = memory_new(context, 1, bytes);
    if (!copy) return NULL;
    memcpy(copy, layout, bytes);
    for (unsigned axis = 0; axis < layout->dims; axis++) {
        copy->axes[axis].values = copy->tables + (layout->axes[axis].values - layout->tables);
        copy->axes[axis].places = copy->tables + (layout->axes[axis].places - layout->tables);
    }
    return copy;
}

/* The last island that starts at or before the number. Successive cells are mostly on the same one. */
ALWAYS_INLINE size_t find_island(const uint64_t *starts, size_t count, uint64_t number, size_t guess) {
    if (starts[guess] <= number && (guess + 1 == count || number < starts[guess + 1])) return guess;
    size_t island = 0;
    for (; count > 1; count -= count / 2) island += starts[island + count / 2] <= number ? count / 2 : 0;
    return island;
}

ALWAYS_INLINE void pack(const struct key_layout *layout, const int64_t *cells, size_t count, void *keys, size_t bytes) {
    for (size_t i = 0; i < count; i++) key_store(keys, i, key_of(0), bytes);
    for (size_t dims = layout->dims, a = 0; a < dims; a++) {
        struct axis_layout axis = layout->axes[a];
        for (size_t i = 0, island = 0; i < count; i++) {
            uint64_t place = place_of(cells[i * dims + a]);
            island = find_island(axis.places, axis.islands, place, island);
            uint64_t value = place - axis.places[island] + axis.values[island] + layout->margin;
            key_store(keys, i, key_with_field(key_load(keys, i, bytes), axis.shift, value, bytes), bytes);
        }
    }
}

void key_layout_pack(const struct key_layout *layout, const int64_t *cells, size_t count, void *keys) {
    BY_KEY_WIDTH(layout->key_bytes, pack, layout, cells, count, keys);
}

ALWAYS_INLINE void unpack(const struct key_layout *layout, const void *keys, size_t count, int64_t *cells,
                          size_t bytes) {
    uint64_t origin = place_of(0) + layout->margin;
    for (size_t dims = layout->dims, a = 0; a < dims; a++) {
        struct axis_layout axis = layout->axes[a];
        for (size_t i = 0, island = 0; i < count; i++) {
            uint64_t value = key_field(key_load(keys, i, bytes), axis.shift, axis.bits, bytes);
            island = find_island(axis.values, axis.islands, value, island);
            cells[i * dims + a] = (int64_t)(value - axis.values[island] + axis.places[island] - origin);
        }
    }
}

void key_layout_unpack(const struct key_layout *layout, const void *keys, size_t count, int64_t *cells) {
    BY_KEY_WIDTH(layout->key_bytes, unpack, layout, keys, count, cells);
}
