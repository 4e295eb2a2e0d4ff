/* Distinct records of a fixed number of words, numbered from 1 in the order of their arrival. Record 0 is all zeros. */
#ifndef NDLIFE_BASE_RECORD_SET_H
#define NDLIFE_BASE_RECORD_SET_H

#include "base/context.h"

/* Starts as {.context = context, .width = width}. */
struct record_set {
    ndlife_context *context;
    unsigned width;
    uint32_t last; /* the number of the latest record */
    size_t capacity;
    uint64_t *words;
    uint32_t *slots; /* an open-addressed table of numbers, twice as long as the capacity */
};

/* Gives the record's number, and adds it if it is new. That may move the others. */
ndlife_status record_set_add(struct record_set *set, const uint64_t *record, uint32_t *number);
void record_set_free(struct record_set *set);

/* The set must not be empty. */
static inline const uint64_t *record_set_at(const struct record_set *set, uint32_t number) {
    return set->words + (size_t)number * set->width;
}

#endif
