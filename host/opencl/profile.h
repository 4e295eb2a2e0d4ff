/* Accounts for the device's work stage by stage. An engine names the stage, and what it queues from then on counts
 * towards it. Transfers add their own bytes; those of kernels are for the engine to work out. */
#ifndef NDLIFE_OPENCL_PROFILE_H
#define NDLIFE_OPENCL_PROFILE_H

#include "opencl/device.h"
#include "opencl/stage.h"

void profile_enter(struct device *device, enum profile_stage stage);
/* Adds to the present stage's traffic in global memory. */
void profile_add_bytes(struct device *device, uint64_t bytes);

#endif
