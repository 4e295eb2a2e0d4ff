/* Counts a long range's neighbours by runs, where cells lie close together. A run of live cells and a row of the
 * neighbourhood add a trapezoid to the tallies, and that is four numbers in an array of their second differences,
 * however long both are. A band is the whole rows of keys that one such array covers. */
#ifndef NDLIFE_ENGINES_CPU_HASH_RUN_COUNTER_H
#define NDLIFE_ENGINES_CPU_HASH_RUN_COUNTER_H

#include "base/watch.h"
#include "engines/cpu_hash/key_list.h"
#include "engines/cpu_hash/stencil.h"

/* Starts zeroed, and serves one layout. */
struct run_counter {
    struct key_list rows, runs; /* of struct run: the neighbourhood's offsets, and the live keys */
    unsigned band_bits;
    int64_t first_band;
    size_t bands; /* 0 if this generation is counted another way */
};

/* Comes before each generation, and sets `bands` if counting by runs costs less than the other method.
 * Costs are in units of the time that summing one key of a band takes. */
ndlife_status run_counter_plan(struct run_counter *counter, const struct key_set *set, double rival_cost);
/* What counting one band takes. */
size_t run_counter_bytes(const struct run_counter *counter, const struct key_set *set);
/* Appends the band's cells of the next generation to `born`, in order. `array` is scratch that is all zero before and,
 * on success, after. */
ndlife_status run_counter_count(const struct run_counter *counter, const struct key_set *set,
                                const struct stencil *stencil, size_t band, struct key_list *array, struct watch *watch,
                                struct key_list *born);
void run_counter_free(struct run_counter *counter, ndlife_context *context);

#endif
