/* A folded world: a hash map from patch coordinates to a frozen diagram. */
#ifndef NDLIFE_ENGINES_FOLD_PATCH_MAP_H
#define NDLIFE_ENGINES_FOLD_PATCH_MAP_H

#include "engines/fold/diagram.h"

struct patch {
    struct patch_coordinates coordinates;
    struct frozen *cells; /* null if it has none */
    uint32_t touched_by;  /* a bit for each adjacent patch that affects it in the next generation */
};

/* Starts with its first three fields set. */
struct patch_map {
    ndlife_context *context;
    unsigned own_axes, folded_axes;
    struct patch *patches;
    uint32_t *index; /* a patch's number from 1, in twice as many slots as the capacity */
    size_t count, capacity;
};

static inline struct patch_map patch_map_like(const struct patch_map *map) {
    return (struct patch_map){.context = map->context, .own_axes = map->own_axes, .folded_axes = map->folded_axes};
}

/* Leaves it empty. */
void patch_map_free(struct patch_map *map);
/* Null if there are no cells. */
const struct frozen *patch_map_cells(const struct patch_map *map, const struct patch_coordinates *coordinates);
/* Finds the patch, or adds an empty one. */
ndlife_status patch_map_insert(struct patch_map *map, const struct patch_coordinates *coordinates, size_t *number);
/* `copy` must be empty. */
ndlife_status patch_map_copy(const struct patch_map *map, struct patch_map *copy);
/* The patches with cells, sorted by last axis first. Free the list with memory_free. */
ndlife_status patch_map_sorted(const struct patch_map *map, struct patch **list, size_t *count);

/* Of all the diagrams together; 0 if there are no cells. */
size_t patch_map_words(const struct patch_map *map);
/* The largest distance on a folded axis. */
uint32_t patch_map_farthest(const struct patch_map *map);

#endif
