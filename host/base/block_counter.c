#include "base/block_counter.h"

#include "common/hash.h"

#include <math.h>

static int64_t divide_down(int64_t at, int64_t side) {
    return side & (side - 1) ? at / side - (at % side < 0) : at >> __builtin_ctzll((uint64_t)side);
}

static void note_hash(struct block_counter *counter, uint64_t hash) {
    uint64_t *greatest = &counter->greatest_hashes[hash % COUNT_OF(counter->greatest_hashes)];
    if (hash > *greatest) *greatest = hash;
}

ndlife_status block_counter_add(void *user, const struct strips *strips) {
    struct block_counter *counter = user;
    const int64_t *sides = counter->sides;
    FOR_EACH_STRIP (strip, strips) {
        uint64_t row = 0;
        for (unsigned axis = 1; axis < strips->dims; axis++)
            row = (row + (uint64_t)divide_down(strip[axis], sides[axis]) + 1) * GOLDEN_GAMMA;
        for (uint64_t rest = strip_mask(strip, strips->dims); rest;) {
            uint64_t block = (uint64_t)divide_down(strip[0] + __builtin_ctzll(rest), sides[0]);
            uint64_t past_block = (block + 1) * (uint64_t)sides[0] - (uint64_t)strip[0];
            note_hash(counter, digest_step(row, block));
            rest = past_block < 64 ? rest >> past_block << past_block : 0;
        }
    }
    return NDLIFE_OK;
}

double block_counter_estimate(const struct block_counter *counter) {
    size_t count = COUNT_OF(counter->greatest_hashes);
    double buckets = (double)count, sum = 0, empty = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = counter->greatest_hashes[i];
        sum += hash ? 0.5 / (double)(1ULL << __builtin_clzll(~hash | 1)) : 1;
        empty += !hash;
    }
    double estimate = 0.72 * buckets * buckets / sum;
    return estimate < 2.5 * buckets && empty > 0 ? buckets * log(buckets / empty) : estimate;
}

double block_counter_difference(const struct block_counter *a, const struct block_counter *b) {
    double used = 0, different = 0;
    for (size_t i = 0; i < COUNT_OF(a->greatest_hashes); i++) {
        used += a->greatest_hashes[i] || b->greatest_hashes[i];
        different += a->greatest_hashes[i] != b->greatest_hashes[i];
    }
    return different / MAX(used, 1);
}
