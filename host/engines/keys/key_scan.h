/* Passes over the keys of a key set. */
#ifndef NDLIFE_ENGINES_KEYS_KEY_SCAN_H
#define NDLIFE_ENGINES_KEYS_KEY_SCAN_H

#include "base/watch.h"
#include "engines/keys/key_set.h"

enum { SCAN_BATCH_KEYS = 256 };

/* Handles up to SCAN_BATCH_KEYS keys, from index `first` on. It may overwrite them. */
typedef void key_scan_fn(void *user, unsigned worker, size_t first, size_t count);

/* The watch is the caller's. With a null one, the scan cannot fail. */
ndlife_status key_scan_in_order(const struct key_set *set, struct watch *watch, key_scan_fn *visit, void *user);
ndlife_status key_scan_in_parallel(const struct key_set *set, struct watch *watch, key_scan_fn *visit, void *user);

/* A layout for the keys and the added cells together. */
ndlife_status key_layout_for_set(const struct key_set *set, uint64_t horizon, struct key_layout **layout);

#endif
