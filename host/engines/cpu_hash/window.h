/* A range is worked through in windows, each as large as fits a table that stays in the cache. Adding an offset keeps
 * keys in order, so each segment's share of a window is a piece of the live array that starts where its last one ended.
 *
 * A slot holds a block's tallies, its carry and its tag. The tag is the block's last key, which is odd, so zero means
 * an empty slot. A segment that runs over the end of a block adds the rest to the carry, which moves to the next block
 * once, at the end. stencil.h defines blocks, tallies and segments. */
#ifndef NDLIFE_ENGINES_CPU_HASH_WINDOW_H
#define NDLIFE_ENGINES_CPU_HASH_WINDOW_H

#include "common/hash.h"
#include "engines/cpu_hash/counter_state.h"
#include "engines/keys/key.h"
#include "engines/keys/key_sort.h"

#include <string.h>

enum { TALLIES, CARRY, TAG };
enum { LEAST_SLOTS = 64, SLOTS_PER_FILLED = 8 };

/* As count_by_windows, for keys of up to 16 bytes. */
ndlife_status count_short_keys(struct counter *counter, const struct range *range);

/* The counter's table, in a form that the compiler can keep in registers. */
struct table {
    uint64_t *words;
    uint32_t *filled;
    size_t fill, mask;
};

/* The work on one range. */
struct pass {
    struct counter *counter;
    const struct key_set *set;
    const struct stencil *stencil;
    struct watch *watch;
    ndlife_status status; /* of the watch */
    size_t fill;
    struct key done; /* the tag of the last block of the window before */
    uint64_t carry;  /* out of that block */
};

ALWAYS_INLINE struct table table_of(const struct pass *pass) {
    return (struct table){pass->counter->table, pass->counter->filled, pass->fill, pass->counter->slots - 1};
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

/* Finds or claims the block's slot. It is unpredictable which, so the code branches only on a collision. */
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

ALWAYS_INLINE void discard_window(struct pass *pass, size_t bytes) {
    struct table table = table_of(pass);
    for (size_t i = 0; i < table.fill; i++) empty_slot(slot_at(&table, table.filled[i], bytes), bytes);
    pass->fill = 0;
}

/* The block in which a live cell's segment starts. */
ALWAYS_INLINE struct key reached_block(const struct pass *pass, size_t cell, size_t segment, size_t bytes) {
    struct key offset = key_load(pass->stencil->offsets, segment, bytes);
    return tag_of(key_add(key_load(pass->set->keys, cell, bytes), offset, bytes), pass->stencil->lanes);
}

/* Starts each segment at the first cell that reaches the block. */
ALWAYS_INLINE void seek(const struct pass *pass, struct key block, size_t bytes) {
    for (size_t segment = 0, high = pass->set->count; segment < pass->stencil->segments; segment++) {
        size_t low = 0; /* offsets ascend, so the last segment's start bounds this one's, and is often close */
        for (size_t stride = 1; low < high; stride = MIN(2 * stride, pass->set->count)) {
            size_t middle = high - MIN(stride, (high - low + 1) / 2);
            if (key_less(reached_block(pass, middle, segment, bytes), block, bytes))
                low = middle + 1;
            else
                high = middle;
        }
        pass->counter->starts[segment] = low;
    }
}

/* The window ends with the first block in which some segment has used `quota` live cells. */
ALWAYS_INLINE struct key window_end(const struct pass *pass, struct key last, size_t bytes) {
    for (size_t segment = 0; segment < pass->stencil->segments; segment++) {
        size_t cell = pass->counter->starts[segment] + pass->counter->quota - 1;
        if (cell >= pass->set->count) continue;
        struct key block = reached_block(pass, cell, segment, bytes);
        if (key_less(block, last, bytes)) last = block;
    }
    return last;
}

ALWAYS_INLINE size_t count_segment(struct table *table, const struct pass *pass, size_t segment, struct key last,
                                   unsigned lanes, size_t bytes) {
    const void *keys = pass->set->keys;
    struct key offset = key_load(pass->stencil->offsets, segment, bytes);
    uint64_t weights = pass->stencil->weights[segment], half_weights = weights >> 1;
    size_t cell = pass->counter->starts[segment];
    for (size_t count = pass->set->count; cell < count; cell++) {
        struct key key = key_add(key_load(keys, cell, bytes), offset, bytes);
        if (key_less(last, key, bytes)) break;
        unsigned shift = (unsigned)(key.word[0] % lanes) * (64 / lanes);
        uint64_t *slot = slot_for(table, tag_of(key, lanes), bytes);
        slot[TALLIES] += weights << shift;
        slot[CARRY] += half_weights >> (63 - shift);
    }
    return cell;
}

/* False if the table would overflow, in which case the window must be discarded, or if the watch fails. */
ALWAYS_INLINE bool count_window(struct pass *pass, struct key last, unsigned lanes, size_t bytes) {
    struct counter *counter = pass->counter;
    struct table table = table_of(pass);
    if (pass->carry) slot_for(&table, key_add(pass->done, key_of(lanes), bytes), bytes)[TALLIES] += pass->carry;
    /* Moving the carries can still double the number of filled slots. */
    size_t most_fill = counter->slots / 8 * 3 - counter->quota, segment = 0;
    for (; segment < pass->stencil->segments && table.fill < most_fill; segment++) {
        counter->ends[segment] = count_segment(&table, pass, segment, last, lanes, bytes);
        pass->status = watch_tick(pass->watch, 1 + counter->ends[segment] - counter->starts[segment]);
        if (pass->status) return false;
    }
    pass->fill = table.fill;
    return segment == pass->stencil->segments;
}

ALWAYS_INLINE void move_carries(struct pass *pass, struct key last, unsigned lanes, size_t bytes) {
    struct table table = table_of(pass);
    uint32_t *carrying = pass->counter->carrying;
    size_t carries = 0;
    for (size_t i = 0; i < table.fill; i++) {
        carrying[carries] = table.filled[i];
        carries += slot_at(&table, table.filled[i], bytes)[CARRY] != 0;
    }
    pass->carry = 0;
    for (size_t i = 0; i < carries; i++) {
        const uint64_t *slot = slot_at(&table, carrying[i], bytes);
        struct key tag = tag_in(slot, bytes);
        if (key_mismatch(tag, last, bytes))
            slot_for(&table, key_add(tag, key_of(lanes), bytes), bytes)[TALLIES] += slot[CARRY];
        else
            pass->carry = slot[CARRY];
    }
    pass->fill = table.fill;
}

/* Applies the rule and empties the table. Every cell is written, and only one that lives is kept. */
ALWAYS_INLINE size_t apply_rule(struct pass *pass, void *born, unsigned lanes, size_t bytes) {
    struct table table = table_of(pass);
    const bool *lives = pass->stencil->lives;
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
    pass->fill = 0;
    return count;
}

/* The median of some blocks of a full table. A window that ends there is shorter, yet far from empty, which no quota
 * could promise where there are few cells and many segments. */
ALWAYS_INLINE struct key middle_block(const struct pass *pass, size_t bytes) {
    enum { SAMPLES = LEAST_SLOTS / 4 }; /* no full table holds fewer */
    struct table table = table_of(pass);
    uint64_t tags[SAMPLES * KEY_HELD_WORDS], scratch[COUNT_OF(tags)];
    size_t tag_bytes = MAX(bytes, 8);
    for (size_t i = 0; i < SAMPLES; i++)
        key_store(tags, i, tag_in(slot_at(&table, table.filled[i * table.fill / SAMPLES], bytes), bytes), tag_bytes);
    keys_sort(NULL, tags, scratch, SAMPLES, tag_bytes);
    return key_load(tags, SAMPLES / 2, tag_bytes);
}

/* Counts up to `last`, or less far if the table would overflow. */
ALWAYS_INLINE ndlife_status fill_table(struct pass *pass, struct key last, unsigned lanes, size_t bytes) {
    struct counter *counter = pass->counter;
    struct key end = window_end(pass, last, bytes);
    while (!count_window(pass, end, lanes, bytes)) {
        TRY(pass->status);
        end = middle_block(pass, bytes);
        discard_window(pass, bytes);
    }
    move_carries(pass, end, lanes, bytes);
    pass->done = end;
    size_t *ends = counter->ends;
    counter->ends = counter->starts;
    counter->starts = ends;
    return NDLIFE_OK;
}

/* Scales the quota so that the next window fills about 1 / SLOTS_PER_FILLED of the table. */
static inline void adapt_quota(struct counter *counter, size_t fill) {
    size_t target = counter->slots / SLOTS_PER_FILLED;
    size_t quota = counter->quota * target / MAX(fill, target / 2);
    counter->quota = MIN(MAX(quota, 1), target);
}

ALWAYS_INLINE ndlife_status count_windows(struct pass *pass, const struct range *range, unsigned lanes, size_t bytes) {
    struct counter *counter = pass->counter;
    ndlife_context *context = pass->set->context;
    struct key_list *born = range->born;
    struct key before = range->after ? tag_of(key_load(range->after, 0, bytes), lanes) : key_of(0);
    struct key end = range->last ? tag_of(key_load(range->last, 0, bytes), lanes) : key_invert(key_of(0), bytes);
    seek(pass, before, bytes);
    /* The first window is the block before the range, if there is one, because its carry adds to the first block of the
     * range. */
    for (bool is_wanted = !range->after; key_less(pass->done, end, bytes); is_wanted = true) {
        TRY(fill_table(pass, is_wanted ? end : before, lanes, bytes));
        if (!is_wanted) {
            discard_window(pass, bytes);
            continue;
        }
        if (key_less(pass->done, end, bytes)) adapt_quota(counter, pass->fill);
        TRY(key_list_reserve(born, context, pass->fill * lanes, bytes));
        void *keys = key_at(born->keys, born->count, bytes);
        size_t count = apply_rule(pass, keys, lanes, bytes);
        TRY(key_list_reserve(&counter->scratch, context, count, bytes));
        TRY(keys_sort(pass->watch, keys, counter->scratch.keys, count, bytes));
        born->count += count;
    }
    return NDLIFE_OK;
}

ALWAYS_INLINE ndlife_status count_by_windows(struct counter *counter, const struct range *range, size_t bytes) {
    struct pass pass = {.counter = counter, .set = range->set, .stencil = range->stencil, .watch = range->watch};
    switch (range->stencil->lanes) {
    case 8: return count_windows(&pass, range, 8, bytes);
    case 4: return count_windows(&pass, range, 4, bytes);
    default: return count_windows(&pass, range, 2, bytes);
    }
}

#endif
