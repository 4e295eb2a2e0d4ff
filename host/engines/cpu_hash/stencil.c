#include "engines/cpu_hash/stencil.h"

#include "base/memory.h"
#include "engines/keys/key.h"

static size_t count_tallies(const struct rule *rule) {
    return rule->has_table ? ARRANGEMENTS : 2 * (rule_neighbours(rule) + 1);
}

struct stencil stencil_of(const struct rule *rule) {
    size_t tallies = count_tallies(rule), row = 2 * (size_t)rule->range + 1;
    unsigned lane_bits = tallies <= 1U << 8 ? 8 : tallies <= 1U << 16 ? 16 : 32, lanes = 64 / lane_bits;
    return (struct stencil){.lanes = lanes,
                            .lane_bits = lane_bits,
                            .rough_segments = DIVIDE_UP(rule_neighbours(rule) + 1, row) * DIVIDE_UP(row, lanes)};
}

static void mark_counts(bool *lives, size_t tallies, const struct count_set *counts, bool is_alive) {
    for (size_t i = 0; i < counts->length; i++)
        for (uint64_t count = counts->intervals[i].low; count <= counts->intervals[i].high && count < tallies / 2;
             count++)
            lives[2 * count + is_alive] = true;
}

ndlife_status stencil_tabulate(struct stencil *stencil, const struct key_set *set) {
    if (stencil->lives) return NDLIFE_OK;
    size_t tallies = count_tallies(set->rule);
    stencil->lives = memory_new(set->context, tallies, sizeof *stencil->lives);
    if (!stencil->lives) return NDLIFE_OUT_OF_MEMORY;
    mark_counts(stencil->lives, tallies, &set->rule->birth, false);
    mark_counts(stencil->lives, tallies, &set->rule->survival, true);
    for (unsigned i = 0; set->rule->has_table && i < ARRANGEMENTS; i++)
        stencil->lives[i] = rule_table_holds(set->rule, i);
    return NDLIFE_OK;
}

/* Leaves the first offset of each segment at the front of the offsets. */
static void cut_segments(struct stencil *stencil, size_t offset_count, bool has_table, size_t bytes) {
    struct key expected = key_of(0);
    unsigned lane = stencil->lanes;
    for (size_t i = 0; i < offset_count; i++, lane++) {
        struct key offset = key_load(stencil->offsets, i, bytes);
        if (lane == stencil->lanes || key_mismatch(offset, expected, bytes)) {
            key_store(stencil->offsets, stencil->segments++, offset, bytes);
            lane = 0;
        }
        uint64_t weight = has_table ? UINT64_C(1) << i : i == offset_count / 2 ? 1 : 2;
        stencil->weights[stencil->segments - 1] |= weight << lane * stencil->lane_bits;
        expected = key_add(offset, key_of(1), bytes);
    }
}

ndlife_status stencil_cut(struct stencil *stencil, const struct key_set *set) {
    if (stencil->segments) return NDLIFE_OK;
    size_t offset_count = 0;
    TRY(key_set_offsets(set, &stencil->offsets, &offset_count));
    stencil->weights = memory_new(set->context, offset_count, sizeof *stencil->weights);
    if (!stencil->weights) return NDLIFE_OUT_OF_MEMORY;
    cut_segments(stencil, offset_count, set->rule->has_table, set->key_bytes);
    return NDLIFE_OK;
}

void stencil_free(struct stencil *stencil, ndlife_context *context) {
    memory_free(context, stencil->lives);
    memory_free(context, stencil->offsets);
    memory_free(context, stencil->weights);
    *stencil = (struct stencil){0};
}
