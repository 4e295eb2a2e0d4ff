/* The values that options take. */
#ifndef NDLIFE_APPS_CLI_OPTIONS_VALUES_H
#define NDLIFE_APPS_CLI_OPTIONS_VALUES_H

#include <ndlife.h>

struct soup_size {
    unsigned axes;
    uint64_t sides[NDLIFE_MAX_DIMS];
};

struct window {
    unsigned axes; /* one more than the highest axis that is named; 0 for no window */
    bool named[NDLIFE_MAX_DIMS];
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
};

struct axis_list {
    unsigned count;
    unsigned axes[3];
};

struct seed_option {
    bool given;
    uint64_t first, last;
};

struct angle {
    bool given;
    double azimuth, elevation;
};

/* What a trace can record. A set has a bit for each. */
enum measure { POPULATION, DENSITY, BIRTHS, DEATHS, BOX_POPULATION, MEASURES };
extern const char *const measure_names[MEASURES];

enum plot_scale { SCALE_AUTO, SCALE_LINEAR, SCALE_LOG, SCALE_LOG_LOG };

/* FILE@40,10:y,-x */
struct place {
    size_t path_length;
    ndlife_transform transform;
};

bool parse_count(const char *text, uint64_t *count);

/* Each returns null, or a description of what the text should have been. */
const char *parse_bytes(const char *text, uint64_t *bytes);
const char *parse_probability(const char *text, double *probability);
const char *parse_seconds(const char *text, double *seconds);
const char *parse_soup_size(const char *text, struct soup_size *size);
const char *parse_place(const char *text, struct place *place);
/* Adds to the set. */
const char *parse_measures(const char *text, unsigned *measures);
const char *parse_plot_scale(const char *text, enum plot_scale *scale);
const char *parse_picture_size(const char *text, struct soup_size *size);
const char *parse_axes(const char *text, struct axis_list *list);
const char *parse_angle(const char *text, struct angle *angle);
const char *parse_seeds(const char *text, struct seed_option *seeds);
const char *parse_rate(const char *text, double *rate);
/* Adds to a window that starts zeroed. */
const char *parse_window(const char *text, struct window *window);

#endif
