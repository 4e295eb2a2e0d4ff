/* A folded world: a frozen diagram for each patch that holds life, found by its place. */
#ifndef NDLIFE_ENGINES_FOLD_ATLAS_H
#define NDLIFE_ENGINES_FOLD_ATLAS_H

#include "engines/fold/diagram.h"

struct patch {
    struct place place;
    struct frozen *cells; /* null if it has none */
    uint32_t touched_by;  /* a bit for each patch around that bears on it in the generation being made */
};

/* Starts with its first three fields set. */
struct atlas {
    ndlife_context *context;
    unsigned own_axes, folded_axes;
    struct patch *patches;
    uint32_t *index; /* a patch's number from 1, in twice as many slots as the capacity */
    size_t count, capacity;
};

static inline struct atlas atlas_like(const struct atlas *atlas) {
    return (struct atlas){.context = atlas->context, .own_axes = atlas->own_axes, .folded_axes = atlas->folded_axes};
}

/* Leaves it empty. */
void atlas_free(struct atlas *atlas);
/* Null if there are no cells. */
const struct frozen *atlas_cells(const struct atlas *atlas, const struct place *place);
/* Finds the patch, or adds an empty one. */
ndlife_status atlas_claim(struct atlas *atlas, const struct place *place, size_t *number);
/* `copy` must be empty. */
ndlife_status atlas_copy(const struct atlas *atlas, struct atlas *copy);
/* The patches with cells, sorted by last axis first. Free the list with memory_free. */
ndlife_status atlas_sorted(const struct atlas *atlas, struct patch **list, size_t *count);

/* Of all the diagrams together; 0 if there are no cells. */
size_t atlas_words(const struct atlas *atlas);
/* The largest distance on a folded axis. */
uint32_t atlas_farthest(const struct atlas *atlas);

/* Makes `next`, which must be empty, the following generation. After a failure it is only fit to be freed. */
ndlife_status atlas_advance(const struct atlas *atlas, const struct counting *counting, struct crew *crew,
                            struct atlas *next);
/* Takes time in proportion to the population. */
ndlife_status atlas_digest(const struct atlas *atlas, uint64_t *digest);
/* With `classes_only`, each class gives one cell, whose folded coordinates are its distances in ascending order. */
ndlife_status atlas_read(const struct atlas *atlas, const struct box *box, bool classes_only, ndlife_cursor **cursor);

#endif
