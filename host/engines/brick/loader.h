/* Turns strips into sorted records on the host, for a store to take in. */
#ifndef NDLIFE_ENGINES_BRICK_LOADER_H
#define NDLIFE_ENGINES_BRICK_LOADER_H

#include "engines/brick/store.h"

/* Starts as {.context = context, .dims = dims, .bounds = empty_box}. */
struct brick_loader {
    ndlife_context *context;
    unsigned dims;
    struct box bounds;
    struct brick_layout layout;
    u64 *records; /* in no order, and a brick may come more than once */
    size_t count, capacity;
    size_t *recent; /* records by a hash of their key, which catches most repeats */
    size_t recent_mask;
};

/* Optional: readies the loader for about so many more bricks, in the box. */
ndlife_status loader_expect(struct brick_loader *loader, const struct box *bounds, double bricks);
/* Takes a struct brick_loader. */
strips_fn loader_add;
/* Adds the cells to the store and empties the loader. After a failure it still has them. */
ndlife_status loader_flush(struct brick_loader *loader, struct brick_store *store);
void loader_empty(struct brick_loader *loader);

#endif
