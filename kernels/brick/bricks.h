/* The arrays that hold a world of bricks, as every brick kernel sees them. docs/engines.md explains the design.
 *
 * A brick is a box of 64 cells in one 64-bit word, x fastest. A record is that word followed by the brick's key, and
 * the live array is the records of the bricks that have cells, in ascending order of key. */
#ifndef NDLIFE_BRICK_BRICKS_H
#define NDLIFE_BRICK_BRICKS_H

#include "brick/keys.h"
#include "common/progress.h"
#include "common/share.h"

/* A pass along an axis merges three streams: the bricks themselves, and those that reach the brick above or below. */
enum { FROM_BELOW, OWN, FROM_ABOVE, STREAMS };

/* Only 64-bit fields, so that host and device lay it out alike. */
struct brick_request {
    struct brick_layout layout;
    struct brick_layout new_layout; /* of a rewrite's result */
    /* In two's complement: what each stream adds to a brick's key, and a step down and up all axes but the last. */
    u64 offsets[MAX_AXES][STREAMS][MAX_KEY_WORDS], halo[2][MAX_KEY_WORDS];

    i64 min[MAX_AXES], max[MAX_AXES];       /* the box of a query or a rewrite */
    i64 corner[MAX_AXES];                   /* of a density grid, */
    u64 sides[MAX_AXES], strides[MAX_AXES]; /* and of its bins */
};

/* Which cells a kernel takes. */
enum selection { EVERYWHERE, INSIDE_BOX, OUTSIDE_BOX };

/* Only 32-bit fields, for the same reason. */
struct brick_params {
    u32 dims, planes;
    u32 key_words, new_key_words;
    u32 count, added_count; /* of records */
    u32 selection, repacks;
    u32 sample_stride; /* the live records between two samples, and in an average range */
    u32 capacity;      /* records in a slot, and in each stream of a group's scratch */
    u32 next_capacity;
    /* A batch of ranges, each with a slot for its result. For a query they count records instead. */
    u32 first, length;
    u32 ranges_a_group;
    u32 parity; /* of the batch */
    u32 axis;   /* of a pass that is a launch of its own */
};

/* What a range leaves beside its slot. The totals are these over the batches so far. */
struct tally {
    u64 records, population;
    u64 most_needed; /* records in a stream. Above the capacity, the result is void */
    u64 most_loaded; /* from the live array */
};

struct bricks {
    struct brick_params params;
    GLOBAL const struct brick_request *request;
    GLOBAL const u32 *rule; /* see rule_circuits.h */
    GLOBAL const u64 *live;
    GLOBAL u64 *added; /* sorted records to merge in, or the counts of a density grid */
    GLOBAL u64 *next;
    GLOBAL u64 *splitters; /* the first key of each range, and then one above all keys */
    GLOBAL u64 *scratch;
    GLOBAL u64 *slots;
    GLOBAL struct tally *tallies; /* one a slot */
    GLOBAL struct tally *totals;  /* one for each parity */
    GLOBAL u64 *results;          /* of a query: a few for each group, which the host combines */
};

/* Takes the numbers from `begin` to `end` a group's width at a time, with barriers in the body. In the GPU shape it
 * runs at least once, because POCL copies all the code that follows a barrier that may be skipped. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#if GPU_SHAPE
#define FOR_EACH_CHUNK(name, begin, end) for (u32 name = (begin), more = 1; more; name += ITEMS, more = name < (end))
#else
#define FOR_EACH_CHUNK(name, begin, end) for (u32 name = (begin); name < (end); name++)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* A CPU writes whether or not it keeps the record, and so needs no branch. */
#define WRITES(keeps) (!GPU_SHAPE || (keeps))

/* A stream's records begin here, and index 0 stands for none. Vectors may run this far past its end. */
enum { FIRST_RECORD = 8 };

/* The room for one array of a group's scratch. */
INLINE u64 scratch_pitch(const struct brick_params *params) {
    return params->capacity + 3UL * FIRST_RECORD;
}

/* A group's scratch has two sides, which passes read and write in turn. Each has the keys of the three streams, the
 * cells, the planes of a partial sum, and two arrays of 32-bit indices. */
INLINE u64 side_words(const struct brick_params *params) {
    return scratch_pitch(params) * (STREAMS * params->key_words + 1 + params->planes + 1);
}

INLINE GLOBAL const u64 *record_at(GLOBAL const u64 *records, u32 index, u32 key_words) {
    return records + (u64)index * (1 + key_words);
}

INLINE GLOBAL u64 *slot_at(const struct bricks *bricks, u32 slot) {
    return bricks->slots + (u64)slot * (bricks->params.capacity + 1) * (1 + bricks->params.new_key_words);
}

/* Those from `first` to just before `end`. */
struct record_range {
    u32 first, end;
};

/* The first of some records that lies wholly above a coordinate of the last axis or, with `or_at`, also holds it. */
INLINE u32 first_record_above(GLOBAL const struct brick_layout *layout, u32 dims, GLOBAL const u64 *records,
                              struct record_range range, i64 coordinate, bool or_at) {
    i64 brick = coordinate >> brick_field(dims, dims - 1).bits;
    while (range.first < range.end) {
        u32 middle = range.first + (range.end - range.first) / 2;
        i64 found = brick_coordinate(layout, record_at(records, middle, (u32)layout->key_words) + 1, dims - 1);
        bool is_above = or_at ? found >= brick : found > brick;
        range.first = is_above ? range.first : middle + 1;
        range.end = is_above ? middle : range.end;
    }
    return range.first;
}

/* Narrows some records to those that meet a box on the last axis, by which they are sorted. */
INLINE struct record_range records_near(GLOBAL const struct brick_layout *layout, u32 dims, GLOBAL const u64 *records,
                                        struct record_range range, GLOBAL const i64 *min, GLOBAL const i64 *max) {
    range.first = first_record_above(layout, dims, records, range, min[dims - 1], true);
    range.end = first_record_above(layout, dims, records, range, max[dims - 1], false);
    return range;
}

/* Narrows some live records to those of which the selection may take cells. */
INLINE struct record_range selected_records(const struct bricks *bricks, u32 first, u32 end) {
    struct record_range range = {first, end};
    if (bricks->params.selection != INSIDE_BOX) return range;
    GLOBAL const struct brick_request *request = bricks->request;
    return records_near(&request->layout, bricks->params.dims, bricks->live, range, request->min, request->max);
}

/* The cells of a record that the selection takes. */
INLINE u64 selected_cells(const struct bricks *bricks, GLOBAL const u64 *key, u64 cells) {
    if (bricks->params.selection == EVERYWHERE) return cells;
    GLOBAL const struct brick_request *request = bricks->request;
    u64 inside = brick_mask(&request->layout, bricks->params.dims, key, request->min, request->max);
    return cells & (bricks->params.selection == INSIDE_BOX ? inside : ~inside);
}

#ifdef __OPENCL_C_VERSION__
/* Defines the kernel brick_NAME, which runs `call` with `bricks`, `group` and the group's `shared` memory at hand. */
#define BRICK_KERNEL(name, shared_type, call)                                                                          \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void brick_##name(                                  \
        struct brick_params params, global const struct brick_request *request, global const u32 *rule,                \
        global const u64 *live, global u64 *added, global u64 *next, global u64 *splitters, global u64 *scratch,       \
        global u64 *slots, global struct tally *tallies, global struct tally *totals, global u64 *results,             \
        PROGRESS_PARAMETERS) {                                                                                         \
        LOCAL shared_type shared;                                                                                      \
        BEGIN_KERNEL();                                                                                                \
        struct bricks bricks = {params,    request, rule,  live,    added,  next,                                      \
                                splitters, scratch, slots, tallies, totals, results};                                  \
        struct group group = {(u32)get_group_id(0), (u32)get_num_groups(0)};                                           \
        (void)shared;                                                                                                  \
        call;                                                                                                          \
        END_KERNEL();                                                                                                  \
    }
#endif

#endif
