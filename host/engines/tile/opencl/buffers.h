/* The store's arrays as OpenCL buffers. */
#ifndef NDLIFE_ENGINES_TILE_OPENCL_BUFFERS_H
#define NDLIFE_ENGINES_TILE_OPENCL_BUFFERS_H

#include "engines/tile/opencl/state.h"

/* Puts the host's arrays on the device, where they are not yet. */
ndlife_status tile_send_arrays(struct tile_store *store);
/* For arrays that the device works on in place: brings the host's view of them up to date. */
ndlife_status tile_synchronise_arrays(struct tile_store *store);
void tile_release_arrays(struct tile_store *store);
/* Sizes the pages, and fails if the present tiles are too many for the device's buffers. */
ndlife_status tile_plan_pages(struct tile_store *store);
size_t tile_most_on_device(const struct tile_store *store);
ndlife_status tile_grow_on_device(struct tile_store *store, u32 capacity);
/* Queues the zeroing of a buffer from this byte on. */
ndlife_status tile_zero_from(struct device_tiles *self, struct buffer buffer, size_t offset);

#endif
