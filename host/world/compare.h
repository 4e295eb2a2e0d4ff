/* Comparing the cells of two worlds. */
#ifndef NDLIFE_WORLD_COMPARE_H
#define NDLIFE_WORLD_COMPARE_H

#include "base/overlay.h"
#include "world/operand.h"

ndlife_status worlds_check_dims(ndlife_context *context, const ndlife_world *first, const ndlife_world *second);
/* As cursors_overlay. */
ndlife_status regions_overlay(ndlife_context *context, const struct region regions[2], overlay_fn *take, void *user);

#endif
