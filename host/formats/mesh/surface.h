/* The surface of a pattern of up to three axes: the squares between dead cells and others, and their shared corners.
 * A cell at c fills the cube from c to c + 1. */
#ifndef NDLIFE_FORMATS_MESH_SURFACE_H
#define NDLIFE_FORMATS_MESH_SURFACE_H

#include "formats/format.h"

/* The bounds of the cells may be 2^SURFACE_SIDE_BITS long. */
enum { SURFACE_SIDE_BITS = 53 };

struct surface_receiver {
    /* Vertices are numbered from 0 as they come. The position counts from the lowest corner of the cells' bounds. */
    ndlife_status (*take_vertex)(void *user, const uint64_t position[SPACE_AXES]);
    /* A face comes after its vertices, which run anticlockwise as seen from outside. */
    void (*take_face)(void *user, const uint64_t vertices[4], unsigned state);
    void *user;
};

/* Takes time in proportion to the cells, and memory for two layers of them. */
ndlife_status surface_trace(ndlife_context *context, const struct pattern *pattern,
                            const struct surface_receiver *receiver);

#endif
