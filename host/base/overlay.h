/* Walks two cursors together, a word of cells at a time. */
#ifndef NDLIFE_BASE_OVERLAY_H
#define NDLIFE_BASE_OVERLAY_H

#include "base/cursor.h"

/* What each cursor has in one stretch of a row. Bit 0 of both masks is at the position. */
struct overlay {
    const int64_t *position;
    uint64_t masks[2];
    unsigned decays[2];
};

typedef ndlife_status overlay_fn(void *user, const struct overlay *overlay);
/* Hands over each cell of both once, in output order. */
ndlife_status cursors_overlay(ndlife_context *context, unsigned dims, ndlife_cursor *const cursors[2], overlay_fn *take,
                              void *user);

#endif
