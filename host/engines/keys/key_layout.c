#include "engines/keys/key_layout.h"

#include "base/memory.h"
#include "base/watch.h"
#include "engines/keys/key.h"

#include <string.h>

/* A repacking costs about as much as emitting a few keys a cell. The margins are sized so that between two repackings a
 * cell emits at least LEAST_EMITTED keys, even if that widens the key, and at most MOST_EMITTED. */
enum { LEAST_EMITTED = 256, MOST_EMITTED = 1 << 15 };

/* Measures an axis, and fills in its spans if it has tables for them. */
static ndlife_status lay_out_axis(struct watch *watch, const struct occupancy *occupancy, uint64_t margin,
                                  struct axis_layout *axis) {
    uint64_t value = 0, start = occupancy->first;
    axis->spans = 0;
    for (size_t i = 1; i <= MAX(occupancy->count, 1); i++) {
        TRY(watch_tick(watch, 1));
        bool is_last = i >= occupancy->count;
        uint64_t end = is_last ? occupancy->last : occupancy->coordinates[i - 1];
        if (!is_last && occupancy->coordinates[i] - end - 1 <= 2 * margin) continue;
        if (axis->values.starts) {
            axis->values.starts[axis->spans] = value;
            axis->coordinates.starts[axis->spans] = start;
        }
        axis->spans++;
        /* Only an axis whose gaps are still to be found can be this long. */
        value += MIN(end - start, UINT64_C(1) << 62) + 1 + 2 * margin;
        if (!is_last) start = occupancy->coordinates[i];
    }
    axis->bits = 64 - (unsigned)__builtin_clzll(value - 1);
    return NDLIFE_OK;
}

static ndlife_status lay_out(struct watch *watch, struct key_layout *layout, const struct rule *rule,
                             const struct occupancy *axes, uint64_t generations) {
    layout->dims = rule->dims;
    layout->generations = generations;
    layout->margin = generations * rule->range;
    layout->decay_bits = rule->has_table ? 3 : 0;
    while (rule->dying_states >> layout->decay_bits) layout->decay_bits++;
    layout->key_bits = layout->decay_bits;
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

uint64_t key_layout_least_generations(const struct rule *rule, uint64_t horizon) {
    return MIN(MAX(horizon, 1), generations_to_emit(rule, LEAST_EMITTED));
}

bool key_layout_is_dense(const struct rule *rule, const struct occupancy *axes, uint64_t population, uint64_t horizon) {
    enum { TOLERATED_BITS = 16 }; /* in a key, beyond those that number the cells */
    struct key_layout layout = {0};
    lay_out(NULL, &layout, rule, axes, key_layout_least_generations(rule, horizon));
    unsigned count_bits = 64 - (unsigned)__builtin_clzll(population);
    return layout.key_bits <= MAX(32, count_bits + TOLERATED_BITS);
}

/* The margin grows while that costs no further byte, which is what a pass of a radix sort takes. It grows past a short
 * horizon too, for the caller who steps one generation at a time. */
static ndlife_status plan_layout(struct watch *watch, struct key_layout *plan, const struct rule *rule,
                                 const struct occupancy *axes, uint64_t horizon) {
    uint64_t wanted = MAX(horizon, generations_to_emit(rule, LEAST_EMITTED));
    wanted = MIN(wanted, generations_to_emit(rule, MOST_EMITTED));
    TRY(lay_out(watch, plan, rule, axes, key_layout_least_generations(rule, horizon)));
    unsigned free_bits = DIVIDE_UP(plan->key_bits, 8) * 8;
    for (struct key_layout wider = {0}; plan->generations < wanted; *plan = wider) {
        TRY(lay_out(watch, &wider, rule, axes, MIN(2 * plan->generations, wanted)));
        if (wider.key_bits > free_bits) break;
    }
    return NDLIFE_OK;
}

/* At least 2, so that a shift below 64 always suffices. */
static size_t buckets_for(size_t spans) {
    enum { SPANS_PER_BUCKET = 8 };
    return spans / SPANS_PER_BUCKET + 2;
}

/* Of one struct span_starts. */
static size_t table_words(size_t spans) {
    return spans + buckets_for(spans) + 1;
}

static void point_into_tables(struct key_layout *layout) {
    uint64_t *table = layout->tables;
    for (struct axis_layout *axis = layout->axes; axis < layout->axes + layout->dims; axis++) {
        axis->values.starts = table;
        axis->values.buckets = table + axis->spans;
        table += table_words(axis->spans);
        axis->coordinates.starts = table;
        axis->coordinates.buckets = table + axis->spans;
        table += table_words(axis->spans);
    }
}

static ndlife_status fill_buckets(struct watch *watch, struct span_starts *index, size_t spans) {
    const uint64_t *starts = index->starts;
    uint64_t range = starts[spans - 1] - starts[0];
    for (index->shift = 0; range >> index->shift >= buckets_for(spans);) index->shift++;
    index->last_bucket = range >> index->shift;
    for (size_t bucket = 0, span = 0; bucket <= index->last_bucket; bucket++) {
        while (span + 1 < spans && starts[span + 1] - starts[0] <= (uint64_t)bucket << index->shift) span++;
        index->buckets[bucket] = span;
        TRY(watch_tick(watch, 1));
    }
    index->buckets[index->last_bucket + 1] = spans - 1;
    return NDLIFE_OK;
}

static ndlife_status fill_tables(struct watch *watch, struct key_layout *layout, const struct rule *rule,
                                 const struct occupancy *axes) {
    point_into_tables(layout);
    TRY(lay_out(watch, layout, rule, axes, layout->generations));
    for (struct axis_layout *axis = layout->axes; axis < layout->axes + layout->dims; axis++) {
        TRY(fill_buckets(watch, &axis->values, axis->spans));
        TRY(fill_buckets(watch, &axis->coordinates, axis->spans));
    }
    return NDLIFE_OK;
}

static struct key_layout *allocate_like(ndlife_context *context, const struct key_layout *model) {
    struct key_layout *layout = memory_new(context, 1, sizeof *layout + model->table_words * sizeof *layout->tables);
    if (layout) *layout = *model;
    return layout;
}

ndlife_status key_layout_new(ndlife_context *context, const struct rule *rule, const struct occupancy *axes,
                             uint64_t horizon, struct key_layout **made) {
    struct watch watch = {.context = context};
    struct key_layout plan = {0};
    TRY(plan_layout(&watch, &plan, rule, axes, horizon));
    for (unsigned axis = 0; axis < rule->dims; axis++) plan.table_words += 2 * table_words(plan.axes[axis].spans);
    struct key_layout *layout = allocate_like(context, &plan);
    if (!layout) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = fill_tables(&watch, layout, rule, axes);
    if (status) memory_free(context, layout);
    *made = status ? NULL : layout;
    return status;
}

struct key_layout *key_layout_copy(ndlife_context *context, const struct key_layout *layout) {
    struct key_layout *copy = allocate_like(context, layout);
    if (!copy) return NULL;
    memcpy(copy->tables, layout->tables, layout->table_words * sizeof *layout->tables);
    point_into_tables(copy);
    return copy;
}
