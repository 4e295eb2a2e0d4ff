/* Tiles on the OpenCL device. */
#ifndef NDLIFE_ENGINES_TILE_OPENCL_BACKEND_H
#define NDLIFE_ENGINES_TILE_OPENCL_BACKEND_H

#include "engines/tile/store.h"

/* Gives the store this back end, unless it has it. A failure leaves the tiles on the host. */
ndlife_status tile_move_to_device(struct tile_store *store);

#endif
