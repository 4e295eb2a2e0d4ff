/* The OpenCL back end's state. */
#ifndef NDLIFE_ENGINES_TILE_OPENCL_STATE_H
#define NDLIFE_ENGINES_TILE_OPENCL_STATE_H

#include "engines/tile/store.h"
#include "opencl/profile.h"

enum { GROUPS_PER_UNIT = 16 }; /* the most in a launch, for each compute unit */

struct device_tiles {
    struct device *device;
    bool in_place; /* the buffers use the host's arrays as their memory */
    struct program *directory, *step, *edit;
    struct buffer pages[MAX_PAGES];
    struct buffer arrays[TILE_ARRAYS]; /* all but RECORDS, which the pages hold */
    struct buffer counters, rule, grid, request, staging;
    struct tile_request sent_request;
};

#endif
