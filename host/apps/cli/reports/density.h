/* Densities: of a whole world, and the density grid of --bin. */
#ifndef NDLIFE_APPS_CLI_REPORTS_DENSITY_H
#define NDLIFE_APPS_CLI_REPORTS_DENSITY_H

#include "apps/cli/reports/report.h"

/* The population over the positions of the grid, or on an unbounded axis, of the bounds. Prints no error. */
ndlife_status measure_density(ndlife_world *world, double population, double *density);

/* The cells in each bin of --box, x fastest. Starts zeroed, and stays so if an open end leaves no box. */
struct bins {
    unsigned axes; /* that are cut; the others are summed */
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
    uint64_t sides[NDLIFE_MAX_DIMS], shape[NDLIFE_MAX_DIMS];
    size_t count;
    uint64_t *cells;
};

/* Refuses a --box or a --bin that cannot suit this world at any generation. */
ndlife_status bins_check(ndlife_context *context, const struct options *options, ndlife_world *world);
ndlife_status bins_measure(struct bins *bins, ndlife_context *context, const struct options *options,
                           ndlife_world *world);
void bins_report(const struct bins *bins, struct report *report);
void bins_print(const struct bins *bins, FILE *out);
void bins_free(struct bins *bins);

#endif
