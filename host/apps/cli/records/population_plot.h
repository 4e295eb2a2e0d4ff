/* Population against generation, for a run of any length in fixed memory. */
#ifndef NDLIFE_APPS_CLI_RECORDS_POPULATION_PLOT_H
#define NDLIFE_APPS_CLI_RECORDS_POPULATION_PLOT_H

#include <ndlife.h>

enum { MOST_SAMPLES = 8192 };

/* Starts zeroed. */
struct population_plot {
    char title[128], subtitle[128];
    size_t count;
    struct sample {
        uint64_t generation;
        double population;
    } samples[MOST_SAMPLES];
};

void population_plot_name(struct population_plot *plot, const char *name, const ndlife_world *world);
/* Generations must ascend. */
void population_plot_add(struct population_plot *plot, uint64_t generation, double population);
/* The file also lists the samples, a line each under `header`. Complains. */
ndlife_status population_plot_save(const struct population_plot *plot, const char *header, ndlife_context *context,
                                   const char *path);

#endif
