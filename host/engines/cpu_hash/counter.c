#include "engines/cpu_hash/counter.h"

#include "engines/cpu_hash/window.h"

enum { CACHED_SLOTS = 1 << 14 };

/* Small for a small world, and otherwise large enough that a window outweighs a pass over the segments. */
static size_t slots_for(const struct key_set *set, const struct stencil *stencil) {
    size_t limit = set->context->limits.range_keys;
    size_t wanted = MAX(limit ? limit : CACHED_SLOTS, 4 * stencil->segments), slots = LEAST_SLOTS;
    while (slots < wanted && slots / SLOTS_PER_FILLED <= set->count * stencil->segments) slots *= 2;
    return slots;
}

size_t counter_bytes(const struct key_set *set, const struct stencil *stencil) {
    size_t slot_bytes = (TAG + key_words(set->key_bytes) + 1) * sizeof(uint64_t);
    return slots_for(set, stencil) * slot_bytes + 2 * stencil->segments * sizeof(size_t);
}

static ndlife_status reserve_table(struct counter *counter, const struct key_set *set, const struct stencil *stencil) {
    size_t slots = slots_for(set, stencil);
    if (slots <= counter->slots) return NDLIFE_OK;
    ndlife_context *context = set->context;
    counter_free(counter, context);
    counter->table = memory_new(context, slots, (TAG + key_words(set->key_bytes)) * sizeof *counter->table);
    counter->filled = memory_new(context, slots, sizeof *counter->filled);
    counter->carrying = memory_new(context, slots / 2, sizeof *counter->carrying);
    counter->starts = memory_new(context, stencil->segments, sizeof *counter->starts);
    counter->ends = memory_new(context, stencil->segments, sizeof *counter->ends);
    if (!counter->table || !counter->filled || !counter->carrying || !counter->starts || !counter->ends)
        return NDLIFE_OUT_OF_MEMORY;
    counter->slots = slots;
    counter->quota = slots / SLOTS_PER_FILLED;
    return NDLIFE_OK;
}

ndlife_status counter_run(struct counter *counter, const struct range *range) {
    size_t bytes = range->set->key_bytes;
    ndlife_status status = reserve_table(counter, range->set, range->stencil);
    if (!status) status = bytes <= 16 ? count_short_keys(counter, range) : count_by_windows(counter, range, bytes);
    if (status) counter_free(counter, range->set->context); /* its table may be half full */
    return status;
}

void counter_free(struct counter *counter, ndlife_context *context) {
    memory_free(context, counter->table);
    memory_free(context, counter->filled);
    memory_free(context, counter->carrying);
    memory_free(context, counter->starts);
    memory_free(context, counter->ends);
    key_list_free(&counter->scratch, context);
    *counter = (struct counter){0};
}
