/* A compact log of strips in the order given, for input whose size and bounds are not yet known. A cell close to the
 * one before it takes a byte or two, and less in a dense row. */
#ifndef NDLIFE_BASE_STRIP_LOG_H
#define NDLIFE_BASE_STRIP_LOG_H

#include "base/strips.h"

/* Starts as {.context = context, .dims = dims}. */
struct strip_log {
    ndlife_context *context;
    unsigned dims;
    uint64_t population; /* repeats included */
    uint8_t *bytes;
    size_t used, capacity;
    int64_t last[NDLIFE_MAX_DIMS]; /* the latest cell */
    unsigned decay;                /* and its own */
};

/* Takes a struct strip_log. Strips with more axes than the log lose the last ones. */
strips_fn strip_log_add;
ndlife_status strip_log_add_cells(struct strip_log *log, const int64_t *cells, size_t count);
/* These hand over every cell, and keep them. */
ndlife_status strip_log_replay(const struct strip_log *log, strips_fn *take, void *user);
ndlife_status strip_log_replay_cells(const struct strip_log *log, cells_fn *take, void *user);
struct strip_source strip_log_as_source(struct strip_log *log);
/* Frees the cells and leaves the log ready for more. */
void strip_log_empty(struct strip_log *log);

#endif
