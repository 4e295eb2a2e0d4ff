#include "apps/cli/records/population_plot.h"

#include "apps/cli/charts/svg.h"
#include "apps/cli/options/paths.h"
#include "apps/cli/terminal/console.h"
#include "util/label.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DATA_END "</metadata>\n"
#define FILE_END DATA_END SVG_END

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#define FOR_EACH_MEASURE(name, set)                                                                                    \
    for (unsigned name = 0; name < MEASURES; name++)                                                                   \
        if ((set) >> name & 1)
/* NOLINTEND(bugprone-macro-parentheses) */

static const char *const words[MEASURES] = {"population", "density", "births", "deaths", "cells in the box"};

/* ---- Samples ---- */

bool sample_parse(const char *line, unsigned measures, struct sample *sample) {
    char *rest;
    *sample = (struct sample){.generation = strtoull(line, &rest, 10)};
    FOR_EACH_MEASURE(measure, measures) {
        if (*rest != ',') return false;
        sample->values[measure] = strtod(rest + 1, &rest);
    }
    return isdigit((unsigned char)*line) && strchr(rest, '\n');
}

static struct label data_header(const struct population_plot *plot) {
    struct label line = {"generation"};
    FOR_EACH_MEASURE(measure, plot->measures) label_add(&line, ",%s", measure_names[measure]);
    label_add(&line, "\n");
    return line;
}

static struct label data_row(const struct population_plot *plot, const struct sample *sample) {
    struct label line = {""};
    label_add(&line, "%" PRIu64, sample->generation);
    FOR_EACH_MEASURE(measure, plot->measures) label_add(&line, ",%.17g", sample->values[measure]);
    label_add(&line, "\n");
    return line;
}

void population_plot_begin(struct population_plot *plot, const struct options *options, const ndlife_world *world) {
    plot->measures =
        (options->measures ? options->measures : 1U << POPULATION) | (options->box.axes ? 1U << BOX_POPULATION : 0);
    plot->scale = options->plot_scale;
    const char *name = options->operand_count ? options->operands[0]
                       : options->soup.axes   ? "a soup"
                                              : "placed patterns";
    snprintf(plot->title, sizeof plot->title, "%s of %.64s", plot->measures == 1U << DENSITY ? "Density" : "Population",
             !strcmp(name, "-") ? "standard input" : path_name(name));
    snprintf(plot->subtitle, sizeof plot->subtitle, "%.96s in %uD", ndlife_world_rule_with_ranges(world),
             ndlife_world_dims(world));
}

/* The buckets are equally wide as they are drawn. */
static uint64_t bucket_of(const struct population_plot *plot, uint64_t first, uint64_t last, uint64_t generation) {
    uint64_t buckets = MOST_SAMPLES / 4 / (unsigned)__builtin_popcount(plot->measures);
    if (plot->scale != SCALE_LOG_LOG) return generation / ((last - first) / buckets + 1);
    double start = fmax((double)first, 1);
    return (uint64_t)((double)buckets * log1p((double)(generation - MAX(first, 1)) / start) /
                      log1p((double)(last - first) / start));
}

/* Splits the generations into narrow buckets, and keeps the lowest and highest sample of each measure in each, so that
 * no peak is lost. The first and last samples always stay. */
static void thin_out(struct population_plot *plot) {
    struct sample *samples = plot->samples;
    size_t last = plot->count - 1, kept = 1;
    uint64_t from = samples[0].generation, to = samples[last].generation;
    bool is_extreme[MOST_SAMPLES] = {false};
    for (size_t begin = 1, end = 1; begin < last; begin = end) {
        uint64_t bucket = bucket_of(plot, from, to, samples[begin].generation);
        while (end < last && bucket_of(plot, from, to, samples[end].generation) == bucket) end++;
        FOR_EACH_MEASURE(measure, plot->measures) {
            size_t low = begin, high = begin;
            for (size_t i = begin; i < end; i++) {
                if (samples[i].values[measure] < samples[low].values[measure]) low = i;
                if (samples[i].values[measure] > samples[high].values[measure]) high = i;
            }
            is_extreme[low] = is_extreme[high] = true;
        }
    }
    for (size_t i = 1; i <= last; i++)
        if (is_extreme[i] || i == last) samples[kept++] = samples[i];
    plot->count = kept;
}

void population_plot_add(struct population_plot *plot, struct sample sample) {
    if (plot->count == MOST_SAMPLES) thin_out(plot);
    plot->samples[plot->count++] = sample;
}

/* ---- Drawing ---- */

/* Leaves out what is not known, and 0 on a logarithmic axis. */
static size_t points_of(const struct population_plot *plot, unsigned measure, const struct plot *axes,
                        struct point *points) {
    size_t count = 0;
    for (const struct sample *sample = plot->samples; sample < plot->samples + plot->count; sample++) {
        struct point point = {(double)(sample->generation - axes->x.origin), sample->values[measure]};
        bool is_off_scale = (axes->x.is_logarithmic && point.x <= 0) || (axes->y.is_logarithmic && point.y <= 0);
        if (isfinite(point.y) && !is_off_scale) points[count++] = point;
    }
    return count;
}

/* On a linear scale, growth by many orders of magnitude looks flat until near the end. */
static bool spans_many_orders(const struct plot *axes) {
    return axes->y.low > 0 && axes->y.high >= 1e5 * axes->y.low;
}

static void draw_panel(struct svg *svg, const struct population_plot *plot, unsigned measures) {
    enum { LEGEND_WIDTH = 124, LEGEND_LINE = 20 };
    bool is_log_log = plot->scale == SCALE_LOG_LOG, has_legend = measures & (measures - 1);
    struct plot axes = {.x = {.title = is_log_log ? "generation (log scale)" : "generation",
                              .is_logarithmic = is_log_log,
                              .origin = is_log_log ? 0 : plot->samples[0].generation},
                        .y = {.is_logarithmic = plot->scale >= SCALE_LOG, .has_fractions = measures == 1U << DENSITY}};
    struct point points[MOST_SAMPLES];
    FOR_EACH_MEASURE(measure, measures)
    for (size_t count = points_of(plot, measure, &axes, points), i = 0; i < count; i++) plot_cover(&axes, points[i]);
    if (plot->scale == SCALE_AUTO) axes.y.is_logarithmic = spans_many_orders(&axes);
    struct label title = {""};
    label_add(&title, "%s%s",
              has_legend                     ? "cells"
              : measures == 1U << POPULATION ? "live cells"
                                             : words[__builtin_ctz(measures)],
              axes.y.is_logarithmic ? " (log scale)" : "");
    axes.y.title = title.text;
    /* Both panels leave room for a legend if one needs it, so that their generations line up. */
    svg_plot_axes(svg, &axes, __builtin_popcount(plot->measures & ~(1U << DENSITY)) > 1 ? LEGEND_WIDTH : 0);
    size_t series = 0;
    FOR_EACH_MEASURE(measure, measures) {
        svg_plot_line(svg, &axes, points, points_of(plot, measure, &axes, points), series);
        double x = axes.x.to + LEGEND_LINE / 2.0, y = axes.y.to + LEGEND_LINE * ((double)series + 0.5);
        if (has_legend) svg_line(svg, x, y, x + LEGEND_LINE, y, svg_series_colour(series));
        if (has_legend) svg_text(svg, x + LEGEND_LINE + 6, y + 4, "text-anchor=\"start\"", words[measure]);
        series++;
    }
}

/* Density is not a count, so beside counts it gets a panel of its own. */
ndlife_status population_plot_save(const struct population_plot *plot, ndlife_context *context, const char *path) {
    enum { PANEL_HEIGHT = PLOT_HEIGHT - SVG_HEADING_HEIGHT + 12 };
    unsigned density = plot->measures & 1U << DENSITY, counts = plot->measures ^ density;
    struct svg svg;
    TRY(svg_begin(&svg, PLOT_HEIGHT + (density && counts ? PANEL_HEIGHT : 0), plot->title, plot->subtitle));
    draw_panel(&svg, plot, counts ? counts : density);
    if (density && counts) {
        fprintf(svg.out, "<g transform=\"translate(0 %d)\">\n", PANEL_HEIGHT);
        draw_panel(&svg, plot, density);
        fputs("</g>\n", svg.out);
    }
    fprintf(svg.out, "<metadata>\n%s", data_header(plot).text);
    for (size_t i = 0; i < plot->count; i++) fputs(data_row(plot, &plot->samples[i]).text, svg.out);
    fputs(DATA_END, svg.out);
    return svg_save(&svg, context, path);
}

/* ---- Carrying on a saved plot ---- */

/* One write puts the row and the closing tags over the old closing tags, so that a kill leaves well-formed XML. */
bool population_plot_append(const struct population_plot *plot, int file) {
    struct label ending = data_row(plot, &plot->samples[plot->count - 1]);
    label_add(&ending, FILE_END);
    size_t length = strlen(ending.text);
    off_t at = lseek(file, -(off_t)strlen(FILE_END), SEEK_END);
    if (at < 0) return false;
    for (size_t done = 0; done < length;) {
        ssize_t written = write(file, ending.text + done, length - done);
        if (written < 0) {
            int error = errno;
            /* The disk may be full, but the old closing tags fit where they were. */
            (void)!pwrite(file, FILE_END, strlen(FILE_END), at);
            (void)!ftruncate(file, at + (off_t)strlen(FILE_END));
            errno = error;
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

/* Version 0.1.0 kept the rows since the last drawing after the end of the document, each as an XML comment. */
static const char *without_comment_opening(const char *line) {
    return strncmp(line, "<!--", strlen("<!--")) != 0 ? line : line + strlen("<!--");
}

bool population_plot_read(struct population_plot *plot, FILE *file, uint64_t last_generation) {
    char line[256] = "";
    struct label header = data_header(plot);
    while (strcmp(line, header.text) != 0)
        if (!fgets(line, sizeof line, file)) return !*line;
    for (struct sample sample; fgets(line, sizeof line, file);) {
        if (!strcmp(line, DATA_END) || !strcmp(line, SVG_END)) continue;
        if (!sample_parse(without_comment_opening(line), plot->measures, &sample) ||
            sample.generation > last_generation)
            break;
        population_plot_add(plot, sample);
    }
    return true;
}
