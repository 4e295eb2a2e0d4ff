/* Putting arrays of keys in ascending order. */
#ifndef NDLIFE_ENGINES_KEYS_KEY_SORT_H
#define NDLIFE_ENGINES_KEYS_KEY_SORT_H

#include "base/watch.h"

/* `scratch` is as long as `keys`. A failure of the watch, which may be null, leaves the keys undefined. */
ndlife_status keys_sort(struct watch *watch, void *keys, void *scratch, size_t count, size_t key_bytes);
/* Sorts on the context's threads, so a pool task must not call it, and drops repeats. It allocates scratch only if the
 * keys are out of order, and can be cancelled as above. */
ndlife_status keys_sort_distinct(ndlife_context *context, void *keys, size_t *count, size_t key_bytes);
/* Sorts records that are a 64-bit word followed by a key, likewise, but keeps repeats. A failure loses none. */
ndlife_status records_sort(ndlife_context *context, void *records, size_t count, size_t record_bytes);
/* Merges sorted `more` into sorted `keys`, which has capacity for both, and drops repeats. It can be cancelled as
 * above. */
ndlife_status keys_merge(struct watch *watch, void *keys, size_t *count, const void *more, size_t more_count,
                         size_t key_bytes);

#endif
