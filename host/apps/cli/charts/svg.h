/* An SVG document made in memory, and the axes of charts. */
#ifndef NDLIFE_APPS_CLI_CHARTS_SVG_H
#define NDLIFE_APPS_CLI_CHARTS_SVG_H

#include <ndlife.h>
#include <stdio.h>

enum { SVG_WIDTH = 760, SVG_MARGIN = 24, SVG_HEADING_HEIGHT = 72, SVG_LETTER_WIDTH = 7 };

#define SVG_END "</svg>\n" /* the last line of a saved document */

struct svg {
    FILE *out;
    char *bytes;
    size_t size;
};

/* svg_save frees the document, and replaces the file atomically. */
ndlife_status svg_begin(struct svg *svg, int height, const char *title, const char *subtitle);
ndlife_status svg_save(struct svg *svg, ndlife_context *context, const char *path);

/* The text is escaped, so it may hold any bytes. */
void svg_text(struct svg *svg, double x, double y, const char *attributes, const char *text);
void svg_line(struct svg *svg, double x1, double y1, double x2, double y2, const char *colour);
const char *svg_series_colour(size_t series);

struct axis {
    const char *title;
    bool is_logarithmic;
    bool has_fractions; /* so its ticks may be less than 1 apart */
    uint64_t origin;    /* values are offsets from this, since a double cannot hold every 64-bit generation */
    double low, high;   /* the values to cover; axis_round widens them to ticks */
    double step;        /* between ticks, in decades if logarithmic */
    double from, to;    /* pixels */
};

void axis_round(struct axis *axis);
double axis_place(const struct axis *axis, double value);
/* Each draws the title, the labels and grid lines between the two given pixel positions. */
void svg_x_axis(struct svg *svg, const struct axis *axis, double bottom, double top);
void svg_y_axis(struct svg *svg, const struct axis *axis, double left, double right);

struct point {
    double x, y;
};

/* A chart of lines. Initialise the title and is_logarithmic of each axis, and zero the rest. */
enum { PLOT_HEIGHT = 440 };
struct plot {
    struct axis x, y;
    bool has_points;
};

/* First cover every point, then draw the axes, with space on the right for a legend, and then the lines. */
void plot_cover(struct plot *plot, struct point point);
void svg_plot_axes(struct svg *svg, struct plot *plot, int legend_width);
void svg_plot_line(struct svg *svg, const struct plot *plot, const struct point *points, size_t count, size_t series);

#endif
