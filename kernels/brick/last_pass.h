/* The pass along x, which also applies the rule and compacts. It needs no sort, since the bricks beside one on x are
 * beside it in the order of keys too. */
#ifndef NDLIFE_BRICK_LAST_PASS_H
#define NDLIFE_BRICK_LAST_PASS_H

#include "brick/sum.h"
#include "common/reduce.h"
#include "common/rule_circuits.h"

/* How far along x a record is from the one before it. It is above 2 if there is none, or that is in another row: the
 * x field is the lowest of a key's first word, and has margins. */
INLINE u64 gap_before(const struct side *in, u32 position) {
    if (position - 1 >= in->lengths[OWN] - 1) return NO_KEY;
    GLOBAL const u64 *key = in->start + key_offset(in, OWN, position), *before = key - in->key_words;
    u64 gap = *key - *before;
    ROLLED_ON_GPU
    for (u32 i = 1; i < in->key_words; i++) gap = key[i] == before[i] ? gap : NO_KEY;
    return gap;
}

INLINE word gaps_before(const struct side *in, u32 position) {
#if GPU_SHAPE
    return gap_before(in, position);
#else
    GLOBAL const u64 *keys = in->start + key_offset(in, OWN, position);
    if (in->key_words == 1 && position && position + LANES <= in->lengths[OWN])
        return load_word(keys) - load_word(keys - 1);
#define GAP_AT(lane) gap_before(in, position + (lane))
    return WORD_OF(LANE_LIST(GAP_AT));
#endif
}

#if GPU_SHAPE
/* The rule's toggles one by one, and then zeros, which change nothing. `start` is its first two words. */
INLINE u32 take_toggle(const struct bricks *bricks, const u32 *start, u32 *position) {
    if (bricks->params.dims > 3) return *position < start[0] ? bricks->rule[++*position] : 0;
    u32 dead = start[0] ^ start[0] << 1, live = start[1] ^ start[1] << 1, rest = (dead | live) >> *position;
    if (!rest) return 0;
    u32 total = *position + LOWEST_BIT(rest);
    *position = total + 1;
    return total << 2 | (dead >> total & 1) | (live >> total & 1) << 1;
}

/* Compares the sum with a few toggles as its planes come, so that no number of planes needs more registers. */
INLINE word next_cells(const struct bricks *bricks, const u32 *rule_start, const struct side *in, struct pass pass,
                       const struct records *records) {
    enum { AT_ONCE = 3 };
    word alive = read_plane(plane_of(in, 0), records[OWN]), next = 0;
    for (u32 position = 0, toggles[AT_ONCE]; (toggles[0] = take_toggle(bricks, rule_start, &position));) {
        word reached[AT_ONCE] = {~0UL, ~0UL, ~0UL};
        struct adder adder = {0, 0};
        UNROLL
        for (u32 i = 1; i < AT_ONCE; i++) toggles[i] = take_toggle(bricks, rule_start, &position);
        ROLLED_ON_GPU
        for (u32 plane = 0; plane < pass.planes; plane++) {
            word sum = sum_plane(in, pass, records, plane, alive, &adder);
            UNROLL
            for (u32 i = 0; i < AT_ONCE; i++)
                reached[i] = majority(sum, reached[i], splat_bit(~toggles[i] >> (plane + 2)));
        }
        UNROLL
        for (u32 i = 0; i < AT_ONCE; i++)
            next ^= (reached[i] | adder.carry | adder.ripple) &
                    choose(alive, splat_bit(toggles[i] >> 1), splat_bit(toggles[i]));
    }
    return next;
}
#else
INLINE word next_cells(const struct bricks *bricks, const u32 *rule_start, const struct side *in, struct pass pass,
                       const struct records *records) {
    word total[MAX_PLANES], alive = add_runs(in, pass, records, total);
    if (pass.most_planes > 6 || bricks->params.dims > 3)
        return apply_toggles(bricks->rule, total, pass.planes, pass.most_planes, alive);
    return apply_masks(rule_masks_of(rule_start[0], rule_start[1], false), total, pass.most_planes == 3 ? 7 : 31,
                       alive);
}
#endif

/* Leaves in the round the next cells of some records, and the births on either side of each where there is no record.
 * An empty brick between two records falls to the first. */
INLINE void apply_rule(const struct bricks *bricks, const u32 *rule_start, const struct side *in, struct pass pass,
                       u32 first, u32 count, LOCAL struct round *round) {
    for (u32 run = ITEM * LANES; run < count; run += ITEMS * LANES) {
        u32 index = FIRST_RECORD + first + run;
        word before = gaps_before(in, first + run), after = gaps_before(in, first + run + 1);
        UNROLL_ON_CPU
        for (u32 place = 0; place < STREAMS; place++) {
            word has_below = place == 0 ? splat(0) : place == 1 ? WHERE(before == splat(1)) : WHERE(after > splat(1));
            word has_above = place == 0 ? WHERE(before > splat(2)) : WHERE(after == splat(place));
            struct records records[STREAMS] = {records_from(index - (place == 1), has_below),
                                               records_from(index, splat_bit(place == 1)),
                                               records_from(index + (place != 0), has_above)};
            *(LOCAL unaligned_word *)(round->cells + place * LAST_ROUND + run) =
                next_cells(bricks, rule_start, in, pass, records);
        }
    }
}

/* The part of the next generation that a group makes. */
struct output {
    GLOBAL const u64 *low, *high; /* the keys of its range */
    GLOBAL const u64 *moves;      /* the offsets of keys along x */
    GLOBAL u64 *slot;
    u64 short_low, short_length; /* the same range, for keys of one word */
};

/* The offset to the brick before a record, at it or after it, for `place` 0, 1 or 2. */
INLINE GLOBAL const u64 *move_to(const struct output *out, u32 place) {
    return out->moves + (u64)(FROM_ABOVE - place) * MAX_KEY_WORDS;
}

/* Bricks outside the range were there only to be added in. */
INLINE bool is_in_range(const struct output *out, GLOBAL const u64 *key, u32 place, u32 words) {
    if (words == 1) return *key + place - 1 - out->short_low < out->short_length;
    return !is_moved_key_less(key, move_to(out, place), out->low, move_to(out, 1), words) &&
           is_moved_key_less(key, move_to(out, place), out->high, move_to(out, 1), words);
}

/* Appends the bricks that have cells to the slot. Births beside a record are rare enough for a branch. */
INLINE void compact_bricks(const struct side *in, const struct output *out, u32 first, u32 count, struct tally *tally,
                           LOCAL struct round *round) {
    u32 words = in->key_words;
    FOR_EACH_CHUNK (chunk, 0, count) {
        u32 run = chunk + ITEM, own_bricks = 0, kept;
        GLOBAL const u64 *key = in->start + key_offset(in, OWN, first + run);
        u64 cells[STREAMS];
        UNROLL
        for (u32 place = 0; place < STREAMS; place++) {
            cells[place] = run < count ? round->cells[place * LAST_ROUND + run] : 0;
            if ((place == 1 && words == 1 && !GPU_SHAPE) || cells[place])
                cells[place] &= -(u64)is_in_range(out, key, place, words);
            own_bricks += cells[place] != 0;
        }
        u64 position = tally->records + (GPU_SHAPE ? group_prefix_sum(own_bricks, &round->scan, &kept) : 0);
        UNROLL
        for (u32 place = 0; place < STREAMS; place++) {
            if (place == 1 ? !WRITES(cells[place]) : !cells[place]) continue;
            GLOBAL u64 *record = out->slot + position * (1 + words);
            if (words == 1)
                record[1] = *key + place - 1;
            else
                put_moved_key(record + 1, key, move_to(out, place), words);
            *record = cells[place];
            position += cells[place] != 0;
            tally->population += POPCOUNT(cells[place]);
        }
        tally->records = GPU_SHAPE ? tally->records + kept : position;
    }
}

/* Runs as far as the slot's capacity allows. */
INLINE void run_last_pass(const struct bricks *bricks, const struct side *in, u32 range, u32 most_planes,
                          struct tally *tally, LOCAL struct round *round) {
    GLOBAL const u64 *low = bricks->splitters + (u64)range * in->key_words, *high = low + in->key_words;
    struct output out = {
        low, high, bricks->request->offsets[0][0], slot_at(bricks, range - bricks->params.first), *low, *high - *low};
    struct pass pass = pass_along(&bricks->params, 0, most_planes);
    u32 first = 0, length = in->lengths[OWN], rule_start[] = {bricks->rule[0], bricks->rule[1]};
    do {
        u32 count = (u32)combine(LEAST, length - first, LAST_ROUND);
        u64 needed = tally->records + (u64)STREAMS * count;
        if (needed > bricks->params.capacity) {
            needed = tally->records + (u64)STREAMS * (length - first);
            count = length = 0;
        }
        tally->most_needed = combine(GREATEST, tally->most_needed, needed);
        apply_rule(bricks, rule_start, in, pass, first, count, round);
        compact_bricks(in, &out, first, count, tally, round);
        first += count;
    } while (first < length);
}

#endif
