#include "apps/cli/records/population_plot.h"

#include "apps/cli/charts/svg.h"
#include "apps/cli/options/paths.h"
#include "apps/cli/terminal/console.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DATA_HEADER "generation,population\n"
#define DATA_ROW "%" PRIu64 ",%.17g\n"
#define DATA_END "</metadata>\n"
#define FILE_END DATA_END SVG_END

bool sample_parse(const char *line, struct sample *sample) {
    char *rest;
    sample->generation = strtoull(line, &rest, 10);
    if (!isdigit((unsigned char)*line) || *rest != ',') return false;
    sample->population = strtod(rest + 1, NULL);
    return strchr(rest, '\n');
}

void population_plot_name(struct population_plot *plot, const char *name, const ndlife_world *world) {
    snprintf(plot->title, sizeof plot->title, "Population of %.64s",
             !strcmp(name, "-") ? "standard input" : path_name(name));
    snprintf(plot->subtitle, sizeof plot->subtitle, "%.96s in %uD", ndlife_world_rule_with_ranges(world),
             ndlife_world_dims(world));
}

/* Splits the generations into buckets narrower than a pixel, and keeps the lowest and highest sample of each, so that
 * no peak is lost. The first and last samples always stay. */
static void thin_out(struct population_plot *plot) {
    enum { BUCKETS = MOST_SAMPLES / 4 };
    struct sample *samples = plot->samples;
    size_t last = plot->count - 1, kept = 1;
    uint64_t width = (samples[last].generation - samples[0].generation) / BUCKETS + 1;
    for (size_t begin = 1, end = 1; begin < last; begin = end) {
        size_t low = begin, high = begin;
        for (; end < last && samples[end].generation / width == samples[begin].generation / width; end++) {
            if (samples[end].population < samples[low].population) low = end;
            if (samples[end].population > samples[high].population) high = end;
        }
        samples[kept++] = samples[low < high ? low : high];
        if (low != high) samples[kept++] = samples[low < high ? high : low];
    }
    samples[kept++] = samples[last];
    plot->count = kept;
}

void population_plot_add(struct population_plot *plot, struct sample sample) {
    if (plot->count == MOST_SAMPLES) thin_out(plot);
    plot->samples[plot->count++] = sample;
}

/* On a linear scale, growth by many orders of magnitude looks flat until near the end. */
static bool spans_many_orders(const struct plot *axes) {
    return axes->y.low >= 1 && axes->y.high >= 1e5 * axes->y.low;
}

ndlife_status population_plot_save(const struct population_plot *plot, ndlife_context *context, const char *path) {
    struct plot axes = {.x = {.title = "generation", .origin = plot->samples[0].generation}, .y.title = "live cells"};
    struct point points[MOST_SAMPLES];
    for (size_t i = 0; i < plot->count; i++) {
        points[i] = (struct point){(double)(plot->samples[i].generation - axes.x.origin), plot->samples[i].population};
        plot_cover(&axes, points[i]);
    }
    axes.y.is_logarithmic = spans_many_orders(&axes);
    if (axes.y.is_logarithmic) axes.y.title = "live cells (log scale)";

    struct svg svg;
    TRY(svg_begin(&svg, PLOT_HEIGHT, plot->title, plot->subtitle));
    svg_plot_axes(&svg, &axes, 0);
    svg_plot_line(&svg, &axes, points, plot->count, 0);
    fputs("<metadata>\n" DATA_HEADER, svg.out);
    for (size_t i = 0; i < plot->count; i++)
        fprintf(svg.out, DATA_ROW, plot->samples[i].generation, plot->samples[i].population);
    fputs(DATA_END, svg.out);
    return svg_save(&svg, context, path);
}

/* One write puts the row and the closing tags over the old closing tags, so that a kill leaves well-formed XML. */
bool population_plot_append(int file, struct sample sample) {
    char text[96];
    size_t length = (size_t)snprintf(text, sizeof text, DATA_ROW FILE_END, sample.generation, sample.population);
    off_t at = lseek(file, -(off_t)strlen(FILE_END), SEEK_END);
    if (at < 0) return false;
    for (size_t done = 0; done < length;) {
        ssize_t written = write(file, text + done, length - done);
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
    while (strcmp(line, DATA_HEADER) != 0)
        if (!fgets(line, sizeof line, file)) return !*line;
    for (struct sample sample; fgets(line, sizeof line, file);) {
        if (!strcmp(line, DATA_END) || !strcmp(line, SVG_END)) continue;
        if (!sample_parse(without_comment_opening(line), &sample) || sample.generation > last_generation) break;
        population_plot_add(plot, sample);
    }
    return true;
}
