/* Counts a large neighbourhood's cells where they are scattered. It fixes one axis at a time, from the last, and keeps
 * the live cells that are still in range. Along x each of those covers an interval, and the count changes only at the
 * ends. Where fewer cells are in range than a birth needs, it skips to the next live cell, so a lone cell costs the
 * same at any range. The neighbourhood is a box, a diamond or a disc, and is never listed. */
#ifndef NDLIFE_ENGINES_CPU_HASH_INTERVAL_COUNTER_H
#define NDLIFE_ENGINES_CPU_HASH_INTERVAL_COUNTER_H

#include "base/watch.h"
#include "engines/cpu_hash/key_list.h"
#include "engines/keys/key_set.h"

/* The value of a live key's field. */
uint64_t live_value(const struct key_set *set, size_t index, unsigned axis);

/* Appends to `born`, in order, the cells of the next generation whose value on the last axis is at least `from` and
 * below `to`. */
ndlife_status interval_counter_count(const struct key_set *set, uint64_t from, uint64_t to, struct watch *watch,
                                     struct key_list *born);

#endif
