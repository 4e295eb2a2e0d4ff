/* What a batch of soups is asked to do, and what can become of a soup. */
#ifndef NDLIFE_ANALYSIS_SEARCH_SETTINGS_H
#define NDLIFE_ANALYSIS_SEARCH_SETTINGS_H

#include "rule/rule.h"

enum { SEARCH_MAX_DIMS = 6 };

struct batch_settings {
    const struct rule *rule;        /* must outlive the batch */
    uint64_t size[SEARCH_MAX_DIMS]; /* of a soup, on the first `axes` axes */
    unsigned axes;
    double density;
    const char *symmetry;      /* null is "C1"; see symmetry.h */
    uint64_t most_generations; /* a soup that runs longer is unsettled; 0 is the default */
    uint64_t most_population;  /* a soup that spreads with more cells has exploded; 0 is the default */
};

enum fate { FATE_DIED, FATE_SETTLED, FATE_UNSETTLED, FATE_EXPLODED, FATES };

/* Of the soups with one fate. All but the seed are sums, so results add up. */
struct fate_count {
    uint64_t soups, least_seed; /* the seed means nothing without a soup */
    uint64_t generations;       /* until the fate was known */
    uint64_t first_population, last_population;
};

static inline void fate_count_add(struct fate_count *sum, const struct fate_count *count) {
    if (count->soups && (!sum->soups || count->least_seed < sum->least_seed)) sum->least_seed = count->least_seed;
    sum->soups += count->soups;
    sum->generations += count->generations;
    sum->first_population += count->first_population;
    sum->last_population += count->last_population;
}

#endif
