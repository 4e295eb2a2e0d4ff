/* Each row is written to the file at once, so that the file can be watched, and so that after a kill it still holds
 * every row up to the latest checkpoint. */
#include "apps/cli/records/trace.h"

#include "apps/cli/options/paths.h"
#include "apps/cli/options/start.h"
#include "apps/cli/records/population_plot.h"
#include "apps/cli/reports/density.h"
#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/signals.h"
#include "util/axis.h"
#include "util/clock.h"
#include "util/macros.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define REDRAW_SECONDS 5.0

enum { LINE_BYTES = 64 * NDLIFE_MAX_DIMS + 24 * (NDLIFE_MAX_STATES + MEASURES) };

struct trace {
    struct trace *next;
    ndlife_context *context;
    const struct options *options;
    const char *path;
    bool is_plot, has_rows;
    uint64_t first, last; /* the generations of those rows */

    /* Of a CSV trace. */
    FILE *csv;
    char header[LINE_BYTES];
    off_t kept_bytes; /* of the file that a resumed run found */

    /* Of a plot. */
    struct population_plot plot;
    double drawn_at;
    bool needs_drawing; /* it has samples that the file does not show, and no drawing has failed */
    bool can_be_resumed;
    int plot_file; /* if it can be resumed, open for appending samples between drawings; else -1 */
};

static ndlife_status check_path(const struct options *options, const char *path) {
    const char *extension = path_extension(path);
    if (*extension && strcasecmp(extension, "csv") != 0 && strcasecmp(extension, "txt") != 0 && !path_is_svg(path))
        return REFUSE("%s: a trace is .csv, or .svg for a plot", path);
    if (!path_is_standard_output(path) && start_reads(options, path))
        return REFUSE("%s cannot be both the trace and the input", path);
    if (options->checkpoint && paths_clash(path, options->checkpoint, STDOUT_FILENO))
        return REFUSE("%s cannot be both the trace and the checkpoint", path);
    for (size_t i = 0; i < options->outputs.count; i++)
        if (paths_clash(path, options->outputs.paths[i], STDOUT_FILENO))
            return REFUSE("%s cannot be both the trace and an output", path);
    return NDLIFE_OK;
}

ndlife_status trace_check(const struct options *options) {
    bool has_plot = false;
    for (size_t i = 0; i < options->traces.count; i++) {
        TRY(check_path(options, options->traces.paths[i]));
        has_plot |= path_is_svg(options->traces.paths[i]);
    }
    if (options->measures && !options->traces.count) complain("warning: --measure has no effect without --trace");
    if (options->plot_scale && !has_plot) complain("warning: --plot-scale has no effect without an .svg trace");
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

static ndlife_status refuse_to_resume(const struct trace *trace) {
    return REFUSE("%s is no trace of this run, so it cannot be carried on; remove it to start afresh", trace->path);
}

static void note_row(struct trace *trace, uint64_t generation) {
    if (!trace->has_rows) trace->first = generation;
    trace->last = generation;
    trace->has_rows = true;
}

/* ---- Measuring ---- */

struct row {
    struct sample sample;
    const char *population;
    uint64_t counts[MEASURES]; /* exact, from BIRTHS on */
};

static bool records(const struct trace *trace, enum measure measure) {
    return measure == BOX_POPULATION ? trace->options->box.axes > 0 : trace->options->measures >> measure & 1;
}

static bool has_density(const struct trace *trace, const ndlife_world *world) {
    return records(trace, DENSITY) || ndlife_world_grid(world, NULL) > 0;
}

bool trace_counts_changes(const struct trace *trace) {
    return trace && (records(trace, BIRTHS) || records(trace, DEATHS));
}

static ndlife_status measure(const struct trace *trace, ndlife_world *before, ndlife_world *world, struct row *row) {
    const struct window *box = &trace->options->box;
    double *values = row->sample.values;
    *row = (struct row){.sample.generation = ndlife_world_generation(world)};
    if (before) TRY(ndlife_world_count_changes(before, world, &row->counts[BIRTHS], &row->counts[DEATHS]));
    if (box->axes) TRY(ndlife_world_count(world, box->min, box->max, &row->counts[BOX_POPULATION]));
    for (unsigned i = BIRTHS; i < MEASURES; i++) values[i] = (double)row->counts[i];
    if (!before) values[BIRTHS] = values[DEATHS] = NAN;
    TRY(ndlife_world_population_text(world, &row->population));
    values[POPULATION] = strtod(row->population, NULL);
    return has_density(trace, world) ? measure_density(world, values[POPULATION], &values[DENSITY]) : NDLIFE_OK;
}

/* ---- CSV ---- */

/* With two states, the population says it all. */
static unsigned state_columns(const ndlife_world *world) {
    return ndlife_world_states(world) > 2 ? ndlife_world_states(world) - 1 : 0;
}

static void make_header(struct trace *trace, const ndlife_world *world) {
    unsigned dims = ndlife_world_dims(world);
    char *out = stpcpy(trace->header, "generation,population");
    for (unsigned i = 0; i < 2 * dims; i++) out += sprintf(out, ",%s_%s", i % 2 ? "max" : "min", axis_name(i / 2).text);
    if (has_density(trace, world)) out = stpcpy(out, ",density");
    for (unsigned i = 0; i < state_columns(world); i++) out += sprintf(out, ",state_%u", i + 1);
    for (unsigned i = BIRTHS; i < MEASURES; i++)
        if (records(trace, i)) out += sprintf(out, ",%s", measure_names[i]);
    stpcpy(out, "\n");
}

/* Finds the end of the last whole row that is not past the generation. False if the header is not this run's. */
static bool read_csv(struct trace *trace, FILE *file, uint64_t generation) {
    char line[LINE_BYTES];
    if (fgets(line, sizeof line, file) && strcmp(line, trace->header) != 0) return false;
    struct sample row;
    for (trace->kept_bytes = ftello(file); fgets(line, sizeof line, file); trace->kept_bytes = ftello(file)) {
        if (!sample_parse(line, 1U << POPULATION, &row) || row.generation > generation) break;
        note_row(trace, row.generation);
    }
    return true;
}

static ndlife_status begin_csv(struct trace *trace) {
    if (!path_is_stream(trace->path) && ftruncate(fileno(trace->csv), trace->kept_bytes)) return cannot(trace, "write");
    if (!trace->kept_bytes) fputs(trace->header, trace->csv);
    return NDLIFE_OK;
}

static ndlife_status record_in_csv(struct trace *trace, ndlife_world *world, const struct row *row) {
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
    TRY_LIBRARY(trace->context, ndlife_world_bounds(world, min, max));
    uint64_t states[NDLIFE_MAX_STATES] = {0};
    ndlife_status status = state_columns(world) ? ndlife_world_count_states(world, NULL, NULL, states) : NDLIFE_OK;
    if (status != NDLIFE_OUT_OF_RANGE) TRY_LIBRARY(trace->context, status);
    fprintf(trace->csv, "%" PRIu64 ",%s", row->sample.generation, row->population);
    for (unsigned axis = 0; axis < ndlife_world_dims(world); axis++)
        fprintf(trace->csv, min[axis] > max[axis] ? ",," : ",%" PRId64 ",%" PRId64, min[axis], max[axis]);
    if (has_density(trace, world)) fprintf(trace->csv, ",%.15g", row->sample.values[DENSITY]);
    for (unsigned i = 0; i < state_columns(world); i++)
        fprintf(trace->csv, states[i] == UINT64_MAX ? "," : ",%" PRIu64, states[i]);
    for (unsigned i = BIRTHS; i < MEASURES; i++)
        if (records(trace, i)) fprintf(trace->csv, isnan(row->sample.values[i]) ? "," : ",%" PRIu64, row->counts[i]);
    fputc('\n', trace->csv);
    return fflush(trace->csv) ? cannot(trace, "write") : NDLIFE_OK;
}

/* ---- Plots ---- */

static bool read_plot(struct trace *trace, FILE *file, uint64_t generation) {
    if (!population_plot_read(&trace->plot, file, generation)) return false;
    for (size_t i = 0; i < trace->plot.count; i++) note_row(trace, trace->plot.samples[i].generation);
    return true;
}

static void close_plot_file(struct trace *trace) {
    if (trace->plot_file >= 0) close(trace->plot_file);
    trace->plot_file = -1;
}

/* Signals are held so that an interrupted run keeps its plot, except for a pipe, where the write may block. */
static ndlife_status draw(struct trace *trace) {
    trace->drawn_at = clock_seconds();
    trace->needs_drawing = false;
    close_plot_file(trace);
    if (!path_is_stream(trace->path)) signals_hold();
    ndlife_status status = population_plot_save(&trace->plot, trace->context, trace->path);
    signals_release();
    return status;
}

static ndlife_status record_in_plot(struct trace *trace, struct sample sample) {
    population_plot_add(&trace->plot, sample);
    trace->needs_drawing = true;
    if (clock_seconds() - trace->drawn_at < REDRAW_SECONDS)
        return trace->plot_file < 0 || population_plot_append(&trace->plot, trace->plot_file) ? NDLIFE_OK
                                                                                              : cannot(trace, "write");
    TRY(draw(trace));
    if (!trace->can_be_resumed || path_is_stream(trace->path)) return NDLIFE_OK;
    trace->plot_file = open(trace->path, O_WRONLY | O_CLOEXEC);
    return trace->plot_file >= 0 ? NDLIFE_OK : cannot(trace, "write");
}

/* ---- Both kinds ---- */

static ndlife_status read_earlier_rows(struct trace *trace, uint64_t generation) {
    if (path_is_stream(trace->path) || access(trace->path, F_OK)) return NDLIFE_OK;
    FILE *file = fopen(trace->path, "r");
    if (!file) return cannot(trace, "read");
    bool is_trace = (trace->is_plot ? read_plot : read_csv)(trace, file, generation);
    ndlife_status status = ferror(file) ? cannot(trace, "read") : is_trace ? NDLIFE_OK : refuse_to_resume(trace);
    fclose(file);
    return status;
}

/* Changes no existing file, since a later trace may yet be refused. */
static ndlife_status open_one(struct trace *trace, const struct options *options, ndlife_world *world,
                              bool is_resumed) {
    trace->is_plot = path_is_svg(trace->path);
    trace->can_be_resumed = options->checkpoint;
    trace->drawn_at = trace->can_be_resumed ? -INFINITY : clock_seconds(); /* appending needs a drawn file */
    make_header(trace, world);
    population_plot_begin(&trace->plot, options, world);
    if (is_resumed) TRY(read_earlier_rows(trace, ndlife_world_generation(world)));
    if (trace->is_plot) return explain(trace->context, ndlife_write_file(trace->context, trace->path, NULL, 0));
    trace->csv = path_is_standard_output(trace->path) ? stdout : fopen(trace->path, "ae");
    return trace->csv ? NDLIFE_OK : cannot(trace, "write");
}

static ndlife_status record_one(struct trace *trace, ndlife_world *world, const struct row *row) {
    note_row(trace, row->sample.generation);
    return trace->is_plot ? record_in_plot(trace, row->sample) : record_in_csv(trace, world, row);
}

ndlife_status trace_open(ndlife_context *context, const struct options *options, ndlife_world *world, bool is_resumed,
                         struct trace **opened) {
    struct trace **end = opened;
    for (size_t i = 0; i < options->traces.count; i++, end = &(*end)->next) {
        struct trace *trace = *end = calloc(1, sizeof *trace);
        if (!trace) return out_of_memory();
        trace->context = context;
        trace->options = options;
        trace->path = options->traces.paths[i];
        trace->plot_file = -1;
        TRY(open_one(trace, options, world, is_resumed));
    }
    for (struct trace *trace = *opened; trace; trace = trace->next) {
        if (trace->csv) TRY(begin_csv(trace));
        trace->needs_drawing = trace->is_plot && trace->has_rows;
        if (trace->has_rows) continue;
        struct row row;
        TRY_LIBRARY(context, measure(trace, NULL, world, &row));
        TRY(record_one(trace, world, &row));
    }
    return NDLIFE_OK;
}

uint64_t trace_first_generation(const struct trace *trace, uint64_t at_most) {
    uint64_t first = at_most;
    for (; trace; trace = trace->next) first = MIN(first, trace->first);
    return first;
}

ndlife_status trace_record(struct trace *trace, ndlife_world *before, ndlife_world *world) {
    struct row row = {0};
    for (; trace; trace = trace->next) {
        if (trace->last == ndlife_world_generation(world)) continue;
        if (!row.population) TRY_LIBRARY(trace->context, measure(trace, before, world, &row));
        TRY(record_one(trace, world, &row));
    }
    return NDLIFE_OK;
}

ndlife_status trace_close(struct trace *trace) {
    ndlife_status first_failure = NDLIFE_OK;
    for (struct trace *next; trace; trace = next) {
        ndlife_status status = trace->needs_drawing ? draw(trace) : NDLIFE_OK;
        if (!first_failure) first_failure = status;
        /* Closing cannot lose a row, since each was flushed and checked. */
        close_plot_file(trace);
        if (trace->csv && trace->csv != stdout) fclose(trace->csv);
        next = trace->next;
        free(trace);
    }
    return first_failure;
}
