/* Putting arrays of keys in ascending order. */
#ifndef NDLIFE_ENGINES_KEYS_KEY_SORT_H
#define NDLIFE_ENGINES_KEYS_KEY_SORT_H

#include "base/context.h"

/* `scratch` is as long as `keys`. */
void keys_sort(void *keys, void *scratch, size_t count, size_t key_bytes);
/* Sorts and drops repeats, allocating scratch only if the keys are out of order. */
ndlife_status keys_sort_distinct(ndlife_context *context, void *keys, size_t *count, size_t key_bytes);
/* Merges sorted `more` into sorted `keys`, which has room for both. Returns the count, without repeats. */
size_t keys_merge(void *keys, size_t count, const void *more, size_t more_count, size_t key_bytes);

#endif
