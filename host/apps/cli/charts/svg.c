#include "apps/cli/charts/svg.h"

#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/printable.h"
#include "util/label.h"
#include "util/macros.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GRID_COLOUR "#e2e2e2"
#define AXIS_COLOUR "#555"

enum { TICKS = 6 };

static void print_escaped(FILE *out, const char *text) {
    for (struct character next; *text; text += next.bytes) {
        next = character_at(text);
        if (!next.is_printable)
            fputc('?', out);
        else if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, next.bytes, out);
    }
}

void svg_text(struct svg *svg, double x, double y, const char *attributes, const char *text) {
    fprintf(svg->out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    print_escaped(svg->out, text);
    fputs("</text>\n", svg->out);
}

void svg_line(struct svg *svg, double x1, double y1, double x2, double y2, const char *colour) {
    fprintf(svg->out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", x1, y1, x2, y2, colour);
}

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
const char *svg_series_colour(size_t series) {
    static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#000000"};
    return colours[series % COUNT_OF(colours)];
}

ndlife_status svg_begin(struct svg *svg, int height, const char *title, const char *subtitle) {
    svg->out = open_memstream(&svg->bytes, &svg->size);
    if (!svg->out) return out_of_memory();
    fprintf(svg->out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#222\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            SVG_WIDTH, height, SVG_WIDTH, height);
    svg_text(svg, SVG_MARGIN, 30, "font-size=\"16\" font-weight=\"bold\"", title);
    svg_text(svg, SVG_MARGIN, 50, "fill=\"" AXIS_COLOUR "\"", subtitle);
    return NDLIFE_OK;
}

ndlife_status svg_save(struct svg *svg, ndlife_context *context, const char *path) {
    fputs(SVG_END, svg->out);
    bool failed = ferror(svg->out);
    failed |= fclose(svg->out) != 0;
    ndlife_status status =
        failed ? out_of_memory() : explain(context, ndlife_write_file(context, path, svg->bytes, svg->size));
    free(svg->bytes);
    return status;
}

static double on_scale(const struct axis *axis, double value) {
    return axis->is_logarithmic ? log10(value) : value;
}

static double off_scale(const struct axis *axis, double value) {
    return axis->is_logarithmic ? pow(10, value) : value;
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least) {
    double step = pow(10, floor(log10(least)));
    return least <= step ? step : least <= 2 * step ? 2 * step : least <= 5 * step ? 5 * step : 10 * step;
}

void axis_round(struct axis *axis) {
    double low = on_scale(axis, axis->low), high = on_scale(axis, axis->high);
    int ticks = axis->origin >= 1000000000000 ? TICKS / 2 : axis->is_logarithmic ? 2 * TICKS : TICKS;
    bool is_whole = axis->is_logarithmic || !axis->has_fractions || high <= low;
    axis->step = round_step(fmax((high - low) / ticks, is_whole ? 1 : 0));
    /* Ticks fall on round numbers, wherever the origin is. */
    double phase = axis->origin ? (double)(axis->origin % (uint64_t)axis->step) : 0;
    low = floor((low + phase) / axis->step) * axis->step - phase;
    high = ceil((high + phase) / axis->step) * axis->step - phase;
    axis->low = off_scale(axis, low);
    axis->high = off_scale(axis, fmax(high, low + axis->step));
}

double axis_place(const struct axis *axis, double value) {
    double low = on_scale(axis, axis->low), high = on_scale(axis, axis->high);
    return axis->from + (axis->to - axis->from) * (on_scale(axis, value) - low) / (high - low);
}

static long count_ticks(const struct axis *axis) {
    return 1 + lround((on_scale(axis, axis->high) - on_scale(axis, axis->low)) / axis->step);
}

static double tick_value(const struct axis *axis, long tick) {
    return off_scale(axis, on_scale(axis, axis->low) + (double)tick * axis->step);
}

static struct label tick_label(const struct axis *axis, double value) {
    if (!axis->origin && (axis->is_logarithmic || axis->has_fractions || axis->high >= 1e6))
        return label_of_amount(value);
    struct label label = {""};
    label_add(&label, "%.0Lf", (long double)axis->origin + value);
    return label;
}

void svg_x_axis(struct svg *svg, const struct axis *axis, double bottom, double top) {
    for (long tick = 0; tick < count_ticks(axis); tick++) {
        double value = tick_value(axis, tick), x = axis_place(axis, value);
        svg_line(svg, x, bottom, x, top, GRID_COLOUR);
        svg_line(svg, x, bottom, x, bottom + 5, AXIS_COLOUR);
        struct label label = tick_label(axis, value);
        bool would_be_cut = x + (double)strlen(label.text) * SVG_LETTER_WIDTH / 2 > SVG_WIDTH;
        svg_text(svg, x, bottom + 19, would_be_cut ? "text-anchor=\"end\"" : "text-anchor=\"middle\"", label.text);
    }
    svg_line(svg, axis->from, bottom, axis->to, bottom, AXIS_COLOUR);
    svg_text(svg, (axis->from + axis->to) / 2, bottom + 40, "text-anchor=\"middle\" font-size=\"13\"", axis->title);
}

void svg_y_axis(struct svg *svg, const struct axis *axis, double left, double right) {
    for (long tick = 0; tick < count_ticks(axis); tick++) {
        double value = tick_value(axis, tick), y = axis_place(axis, value);
        if (tick) svg_line(svg, left, y, right, y, GRID_COLOUR);
        svg_line(svg, left - 5, y, left, y, AXIS_COLOUR);
        svg_text(svg, left - 9, y + 4, "text-anchor=\"end\"", tick_label(axis, value).text);
    }
    svg_line(svg, left, axis->from, left, axis->to, AXIS_COLOUR);
    svg_text(svg, -(axis->from + axis->to) / 2, SVG_MARGIN + 6,
             "transform=\"rotate(-90)\" text-anchor=\"middle\" font-size=\"13\"", axis->title);
}

static void axis_cover(struct axis *axis, double value, bool is_first) {
    axis->low = is_first ? value : fmin(axis->low, value);
    axis->high = is_first ? value : fmax(axis->high, value);
}

void plot_cover(struct plot *plot, struct point point) {
    axis_cover(&plot->x, point.x, !plot->has_points);
    axis_cover(&plot->y, point.y, !plot->has_points);
    plot->has_points = true;
}

void svg_plot_axes(struct svg *svg, struct plot *plot, int legend_width) {
    enum { LEFT = 96, BELOW = 60 };
    if (!plot->has_points) plot_cover(plot, (struct point){1, 1});
    if (!plot->y.is_logarithmic) plot->y.low = 0;
    plot->x.from = LEFT;
    plot->x.to = SVG_WIDTH - 1.5 * SVG_MARGIN - legend_width;
    plot->y.from = PLOT_HEIGHT - BELOW;
    plot->y.to = SVG_HEADING_HEIGHT;
    axis_round(&plot->x);
    axis_round(&plot->y);
    svg_x_axis(svg, &plot->x, plot->y.from, plot->y.to);
    svg_y_axis(svg, &plot->y, plot->x.from, plot->x.to);
}

void svg_plot_line(struct svg *svg, const struct plot *plot, const struct point *points, size_t count, size_t series) {
    enum { MOST_MARKED = 40 };
    const char *colour = svg_series_colour(series);
    fprintf(svg->out, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"1.5\" stroke-linejoin=\"round\" points=\"",
            colour);
    for (size_t i = 0; i < count; i++)
        fprintf(svg->out, "%s%.1f,%.1f", i ? " " : "", axis_place(&plot->x, points[i].x),
                axis_place(&plot->y, points[i].y));
    fputs("\"/>\n", svg->out);
    for (size_t i = 0; i < count && count <= MOST_MARKED; i++)
        fprintf(svg->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>\n", axis_place(&plot->x, points[i].x),
                axis_place(&plot->y, points[i].y), colour);
}
