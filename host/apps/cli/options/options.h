/* The command line, parsed and checked as far as can be done without the input. */
#ifndef NDLIFE_APPS_CLI_OPTIONS_OPTIONS_H
#define NDLIFE_APPS_CLI_OPTIONS_OPTIONS_H

#include "apps/cli/options/values.h"

#include <stdio.h>

/* A command takes options in whole groups. */
enum option_group {
    STEP_OPTIONS = 1 << 0,
    RULE_OPTIONS = 1 << 1, /* with the dimension */
    SOUP_OPTIONS = 1 << 2,
    OUTPUT_OPTIONS = 1 << 3,
    ENGINE_OPTIONS = 1 << 4,
    COMMON_OPTIONS = 1 << 5,
    PROFILE_OPTIONS = 1 << 6,
    BENCH_OPTIONS = 1 << 7,
    CHECKPOINT_OPTIONS = 1 << 8,
    RECORD_OPTIONS = 1 << 9,
    PATH_OPTIONS = 1 << 10, /* -o alone, since bench takes no other output option */
    PICTURE_OPTIONS = 1 << 11,
    COPY_OPTIONS = 1 << 12, /* for a soup or a file */
    PLACE_OPTIONS = 1 << 13,
    WINDOW_OPTIONS = 1 << 14,
    BOX_OPTIONS = 1 << 15,
    STOP_OPTIONS = 1 << 16,
    CSV_OPTIONS = 1 << 17,
    PERIOD_OPTIONS = 1 << 18,
    SEARCH_OPTIONS = 1 << 19,
    MERGE_OPTIONS = 1 << 20,
    SURVEY_OPTIONS = 1 << 21,
    FILE_OPTIONS = 1 << 22,
    INPUT_OPTIONS = RULE_OPTIONS | FILE_OPTIONS,
    SERVER_OPTIONS = 1 << 23,
};

enum { MOST_OUTPUTS = 64, MOST_PLACES = 4096, MOST_OPTIONS = 256 };

struct optional_count {
    bool given;
    uint64_t value;
};

struct path_list {
    size_t count;
    const char *paths[MOST_OUTPUTS];
};

struct options {
    const char *program; /* its name, for messages */
    char **operands;     /* the command's name first */
    int operand_count;

    struct optional_count generations, until;
    struct optional_count stop_above, stop_below;
    bool stop_extinct;
    struct optional_count dims;
    const char *rule, *input_format;

    struct soup_size soup; /* no axes unless given */
    double density;
    struct optional_count seed, copies, spread;
    ndlife_orientation orientation;
    const char *turn; /* of --orient, unless that is random */
    size_t place_count;
    const char *places[MOST_PLACES]; /* that parse_place accepts */

    struct path_list outputs;
    const char *format;
    struct window window;

    struct soup_size size; /* of a picture: no axes unless given, one for a square, or two */
    const char *view, *colour, *caption;
    struct axis_list axes;
    struct angle angle;
    struct optional_count turntable;
    double fps;
    bool dark, bare;

    struct path_list traces;
    struct optional_count every;
    unsigned measures; /* a set */
    enum plot_scale plot_scale;

    struct window box;
    struct soup_size bin; /* no axes unless given */

    struct seed_option seeds;
    const char *symmetry, *rules, *family;
    struct optional_count max_generations, max_population;
    bool merge;

    const char *checkpoint;
    double checkpoint_every;
    bool resume;

    const char *engine, *device, *kernel_shape;
    struct optional_count threads, memory;

    struct optional_count max_period;

    struct optional_count port;

    bool profile;

    const char *workloads;
    struct optional_count repeats, time_limit;
    bool sweep, details, csv;

    bool json, help, version;
    const char *print;

    bool given[MOST_OPTIONS]; /* by row of the table of options */
};

ndlife_status options_parse(struct options *options, const char *program, int argc, char **argv);
ndlife_status options_add_output(struct options *options, const char *path);

/* The name of an option that was given and is in one of the groups, or null. */
const char *options_first_given(const struct options *options, unsigned groups);
void options_describe(FILE *out, unsigned groups);

#endif
