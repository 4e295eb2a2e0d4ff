/* What a run reports of its final world. */
#ifndef NDLIFE_APPS_CLI_REPORTS_OUTCOME_H
#define NDLIFE_APPS_CLI_REPORTS_OUTCOME_H

#include "apps/cli/reports/density.h"
#include "apps/cli/reports/profile.h"
#include "util/label.h"

#define OUTCOME_FIELDS                                                                                                 \
    "dims, rule, generation, population, digest, min, max, engine, device, device_type, seconds, "                     \
    "setup_seconds, states, density, box_population, density_grid, density_grid_min"

/* Starts zeroed. */
struct outcome {
    ndlife_world *world;
    uint64_t generations; /* that were stepped */
    ndlife_stop stop;     /* none unless a --stop option was given */
    double seconds, setup_seconds;
    struct profile profile; /* zero without --profile */

    /* Set by outcome_measure, if they will be printed. */
    const char *population;
    uint64_t states[NDLIFE_MAX_STATES]; /* from state 1, if the rule has dying ones */
    char digest[17];                    /* empty if the world has none */
    struct label no_digest;             /* and why */
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
    uint64_t box_population;
    struct bins bins;
};

/* Queries the world for the fields that will be printed. It is separate from printing so that a failure can come before
 * the outputs are committed. Free the bins afterwards. */
ndlife_status outcome_measure(struct outcome *outcome, ndlife_context *context, const struct options *options);
ndlife_status outcome_print(const struct outcome *outcome, const struct options *options, FILE *out);

#endif
