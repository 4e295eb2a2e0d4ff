/* One generation of a range of keys, by one group.
 *
 * The Moore sum is separable, so the pipeline runs once an axis, last axis first, on bricks of partial sums. It emits
 * each brick's key and those of the neighbours that its faces touch, sorts them by a merge, and adds up each run of
 * equal keys. The last pass applies the rule, and compacts the bricks that have cells into the range's slot. */
#ifndef NDLIFE_BRICK_STEP_H
#define NDLIFE_BRICK_STEP_H

#include "brick/last_pass.h"
#include "brick/ranges.h"

/* Constants at each call, so that each kind gets code of its own. */
struct brick_kind {
    u32 key_words;
    u32 most_planes;
};

/* What one stage of a range leaves for the next, beside the scratch: each stream's length, and then these. */
enum { MOST_NEEDED = STREAMS, LOADED, STATE_WORDS };

struct brick_memory {
    u64 state[STATE_WORDS];
    struct round round;
    struct reduction reduction;
    u32 ends[STREAMS][2]; /* of each stream's part of the live array */
};

/* The face through which a brick adds to a stream. */
INLINE u64 face_of(struct brick_axis axis, u32 stream) {
    return stream == FROM_BELOW ? axis.last : stream == OWN ? ~0UL : axis.first;
}

INLINE struct side side_of(const struct bricks *bricks, struct group group, u32 number, u32 key_words) {
    struct side side = {bricks->scratch + (2UL * group.index + number) * side_words(&bricks->params),
                        scratch_pitch(&bricks->params),
                        key_words,
                        bricks->params.planes,
                        {0, 0, 0}};
    return side;
}

/* Finds the live records that the range depends on, and returns their number. The later passes look one brick to
 * either side on each lower axis, so the first must cover that much more. */
INLINE u64 find_ends(const struct bricks *bricks, u32 range, u32 words, LOCAL struct brick_memory *memory) {
    const struct brick_params *params = &bricks->params;
    for (u32 i = ITEM; i < 2 * STREAMS; i += ITEMS) {
        u32 splitter = range + i % 2, end = splitter ? params->count : 0;
        if (splitter && splitter <= params->count / params->sample_stride)
            end =
                count_keys_below(bricks, 1, bricks->request->offsets[params->dims - 1][i / 2],
                                 bricks->splitters + (u64)splitter * words, bricks->request->halo[i % 2], false, words);
        memory->ends[i / 2][i % 2] = end;
    }
    BARRIER();
    u64 loaded = 0;
    for (u32 stream = 0; stream < STREAMS; stream++) loaded += memory->ends[stream][1] - memory->ends[stream][0];
    return loaded;
}

/* The emit stage of the first pass, for one stream. Its records follow those of the streams that are already there. */
INLINE void emit_live(const struct bricks *bricks, struct side *out, u32 stream, bool is_void,
                      LOCAL struct brick_memory *memory) {
    u32 last_axis = bricks->params.dims - 1, words = out->key_words, length = 0;
    u32 first_index = FIRST_RECORD + out->lengths[OWN] + out->lengths[FROM_BELOW];
    u64 face = face_of(brick_axis_of(bricks->params.dims, last_axis), stream);
    GLOBAL const u64 *offset = bricks->request->offsets[last_axis][stream];
    u64 short_offset = *offset;
    u32 begin = memory->ends[stream][0], end = is_void ? begin : memory->ends[stream][1];
    FOR_EACH_CHUNK (first, begin, end) {
        GLOBAL const u64 *record = record_at(bricks->live, first + ITEM, words);
        u64 cells = first + ITEM < end ? *record : 0;
        u32 keeps = (stream == OWN && !GPU_SHAPE) || (cells & face) != 0, kept;
        u32 position = length + group_prefix_sum(keeps, &memory->round.scan, &kept);
        length += kept;
        if (!WRITES(keeps)) continue;
        GLOBAL u64 *key = out->start + key_offset(out, stream, position);
        if (words == 1)
            *key = record[1] + short_offset;
        else
            put_moved_key(key, record + 1, offset, words);
        plane_of(out, 0)[first_index + position] = cells;
        if (stream != OWN) indices_of(out, stream)[position] = first_index + position;
    }
    out->lengths[stream] = length;
}

/* Writes the sum of each run of the round as a record of `out`, and leaves in the round where it is not zero. */
INLINE void store_sums(const struct side *in, const struct side *out, struct pass pass, u32 runs,
                       LOCAL struct round *round) {
    for (u32 run = ITEM * LANES; run < runs; run += ITEMS * LANES) {
        struct records records[STREAMS] = {listed_records(round->records[FROM_BELOW] + run),
                                           listed_records(round->records[OWN] + run),
                                           listed_records(round->records[FROM_ABOVE] + run)};
        *(LOCAL unaligned_word *)(round->cells + run) =
            store_sum(in, pass, records, plane_of(out, 0) + FIRST_RECORD + out->lengths[OWN] + run);
    }
}

/* The emit stage of the next pass, for the runs of a round. */
INLINE void emit_runs(const struct bricks *bricks, const struct side *in, struct side *out, u32 axis, u32 runs,
                      LOCAL struct round *round) {
    struct brick_axis along = brick_axis_of(bricks->params.dims, axis);
    u64 step = bricks->request->offsets[axis][FROM_BELOW][0];
    FOR_EACH_CHUNK (first, 0, runs) {
        u32 run = first + ITEM, kept;
        u64 any = run < runs ? round->cells[run] : 0, key = run < runs ? round->keys[run] : 0;
        bool reaches_up = any & along.last, reaches_down = any & along.first;
        u32 before = group_prefix_sum((u32)reaches_up | (u32)reaches_down << 16, &round->scan, &kept);
        u32 positions[STREAMS] = {out->lengths[FROM_BELOW] + (before & 0xffff), out->lengths[OWN] + run,
                                  out->lengths[FROM_ABOVE] + (before >> 16)};
        UNROLL
        for (u32 stream = 0; stream < STREAMS; stream++) {
            if (!WRITES(stream == OWN ? run < runs : stream == FROM_BELOW ? reaches_up : reaches_down)) continue;
            GLOBAL u64 *to = out->start + key_offset(out, stream, positions[stream]);
            if (in->key_words == 1)
                *to = stream == FROM_BELOW ? key + step : stream == OWN ? key : key - step;
            else
                put_moved_key(to, in->start + key, bricks->request->offsets[axis][stream], in->key_words);
            if (stream != OWN) indices_of(out, stream)[positions[stream]] = FIRST_RECORD + positions[OWN];
        }
        out->lengths[FROM_BELOW] += GPU_SHAPE ? kept & 0xffff : reaches_up;
        out->lengths[FROM_ABOVE] += GPU_SHAPE ? kept >> 16 : reaches_down;
    }
    out->lengths[OWN] += runs;
}

/* The last pass needs only the bricks' own keys. */
INLINE void emit_own_keys(const struct side *in, struct side *out, u32 runs, LOCAL const struct round *round) {
    u32 words = in->key_words;
    GLOBAL u64 *keys = out->start + key_offset(out, OWN, out->lengths[OWN]);
    for (u32 run = ITEM; run < runs; run += ITEMS) {
        ROLLED_ON_GPU
        for (u32 i = 0; i < words; i++)
            keys[run * words + i] = words == 1 ? round->keys[run] : in->start[round->keys[run] + i];
    }
    out->lengths[OWN] += runs;
}

/* Runs a pass other than the last, as far as the capacity allows. Returns the records that it needs. */
INLINE u64 run_pass(const struct bricks *bricks, const struct side *in, struct side *out, u32 axis, u32 most_planes,
                    LOCAL struct round *round) {
    struct pass pass = pass_along(&bricks->params, axis, most_planes);
    u32 positions[STREAMS] = {0, 0, 0};
    u64 made = 0;
    begin_merge(in);
    for (u32 runs = 1; runs;) {
        runs = merge_round(in, positions, round);
        made += runs;
        if (made > bricks->params.capacity) { /* the streams together bound what is needed */
            made = (u64)in->lengths[FROM_BELOW] + in->lengths[OWN] + in->lengths[FROM_ABOVE];
            runs = 0;
        }
        store_sums(in, out, pass, runs, round);
        emit_runs(bricks, in, out, axis - 1, axis > 1 ? runs : 0, round);
        emit_own_keys(in, out, axis > 1 ? 0 : runs, round);
    }
    return made;
}

/* The three stages of a range. Each pass reads the side of the scratch that the stage before it wrote. */

INLINE struct side side_before(const struct bricks *bricks, struct group group, u32 axis, u32 key_words,
                               LOCAL const u64 *state) {
    struct side side = side_of(bricks, group, axis % 2, key_words);
    UNROLL
    for (u32 stream = 0; stream < STREAMS; stream++) side.lengths[stream] = (u32)state[stream];
    return side;
}

INLINE void keep_lengths(const struct side *side, LOCAL u64 *state) {
    UNROLL
    for (u32 stream = 0; stream < STREAMS; stream++) state[stream] = side->lengths[stream];
}

INLINE void begin_range(const struct bricks *bricks, struct group group, u32 range, struct brick_kind kind,
                        LOCAL struct brick_memory *memory) {
    const struct brick_params *params = &bricks->params;
    u64 loaded = find_ends(bricks, range, kind.key_words, memory);
    /* After an overflow the host starts again, so the later batches have nothing to do. */
    bool is_void = loaded > params->capacity || totals_so_far(bricks).most_needed > params->capacity;
    struct side out = side_of(bricks, group, (params->dims - 1) % 2, kind.key_words);
    emit_live(bricks, &out, OWN, is_void, memory);
    emit_live(bricks, &out, FROM_BELOW, is_void, memory);
    emit_live(bricks, &out, FROM_ABOVE, is_void, memory);
    if (ITEM != 0) return;
    memory->state[MOST_NEEDED] = memory->state[LOADED] = loaded;
    keep_lengths(&out, memory->state);
}

INLINE void sum_range(const struct bricks *bricks, struct group group, u32 axis, struct brick_kind kind,
                      LOCAL struct brick_memory *memory) {
    struct side in = side_before(bricks, group, axis, kind.key_words, memory->state);
    struct side out = side_of(bricks, group, (axis - 1) % 2, kind.key_words);
    u64 needed = run_pass(bricks, &in, &out, axis, kind.most_planes, &memory->round);
    if (ITEM != 0) return;
    memory->state[MOST_NEEDED] = combine(GREATEST, memory->state[MOST_NEEDED], needed);
    keep_lengths(&out, memory->state);
}

INLINE void finish_range(const struct bricks *bricks, struct group group, u32 range, struct brick_kind kind,
                         LOCAL struct brick_memory *memory) {
    struct side in = side_before(bricks, group, 0, kind.key_words, memory->state);
    struct tally tally = {0, 0, 0, 0};
    run_last_pass(bricks, &in, range, kind.most_planes, &tally, &memory->round);
    tally.population = group_combine(tally.population, SUM, &memory->reduction);
    if (ITEM != 0) return;
    tally.most_needed = combine(GREATEST, tally.most_needed, memory->state[MOST_NEEDED]);
    tally.most_loaded = memory->state[LOADED];
    bricks->tallies[range - bricks->params.first] = tally;
}

#if GPU_SHAPE
enum stage { BEGIN_RANGE, SUM_RANGE, FINISH_RANGE };

/* A group has one range, and each stage is a launch, since one kernel for all would take twice the registers. The
 * state waits in the range's slot. */
INLINE void run_stage(const struct bricks *bricks, struct group group, enum stage stage, struct brick_kind kind,
                      LOCAL struct brick_memory *memory) {
    GLOBAL u64 *saved = slot_at(bricks, group.index);
    for (u32 i = 0; stage != BEGIN_RANGE && ITEM == 0 && i < STATE_WORDS; i++) memory->state[i] = saved[i];
    GLOBAL_BARRIER();
    u32 range = bricks->params.first + group.index;
    if (stage == BEGIN_RANGE) begin_range(bricks, group, range, kind, memory);
    if (stage == SUM_RANGE) sum_range(bricks, group, bricks->params.axis, kind, memory);
    if (stage == FINISH_RANGE) finish_range(bricks, group, range, kind, memory);
    for (u32 i = 0; stage != FINISH_RANGE && ITEM == 0 && i < STATE_WORDS; i++) saved[i] = memory->state[i];
}
#else
/* A group takes its ranges one by one through all stages, so that the scratch stays in the cache. */
INLINE void step_ranges(const struct bricks *bricks, struct group group, struct brick_kind kind,
                        LOCAL struct brick_memory *memory) {
    const struct brick_params *params = &bricks->params;
    u32 first = group.index * params->ranges_a_group;
    for (u32 slot = first; slot < first + params->ranges_a_group && slot < params->length; slot++) {
        begin_range(bricks, group, params->first + slot, kind, memory);
        for (u32 axis = params->dims - 1; axis; axis--) sum_range(bricks, group, axis, kind, memory);
        finish_range(bricks, group, params->first + slot, kind, memory);
    }
}
#endif

#endif
