/* Turns and moves strips. Those that stay along x are shifted or reversed. The others are gathered in squares of
 * 64 x 64 bits, which are transposed. */
#ifndef NDLIFE_BASE_STRIP_TRANSFORM_H
#define NDLIFE_BASE_STRIP_TRANSFORM_H

#include "base/strips.h"
#include "base/turn.h"

/* Hands over the image of each cell, in no set order. The source may have fewer axes than the transform. */
ndlife_status strips_transform(ndlife_context *context, const struct strip_source *source,
                               const struct transform *transform, strips_fn *take, void *user);

#endif
