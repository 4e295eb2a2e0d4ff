/* Every change other than a step: merging in added records, keeping the cells inside or outside a box, and repacking
 * the keys. A range here is `capacity` places in the merged order of the live and the added records. */
#ifndef NDLIFE_BRICK_REWRITE_H
#define NDLIFE_BRICK_REWRITE_H

#include "brick/bricks.h"
#include "common/reduce.h"
#include "common/scan.h"

struct rewrite_memory {
    struct scan_memory scan;
    struct reduction reduction;
};

/* The added records among the first `place` of the merged order, known to be from `low` to `high`. Of two with the same
 * key, the live one comes first. */
INLINE u32 added_before(const struct bricks *bricks, u64 place, u32 low, u32 high) {
    u32 words = bricks->params.key_words;
    if (place > (u64)bricks->params.count + low) low = (u32)(place - bricks->params.count);
    if (place < high) high = (u32)place;
    while (low < high) {
        u32 middle = low + (high - low) / 2;
        bool is_before = is_key_less(record_at(bricks->added, middle, words) + 1,
                                     record_at(bricks->live, (u32)(place - middle - 1), words) + 1, words);
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

/* Gives the key of the record at a place, and its cells. A live record takes those of an added one with its key. */
INLINE u64 merged_record(const struct bricks *bricks, u64 place, u32 added_index, GLOBAL const u64 **key) {
    u32 words = bricks->params.key_words, live_index = (u32)(place - added_index);
    GLOBAL const u64 *live = record_at(bricks->live, live_index, words);
    GLOBAL const u64 *added = record_at(bricks->added, added_index, words);
    bool has_added = added_index < bricks->params.added_count;
    if (live_index < bricks->params.count && !(has_added && is_key_less(added + 1, live + 1, words))) {
        *key = live + 1;
        return has_added && !is_key_less(live + 1, added + 1, words) ? *live | *added : *live;
    }
    *key = added + 1;
    return live_index && !is_key_less(live - words, added + 1, words) ? 0 : *added;
}

INLINE void rewrite_range(const struct bricks *bricks, struct group group, LOCAL struct rewrite_memory *memory) {
    const struct brick_params *params = &bricks->params;
    bool repacks = params->repacks;
    u64 begin = (u64)(params->first + group.index) * params->capacity;
    u64 end = combine(LEAST, begin + params->capacity, (u64)params->count + params->added_count);
    if (!params->added_count) {
        struct record_range range = selected_records(bricks, (u32)begin, (u32)end);
        begin = range.first;
        end = range.end;
    }
    u32 low = added_before(bricks, begin, 0, params->added_count);
    u32 high = added_before(bricks, end, low, params->added_count);
    struct tally tally = {0, 0, 0, 0};
    FOR_EACH_CHUNK (first, 0, end - begin) {
        GLOBAL const u64 *key = bricks->live;
        u64 place = begin + first + ITEM, cells = 0;
        if (place < end) {
            /* On a CPU the places come one by one, so the search is among two. */
            u32 added_index = added_before(bricks, place, low, GPU_SHAPE || low == high ? high : low + 1);
            low = GPU_SHAPE ? low : added_index;
            cells = merged_record(bricks, place, added_index, &key);
            cells = selected_cells(bricks, key, cells);
        }
        u32 kept, before = group_prefix_sum(cells != 0, &memory->scan, &kept);
        GLOBAL u64 *record = slot_at(bricks, group.index) + (tally.records + before) * (1 + params->new_key_words);
        tally.records += kept;
        tally.population += POPCOUNT(cells);
        if (!cells) continue;
        *record = cells;
        if (repacks) repack_key(params->dims, &bricks->request->layout, key, &bricks->request->new_layout, record + 1);
        for (u32 i = 0; !repacks && i < params->key_words; i++) record[1 + i] = key[i];
    }
    tally.population = group_combine(tally.population, SUM, &memory->reduction);
    if (ITEM == 0) bricks->tallies[group.index] = tally;
}

#endif
