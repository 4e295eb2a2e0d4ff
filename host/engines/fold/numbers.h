/* The folded form as a sequence of numbers, for the engine's compact_operations. */
#ifndef NDLIFE_ENGINES_FOLD_NUMBERS_H
#define NDLIFE_ENGINES_FOLD_NUMBERS_H

#include "engines/engine.h"

uint64_t fold_patch_count(const struct engine *engine);
ndlife_status fold_export(const struct engine *engine, number_put_fn *put, void *user);
ndlife_status fold_import(struct engine *engine, const struct compact_form *form, number_take_fn *take, void *user,
                          const char **flaw);

#endif
