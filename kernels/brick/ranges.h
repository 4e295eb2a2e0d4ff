/* Cutting a generation into ranges of keys, and joining the ranges' results. */
#ifndef NDLIFE_BRICK_RANGES_H
#define NDLIFE_BRICK_RANGES_H

#include "brick/bricks.h"
#include "common/reduce.h"

/* How many of the live keys at every `stride`th place are below the bound, or not above it, once both are moved. */
INLINE u32 count_keys_below(const struct bricks *bricks, u32 stride, GLOBAL const u64 *offset, GLOBAL const u64 *bound,
                            GLOBAL const u64 *bound_offset, bool or_equal, u32 words) {
    u32 low = 0, high = bricks->params.count / stride;
    while (low < high) {
        u32 middle = low + (high - low) / 2;
        GLOBAL const u64 *key = record_at(bricks->live, (middle + 1) * stride - 1, words) + 1;
        bool is_below = or_equal ? !is_moved_key_less(bound, bound_offset, key, offset, words)
                                 : is_moved_key_less(key, offset, bound, bound_offset, words);
        low = is_below ? middle + 1 : low;
        high = is_below ? high : middle;
    }
    return low;
}

/* The first pass merges three moved copies of the live array. This takes evenly spaced samples of each, and makes every
 * third in their merged order a splitter. So no range gets more than six strides of them, however the cells lie. */
INLINE void plan_ranges(const struct bricks *bricks, struct group group) {
    u32 words = bricks->params.key_words, stride = bricks->params.sample_stride;
    u32 samples = bricks->params.count / stride, last_axis = bricks->params.dims - 1;
    for (u32 i = 0; group.index == 0 && ITEM == 0 && i < words; i++) {
        bricks->splitters[i] = 0;
        bricks->splitters[(u64)(samples + 1) * words + i] = ~0UL;
    }
    struct share share = share_of(group, samples, ITEMS);
    FOR_EACH_ITEM (sample, share) {
        GLOBAL const u64 *key = record_at(bricks->live, (sample + 1) * stride - 1, words) + 1;
        for (u32 stream = 0; stream < STREAMS; stream++) {
            GLOBAL const u64 *offset = bricks->request->offsets[last_axis][stream];
            u64 rank = sample;
            for (u32 other = 0; other < STREAMS; other++)
                if (other != stream)
                    rank += count_keys_below(bricks, stride, bricks->request->offsets[last_axis][other], key, offset,
                                             other < stream, words);
            u64 third = rank / STREAMS;
            if (rank == STREAMS * third + 1) put_moved_key(bricks->splitters + (third + 1) * words, key, offset, words);
        }
    }
}

/* The totals of the batches before this one. */
INLINE struct tally totals_so_far(const struct bricks *bricks) {
    struct tally none = {0, 0, 0, 0};
    if (!bricks->params.first) return none;
    return bricks->totals[!bricks->params.parity];
}

/* Appends the group's slot to the next array, if it fits. The last group also brings the totals up to date. */
INLINE void gather_slot(const struct bricks *bricks, struct group group, LOCAL struct reduction *memory) {
    struct tally totals = totals_so_far(bricks);
    u64 before = 0, records = bricks->tallies[group.index].records, record_words = 1 + bricks->params.new_key_words;
    for (u32 slot = ITEM; slot < group.index; slot += ITEMS) before += bricks->tallies[slot].records;
    before = totals.records + group_combine(before, SUM, memory);
    GLOBAL const u64 *from = slot_at(bricks, group.index);
    u64 copied_words = before + records <= bricks->params.next_capacity ? records * record_words : 0;
    for (u64 i = ITEM; i < copied_words; i += ITEMS) bricks->next[before * record_words + i] = from[i];

    struct tally own = {0, 0, 0, 0};
    bool is_last = group.index + 1 == group.count;
    for (u32 slot = ITEM; is_last && slot < group.count; slot += ITEMS) {
        own.population += bricks->tallies[slot].population;
        own.most_needed = combine(GREATEST, own.most_needed, bricks->tallies[slot].most_needed);
        own.most_loaded = combine(GREATEST, own.most_loaded, bricks->tallies[slot].most_loaded);
    }
    totals.records = before + records;
    totals.population += group_combine(own.population, SUM, memory);
    totals.most_needed = combine(GREATEST, totals.most_needed, group_combine(own.most_needed, GREATEST, memory));
    totals.most_loaded = combine(GREATEST, totals.most_loaded, group_combine(own.most_loaded, GREATEST, memory));
    if (is_last && ITEM == 0) bricks->totals[bricks->params.parity] = totals;
}

#endif
