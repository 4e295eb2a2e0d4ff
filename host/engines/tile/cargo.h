/* Reading and editing a box of a world that lies in a device's own memory. Only the tiles concerned travel, a batch of
 * parcels at a time. */
#ifndef NDLIFE_ENGINES_TILE_CARGO_H
#define NDLIFE_ENGINES_TILE_CARGO_H

#include "engines/tile/store.h"
#include "opencl/device.h"

/* As tile_visit_box and tile_clear. */
ndlife_status cargo_visit_box(struct tile_store *store, const struct box *box, tile_fn *visit, void *user);
ndlife_status cargo_clear(struct tile_store *store, const struct box *box);
/* The cells may wait on the host until the next flush. */
ndlife_status cargo_add(struct tile_store *store, const int64_t *place, const u64 *words);
ndlife_status cargo_flush(struct tile_store *store);
void cargo_free(struct tile_store *store);

/* device_home.c: queues a kernel that takes three arguments before the usual ones. */
ndlife_status tile_launch_with(struct tile_store *store, struct program *program, const char *kernel, size_t groups,
                               const struct argument first[3]);
ndlife_status tile_write_counters(struct tile_store *store);

#endif
