/* Finds the cells and the boxes that lie near each other: within some distance on every axis. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_PROXIMITY_H
#define NDLIFE_ANALYSIS_OBJECTS_PROXIMITY_H

#include "analysis/objects/phase.h"

/* Scratch, apart from the boxes. */
struct proximity {
    LIST(int64_t) boxes; /* each is a tag, and then the least and greatest coordinate of each axis in turn */
    index_list stack;
    index_list levels[OBJECT_MAX_DIMS];
    LIST(int64_t) coordinates[OBJECT_MAX_DIMS];
};

void proximity_free(struct proximity *proximity, ndlife_context *context);

/* Gives the index of each cell in output order, or leaves the list empty if they are in that order already. */
ndlife_status find_output_order(ndlife_context *context, unsigned dims, const int64_t *cells, size_t count,
                                word_list *order);

/* Joins the sets of near cells, also across the edges of a torus. The cells must be in output order. */
ndlife_status join_near_cells(struct proximity *proximity, const struct space *space, const int64_t *cells,
                              size_t count, int64_t distance, uint32_t *parents);

/* Adds the box from `corner + low` to `corner + high`, which may pass the edge of a torus. */
ndlife_status add_box(struct proximity *proximity, const struct space *space, uint32_t id, bool is_active,
                      const int64_t *corner, const int32_t *low, const int32_t *high, int64_t distance);
/* Joins the sets of the ids of each two boxes that are near, unless both are inactive. All must have been added with
 * the same distance. They are then forgotten. */
ndlife_status join_near_boxes(struct proximity *proximity, const struct space *space, uint32_t *parents);

#endif
