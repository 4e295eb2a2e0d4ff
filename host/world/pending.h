/* The cells of a world that has no engine yet. Soups stay descriptions, so that the engine can make them where they
 * will live. */
#ifndef NDLIFE_WORLD_PENDING_H
#define NDLIFE_WORLD_PENDING_H

#include "base/strip_log.h"
#include "engines/engine.h"

/* Starts as {.log = {.context = context, .dims = dims}}. */
struct pending {
    struct strip_log log;
    struct soup *soups; /* with their own copies of any pattern's cells */
    size_t soup_count;
};

ndlife_status pending_add_soup(struct pending *pending, const struct soup *soup);
/* Estimates, in which the parts are taken not to overlap. */
double pending_population(const struct pending *pending);
double pending_soup_blocks(const struct pending *pending, const int64_t *sides);
/* Adds the cells to the engine, and keeps them. */
ndlife_status pending_deliver(const struct pending *pending, struct engine *engine);
void pending_empty(struct pending *pending);

#endif
