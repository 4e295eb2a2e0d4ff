#include "apps/cli/options/options.h"

#include "apps/cli/options/paths.h"
#include "apps/cli/terminal/console.h"
#include "util/macros.h"

#include <getopt.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum value_kind {
    FLAG,
    TEXT,
    INPUT_FORMAT,
    OUTPUT_FORMAT,
    COUNT,
    BYTES,
    PROBABILITY,
    SECONDS,
    SOUP_SIZE,
    ORIENTATION,
    PLACE,
    MEASURE_LIST,
    PLOT_SCALE,
    WINDOW,
    OUTPUT,
    TRACE,
    PIXELS,
    AXES,
    ANGLE,
    RATE,
    SEEDS
};

struct option_row {
    enum option_group group;
    char letter;
    const char *name, *argument;
    enum value_kind kind;
    size_t offset;
    const char *help;
    uint64_t least, most; /* of a count; a most of 0 is no limit */
};

#define INTO(field) .offset = offsetof(struct options, field)

static const struct option_row rows[] = {
    {STEP_OPTIONS, 'g', "generations", "N", COUNT, INTO(generations),
     "advance N generations, such as 100, 1e6 or 2^40"},
    {STEP_OPTIONS, 0, "until", "N", COUNT, INTO(until), "or advance up to generation N"},

    {STOP_OPTIONS, 0, "stop-above", "N", COUNT, INTO(stop_above), "end early, once the population is above N"},
    {STOP_OPTIONS, 0, "stop-below", "N", COUNT, INTO(stop_below), "or once it is below N"},
    {STOP_OPTIONS, 0, "stop-extinct", NULL, FLAG, INTO(stop_extinct), "or once all cells are dead"},

    {RULE_OPTIONS, 'd', "dims", "N", COUNT, INTO(dims), "pad the cells with zeros up to N axes", 1, NDLIFE_MAX_DIMS},
    {RULE_OPTIONS, 'r', "rule", "RULE", TEXT, INTO(rule), "B5/S45, 445, B3/S23:T64... (the file's, or B3/S23)"},
    {FILE_OPTIONS, 0, "input-format", "NAME", INPUT_FORMAT, INTO(input_format), "(by the content)"},

    {SOUP_OPTIONS, 0, "soup", "SIZE", SOUP_SIZE, INTO(soup), "start from random cells in a block such as 64x64x64"},
    {SOUP_OPTIONS, 0, "density", "P", PROBABILITY, INTO(density), "the chance that a cell lives (0.5)"},
    {SOUP_OPTIONS, 0, "symmetry", "S", TEXT, INTO(symmetry),
     "mirror, invert, rotate, swap, cycle, mirror-xz or D4_+4 (none)"},

    {SEARCH_OPTIONS, 0, "seeds", "A:B", SEEDS, INTO(seeds), "run the soups of seeds A to B, inclusive"},
    {SEARCH_OPTIONS, 0, "max-generations", "N", COUNT, INTO(max_generations), "a soup that runs longer is unsettled",
     1},
    {SEARCH_OPTIONS, 0, "max-population", "N", COUNT, INTO(max_population),
     "a soup that spreads past N cells has exploded", 1},
    {MERGE_OPTIONS, 0, "merge", NULL, FLAG, INTO(merge), "add up the saved searches that are named"},
    {SURVEY_OPTIONS, 0, "rules", "FILE", TEXT, INTO(rules), "survey the rules that the file lists"},
    {SURVEY_OPTIONS, 0, "family", "F", TEXT, INTO(family), "bays, intervals:B5-9/S3-12 or subsets:B3-6/S2-5"},

    {COPY_OPTIONS, 0, "seed", "S", COUNT, INTO(seed), "the same seed gives the same soup or copies (1)"},
    {COPY_OPTIONS, 0, "copies", "K", COUNT, INTO(copies), "make K copies of the file, or K blocks of soup (1)", 1},
    {COPY_OPTIONS, 0, "spread", "W", COUNT, INTO(spread), "move each at random, by 0 to W - 1 on each axis"},
    {COPY_OPTIONS, 0, "orient", "AXES", ORIENTATION, INTO(orientation),
     "random, for each copy; or turn the input, as in y,-x"},

    {PLACE_OPTIONS, 0, "place", "FILE@X,Y", PLACE, INTO(places),
     "add a file there; FILE@40,10:y,-x turns it first; repeatable"},

    {PATH_OPTIONS, 'o', "output", "PATH", OUTPUT, INTO(outputs), "write the result; repeatable; - is standard output"},
    {OUTPUT_OPTIONS, 0, "format", "NAME", OUTPUT_FORMAT, INTO(format), "(by the extension)"},
    {WINDOW_OPTIONS, 0, "window", "BOX", WINDOW, INTO(window),
     "write or examine only a box such as x=0:99,w=0 (inclusive)"},

    {PICTURE_OPTIONS, 0, "size", "WxH", PIXELS, INTO(size), "a picture's pixels (up to 960x960, to fit the drawing)"},
    {PICTURE_OPTIONS, 0, "view", "NAME", TEXT, INTO(view), "flat, cubes or slices (by the number of axes)"},
    {PICTURE_OPTIONS, 0, "axes", "LIST", AXES, INTO(axes), "show these, such as x,w or x,y,w; project the rest"},
    {PICTURE_OPTIONS, 0, "angle", "AZ,EL", ANGLE, INTO(angle), "degrees round and above the cubes (35,25)"},
    {PICTURE_OPTIONS, 0, "turntable", "N", COUNT, INTO(turntable), "go once round the cubes in N frames", 1},
    {PICTURE_OPTIONS, 0, "colour", "BY", TEXT, INTO(colour), "state, distance, x, y, z, w or a later axis"},
    {PICTURE_OPTIONS, 0, "color", "BY", TEXT, INTO(colour), "the same as --colour"},
    {PICTURE_OPTIONS, 0, "dark", NULL, FLAG, INTO(dark), "draw on a dark background"},
    {PICTURE_OPTIONS, 0, "caption", "TEXT", TEXT, INTO(caption), "in place of rule, generation and population"},
    {PICTURE_OPTIONS, 0, "bare", NULL, FLAG, INTO(bare), "draw only the cells: no caption, axes or margins"},
    {PICTURE_OPTIONS, 0, "fps", "N", RATE, INTO(fps), "frames a second of a GIF or a page (10)"},

    {RECORD_OPTIONS, 0, "trace", "PATH", TRACE, INTO(traces),
     "record population and bounds (.csv) or plot (.svg); repeatable"},
    {RECORD_OPTIONS, 0, "every", "K", COUNT, INTO(every), "generations between trace rows (1) and between frames", 1},
    {RECORD_OPTIONS, 0, "measure", "LIST", MEASURE_LIST, INTO(measures),
     "population, density, births or deaths (to trace; with commas)"},
    {RECORD_OPTIONS, 0, "plot-scale", "NAME", PLOT_SCALE, INTO(plot_scale), "auto, linear, log or log-log"},

    {BOX_OPTIONS, 0, "box", "BOX", WINDOW, INTO(box), "also count the cells in this box, in the summary and traces"},
    {BOX_OPTIONS, 0, "bin", "SIZE", SOUP_SIZE, INTO(bin), "and in each bin of it or of the world, such as 16 or 16x16"},

    {PERIOD_OPTIONS, 0, "max-period", "P", COUNT, INTO(max_period), "the longest period that an object may have (1024)",
     1},

    {CHECKPOINT_OPTIONS, 0, "checkpoint", "PATH", TEXT, INTO(checkpoint),
     "save now and then, when stopped, and at the end"},
    {CHECKPOINT_OPTIONS, 0, "checkpoint-every", "S", SECONDS, INTO(checkpoint_every), "seconds between saves (600)"},
    {CHECKPOINT_OPTIONS, 0, "resume", NULL, FLAG, INTO(resume), "go on from the checkpoint, if there is one yet"},

    {ENGINE_OPTIONS, 'e', "engine", "NAME", TEXT, INTO(engine),
     "auto opencl cpu cl-sort cl-brick cl-tile cpu-hash cpu-brick cpu-tile fold hashlife"},
    {ENGINE_OPTIONS, 0, "device", "D", TEXT, INTO(device), "gpu, cpu, an index or part of a name (NDLIFE_DEVICE)"},
    {ENGINE_OPTIONS, 0, "kernel-shape", "S", TEXT, INTO(kernel_shape),
     "force cpu or gpu kernels (NDLIFE_KERNEL_SHAPE)"},
    {ENGINE_OPTIONS, 0, "threads", "N", COUNT, INTO(threads), "use at most N threads (all allowed CPUs)", 1, 1024},
    {ENGINE_OPTIONS, 0, "memory", "SIZE", BYTES, INTO(memory), "use at most SIZE, such as 512M (80% of what is free)"},

    {SERVER_OPTIONS, 0, "port", "N", COUNT, INTO(port), "listen on this port of 127.0.0.1 (any free one)", 0, 65535},

    {PROFILE_OPTIONS, 0, "profile", NULL, FLAG, INTO(profile), "time each stage of an OpenCL engine"},

    {BENCH_OPTIONS, 0, "workloads", "LIST", TEXT, INTO(workloads),
     "quick, standard, large, or names with commas (quick)"},
    {BENCH_OPTIONS, 0, "sweep", NULL, FLAG, INTO(sweep), "time soups of growing size instead"},
    {BENCH_OPTIONS, 0, "repeats", "N", COUNT, INTO(repeats), "timed runs after the warm-up (3)", 1, 1000},
    {BENCH_OPTIONS, 0, "time-limit", "S", COUNT, INTO(time_limit), "skip an engine that needs over S seconds a run", 1},
    {BENCH_OPTIONS, 0, "details", NULL, FLAG, INTO(details), "add columns to the table: spread, set-up and more"},

    {CSV_OPTIONS, 0, "csv", NULL, FLAG, INTO(csv), "print the results as CSV"},

    {COMMON_OPTIONS, 0, "json", NULL, FLAG, INTO(json), "print the result as one JSON object"},
    {COMMON_OPTIONS, 0, "print", "FIELD", TEXT, INTO(print), "print one bare field of that object"},
    {COMMON_OPTIONS, 'h', "help", NULL, FLAG, INTO(help), "show this help, or that of a command"},
    {COMMON_OPTIONS, 0, "version", NULL, FLAG, INTO(version), "show the version"},
};

enum { ROW_COUNT = COUNT_OF(rows), FIRST_LONG_CODE = 256, OPERAND_CODE = 1 };
_Static_assert((int)ROW_COUNT <= MOST_OPTIONS, "options.given has a flag for each row");

static int code_of(size_t row) {
    return rows[row].letter ? rows[row].letter : FIRST_LONG_CODE + (int)row;
}

static const struct option_row *row_with_code(int code) {
    for (size_t row = 0; row < ROW_COUNT; row++)
        if (code_of(row) == code) return &rows[row];
    return NULL;
}

ndlife_status options_add_output(struct options *options, const char *path) {
    if (options->outputs.count == MOST_OUTPUTS) return REFUSE("a run writes at most %d outputs", MOST_OUTPUTS);
    options->outputs.paths[options->outputs.count++] = path;
    return NDLIFE_OK;
}

static ndlife_status add_trace(struct path_list *traces, const char *path) {
    for (size_t i = 0; i < traces->count; i++)
        if (paths_clash(path, traces->paths[i], STDOUT_FILENO) || paths_clash(traces->paths[i], path, STDOUT_FILENO))
            return NDLIFE_OK;
    if (traces->count == MOST_OUTPUTS) return REFUSE("a run writes at most %d traces", MOST_OUTPUTS);
    traces->paths[traces->count++] = path;
    return NDLIFE_OK;
}

static ndlife_status add_place(struct options *options, const char *text) {
    if (options->place_count == MOST_PLACES) return REFUSE("a run places at most %d files", MOST_PLACES);
    options->places[options->place_count++] = text;
    const char *expected = parse_place(text, &(struct place){0});
    return expected ? REFUSE("--place takes %s, not '%s'", expected, text) : NDLIFE_OK;
}

/* The library checks a turn, since that depends on the dimension. */
static void store_orientation(struct options *options, const char *text) {
    options->orientation = strcmp(text, "random") != 0 ? NDLIFE_ORIENT_AS_GIVEN : NDLIFE_ORIENT_RANDOM;
    options->turn = options->orientation ? NULL : text;
}

static ndlife_status store_count(const struct option_row *row, const char *text, struct optional_count *count) {
    uint64_t most = row->most ? row->most : UINT64_MAX;
    count->given = parse_count(text, &count->value) && count->value >= row->least && count->value <= most;
    if (count->given) return NDLIFE_OK;
    return REFUSE("--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", written like 1000, 1e6 or 2^40, not '%s'",
                  row->name, row->least, most, text);
}

static ndlife_status store(struct options *options, const struct option_row *row, const char *text) {
    void *field = (char *)options + row->offset;
    const char *expected = NULL;
    switch (row->kind) {
    case FLAG: *(bool *)field = true; break;
    case INPUT_FORMAT:
    case OUTPUT_FORMAT:
    case TEXT: *(const char **)field = text; break;
    case COUNT: return store_count(row, text, field);
    case OUTPUT: return options_add_output(options, text);
    case TRACE: return add_trace(field, text);
    case WINDOW: expected = parse_window(text, field); break;
    case SOUP_SIZE: expected = parse_soup_size(text, field); break;
    case ORIENTATION: store_orientation(options, text); break;
    case PLACE: return add_place(options, text);
    case MEASURE_LIST: expected = parse_measures(text, field); break;
    case PLOT_SCALE: expected = parse_plot_scale(text, field); break;
    case PIXELS: expected = parse_picture_size(text, field); break;
    case AXES: expected = parse_axes(text, field); break;
    case ANGLE: expected = parse_angle(text, field); break;
    case SEEDS: expected = parse_seeds(text, field); break;
    case RATE: expected = parse_rate(text, field); break;
    case PROBABILITY: expected = parse_probability(text, field); break;
    case SECONDS: expected = parse_seconds(text, field); break;
    case BYTES:
        ((struct optional_count *)field)->given = true;
        expected = parse_bytes(text, &((struct optional_count *)field)->value);
        break;
    }
    return expected ? REFUSE("--%s takes %s, not '%s'", row->name, expected, text) : NDLIFE_OK;
}

static ndlife_status refuse_option(const char *program, int code, const char *word) {
    const struct option_row *row = row_with_code(optopt);
    if (row) return REFUSE("--%s %s", row->name, code == ':' ? "needs a value" : "takes no value");
    if (optopt) return REFUSE("unknown option '-%c'; see %s --help", optopt, program);
    return REFUSE("unknown or ambiguous option '%s'; see %s --help", word, program);
}

/* `letters` starts with "-", so that getopt returns operands in order even under POSIXLY_CORRECT, and then ":", so that
 * it prints no errors itself. */
struct getopt_tables {
    char letters[2 * ROW_COUNT + 3];
    struct option names[ROW_COUNT + 1];
};

static struct getopt_tables make_getopt_tables(void) {
    struct getopt_tables tables = {.letters = "-:"};
    char *letter = tables.letters + strlen(tables.letters);
    for (size_t row = 0; row < ROW_COUNT; row++) {
        tables.names[row] =
            (struct option){rows[row].name, rows[row].argument ? required_argument : no_argument, NULL, code_of(row)};
        if (rows[row].letter) *letter++ = rows[row].letter;
        if (rows[row].letter && rows[row].argument) *letter++ = ':';
    }
    return tables;
}

/* Only the last of a repeated option counts. Warn where a user may expect all of them to apply. */
static void warn_if_repeated(const struct options *options, const struct option_row *row) {
    bool seems_repeatable = row->kind == WINDOW || row->kind == SEEDS || row->kind == ORIENTATION ||
                            row->offset == offsetof(struct options, checkpoint);
    if (seems_repeatable && options->given[row - rows])
        complain("warning: --%s is given more than once, and only the last counts", row->name);
}

ndlife_status options_parse(struct options *options, const char *program, int argc, char **argv) {
    /* Operands are gathered at the front of argv, over arguments that getopt has already read. */
    *options = (struct options){.program = program,
                                .operands = argv + 1,
                                .density = 0.5,
                                .seed.value = 1,
                                .copies.value = 1,
                                .checkpoint_every = 600,
                                .fps = 10};
    struct getopt_tables tables = make_getopt_tables();
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        if (code == OPERAND_CODE) {
            options->operands[options->operand_count++] = optarg;
            continue;
        }
        const struct option_row *row = row_with_code(code);
        if (!row) return refuse_option(program, code, argv[optind - 1]);
        warn_if_repeated(options, row);
        options->given[row - rows] = true;
        TRY(store(options, row, optarg));
    }
    while (optind < argc) options->operands[options->operand_count++] = argv[optind++];
    if (options->generations.given && options->until.given) return REFUSE("give -g or --until, not both");
    return NDLIFE_OK;
}

const char *options_first_given(const struct options *options, unsigned groups) {
    for (size_t row = 0; row < ROW_COUNT; row++)
        if (options->given[row] && (rows[row].group & groups)) return rows[row].name;
    return NULL;
}

/* Lists the formats from the library's own table, over several lines. The text starts at the column `indent`. */
static void describe_formats(FILE *out, ndlife_format_use use, int indent) {
    enum { LAST_START = 76 };
    int column = indent;
    for (size_t i = 0; ndlife_format_name(use, i); i++) {
        if (i) column = column > LAST_START ? fprintf(out, ",\n%*s", indent, "") - 2 : column + fprintf(out, ", ");
        column += fprintf(out, "%s", ndlife_format_name(use, i));
    }
    fputc(' ', out);
}

void options_describe(FILE *out, unsigned groups) {
    unsigned last_group = 0;
    for (const struct option_row *row = rows; row < rows + ROW_COUNT; row++) {
        if (!(row->group & groups)) continue;
        bool goes_on = row->group == last_group || (row->group == FILE_OPTIONS && last_group == RULE_OPTIONS) ||
                       (row->group & (OUTPUT_OPTIONS | WINDOW_OPTIONS) && last_group & (PATH_OPTIONS | OUTPUT_OPTIONS));
        if (!goes_on) fputs(last_group ? "\n" : "\nOptions:\n", out);
        last_group = row->group;
        char letter[] = {'-', row->letter, ',', '\0'}, usage[32];
        snprintf(usage, sizeof usage, "--%s %s", row->name, row->argument ? row->argument : "");
        int indent = fprintf(out, "  %-3s %-20s ", row->letter ? letter : "", usage);
        if (row->kind == INPUT_FORMAT) describe_formats(out, NDLIFE_READING, indent);
        if (row->kind == OUTPUT_FORMAT) describe_formats(out, NDLIFE_WRITING, indent);
        fprintf(out, "%s\n", row->help);
    }
}
