#include "world/pending.h"

#include "base/memory.h"

#include <string.h>

ndlife_status pending_add_soup(struct pending *pending, const struct soup *soup) {
    struct soup *soups = memory_resize(pending->log.context, pending->soups, pending->soup_count + 1, sizeof *soups);
    if (!soups) return NDLIFE_OUT_OF_MEMORY;
    pending->soups = soups;
    struct soup kept = *soup;
    if (soup_is_swarm(soup)) {
        size_t cell_bytes = soup->dims * sizeof(int64_t);
        int64_t *cells = memory_new(pending->log.context, soup->pattern.count, cell_bytes);
        if (!cells) return NDLIFE_OUT_OF_MEMORY;
        kept.pattern.cells = memcpy(cells, soup->pattern.cells, soup->pattern.count * cell_bytes);
    }
    soups[pending->soup_count++] = kept;
    return NDLIFE_OK;
}

double pending_population(const struct pending *pending) {
    double population = (double)pending->log.population;
    for (size_t i = 0; i < pending->soup_count; i++) population += soup_population(&pending->soups[i]);
    return population;
}

double pending_soup_blocks(const struct pending *pending, const int64_t *sides) {
    double blocks = 0;
    for (size_t i = 0; i < pending->soup_count; i++) blocks += soup_blocks(&pending->soups[i], sides);
    return blocks;
}

ndlife_status pending_deliver(const struct pending *pending, struct engine *engine) {
    TRY(strip_log_replay(&pending->log, engine_add, engine));
    for (size_t i = 0; i < pending->soup_count; i++) TRY(engine_add_soup(engine, &pending->soups[i]));
    return NDLIFE_OK;
}

void pending_empty(struct pending *pending) {
    strip_log_empty(&pending->log);
    for (size_t i = 0; i < pending->soup_count; i++)
        memory_free(pending->log.context, (void *)pending->soups[i].pattern.cells);
    memory_free(pending->log.context, pending->soups);
    pending->soups = NULL;
    pending->soup_count = 0;
}
