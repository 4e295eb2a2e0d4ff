/* A compact log of cells in the order given, for input whose size and bounds are not yet known. A cell close to the
 * one before it takes a byte or two. */
#ifndef NDLIFE_BASE_STAGE_H
#define NDLIFE_BASE_STAGE_H

#include "base/cells.h"

/* Starts as {.context = context, .dims = dims}. */
struct stage {
    ndlife_context *context;
    unsigned dims;
    uint64_t count; /* repeats included */
    uint8_t *bytes;
    size_t used, capacity;
    int64_t last[NDLIFE_MAX_DIMS];
};

ndlife_status stage_add(struct stage *stage, const int64_t *cells, size_t count);
/* Hands every cell to `take`, and keeps them. */
ndlife_status stage_replay(const struct stage *stage, batch_fn *take, void *user);
/* Frees the cells and leaves the stage ready for more. */
void stage_empty(struct stage *stage);

#endif
