/* Counts of objects by code. One thread at a time may use a tally, and that may be a task of the pool. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_TALLY_H
#define NDLIFE_ANALYSIS_OBJECTS_TALLY_H

#include "base/context.h"

enum { OBJECT_MAX_DIMS = 6 };

/* Start it as {.context = context}. It keeps its own copy of each code and name. */
struct tally {
    ndlife_context *context;
    ndlife_object *objects; /* in the order in which they came */
    size_t count;
    uint32_t *slots; /* a hash table of indices plus 1, twice as long as `objects` */
    size_t capacity;
};

/* Adds `count` of the object, whose own count and seed are ignored, and keeps the least seed. */
ndlife_status tally_add(struct tally *tally, const ndlife_object *object, uint64_t count, uint64_t seed);
/* Where the object is in `objects`. A new one is entered with a count of 0. */
ndlife_status tally_find(struct tally *tally, const ndlife_object *object, uint32_t *index);
/* If memory runs out, it adds nothing. */
ndlife_status tally_merge(struct tally *tally, const struct tally *other);
/* Leaves it empty, and ready for use. */
void tally_free(struct tally *tally);

/* A sorted copy, for the caller of the library. */
ndlife_status tally_to_census(const struct tally *tally, uint64_t unsettled, ndlife_census **census);

#endif
