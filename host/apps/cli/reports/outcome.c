#include "apps/cli/reports/outcome.h"

#include "apps/cli/reports/report.h"
#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/printable.h"
#include "util/axis.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_printed(const struct options *options, const char *field) {
    return !options->print || !strcmp(options->print, field);
}

static ndlife_status measure_digest(struct outcome *outcome, ndlife_context *context) {
    uint64_t digest;
    ndlife_status status = ndlife_world_digest(outcome->world, &digest);
    if (!status) snprintf(outcome->digest, sizeof outcome->digest, "%016" PRIx64, digest);
    if (status != NDLIFE_OUT_OF_RANGE) return status;
    label_add(&outcome->no_digest, "none: %s", ndlife_message(context));
    return NDLIFE_OK;
}

static ndlife_status query_fields(struct outcome *outcome, ndlife_context *context, const struct options *options) {
    if (is_printed(options, "digest")) TRY(measure_digest(outcome, context));
    if (is_printed(options, "min") || is_printed(options, "max"))
        TRY(ndlife_world_bounds(outcome->world, outcome->min, outcome->max));
    bool has_dying_states = ndlife_world_states(outcome->world) > 2;
    if (is_printed(options, "states") && has_dying_states) {
        ndlife_status status = ndlife_world_count_states(outcome->world, NULL, NULL, outcome->states);
        if (status != NDLIFE_OUT_OF_RANGE) TRY(status);
    }
    if (is_printed(options, "population") || is_printed(options, "states") || is_printed(options, "density"))
        TRY(ndlife_world_population_text(outcome->world, &outcome->population));
    if (is_printed(options, "box_population") && options->box.axes)
        TRY(ndlife_world_count(outcome->world, options->box.min, options->box.max, &outcome->box_population));
    return NDLIFE_OK;
}

ndlife_status outcome_measure(struct outcome *outcome, ndlife_context *context, const struct options *options) {
    TRY_LIBRARY(context, query_fields(outcome, context, options));
    bool has_bins =
        options->bin.axes && (is_printed(options, "density_grid") || is_printed(options, "density_grid_min"));
    return has_bins ? bins_measure(&outcome->bins, context, options, outcome->world) : NDLIFE_OK;
}

static bool is_extinct(const struct outcome *outcome) {
    return outcome->min[0] > outcome->max[0];
}

/* With two states the one count is the population, which may pass 64 bits. */
static void print_states(const struct outcome *outcome, FILE *out) {
    unsigned count = ndlife_world_states(outcome->world) - 1;
    if (count == 1) fputs(outcome->population, out);
    for (unsigned i = 0; count > 1 && i < count; i++)
        fprintf(out, outcome->states[i] == UINT64_MAX ? "%snull" : "%s%" PRIu64, i ? ", " : "", outcome->states[i]);
}

static void report_states_and_density(const struct outcome *outcome, struct report *report) {
    if (report_list(report, "states")) {
        print_states(outcome, report->out);
        report_end_list(report);
    }
    double volume = ndlife_world_grid(outcome->world, NULL);
    if (volume > 0 && outcome->population)
        report_value(report, "density", "%.15g", strtod(outcome->population, NULL) / volume);
    else
        report_text(report, "density", NULL);
}

/* JSON has these fields only with their options, and --print gives null without. */
static void report_optional(const struct outcome *outcome, const struct options *options, struct report *report) {
    if (outcome->stop || options->print) report_text(report, "stopped", ndlife_stop_name(outcome->stop));
    if (options->box.axes)
        report_value(report, "box_population", "%" PRIu64, outcome->box_population);
    else if (options->print)
        report_text(report, "box_population", NULL);
    if (options->bin.axes || options->print) bins_report(&outcome->bins, report);
    if (options->profile || options->print) profile_report(&outcome->profile, report);
}

static void print_report(const struct outcome *outcome, const struct options *options, struct report *report) {
    const ndlife_world *world = outcome->world;
    unsigned dims = ndlife_world_dims(world);
    report_value(report, "dims", "%u", dims);
    report_text(report, "rule", ndlife_world_rule(world));
    report_value(report, "generation", "%" PRIu64, ndlife_world_generation(world));
    report_value(report, "population", "%s", outcome->population);
    report_text(report, "digest", *outcome->digest ? outcome->digest : NULL);
    report_cell(report, "min", is_extinct(outcome) ? NULL : outcome->min, dims);
    report_cell(report, "max", is_extinct(outcome) ? NULL : outcome->max, dims);
    report_text(report, "engine", ndlife_world_engine(world));
    report_text(report, "device", ndlife_world_device(world));
    report_text(report, "device_type", ndlife_world_device_type(world));
    report_value(report, "seconds", "%.9f", outcome->seconds);
    report_value(report, "setup_seconds", "%.9f", outcome->setup_seconds);
    report_states_and_density(outcome, report);
    report_optional(outcome, options, report);
    report_end(report);
}

static void print_duration(FILE *out, double seconds, const char *after) {
    fprintf(out, seconds < 1 ? "%.1f ms %s" : "%.2f s %s", seconds < 1 ? seconds * 1000 : seconds, after);
}

static void print_bounds(const struct outcome *outcome, unsigned dims, FILE *out) {
    fputs("bounds      ", out);
    if (is_extinct(outcome)) fputs("none: no cell is alive", out);
    for (unsigned axis = 0; axis < dims && !is_extinct(outcome); axis++)
        fprintf(out, "%s%s %" PRId64 " to %" PRId64, axis ? ", " : "", axis_name(axis).text, outcome->min[axis],
                outcome->max[axis]);
    fputc('\n', out);
}

static void print_stop(const struct outcome *outcome, const struct options *options, FILE *out) {
    fputs("stopped     ", out);
    if (outcome->stop != NDLIFE_STOP_POPULATION)
        fputs(outcome->stop == NDLIFE_STOP_EXTINCT ? "at extinction\n" : "at the last generation\n", out);
    else if (strtoull(outcome->population, NULL, 10) < options->stop_below.value)
        fprintf(out, "at a population below %" PRIu64 "\n", options->stop_below.value);
    else
        fprintf(out, "at a population above %" PRIu64 "\n", options->stop_above.value);
}

static void print_plain(const struct outcome *outcome, const struct options *options, FILE *out) {
    const ndlife_world *world = outcome->world;
    unsigned dims = ndlife_world_dims(world);
    fprintf(out, "population  %s\n", outcome->population);
    if (ndlife_world_states(world) > 2) {
        fputs("states      ", out);
        print_states(outcome, out);
        fputs(" (live first)\n", out);
    }
    if (options->box.axes) fprintf(out, "in the box  %" PRIu64 "\n", outcome->box_population);
    double volume = ndlife_world_grid(world, NULL);
    if (volume > 0) fprintf(out, "density     %.6g\n", strtod(outcome->population, NULL) / volume);
    fprintf(out, "generation  %" PRIu64 "\n", ndlife_world_generation(world));
    if (outcome->stop) print_stop(outcome, options, out);
    fprintf(out, "rule        %s in %uD", ndlife_world_rule_with_ranges(world), dims);
    if (dims >= 3) fprintf(out, " (%s)", ndlife_world_rule_in_words(world));
    fputc('\n', out);
    print_bounds(outcome, dims, out);
    fprintf(out, "digest      %s\n", *outcome->digest ? outcome->digest : outcome->no_digest.text);
    if (options->bin.axes) bins_print(&outcome->bins, out);
    if (!outcome->generations) return;
    print_line(out, "engine      %s on %s", ndlife_world_engine(world), ndlife_world_device(world));
    fputs("time        ", out);
    print_duration(out, outcome->seconds, "stepping, after ");
    print_duration(out, outcome->setup_seconds, "of set-up\n");
    if (!options->profile) return;
    fputs("profile\n", out);
    profile_print(&outcome->profile, out);
}

ndlife_status outcome_print(const struct outcome *outcome, const struct options *options, FILE *out) {
    if (wants_report(options))
        print_report(outcome, options, &(struct report){.out = out, .only = options->print});
    else
        print_plain(outcome, options, out);
    return check_printed(out);
}
