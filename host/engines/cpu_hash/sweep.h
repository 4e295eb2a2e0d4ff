/* A range is worked through in windows, each as large as fits a table that stays in the cache. Adding an offset keeps
 * keys in order, so each strip's share of a window is a piece of the live array that starts where its last one ended.
 *
 * A slot holds a block's tallies, its spill and its tag. The tag is the block's last key, so it is odd. A strip
 * that runs over the end of a block adds the rest to the spill, which moves to the next block once, at the end. */
#ifndef NDLIFE_ENGINES_CPU_HASH_SWEEP_H
#define NDLIFE_ENGINES_CPU_HASH_SWEEP_H

#include "common/hash.h"
#include "engines/cpu_hash/counter.h"
#include "engines/keys/key.h"
#include "engines/keys/key_sort.h"

#include <string.h>

enum { TALLIES, SPILL, TAG };
enum { LEAST_SLOTS = 64, SLOTS_PER_FILLED = 8 };

/* As sweep_range, for keys of up to 16 bytes. */
ndlife_status sweep_short_keys(struct counter *counter, const struct range *range);

/* The counter's table, in a form that the compiler can keep in registers. */
struct table {
    uint64_t *words;
    uint32_t *filled;
    size_t fill, mask;
};

/* The work on one range. */
struct sweep {
    struct counter *counter;
    const struct key_set *set;
    const struct stencil *stencil;
    struct watch *watch;
    ndlife_status status; /* of the watch */
    size_t fill;
    struct key done; /* the tag of the last block of the window before */
    uint64_t carry;  /* that block's spill */
};

ALWAYS_INLINE struct table table_of(const struct sweep *sweep) {
    return (struct table){sweep->counter->table, sweep->counter->filled, sweep->fill, sweep->counter->slots - 1};
}

ALWAYS_INLINE uint64_t *slot_at(const struct table *table, size_t index, size_t bytes) {
    return &table->words[index * (TAG + key_words(bytes))];
}

ALWAYS_INLINE struct key tag_in(const uint64_t *slot, size_t bytes) {
    return key_load(&slot[TAG], 0, MAX(bytes, 8));
}

ALWAYS_INLINE struct key tag_of(struct key key, unsigned lanes) {
    key.word[0] |= lanes - 1;
    return key;
}

/* Finds or claims the block's slot. Which of the two is a coin toss, so only a collision branches. */
ALWAYS_INLINE uint64_t *slot_for(struct table *table, struct key tag, size_t bytes) {
    uint64_t hash = 0;
    for (size_t i = 0; i < key_words(bytes); i++) hash = (hash + tag.word[i]) * GOLDEN_GAMMA;
    size_t index = hash >> __builtin_clzll(table->mask);
    uint64_t *slot = slot_at(table, index, bytes);
    while (__builtin_expect((key_mismatch(tag_in(slot, bytes), tag, bytes) & -(slot[TAG] & 1)) != 0, 0)) {
        index = (index + 1) & table->mask;
        slot = slot_at(table, index, bytes);
    }
    table->filled[table->fill] = (uint32_t)index;
    table->fill += !slot[TAG];
    key_store(&slot[TAG], 0, tag, MAX(bytes, 8));
    return slot;
}

ALWAYS_INLINE void empty_slot(uint64_t *slot, size_t bytes) {
    memset(slot, 0, (TAG + key_words(bytes)) * sizeof *slot);
}

ALWAYS_INLINE void discard_window(struct sweep *sweep, size_t bytes) {
    struct table table = table_of(sweep);
    for (size_t i = 0; i < table.fill; i++) empty_slot(slot_at(&table, table.filled[i], bytes), bytes);
    sweep->fill = 0;
}

/* The block in which a live cell's strip starts. */
ALWAYS_INLINE struct key reached_block(const struct sweep *sweep, size_t cell, size_t strip, size_t bytes) {
    struct key offset = key_load(sweep->stencil->offsets, strip, bytes);
    return tag_of(key_add(key_load(sweep->set->keys, cell, bytes), offset, bytes), sweep->stencil->lanes);
}

/* Starts each strip at the first cell that reaches the block. */
ALWAYS_INLINE void seek(const struct sweep *sweep, struct key block, size_t bytes) {
    for (size_t strip = 0, high = sweep->set->count; strip < sweep->stencil->strips; strip++) {
        size_t low = 0; /* offsets ascend, so the last strip's start bounds this one's, and is often close */
        for (size_t stride = 1; low < high; stride = MIN(2 * stride, sweep->set->count)) {
            size_t middle = high - MIN(stride, (high - low + 1) / 2);
            if (key_less(reached_block(sweep, middle, strip, bytes), block, bytes))
                low = middle + 1;
            else
                high = middle;
        }
        sweep->counter->starts[strip] = low;
    }
}

/* The window ends with the first block in which a strip meets its quota. */
ALWAYS_INLINE struct key window_end(const struct sweep *sweep, struct key last, size_t bytes) {
    for (size_t strip = 0; strip < sweep->stencil->strips; strip++) {
        size_t cell = sweep->counter->starts[strip] + sweep->counter->quota - 1;
        if (cell >= sweep->set->count) continue;
        struct key block = reached_block(sweep, cell, strip, bytes);
        if (key_less(block, last, bytes)) last = block;
    }
    return last;
}

ALWAYS_INLINE size_t count_strip(struct table *table, const struct sweep *sweep, size_t strip, struct key last,
                                 unsigned lanes, size_t bytes) {
    const void *keys = sweep->set->keys;
    struct key offset = key_load(sweep->stencil->offsets, strip, bytes);
    uint64_t weights = sweep->stencil->weights[strip], half_weights = weights >> 1;
    size_t cell = sweep->counter->starts[strip];
    for (size_t count = sweep->set->count; cell < count; cell++) {
        struct key key = key_add(key_load(keys, cell, bytes), offset, bytes);
        if (key_less(last, key, bytes)) break;
        unsigned shift = (unsigned)(key.word[0] % lanes) * (64 / lanes);
        uint64_t *slot = slot_for(table, tag_of(key, lanes), bytes);
        slot[TALLIES] += weights << shift;
        slot[SPILL] += half_weights >> (63 - shift);
    }
    return cell;
}

/* False if the table has too little room, in which case the window must be discarded, or if the watch fails. */
ALWAYS_INLINE bool count_window(struct sweep *sweep, struct key last, unsigned lanes, size_t bytes) {
    struct counter *counter = sweep->counter;
    struct table table = table_of(sweep);
    if (sweep->carry) slot_for(&table, key_add(sweep->done, key_of(lanes), bytes), bytes)[TALLIES] += sweep->carry;
    /* The spills may yet double the fill. */
    size_t most_fill = counter->slots / 8 * 3 - counter->quota, strip = 0;
    for (; strip < sweep->stencil->strips && table.fill < most_fill; strip++) {
        counter->ends[strip] = count_strip(&table, sweep, strip, last, lanes, bytes);
        sweep->status = watch_tick(sweep->watch, 1 + counter->ends[strip] - counter->starts[strip]);
        if (sweep->status) return false;
    }
    sweep->fill = table.fill;
    return strip == sweep->stencil->strips;
}

ALWAYS_INLINE void move_spills(struct sweep *sweep, struct key last, unsigned lanes, size_t bytes) {
    struct table table = table_of(sweep);
    uint32_t *spilling = sweep->counter->spilling;
    size_t spills = 0;
    for (size_t i = 0; i < table.fill; i++) {
        spilling[spills] = table.filled[i];
        spills += slot_at(&table, table.filled[i], bytes)[SPILL] != 0;
    }
    sweep->carry = 0;
    for (size_t i = 0; i < spills; i++) {
        const uint64_t *slot = slot_at(&table, spilling[i], bytes);
        struct key tag = tag_in(slot, bytes);
        if (key_mismatch(tag, last, bytes))
            slot_for(&table, key_add(tag, key_of(lanes), bytes), bytes)[TALLIES] += slot[SPILL];
        else
            sweep->carry = slot[SPILL];
    }
    sweep->fill = table.fill;
}

/* Applies the rule and empties the table. Every cell is written, and only one that lives is kept. */
ALWAYS_INLINE size_t harvest(struct sweep *sweep, void *born, unsigned lanes, size_t bytes) {
    struct table table = table_of(sweep);
    const bool *lives = sweep->stencil->lives;
    unsigned lane_bits = 64 / lanes;
    size_t count = 0;
    for (size_t i = 0; i < table.fill; i++) {
        uint64_t *slot = slot_at(&table, table.filled[i], bytes), tallies = slot[TALLIES];
        struct key key = tag_in(slot, bytes);
        empty_slot(slot, bytes);
        key.word[0] -= lanes - 1;
        for (unsigned lane = 0; lane < lanes; lane++, key.word[0]++, tallies >>= lane_bits) {
            key_store(born, count, key, bytes);
            count += lives[tallies & ((UINT64_C(1) << lane_bits) - 1)];
        }
    }
    sweep->fill = 0;
    return count;
}

/* The median of some blocks of a full table. A window that ends there is shorter, yet far from empty, which no quota
 * could promise where there are few cells and many strips. */
ALWAYS_INLINE struct key middle_block(const struct sweep *sweep, size_t bytes) {
    enum { SAMPLES = LEAST_SLOTS / 4 }; /* no full table holds fewer */
    struct table table = table_of(sweep);
    uint64_t tags[SAMPLES * KEY_HELD_WORDS], scratch[COUNT_OF(tags)];
    size_t tag_bytes = MAX(bytes, 8);
    for (size_t i = 0; i < SAMPLES; i++)
        key_store(tags, i, tag_in(slot_at(&table, table.filled[i * table.fill / SAMPLES], bytes), bytes), tag_bytes);
    keys_sort(NULL, tags, scratch, SAMPLES, tag_bytes);
    return key_load(tags, SAMPLES / 2, tag_bytes);
}

/* Counts up to `last`, or less far if the table would overflow. */
ALWAYS_INLINE ndlife_status fill_table(struct sweep *sweep, struct key last, unsigned lanes, size_t bytes) {
    struct counter *counter = sweep->counter;
    struct key end = window_end(sweep, last, bytes);
    while (!count_window(sweep, end, lanes, bytes)) {
        TRY(sweep->status);
        end = middle_block(sweep, bytes);
        discard_window(sweep, bytes);
    }
    move_spills(sweep, end, lanes, bytes);
    sweep->done = end;
    size_t *ends = counter->ends;
    counter->ends = counter->starts;
    counter->starts = ends;
    return NDLIFE_OK;
}

/* Steers the next window towards the fill that the table works best at. */
static inline void adapt_quota(struct counter *counter, size_t fill) {
    size_t target = counter->slots / SLOTS_PER_FILLED;
    size_t quota = counter->quota * target / MAX(fill, target / 2);
    counter->quota = MIN(MAX(quota, 1), target);
}

ALWAYS_INLINE ndlife_status sweep_windows(struct sweep *sweep, const struct range *range, unsigned lanes,
                                          size_t bytes) {
    struct counter *counter = sweep->counter;
    ndlife_context *context = sweep->set->context;
    struct key_list *born = range->born;
    struct key before = range->after ? tag_of(key_load(range->after, 0, bytes), lanes) : key_of(0);
    struct key end = range->last ? tag_of(key_load(range->last, 0, bytes), lanes) : key_invert(key_of(0), bytes);
    seek(sweep, before, bytes);
    /* The first window is the block before the range, if there is one, for the sake of its spill. */
    for (bool is_wanted = !range->after; key_less(sweep->done, end, bytes); is_wanted = true) {
        TRY(fill_table(sweep, is_wanted ? end : before, lanes, bytes));
        if (!is_wanted) {
            discard_window(sweep, bytes);
            continue;
        }
        if (key_less(sweep->done, end, bytes)) adapt_quota(counter, sweep->fill);
        TRY(key_list_reserve(born, context, sweep->fill * lanes, bytes));
        void *keys = key_at(born->keys, born->count, bytes);
        size_t count = harvest(sweep, keys, lanes, bytes);
        TRY(key_list_reserve(&counter->scratch, context, count, bytes));
        TRY(keys_sort(sweep->watch, keys, counter->scratch.keys, count, bytes));
        born->count += count;
    }
    return NDLIFE_OK;
}

ALWAYS_INLINE ndlife_status sweep_range(struct counter *counter, const struct range *range, size_t bytes) {
    struct sweep sweep = {.counter = counter, .set = range->set, .stencil = range->stencil, .watch = range->watch};
    switch (range->stencil->lanes) {
    case 8: return sweep_windows(&sweep, range, 8, bytes);
    case 4: return sweep_windows(&sweep, range, 4, bytes);
    default: return sweep_windows(&sweep, range, 2, bytes);
    }
}

#endif
