/* A naive simulator to check the engines against. It shares no code with the library, and aborts without memory. */
#ifndef NDLIFE_TESTS_ORACLE_H
#define NDLIFE_TESTS_ORACLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ORACLE_MAX_DIMS = 12 };

/* Starts as {.dims = dims, .rule = rule}. */
struct oracle {
    unsigned dims;
    /* "B3/S23", "B12,/S11,15-20", "B2-a/S12" or MAP and 86 digits. Then, each if wanted: "/5" for the states, V or H
     * for the neighbourhood, and a grid such as ":T8,0,5" or ":K6*+1,5". */
    const char *rule;
    int64_t *cells;  /* distinct, sorted by last axis first */
    uint8_t *states; /* of each: 1 is live, and more is dying */
    size_t count;
    /* Optional, for other neighbourhoods: the offsets that pass the test, of those within the range on each axis. */
    int range;
    bool (*is_neighbour)(const int *offset, unsigned dims, int range);
};

void oracle_add(struct oracle *oracle, const int64_t *cells, size_t count);
/* Null states are all 1. A cell keeps the lowest that it is given, and wraps into a grid whose edges are joined. */
void oracle_add_states(struct oracle *oracle, const int64_t *cells, const uint8_t *states, size_t count);
/* The arguments of ndlife_world_add_soup. */
struct soup_recipe {
    uint64_t size[ORACLE_MAX_DIMS];
    unsigned axes;
    double density;
    uint64_t seed, copies, spread;
};
void oracle_add_soup(struct oracle *oracle, const struct soup_recipe *soup);
/* Keeps the cells inside the box, or those outside it. */
void oracle_keep(struct oracle *oracle, const int64_t *min, const int64_t *max, bool inside);
/* False, with the cells unchanged, if one would be born outside int64. */
bool oracle_step(struct oracle *oracle);
uint64_t oracle_digest(const struct oracle *oracle);
void oracle_free(struct oracle *oracle);

/* The next number of a SplitMix64 sequence. */
uint64_t random_next(uint64_t *state);

#endif
