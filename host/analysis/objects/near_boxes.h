/* Finds the boxes that lie within some distance of each other on every axis. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_NEAR_BOXES_H
#define NDLIFE_ANALYSIS_OBJECTS_NEAR_BOXES_H

#include "analysis/objects/phase.h"

/* Starts zeroed. */
struct box_list {
    LIST(int64_t) numbers; /* for each box a tag, and then the least and greatest coordinate of each axis in turn */
    index_list stack;
};

void box_list_free(struct box_list *list, ndlife_context *context);

/* Adds the box from `corner + low` to `corner + high`, which may pass the edge of a torus. */
ndlife_status add_box(struct box_list *list, const struct space *space, uint32_t id, bool is_active,
                      const int64_t *corner, const int32_t *low, const int32_t *high, int64_t distance);
/* Joins the sets of the ids of each two boxes that are near, unless both are inactive. All must have been added with
 * the same distance. It empties the list. */
ndlife_status join_near_boxes(struct box_list *list, const struct space *space, uint32_t *parents);

#endif
