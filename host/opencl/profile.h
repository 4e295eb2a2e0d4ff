/* Accounts for the device's work stage by stage. An engine names the stage, and what it queues from then on counts
 * towards it. Transfers add their own bytes; those of kernels are for the engine to work out. */
#ifndef NDLIFE_OPENCL_PROFILE_H
#define NDLIFE_OPENCL_PROFILE_H

#include "opencl/device.h"

enum profile_stage {
    STAGE_SET_UP,
    STAGE_UPLOAD,
    STAGE_PLAN,
    STAGE_EMIT,
    STAGE_SORT,
    STAGE_RUN_LENGTH,
    STAGE_COMPACT,
    STAGE_TILE_STEP,
    STAGE_DIRECTORY,
    STAGE_POPULATION,
    STAGE_EDIT,
    STAGE_QUERY,
    STAGE_DOWNLOAD,
    STAGE_UNREPORTED,
};

void profile_enter(struct device *device, enum profile_stage stage);
/* Adds to the present stage's traffic in global memory. */
void profile_add_bytes(struct device *device, uint64_t bytes);

#endif
