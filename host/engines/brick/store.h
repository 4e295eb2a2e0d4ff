/* A world of bricks, in host memory or on the OpenCL device. Both run the same kernels on the same arrays, so the code
 * that drives them is written once, against `struct brick_backend`. */
#ifndef NDLIFE_ENGINES_BRICK_STORE_H
#define NDLIFE_ENGINES_BRICK_STORE_H

#include "engines/brick/layout.h"
#include "engines/engine.h"
#include "opencl/device.h"

/* In the order of the kernels' arguments. */
enum brick_array {
    REQUEST,
    RULE,
    LIVE,
    ADDED,
    NEXT,
    SPLITTERS,
    SCRATCH,
    SLOTS,
    TALLIES,
    TOTALS,
    RESULTS,
    BRICK_ARRAYS
};

enum brick_kernel { PLAN, STEP, GATHER, REWRITE, COUNT, DIGEST, BOUNDS, DENSITY, BRICK_KERNELS };

/* A zeroed struct is no buffer. */
struct brick_buffer {
    size_t bytes;
    void *on_host;
    struct buffer on_device;
};

struct brick_store;

struct brick_backend {
    /* Sets the store's `grain`. */
    ndlife_status (*open)(struct brick_store *store);
    /* The bytes that buffers may still take, and the most that one may. */
    size_t (*available)(const struct brick_store *store);
    size_t (*largest)(const struct brick_store *store);
    /* The contents are undefined. */
    ndlife_status (*create)(struct brick_store *store, size_t bytes, struct brick_buffer *buffer);
    void (*release)(struct brick_store *store, struct brick_buffer *buffer);
    /* These two wait. */
    ndlife_status (*write)(struct brick_store *store, enum brick_array array, size_t bytes, const void *from);
    ndlife_status (*read)(struct brick_store *store, enum brick_array array, size_t offset, size_t bytes, void *to);
    /* Queues a kernel that works on about so many records. It may fail if the work is cancelled. */
    ndlife_status (*launch)(struct brick_store *store, enum brick_kernel kernel, size_t groups, size_t records);
    /* Whether the step for the present keys is new to the back end, which may then compile it at its first launch. */
    bool (*step_is_new)(const struct brick_store *store);
};

extern const struct brick_backend brick_cpu_backend, brick_opencl_backend;

/* The sizes of work that suit a back end. */
struct brick_grain {
    u32 range_records, ranges_a_group, most_groups;
    u32 busy_groups; /* enough to leave no core idle */
    u32 items;       /* in a group */
};

/* A range's scratch fits the second-level cache, and more groups than threads even out a busy core. */
static inline struct brick_grain brick_cpu_grain(unsigned threads) {
    return (struct brick_grain){
        .range_records = 2048, .ranges_a_group = 4, .most_groups = 4 * threads, .busy_groups = threads, .items = 1};
}

struct brick_store {
    ndlife_context *context;
    const struct brick_backend *backend;
    struct brick_grain grain;
    struct brick_buffer buffers[BRICK_ARRAYS];
    struct brick_params params;
    struct brick_request request, sent_request;

    uint64_t population;
    struct box bounds; /* holds every cell, not always tightly */
    /* What the latest generations suggest for the next: the records in a range and in a stream, and their growth. */
    u32 sample_stride, stream_capacity;
    double growth;

    void (*native_kernels)(void *job, size_t group, unsigned worker);
    struct device *device;
    struct program *general_program, *step_program;
    u32 step_key_words; /* that the step program is for */
};

/* store.c */

ndlife_status brick_store_init(struct brick_store *store, ndlife_context *context, const struct rule *rule,
                               const struct brick_backend *backend);
void brick_store_free(struct brick_store *store);
void brick_release(struct brick_store *store, enum brick_array array);
/* Frees the arrays that only hold work in progress. */
void brick_release_work(struct brick_store *store);
/* Makes an array hold at least `least` bytes. If that takes a new one it gets `wanted`, and its contents are lost. */
ndlife_status brick_fit(struct brick_store *store, enum brick_array array, size_t least, size_t wanted);
ndlife_status brick_launch(struct brick_store *store, enum brick_kernel kernel, size_t groups, size_t records);
/* Makes the kernels take the cells inside a box, or outside it. */
void brick_select(struct brick_store *store, const struct box *box, enum selection selection);

static inline size_t record_bytes(size_t key_words) {
    return (1 + key_words) * sizeof(u64);
}

/* The words of a key that the step's code is built for, or 0 for any number. */
static inline u32 step_key_words(const struct brick_params *params) {
    return params->key_words <= 2 ? params->key_words : 0;
}

/* ranges.c: running a kernel on ranges, and joining their slots into the next array. */

/* Sizes the next array for at least `least` records, and for `hoped` as far as memory allows. */
ndlife_status brick_fit_next(struct brick_store *store, size_t least, double hoped);
/* Sizes the slots, and the scratch for STEP, to the params. Gives the ranges in a batch. */
ndlife_status brick_fit_batch(struct brick_store *store, enum brick_kernel kernel, size_t ranges, size_t *batch);
/* The next array is whole if `totals` shows that neither it nor a stream overflowed. */
ndlife_status brick_run_ranges(struct brick_store *store, enum brick_kernel kernel, size_t ranges, size_t batch,
                               struct tally *totals);
/* Makes the next array the live one. */
void brick_adopt_next(struct brick_store *store, const struct tally *totals);

/* step.c */

/* Readies the step's kernels and arrays. */
ndlife_status brick_prepare_step(struct brick_store *store);
/* A failure leaves the cells as they were. */
ndlife_status brick_advance(struct brick_store *store);

/* edit.c. A failure leaves the cells as they were. */

/* Makes the layout hold the present cells and any in the box, repacking the keys if it must. */
ndlife_status brick_make_layout_hold(struct brick_store *store, const struct box *more);
/* Takes sorted, distinct records in the store's layout, which lie in the box. */
ndlife_status brick_add(struct brick_store *store, const u64 *records, size_t count, const struct box *bounds);
ndlife_status brick_clear(struct brick_store *store, const struct box *box);
/* Keeps only the cells in the box. */
ndlife_status brick_crop(struct brick_store *store, const struct box *box);
/* Leaves in the next array the records that have cells in the box, with only those. */
ndlife_status brick_extract(struct brick_store *store, const struct box *box, size_t *count);

/* query.c */

ndlife_status brick_count(struct brick_store *store, const struct box *box, uint64_t *count);
ndlife_status brick_bounds(struct brick_store *store, const struct box *box, struct box *bounds);
ndlife_status brick_digest(struct brick_store *store, const struct box *box, uint64_t *digest);
ndlife_status brick_density(struct brick_store *store, const struct box *box, const struct density_grid *grid,
                            uint64_t *counts);

/* read.c. From a device, only the bricks in the box are fetched. */

ndlife_status brick_visit(struct brick_store *store, const struct box *box, strips_fn *take, void *user);
ndlife_status brick_read(struct brick_store *store, const struct box *box, ndlife_cursor **cursor);
/* Fills an empty store of either back end. */
ndlife_status brick_copy(struct brick_store *store, struct brick_store *empty);

#endif
