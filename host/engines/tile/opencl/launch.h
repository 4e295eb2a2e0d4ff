/* The tile programs, and the launches of their kernels. */
#ifndef NDLIFE_ENGINES_TILE_OPENCL_LAUNCH_H
#define NDLIFE_ENGINES_TILE_OPENCL_LAUNCH_H

#include "engines/tile/opencl/state.h"

/* Builds the kernels that step, for the rule itself if so many generations repay that. Call before tile_advance. */
ndlife_status tile_build_step(struct tile_store *store, uint64_t horizon);
ndlife_status tile_build_directory(struct tile_store *store);
ndlife_status tile_launch_on_device(struct tile_store *store, enum tile_kernel kernel, size_t tiles, u32 *groups);

#endif
