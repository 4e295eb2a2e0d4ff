/* Makes strips on the context's threads, a few batches at a time, and hands them over in order on the caller's. */
#ifndef NDLIFE_BASE_STRIP_MAKER_H
#define NDLIFE_BASE_STRIP_MAKER_H

#include "base/strips.h"

/* The work is cut into segments, which can be made in any order. */
struct strip_maker {
    unsigned dims;
    uint64_t segments;  /* at least 1 */
    size_t most_strips; /* of one segment */
    /* Stores the strips of the segments from `first` up to `end`, and returns how many there are. */
    size_t (*make)(const void *job, uint64_t first, uint64_t end, int64_t *strips);
    const void *job;
    unsigned decay; /* of all the strips */
};

ndlife_status strip_maker_run(ndlife_context *context, const struct strip_maker *maker, strips_fn *take, void *user);

#endif
