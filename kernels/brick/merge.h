/* The sort and run-length stages of a pass. Each of the three streams is in order already, so a merge sorts them, and a
 * run of equal keys has at most one record from each. The merge goes a round at a time, and reads only keys. */
#ifndef NDLIFE_BRICK_MERGE_H
#define NDLIFE_BRICK_MERGE_H

#include "brick/bricks.h"
#include "common/scan.h"
#include "common/words.h"

/* One side of a group's scratch. The OWN stream's records come in order. The other two list theirs by index. */
struct side {
    GLOBAL u64 *start;
    u64 pitch;
    u32 key_words, planes;
    u32 lengths[STREAMS];
};

INLINE u64 key_offset(const struct side *side, u32 stream, u64 position) {
    return (stream * side->pitch + position) * side->key_words;
}

/* Plane 0 holds the cells, and the partial sum follows. */
INLINE GLOBAL u64 *plane_of(const struct side *side, u32 plane) {
    return side->start + (STREAMS * side->key_words + plane) * side->pitch;
}

/* It adds integers, since rusticl 22.3 takes the wrong stride for a pointer that has been cast. */
INLINE GLOBAL u32 *indices_of(const struct side *side, u32 stream) {
    uintptr_t skipped = stream == FROM_BELOW ? 0 : side->pitch * sizeof(u32);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (GLOBAL u32 *)((uintptr_t)plane_of(side, 1 + side->planes) + skipped);
}

INLINE u32 record_index(const struct side *side, u32 stream, u64 position) {
    return stream == OWN ? FIRST_RECORD + (u32)position : indices_of(side, stream)[position];
}

/* A handle stands for a key: it is the key itself if that has one word, and otherwise its offset in the side. */
#define NO_KEY (~0UL)

INLINE u64 handle_at(const struct side *side, u32 stream, u64 position) {
    bool has_end_mark = !GPU_SHAPE && side->key_words == 1;
    if (!has_end_mark && position >= side->lengths[stream]) return NO_KEY;
    return side->key_words == 1 ? side->start[key_offset(side, stream, position)] : key_offset(side, stream, position);
}

/* A CPU avoids branches by a mark after each stream, and a record of zeros for a stream that lacks a run's key. */
INLINE void begin_merge(const struct side *side) {
    if (GPU_SHAPE) return;
    for (u32 stream = 0; stream < STREAMS; stream++)
        side->start[key_offset(side, stream, side->lengths[stream])] = NO_KEY;
    for (u32 plane = 0; plane <= side->planes; plane++) *plane_of(side, plane) = 0;
}

INLINE bool comes_before(const struct side *side, u64 a, u64 b) {
    if (side->key_words == 1 || a == NO_KEY || b == NO_KEY) return a < b;
    return is_key_less(side->start + a, side->start + b, side->key_words);
}

INLINE u64 first_of(const struct side *side, u64 a, u64 b) {
    return comes_before(side, b, a) ? b : a;
}

/* The most runs in a round. In the last pass a record gives up to three bricks, so it takes fewer at a time. */
enum { LAST_ROUND = GPU_SHAPE ? ITEMS : 64, ROUND_RUNS = STREAMS * LAST_ROUND };

/* The runs of one round. */
struct round {
    u64 keys[ROUND_RUNS];                     /* as handles */
    u32 records[STREAMS][ROUND_RUNS + LANES]; /* 0 where a stream has none */
    u64 cells[ROUND_RUNS];                    /* for the stages that follow */
    struct scan_memory scan;
#if GPU_SHAPE
    u64 heads[STREAMS][ITEMS]; /* the next keys of each stream */
    u32 runs_before[ITEMS + 1];
#endif
};

#if GPU_SHAPE
/* The heads of a stream that come before the key. */
INLINE u32 rank_among(const struct side *side, LOCAL const u64 *heads, u64 key) {
    u32 rank = 0;
    for (u32 step = ITEMS / 2; step; step /= 2) rank += comes_before(side, heads[rank + step - 1], key) ? step : 0;
    return rank + comes_before(side, heads[rank], key);
}

INLINE bool is_at_rank(const struct side *side, LOCAL const u64 *heads, u32 rank, u64 key) {
    return rank < ITEMS && key != NO_KEY && !comes_before(side, key, heads[rank]);
}

/* Each work-item takes a key of each stream and searches the other two. The first record of a run writes it, at the
 * number of runs that begin before it, which a scan counts in ten bits a stream. */
INLINE u32 merge_round(const struct side *side, u32 *positions, LOCAL struct round *round) {
    UNROLL
    for (u32 stream = 0; stream < STREAMS; stream++)
        round->heads[stream][ITEM] = handle_at(side, stream, positions[stream] + ITEM);
    BARRIER();
    /* Up to this key, no stream has records beyond its heads. */
    u64 limit = first_of(side, round->heads[0][ITEMS - 1],
                         first_of(side, round->heads[1][ITEMS - 1], round->heads[2][ITEMS - 1]));
    u32 ranks[STREAMS], taken[STREAMS], begins_run = 0; /* ten bits a stream: 512 if it has the key, plus the rank */
    UNROLL
    for (u32 stream = 0; stream < STREAMS; stream++) {
        u64 key = round->heads[stream][ITEM];
        bool begins = key != NO_KEY && !comes_before(side, limit, key);
        ranks[stream] = 0;
        UNROLL
        for (u32 other = 0; other < STREAMS; other++) {
            u32 rank = other == stream ? ITEM : rank_among(side, round->heads[other], key);
            bool has_key = other == stream || is_at_rank(side, round->heads[other], rank, key);
            begins = begins && !(has_key && other < stream);
            ranks[stream] |= (rank | (u32)has_key << 9) << 10 * other;
        }
        begins_run |= (u32)begins << 10 * stream;
        taken[stream] = rank_among(side, round->heads[stream], limit);
        taken[stream] += is_at_rank(side, round->heads[stream], taken[stream], limit);
    }
    u32 runs;
    round->runs_before[ITEM] = group_prefix_sum(begins_run, &round->scan, &runs);
    if (ITEM == 0) round->runs_before[ITEMS] = runs;
    BARRIER();
    UNROLL
    for (u32 stream = 0; stream < STREAMS; stream++) {
        if (!(begins_run >> 10 * stream & 1)) continue;
        u32 run = 0;
        UNROLL
        for (u32 other = 0; other < STREAMS; other++)
            run += round->runs_before[ranks[stream] >> 10 * other & 511] >> 10 * other & 1023;
        round->keys[run] = round->heads[stream][ITEM];
        UNROLL
        for (u32 other = 0; other < STREAMS; other++) {
            u32 rank = ranks[stream] >> 10 * other;
            round->records[other][run] = rank & 512 ? record_index(side, other, positions[other] + (rank & 511)) : 0;
        }
    }
    UNROLL
    for (u32 stream = 0; stream < STREAMS; stream++) positions[stream] += taken[stream];
    BARRIER();
    return (runs & 1023) + (runs >> 10 & 1023) + (runs >> 20);
}
#else
/* Without branches on the keys, which would be mispredicted half of the time. Compilers make some all the same, unless
 * the comparisons are independent of one another and the least key is put together by masks. */
INLINE u32 merge_round(const struct side *side, u32 *positions, struct round *round) {
    u64 at[STREAMS] = {positions[0], positions[1], positions[2]}, runs = 0;
    for (; runs < ROUND_RUNS; runs++) {
        u64 keys[STREAMS], least = 0;
        UNROLL
        for (u32 stream = 0; stream < STREAMS; stream++) keys[stream] = handle_at(side, stream, at[stream]);
        if ((keys[0] & keys[1] & keys[2]) == NO_KEY) break;
        UNROLL
        for (u32 stream = 0; stream < STREAMS; stream++) {
            u64 has_key = ((u64)comes_before(side, keys[(stream + 1) % STREAMS], keys[stream]) |
                           (u64)comes_before(side, keys[(stream + 2) % STREAMS], keys[stream])) -
                          1;
            least = side->key_words == 1 ? least | (keys[stream] & has_key) : has_key ? keys[stream] : least;
            round->records[stream][runs] = record_index(side, stream, at[stream]) & (u32)has_key;
            at[stream] -= has_key;
        }
        round->keys[runs] = least;
    }
    for (u32 stream = 0; stream < STREAMS; stream++) positions[stream] = (u32)at[stream];
    for (u32 stream = 0; stream < STREAMS; stream++)
        for (u32 lane = 0; lane < LANES; lane++) round->records[stream][runs + lane] = 0;
    return (u32)runs;
}
#endif

#endif
