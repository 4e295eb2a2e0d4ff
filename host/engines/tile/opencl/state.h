/* What the files of this folder share. */
#ifndef NDLIFE_ENGINES_TILE_OPENCL_STATE_H
#define NDLIFE_ENGINES_TILE_OPENCL_STATE_H

#include "engines/tile/opencl/backend.h"
#include "opencl/profile.h"

struct device_tiles {
    struct device *device;
    bool in_place; /* the buffers use the host's arrays as their memory */
    struct program *directory, *step, *edit;
    struct buffer pages[MAX_PAGES];
    struct buffer arrays[TILE_ARRAYS]; /* all but RECORDS, which the pages hold */
    struct buffer counters, rule, request, staging;
    struct tile_request sent_request;
};

/* buffers.c: the store's arrays as buffers. */

/* Puts the host's arrays on the device, where they are not yet. */
ndlife_status tile_send_arrays(struct tile_store *store);
/* For arrays that the device works on in place: brings the host's view of them up to date. */
ndlife_status tile_synchronise_arrays(struct tile_store *store);
void tile_release_arrays(struct tile_store *store);
/* Sizes the pages, and fails if the present tiles are too many for the device's buffers. */
ndlife_status tile_plan_pages(struct tile_store *store);
size_t tile_most_on_device(const struct tile_store *store);
ndlife_status tile_grow_on_device(struct tile_store *store, u32 capacity);

/* launch.c: the programs and their kernels. */

ndlife_status tile_build_directory(struct tile_store *store);
ndlife_status tile_launch_on_device(struct tile_store *store, enum tile_kernel kernel, size_t tiles, u32 *groups);
/* Queues the zeroing of a buffer from this byte on. */
ndlife_status tile_zero_from(struct device_tiles *self, struct buffer buffer, size_t offset);

#endif
