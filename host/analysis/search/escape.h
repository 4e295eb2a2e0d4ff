/* Removes spaceships that are leaving a soup, and keeps track of where they would be. If anything could ever reach one,
 * the removal was premature, and the soup must start again with a wider gap. So removal never changes the outcome. */
#ifndef NDLIFE_ANALYSIS_SEARCH_ESCAPE_H
#define NDLIFE_ANALYSIS_SEARCH_ESCAPE_H

#include "analysis/search/plan.h"

struct escapes {
    int32_t gap;
    bool is_premature;
    LIST(struct ship) ships;
    run_list runs; /* of the ships, as they were when removed */
};

void escapes_reset(struct escapes *escapes, int32_t gap);
void escapes_free(ndlife_context *context, struct escapes *escapes);

/* Takes spaceships out of the worker's runs, at each side where those have left the interior. It updates their extent.
 */
ndlife_status escapes_remove(struct escapes *escapes, struct worker *worker, const struct extent *interior,
                             uint32_t generation, struct extent *cells);
/* Narrows a new interior, so that nothing in it can affect a removed spaceship from now on. */
void escapes_keep_clear(struct escapes *escapes, const struct batch_plan *plan, uint32_t generation,
                        const struct extent *cells, struct extent *interior);
ndlife_status escapes_tally(const struct escapes *escapes, struct worker *worker, uint64_t seed);

#endif
