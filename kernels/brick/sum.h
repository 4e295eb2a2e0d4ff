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

/* Stores the planes of the sum, and returns the cells. */
INLINE word add_runs(const struct side *in, struct pass pass, struct records from_below, struct records own_records,
                     struct records from_above, word *sum) {
    struct brick_axis along = pass.along;
    word alive = read_plane(plane_of(in, 0), own_records);
    struct adder adder = {splat(0), splat(0)};
    FOR_PLANES (plane, pass.most_planes) {
        sum[plane] = splat(0);
        if (plane >= pass.terms) continue;
        GLOBAL const u64 *terms = plane_of(in, pass.terms == 1 ? 0 : 1 + plane);
        word own = pass.terms == 1 ? alive : read_plane(terms, own_records);
        word below = read_plane(terms, from_below) >> splat(along.span);
        word above = read_plane(terms, from_above) << splat(along.span);
        sum[plane] = add_plane(&adder, plane, choose(splat(along.first), below, own << splat(along.stride)),
                               choose(splat(along.last), above, own >> splat(along.stride)), own);
    }
    finish_sum(adder, sum, pass.terms, pass.planes, pass.most_planes);
    return alive;
}

#endif
