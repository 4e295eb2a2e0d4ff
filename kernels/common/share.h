/* Dividing work among the groups of a launch. */
#ifndef NDLIFE_COMMON_SHARE_H
#define NDLIFE_COMMON_SHARE_H

#include "common/portable.h"

/* One group of a launch. */
struct group {
    u32 index, count;
};

/* A group's part of the numbers below `total`, taken `width` at a time: interleaved on a GPU, one run on a CPU. Any
 * number of groups covers them. */
struct share {
    u32 first, end, stride;
};

INLINE struct share share_of(struct group group, u32 total, u32 width) {
#if GPU_SHAPE
    struct share share = {group.index * width, total, group.count * width};
#else
    struct share share = {(u32)((u64)total * group.index / group.count),
                          (u32)((u64)total * (group.index + 1) / group.count), width};
#endif
    return share;
}

/* For a share of width ITEMS. The loop may not hold a barrier. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define FOR_EACH_ITEM(name, share) for (u32 name = (share).first + ITEM; name < (share).end; name += (share).stride)

#endif
