/* A bench as a chart: bars for the engines on each workload, or for --sweep one line for each engine. */
#include "apps/bench/bench.h"

#include "apps/cli/charts/svg.h"
#include "apps/cli/options/paths.h"
#include "apps/cli/terminal/console.h"

#include <math.h>
#include <string.h>

#define RATE_TITLE "live cells stepped a second (log scale; more is faster)"

static bool has_rate(const struct bench *bench, size_t workload, size_t candidate) {
    return result_of(bench, workload, candidate)->status == FINISHED && rate_of(bench, workload, candidate) > 0;
}

static ndlife_status begin(struct svg *svg, const struct bench *bench, int height, const char *title) {
    char hardware[3 * NAME_BYTES];
    const struct platform *platform = &bench->platform;
    size_t used = (size_t)snprintf(hardware, sizeof hardware, "ndlife %s on %s, %u threads", ndlife_version(),
                                   platform->host.cpu, platform->host.threads);
    for (size_t i = 0; i < platform->device_count && used < sizeof hardware; i++) {
        const ndlife_device_info *device = &platform->devices[i].info;
        used += (size_t)snprintf(hardware + used, sizeof hardware - used, "; %s %u: %s", device->type, device->index,
                                 device->name);
    }
    return svg_begin(svg, height, title, hardware);
}

/* ---- Bars ---- */

enum { BAR_PITCH = 18, BAR_HEIGHT = 13, GROUP_HEADING = 30, BARS_LEFT = 150, VALUE_WIDTH = 120, BELOW_BARS = 60 };

static void draw_bar(struct svg *svg, const struct bench *bench, const struct axis *axis, size_t workload,
                     size_t candidate, double baseline) {
    const struct result *result = result_of(bench, workload, candidate);
    svg_text(svg, BARS_LEFT - 8, baseline, "text-anchor=\"end\"", candidate_label(&bench->candidates[candidate]).text);
    if (!has_rate(bench, workload, candidate)) {
        svg_text(svg, BARS_LEFT + 6, baseline, "fill=\"#777\" font-style=\"italic\"",
                 result->status == FINISHED ? "no live cells" : status_name(result->status));
        return;
    }
    double rate = rate_of(bench, workload, candidate), end = axis_place(axis, rate);
    fprintf(svg->out, "<rect x=\"%d\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", BARS_LEFT,
            baseline + 2 - BAR_HEIGHT, end - BARS_LEFT, BAR_HEIGHT, svg_series_colour(candidate));
    struct label value = {""};
    label_add(&value, "%s/s, in %s", label_of_amount(rate).text, label_of_duration(result->median).text);
    svg_text(svg, end + 6, baseline, "font-size=\"11\"", value.text);
}

static ndlife_status draw_bars(struct svg *svg, const struct bench *bench) {
    struct plot rates = {.x = {.title = RATE_TITLE, .is_logarithmic = true}};
    for (size_t workload = 0; workload < bench->workload_count; workload++)
        for (size_t candidate = 0; candidate < bench->candidate_count; candidate++)
            if (has_rate(bench, workload, candidate))
                plot_cover(&rates, (struct point){rate_of(bench, workload, candidate), 0});
    struct axis *axis = &rates.x;
    if (!rates.has_points) axis->low = axis->high = 2;
    axis->low /= 2; /* so that the shortest bar shows */
    axis->from = BARS_LEFT;
    axis->to = SVG_WIDTH - VALUE_WIDTH;
    axis_round(axis);

    int y = SVG_HEADING_HEIGHT - 12;
    int bottom = y + 10 + (int)(bench->workload_count * (GROUP_HEADING + bench->candidate_count * BAR_PITCH));
    TRY(begin(svg, bench, bottom + BELOW_BARS, "Engines side by side"));
    svg_x_axis(svg, axis, bottom, SVG_HEADING_HEIGHT);
    for (size_t workload = 0; workload < bench->workload_count; workload++) {
        svg_text(svg, SVG_MARGIN, y += GROUP_HEADING, "font-weight=\"bold\"",
                 workload_title(&bench->workloads[workload]).text);
        for (size_t candidate = 0; candidate < bench->candidate_count; candidate++)
            draw_bar(svg, bench, axis, workload, candidate, y += BAR_PITCH);
    }
    return NDLIFE_OK;
}

/* ---- The sweep ---- */

static size_t sweep_points(const struct bench *bench, size_t candidate, struct point *points) {
    size_t count = 0;
    for (size_t workload = 0; workload < bench->workload_count; workload++)
        if (has_rate(bench, workload, candidate))
            points[count++] = (struct point){(double)bench->workloads[workload].first_population,
                                             rate_of(bench, workload, candidate)};
    return count;
}

static ndlife_status draw_sweep(struct svg *svg, const struct bench *bench) {
    enum { LEGEND_WIDTH = 130, LEGEND_PITCH = 20 };
    struct plot plot = {.x = {.title = "live cells at the start (log scale)", .is_logarithmic = true},
                        .y = {.title = "live cells stepped a second (log scale)", .is_logarithmic = true}};
    struct point points[MOST_WORKLOADS];
    for (size_t candidate = 0; candidate < bench->candidate_count; candidate++)
        for (size_t i = sweep_points(bench, candidate, points); i--;) plot_cover(&plot, points[i]);

    struct workload soups = bench->workloads[0];
    COPY_TEXT(soups.name, "Soups of growing size");
    TRY(begin(svg, bench, PLOT_HEIGHT, workload_title(&soups).text));
    svg_plot_axes(svg, &plot, LEGEND_WIDTH);
    for (size_t candidate = 0; candidate < bench->candidate_count; candidate++) {
        svg_plot_line(svg, &plot, points, sweep_points(bench, candidate, points), candidate);
        double x = plot.x.to + 24, y = plot.y.to + 10 + (double)candidate * LEGEND_PITCH;
        fprintf(svg->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"5\" fill=\"%s\"/>\n", x, y - 4,
                svg_series_colour(candidate));
        svg_text(svg, x + 12, y, "", candidate_label(&bench->candidates[candidate]).text);
    }
    return NDLIFE_OK;
}

ndlife_status check_charts(ndlife_context *context, const struct path_list *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        if (!path_is_svg(paths->paths[i]))
            return REFUSE("%s: bench -o draws a chart, whose name ends in .svg; --csv and --json print the figures",
                          paths->paths[i]);
        TRY_LIBRARY(context, ndlife_write_file(context, paths->paths[i], NULL, 0));
    }
    return NDLIFE_OK;
}

ndlife_status save_charts(const struct bench *bench, ndlife_context *context) {
    const struct path_list *paths = &bench->options->outputs;
    for (size_t i = 0; i < paths->count; i++) {
        struct svg svg;
        TRY(bench->options->sweep ? draw_sweep(&svg, bench) : draw_bars(&svg, bench));
        TRY(svg_save(&svg, context, paths->paths[i]));
    }
    return NDLIFE_OK;
}
