/* The `shape` of the engine's compact_operations: a hash that ignores shifts along the own axes. */
#ifndef NDLIFE_ENGINES_FOLD_SHAPE_H
#define NDLIFE_ENGINES_FOLD_SHAPE_H

#include "engines/engine.h"

ndlife_status fold_shape(struct engine *engine, uint64_t *size, uint64_t *hash);

#endif
