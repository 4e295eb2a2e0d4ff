#include "apps/cli/records/population_plot.h"

#include "apps/cli/charts/svg.h"
#include "apps/cli/options/paths.h"
#include "apps/cli/terminal/console.h"

#include <inttypes.h>
#include <string.h>

void population_plot_name(struct population_plot *plot, const char *name, const ndlife_world *world) {
    snprintf(plot->title, sizeof plot->title, "Population of %.64s",
             !strcmp(name, "-") ? "standard input" : path_name(name));
    snprintf(plot->subtitle, sizeof plot->subtitle, "%.96s in %uD", ndlife_world_rule(world), ndlife_world_dims(world));
}

/* Keeps the ends, and the lowest and highest of each stretch of under a pixel, so that no peak is lost. */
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

void population_plot_add(struct population_plot *plot, uint64_t generation, double population) {
    if (plot->count == MOST_SAMPLES) thin_out(plot);
    plot->samples[plot->count++] = (struct sample){generation, population};
}

/* On a linear scale, growth by many orders shows only its end. */
static bool spans_many_orders(const struct plot *axes) {
    return axes->y.low >= 1 && axes->y.high >= 1e5 * axes->y.low;
}

ndlife_status population_plot_save(const struct population_plot *plot, const char *header, ndlife_context *context,
                                   const char *path) {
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
    fprintf(svg.out, "<metadata>\n%s", header);
    for (size_t i = 0; i < plot->count; i++)
        fprintf(svg.out, "%" PRIu64 ",%.17g\n", plot->samples[i].generation, plot->samples[i].population);
    fputs("</metadata>\n", svg.out);
    return svg_save(&svg, context, path);
}
