/* Adding up runs: the partial sums of a brick and of the two beside it on an axis. A word has a run in each lane. */
#ifndef NDLIFE_BRICK_SUM_H
#define NDLIFE_BRICK_SUM_H

#include "brick/merge.h"
#include "common/adders.h"

/* How the bits of a brick move along an axis. */
struct brick_axis {
    u32 stride, span; /* from one layer to the next, and from the first to the last */
    u64 first, last;  /* the cells of those two layers */
};

INLINE struct brick_axis brick_axis_of(u32 dims, u32 axis) {
    struct field field = brick_field(dims, axis);
    u32 stride = field.bits ? 1U << field.shift : 0, span = ((1U << field.bits) - 1) * stride;
    u64 first = field_mask(field, 0, 0, 0);
    struct brick_axis found = {stride, span, first, first << span};
    return found;
}

struct pass {
    u32 terms, planes; /* of the sums that are read, and made */
    u32 most_planes;   /* a constant */
    struct brick_axis along;
};

INLINE struct pass pass_along(const struct brick_params *params, u32 axis, u32 most_planes) {
    u32 summed_axes = params->dims - 1 - axis;
    struct pass pass = {planes_for_axes(summed_axes, params->planes), planes_for_axes(summed_axes + 1, params->planes),
                        most_planes, brick_axis_of(params->dims, axis)};
    return pass;
}

/* Where the runs of a word have their records from one stream. */
struct records {
    bool are_listed;       /* a constant */
    LOCAL const u32 *list; /* if so, their indices, with 0 for none */
    u32 first;             /* if not, they follow this one, */
    word present;          /* in these lanes */
};

INLINE struct records listed_records(LOCAL const u32 *list) {
    struct records records = {true, list, 0, splat(0)};
    return records;
}

INLINE struct records records_from(u32 first, word present) {
    struct records records = {false, 0, first, present};
    return records;
}

INLINE word read_plane(GLOBAL const u64 *plane, struct records records) {
#if GPU_SHAPE
    u32 index = records.are_listed ? *records.list : records.first & (u32)records.present;
    return index ? plane[index] : 0;
#else
#define RECORD_AT(lane) plane[records.list[lane]]
    return records.are_listed ? WORD_OF(LANE_LIST(RECORD_AT)) : load_word(plane + records.first) & records.present;
#endif
}

INLINE word add_terms(struct adder *adder, u32 plane, struct brick_axis along, word below, word own, word above) {
    return add_plane(adder, plane, choose(splat(along.first), below >> splat(along.span), own << splat(along.stride)),
                     choose(splat(along.last), above << splat(along.span), own >> splat(along.stride)), own);
}

#if GPU_SHAPE
/* A GPU takes a sum a plane at a time, to spare registers. In the first pass the cells are the only term. */
INLINE word sum_plane(const struct side *in, struct pass pass, const struct records *records, u32 plane, word alive,
                      struct adder *adder) {
    enum { ANY_PLANE = 2 }; /* add_plane has shorter forms for the first two */
    GLOBAL const u64 *terms = plane_of(in, pass.terms == 1 ? 0 : 1 + plane);
    word below = 0, own = 0, above = 0;
    if (plane < pass.terms) {
        below = read_plane(terms, records[FROM_BELOW]);
        own = pass.terms == 1 ? alive : read_plane(terms, records[OWN]);
        above = read_plane(terms, records[FROM_ABOVE]);
    }
    return add_terms(adder, ANY_PLANE, pass.along, below, own, above);
}

/* Writes the cells at `to` and the planes of the sum after them, a pitch apart. Returns where the sum is not zero. */
INLINE word store_sum(const struct side *in, struct pass pass, const struct records *records, GLOBAL u64 *to) {
    word alive = read_plane(plane_of(in, 0), records[OWN]), any = 0;
    struct adder adder = {0, 0};
    *to = alive;
    ROLLED_ON_GPU
    for (u32 plane = 0; plane < pass.planes; plane++) {
        word sum = sum_plane(in, pass, records, plane, alive, &adder);
        to += in->pitch;
        *to = sum;
        any |= sum;
    }
    word overflow = adder.carry | adder.ripple; /* it is rare, so the sum is saturated afterwards */
    ROLLED_ON_GPU
    for (u32 plane = 0; overflow && plane < pass.planes; plane++, to -= in->pitch) *to |= overflow;
    return any | overflow;
}
#else
/* Gives the planes of the sum, and returns the cells. */
INLINE word add_runs(const struct side *in, struct pass pass, const struct records *records, word *sum) {
    word alive = read_plane(plane_of(in, 0), records[OWN]);
    struct adder adder = {splat(0), splat(0)};
    FOR_PLANES (plane, pass.most_planes) {
        sum[plane] = splat(0);
        if (plane >= pass.terms) continue;
        GLOBAL const u64 *terms = plane_of(in, pass.terms == 1 ? 0 : 1 + plane);
        sum[plane] = add_terms(&adder, plane, pass.along, read_plane(terms, records[FROM_BELOW]),
                               pass.terms == 1 ? alive : read_plane(terms, records[OWN]),
                               read_plane(terms, records[FROM_ABOVE]));
    }
    finish_sum(adder, sum, pass.terms, pass.planes, pass.most_planes);
    return alive;
}

INLINE word store_sum(const struct side *in, struct pass pass, const struct records *records, GLOBAL u64 *to) {
    word sum[MAX_PLANES], any = splat(0);
    store_word(to, add_runs(in, pass, records, sum));
    FOR_PLANES (plane, pass.most_planes) {
        if (plane >= pass.planes) continue;
        store_word(to + (1 + plane) * in->pitch, sum[plane]);
        any |= sum[plane];
    }
    return any;
}
#endif

#endif
