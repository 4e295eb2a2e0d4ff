/* Rows reach the file as they come, so it can be watched, and holds every row up to the latest checkpoint. A plot keeps
 * its points as rows too, inside the SVG, so both kinds resume alike. Rows since it was drawn follow it as comments. */
#include "apps/cli/records/trace.h"

#include "apps/cli/options/paths.h"
#include "apps/cli/records/population_plot.h"
#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/signals.h"
#include "util/axis.h"
#include "util/clock.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define REDRAW_SECONDS 5.0

enum { LINE_BYTES = 64 * NDLIFE_MAX_DIMS };

struct trace {
    struct trace *next;
    ndlife_context *context;
    const char *path;
    char header[LINE_BYTES];
    FILE *rows;                  /* null for a plot */
    struct population_plot plot; /* kept for rows too, since it knows the first and the last */
    off_t kept;                  /* bytes of an earlier attempt's rows */
    double drawn;
    bool can_be_resumed;
    bool needs_drawing; /* the plot has points that its file does not show, and no drawing has failed */
    FILE *undrawn;      /* the end of the plot's file, if it can be resumed */
};

static ndlife_status check_path(const struct options *options, const char *path) {
    const char *extension = path_extension(path);
    if (*extension && strcasecmp(extension, "csv") != 0 && strcasecmp(extension, "txt") != 0 && !path_is_svg(path))
        return REFUSE("%s: a trace is .csv, or .svg for a plot", path);
    if (options->operand_count && !path_is_standard_output(path) &&
        paths_clash(path, options->operands[0], STDIN_FILENO))
        return REFUSE("%s cannot be both the trace and the input", path);
    if (options->checkpoint && paths_clash(path, options->checkpoint, STDOUT_FILENO))
        return REFUSE("%s cannot be both the trace and the checkpoint", path);
    for (size_t i = 0; i < options->outputs.count; i++)
        if (paths_clash(path, options->outputs.paths[i], STDOUT_FILENO))
            return REFUSE("%s cannot be both the trace and an output", path);
    return NDLIFE_OK;
}

ndlife_status trace_check(const struct options *options) {
    for (size_t i = 0; i < options->traces.count; i++) TRY(check_path(options, options->traces.paths[i]));
    return NDLIFE_OK;
}

static ndlife_status cannot(const struct trace *trace, const char *verb) {
    if (errno == EPIPE) return NDLIFE_PIPE_CLOSED;
    if (errno == EINTR) {
        complain("interrupted while writing a trace");
        return NDLIFE_CANCELLED;
    }
    complain("%s: cannot %s: %s", trace->path, verb, strerror(errno));
    return NDLIFE_IO_FAILURE;
}

static void make_header(struct trace *trace, unsigned dims) {
    char *out = stpcpy(trace->header, "generation,population");
    for (unsigned i = 0; i < 2 * dims; i++) out += sprintf(out, ",%s_%s", i % 2 ? "max" : "min", axis_name(i / 2).text);
    stpcpy(out, "\n");
}

/* Gives the length of the file's part that stays: up to the last whole row that is not past the generation. */
static ndlife_status read_rows(struct trace *trace, FILE *file, uint64_t generation, off_t *kept) {
    char line[LINE_BYTES] = "", *rest;
    bool is_plot = path_is_svg(trace->path);
    while (fgets(line, sizeof line, file) && is_plot && strcmp(line, trace->header) != 0) {
    }
    if (*line && strcmp(line, trace->header) != 0)
        return REFUSE("%s is no trace of this run, so it cannot be carried on; remove it to start afresh", trace->path);
    for (*kept = ftello(file); fgets(line, sizeof line, file); *kept = ftello(file)) {
        const char *text = is_plot ? line + strspn(line, "<!-") : line;
        bool is_row = isdigit((unsigned char)*text);
        if (!is_row && is_plot) continue;
        uint64_t row = strtoull(text, &rest, 10);
        if (!is_row || row > generation || *rest != ',' || !strchr(rest, '\n')) break;
        population_plot_add(&trace->plot, row, strtod(rest + 1, NULL));
    }
    return ferror(file) ? cannot(trace, "read") : NDLIFE_OK;
}

static ndlife_status take_up(struct trace *trace, uint64_t generation, off_t *kept) {
    if (path_is_stream(trace->path) || access(trace->path, F_OK)) return NDLIFE_OK;
    FILE *file = fopen(trace->path, "r");
    if (!file) return cannot(trace, "read");
    ndlife_status status = read_rows(trace, file, generation, kept);
    fclose(file);
    return status;
}

/* Changes no existing file. */
static ndlife_status open_one(struct trace *trace, const struct options *options, ndlife_world *world,
                              bool is_resumed) {
    trace->can_be_resumed = options->checkpoint;
    trace->drawn = trace->can_be_resumed ? -INFINITY : clock_seconds();
    bool is_plot = path_is_svg(trace->path);
    make_header(trace, is_plot ? 0 : ndlife_world_dims(world));
    population_plot_name(&trace->plot, options->operand_count ? options->operands[0] : "a soup", world);
    if (is_resumed) TRY(take_up(trace, ndlife_world_generation(world), &trace->kept));
    if (is_plot) return explain(trace->context, ndlife_write_file(trace->context, trace->path, NULL, 0));
    trace->rows = path_is_standard_output(trace->path) ? stdout : fopen(trace->path, "ae");
    return trace->rows ? NDLIFE_OK : cannot(trace, "write");
}

static ndlife_status begin_rows(struct trace *trace) {
    if (!path_is_stream(trace->path) && ftruncate(fileno(trace->rows), trace->kept)) return cannot(trace, "write");
    if (!trace->kept) fputs(trace->header, trace->rows);
    return NDLIFE_OK;
}

/* A signal must not cost the plot. Only a write to a pipe, which may block, can be cancelled. */
static ndlife_status draw(struct trace *trace) {
    trace->drawn = clock_seconds();
    trace->needs_drawing = false;
    if (trace->undrawn) fclose(trace->undrawn);
    trace->undrawn = NULL;
    if (!path_is_stream(trace->path)) signals_hold();
    ndlife_status status = population_plot_save(&trace->plot, trace->header, trace->context, trace->path);
    signals_release();
    return status;
}

static ndlife_status plot_row(struct trace *trace, uint64_t generation, const char *population) {
    trace->needs_drawing = true;
    if (clock_seconds() - trace->drawn >= REDRAW_SECONDS) {
        TRY(draw(trace));
        if (!trace->can_be_resumed || path_is_stream(trace->path)) return NDLIFE_OK;
        trace->undrawn = fopen(trace->path, "a");
        return trace->undrawn ? NDLIFE_OK : cannot(trace, "write");
    }
    if (!trace->undrawn) return NDLIFE_OK;
    fprintf(trace->undrawn, "<!--%" PRIu64 ",%s-->\n", generation, population);
    return fflush(trace->undrawn) ? cannot(trace, "write") : NDLIFE_OK;
}

static ndlife_status write_row(struct trace *trace, ndlife_world *world, const char *population) {
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
    TRY_LIBRARY(trace->context, ndlife_world_bounds(world, min, max));
    fprintf(trace->rows, "%" PRIu64 ",%s", ndlife_world_generation(world), population);
    for (unsigned axis = 0; axis < ndlife_world_dims(world); axis++)
        fprintf(trace->rows, min[axis] > max[axis] ? ",," : ",%" PRId64 ",%" PRId64, min[axis], max[axis]);
    fputc('\n', trace->rows);
    return fflush(trace->rows) ? cannot(trace, "write") : NDLIFE_OK;
}

static ndlife_status record_one(struct trace *trace, ndlife_world *world) {
    uint64_t generation = ndlife_world_generation(world);
    if (trace->plot.count && trace->plot.samples[trace->plot.count - 1].generation == generation) return NDLIFE_OK;
    const char *population;
    TRY_LIBRARY(trace->context, ndlife_world_population_text(world, &population));
    population_plot_add(&trace->plot, generation, strtod(population, NULL));
    return trace->rows ? write_row(trace, world, population) : plot_row(trace, generation, population);
}

ndlife_status trace_open(ndlife_context *context, const struct options *options, ndlife_world *world, bool is_resumed,
                         struct trace **opened) {
    struct trace **end = opened;
    for (size_t i = 0; i < options->traces.count; i++, end = &(*end)->next) {
        struct trace *trace = *end = calloc(1, sizeof *trace);
        if (!trace) return out_of_memory();
        trace->context = context;
        trace->path = options->traces.paths[i];
        TRY(open_one(trace, options, world, is_resumed));
    }
    for (struct trace *trace = *opened; trace; trace = trace->next) {
        if (trace->rows) TRY(begin_rows(trace));
        trace->needs_drawing = !trace->rows && trace->plot.count;
        if (!trace->plot.count) TRY(record_one(trace, world));
    }
    return NDLIFE_OK;
}

uint64_t trace_first_generation(const struct trace *trace, uint64_t otherwise) {
    uint64_t first = otherwise;
    for (; trace; trace = trace->next)
        if (trace->plot.samples[0].generation < first) first = trace->plot.samples[0].generation;
    return first;
}

ndlife_status trace_record(struct trace *trace, ndlife_world *world) {
    for (; trace; trace = trace->next) TRY(record_one(trace, world));
    return NDLIFE_OK;
}

ndlife_status trace_close(struct trace *trace) {
    ndlife_status first_failure = NDLIFE_OK;
    for (struct trace *next; trace; trace = next) {
        ndlife_status status = trace->needs_drawing ? draw(trace) : NDLIFE_OK;
        if (!first_failure) first_failure = status;
        /* Each row was flushed and checked. */
        if (trace->undrawn) fclose(trace->undrawn);
        if (trace->rows && trace->rows != stdout) fclose(trace->rows);
        next = trace->next;
        free(trace);
    }
    return first_failure;
}
