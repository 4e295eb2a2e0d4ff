/* How space is cut into slabs, one for each rank, and how deep their halos are. Nothing here talks to other ranks. */
#ifndef NDLIFE_APPS_MPI_LAYOUT_H
#define NDLIFE_APPS_MPI_LAYOUT_H

#include "engines/engine.h"

struct layout {
    unsigned dims, range, ranks;
    unsigned axis;
    unsigned depth; /* generations between two halo exchanges */
    /* A slab runs from its rank's start up to the next rank's, and is empty if they are equal. The first start is
     * INT64_MIN, and the last slab has no end. */
    int64_t starts[];
};

size_t layout_bytes(unsigned ranks);
/* Gives all of space to the last rank. */
void layout_init(struct layout *layout, unsigned dims, unsigned range, unsigned ranks);
/* Depths are multiples of this: the generations in a pass of the 2D tiles, or 1. */
unsigned layout_least_depth(unsigned dims, unsigned range);

/* A rank's slab, widened on both sides. An empty one stays empty. */
struct box layout_slab(const struct layout *layout, unsigned rank, uint64_t halo);
/* The same on an axis that wraps with this side. Stores up to two boxes, and returns how many. */
unsigned layout_slab_on_ring(const struct layout *layout, unsigned rank, uint64_t halo, int64_t side,
                             struct box boxes[2]);
unsigned layout_owner(const struct layout *layout, const int64_t *cell);
/* The mask of those cells of a strip that belong to the rank, which must own its first cell. */
uint64_t layout_owned_mask(const struct layout *layout, unsigned rank, const int64_t *strip);

/* A cell that stands for `weight` strips of the world. */
struct sample {
    double weight;
    int64_t cell[ENGINE_MAX_DIMS];
};

/* Finds the layout that shares out the samples best, and its depth. Moving cells has a cost, so if `present` is not
 * null and is nearly as good, its edges are kept. `moves` says whether the edges changed. */
ndlife_status layout_plan(ndlife_context *context, const struct layout *present, const struct sample *samples,
                          size_t count, struct layout *plan, bool *moves);

#endif
