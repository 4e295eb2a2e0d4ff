/* Counts the blocks that a binned picture would draw, since cells in a few far-apart clusters need large markers. */
#ifndef NDLIFE_RENDER_CLUSTERS_H
#define NDLIFE_RENDER_CLUSTERS_H

#include "render/scene.h"

/* Whether so many cells could be in few enough of these bins to earn larger markers. */
bool clusters_are_possible(const struct scene *scene, const struct scale *scales, uint64_t population);
/* Gives the occupied bins if they hold many cells each, and else the population. It stops reading once it knows. */
ndlife_status clusters_count(const struct scene *scene, const struct scale *scales, const struct frame_content *content,
                             uint64_t *markers);

#endif
