/* A view: what the viewer's page is sent of a box of a world. It lists the cells if they are few, and otherwise is a
 * density grid, so its size is bounded. docs/viewer.md describes the bytes, which viewer/decode.js reads. */
#ifndef NDLIFE_FORMATS_PAGE_VIEW_H
#define NDLIFE_FORMATS_PAGE_VIEW_H

#include "base/box.h"

enum { VIEW_MOST_AXES = 4 };

struct view_request {
    struct box box;
    struct summary summary; /* of the cells in the box */
    /* Those that a density grid divides. It sums along the others. */
    unsigned axes[VIEW_MOST_AXES], axis_count;
    size_t most_cells, most_bins;
};

ndlife_status view_write(ndlife_world *world, const struct view_request *request, ndlife_write_fn *write, void *user);

#endif
