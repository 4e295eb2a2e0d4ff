/* An SVG plot of measures against generation, for a run of any length in fixed memory. The file ends with a
 * <metadata> element that holds the samples as CSV, from which a resumed run reads them back. */
#ifndef NDLIFE_APPS_CLI_RECORDS_POPULATION_PLOT_H
#define NDLIFE_APPS_CLI_RECORDS_POPULATION_PLOT_H

#include "apps/cli/options/options.h"

enum { MOST_SAMPLES = 8192 };

struct sample {
    uint64_t generation;
    double values[MEASURES]; /* NaN if not known */
};

/* Parses the start of a row: the generation, and then a set of measures. False if the line has fewer, or was cut short
 * of its newline. */
bool sample_parse(const char *line, unsigned measures, struct sample *sample);

/* Starts zeroed. */
struct population_plot {
    char title[128], subtitle[128];
    unsigned measures; /* a set */
    enum plot_scale scale;
    size_t count;
    struct sample samples[MOST_SAMPLES];
};

void population_plot_begin(struct population_plot *plot, const struct options *options, const ndlife_world *world);
/* Generations must ascend. */
void population_plot_add(struct population_plot *plot, struct sample sample);
/* Draws the plot, and replaces the file atomically. */
ndlife_status population_plot_save(const struct population_plot *plot, ndlife_context *context, const char *path);
/* Adds the latest sample to the data of a saved plot without drawing it, which is far cheaper than saving. `file` is a
 * descriptor open for writing. On failure it returns false with errno set, and prints nothing. */
bool population_plot_append(const struct population_plot *plot, int file);
/* Adds the file's samples up to `last_generation`. False if the file is neither a plot of these measures nor empty. */
bool population_plot_read(struct population_plot *plot, FILE *file, uint64_t last_generation);

#endif
