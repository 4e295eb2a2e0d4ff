/* All that a generation needs beside the live arrays. It serves one width of keys. */
#ifndef NDLIFE_ENGINES_CL_SORT_PIPELINE_H
#define NDLIFE_ENGINES_CL_SORT_PIPELINE_H

#include "engines/cl_sort/live_array.h"
#include "engines/keys/key_set.h"
#include "opencl/primitives/primitives.h"

/* A small buffer, and its contents on the host. */
struct table {
    struct buffer buffer;
    void *host;
};

/* A zeroed struct is none. */
struct pipeline {
    struct device *device;
    struct program *program;
    struct primitives primitives;
    const struct rule *rule;
    const struct key_layout *layout;
    size_t key_bytes;
    unsigned key_bits;

    /* Under a rule with dying states, the offset zero is apart from the neighbours'. */
    struct buffer offsets, zero_offset, rule_table;
    uint32_t offset_count, last_count;

    /* For the current batch of ranges. */
    struct table ranges;   /* the first and last key of each */
    struct table sizes;    /* 64-bit partial sums of each one's records */
    struct table starts;   /* where each one's records begin, and then where the last one's end */
    struct buffer cursors; /* where each one's next records go */

    /* For a batch that the device plans: each range's living cells, and append_living's totals. */
    struct buffer range_counts, totals;

    struct buffer records, spare;
    size_t capacity;      /* of each of those, in keys */
    size_t range_records; /* what a range should hold */
    double growth;        /* of the population in the last generation */
};

/* The program that steps, and sorts, keys of this width. */
ndlife_status pipeline_program(struct device *device, size_t key_bytes, struct program **program);
/* Builds the program and launches each kernel once, since some drivers compile it only then. */
ndlife_status pipeline_create(struct device *device, const struct key_set *set, struct pipeline *pipeline);
/* Follows the set to a new layout with keys of the same width. */
ndlife_status pipeline_adopt_layout(struct pipeline *pipeline, const struct key_set *set);
void pipeline_release(struct pipeline *pipeline);
/* Sizes the ranges and the scratch buffers for a generation that emits this many records. */
ndlife_status pipeline_fit(struct pipeline *pipeline, uint64_t records);

/* The bytes to tell device_pace for a pass over so many keys. 4-byte keys count as 8, being hardly faster. */
static inline uint64_t pipeline_work_bytes(const struct pipeline *pipeline, uint64_t keys) {
    return keys * MAX(pipeline->key_bytes, sizeof(uint64_t));
}

/* A page, and the offsets at which its cells emit records. */
struct emitter {
    struct page page;
    struct buffer offsets;
    uint32_t offset_count;
};

/* A generation's emitters. Under a rule with two states, `all` has no pages. */
struct emitters {
    const struct live_array *live, *all;
};

static inline size_t emitter_count(struct emitters emitters) {
    return emitters.live->page_count + emitters.all->page_count;
}

static inline struct emitter emitter_at(const struct pipeline *pipeline, struct emitters emitters, size_t index) {
    size_t live_pages = emitters.live->page_count;
    if (index < live_pages)
        return (struct emitter){emitters.live->pages[index], pipeline->offsets, pipeline->offset_count};
    return (struct emitter){emitters.all->pages[index - live_pages], pipeline->zero_offset, 1};
}

static inline uint64_t emitted_records(const struct pipeline *pipeline, struct emitters emitters) {
    return emitters.live->count * pipeline->offset_count + emitters.all->count;
}

/* As RULE_PARAMETERS in kernels/cl_sort/select.h. */
#define RULE_ARGUMENTS(pipeline)                                                                                       \
    ARG_BUFFER((pipeline)->rule_table), ARG_U32((pipeline)->last_count), ARG_U32((pipeline)->layout->decay_bits),      \
        ARG_U32((pipeline)->rule->dying_states), ARG_U32((pipeline)->rule->has_table)

/* The launches of the kernels in kernels/cl_sort/, which describe them. */
ndlife_status launch_sample(const struct pipeline *pipeline, struct emitter emitter, uint32_t first, uint32_t count,
                            uint32_t total);
ndlife_status launch_measure(const struct pipeline *pipeline, struct emitter emitter, bool is_first_page,
                             uint32_t ranges, uint32_t parts);
ndlife_status launch_emit(const struct pipeline *pipeline, struct emitter emitter, const struct segments *batch,
                          unsigned record_bits);
ndlife_status launch_select(const struct pipeline *pipeline, const struct segments *batch, unsigned record_bits);

#endif
