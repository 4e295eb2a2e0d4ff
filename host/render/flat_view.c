#include "render/flat_view.h"

#include "base/memory.h"
#include "render/colouring.h"
#include "render/marks.h"

#include <math.h>

/* In ems. */
#define TICK 0.35
#define NAME_SPACE 1.7
#define BELOW_PANEL 3.2
#define LEGEND_SPACE 3.3
#define BAR_HEIGHT 3

/* ---- Planning ---- */

static void fit_panel(struct flat_view *view, struct scene *scene, const int viewport[2]) {
    struct scale *scales = view->scales;
    int side = MIN(scene->largest_cell, viewport[1]);
    for (unsigned i = 0; i < 2 && i < scene->shown; i++) {
        scales[i] = scene_scale(scene, i);
        side = MIN(side, viewport[i] / scales[i].bins);
    }
    if (!side || scene->grain > 1) {
        side = scene_marker_side(scene);
        uint64_t step = 1;
        int bins[2];
        for (unsigned i = 0; i < 2; i++) {
            bins[i] = viewport[i] / side;
            if (scene->em > 0) bins[i] -= 2 * (1 + bins[i] / MARGIN_PART);
            if (i < scene->shown) step = MAX(step, scale_step_for(&scales[i], bins[i]));
        }
        scene_bin(scene, scales, step, MIN(bins[0], bins[1]));
        scene_note_bins(scene, scales);
        if (scene->grain > 1 && scene->shown == 2)
            side = MAX(side, MIN(viewport[0] / scales[0].bins, viewport[1] / scales[1].bins));
    }
    int thinnest = scene->em > 0 ? (int)(BAR_HEIGHT * scene->em) : MIN(viewport[0], viewport[1]) / 16;
    if (scene->shown == 1) scales[1] = (struct scale){.axis = scales[0].axis, .bins = 1};
    for (unsigned i = 0; i < 2; i++) {
        bool stretches = i >= scene->shown || scales[i].step < scales[!i].step;
        view->sides[i] = stretches ? MAX(side, thinnest / scales[i].bins) : side;
    }
    view->panel.width = scales[0].bins * view->sides[0];
    view->panel.height = scales[1].bins * view->sides[1];
}

static bool sums_cells(const struct scene *scene) {
    bool sums = scene->is_binned;
    for (unsigned i = scene->shown; i < scene->axis_count; i++)
        sums |= scene->extent.min[scene->axes[i]] < scene->extent.max[scene->axes[i]];
    return sums;
}

/* The labels and the scale depend on each other, so the margins grow until the labels fit. */
void flat_view_plan(struct flat_view *view, struct scene *scene) {
    const struct scene unplanned = *scene;
    double em = scene->em;
    for (int left = 0, right = 0, below = 0;;) {
        *scene = unplanned;
        *view = (struct flat_view){.panel.left = left};
        fit_panel(view, scene, (int[]){scene->viewport.width - left - right, scene->viewport.height - below});
        scene->is_shaded = scene->colouring.kind == BY_DEFAULT && sums_cells(scene);
        scene->width = left + view->panel.width + right;
        scene->height = view->panel.height + below;
        if (em <= 0) return;
        view->ticks[0] = scale_ticks(&view->scales[0], view->panel.width / em, 0);
        if (scene->shown == 2) view->ticks[1] = scale_ticks(&view->scales[1], 0, view->panel.height / em);
        double overhang = view->ticks[0].widest / 2, most = scene->viewport.width / 3.0;
        double beside = scene->shown == 2 ? NAME_SPACE + view->ticks[1].widest + 2 * TICK : overhang;
        int needs_left = (int)fmin(beside * em, most), needs_right = (int)fmin((overhang - 0.5) * em, most);
        int needs_below = (int)((BELOW_PANEL + scene->is_shaded * LEGEND_SPACE) * em);
        if (needs_left <= left && needs_right <= right && needs_below <= below) return;
        left = MAX(left, needs_left);
        right = MAX(right, needs_right);
        below = MAX(below, needs_below);
    }
}

/* ---- Counting ---- */

struct histogram {
    const struct flat_view *view;
    const struct scene *scene;
    uint64_t *counts, peak; /* in a scene that is not shaded a bin holds its lowest tone */
};

static ndlife_status count_cells(void *user, const struct marks *marks) {
    const struct histogram *histogram = user;
    const struct scale across = histogram->view->scales[0], down = histogram->view->scales[1];
    unsigned dims = histogram->scene->dims;
    bool has_one_axis = histogram->scene->shown == 1, is_shaded = histogram->scene->is_shaded;
    for (size_t mark = 0; mark < marks->count; mark++) {
        const int64_t *cell = marks->positions + mark * dims;
        int x = scale_bin(&across, cell), y = has_one_axis ? 0 : scale_bin(&down, cell);
        if (x < 0 || y < 0) continue;
        uint64_t *bin = &histogram->counts[y * across.bins + x];
        uint8_t tone = colouring_tone(histogram->scene, cell, marks->states[mark]);
        uint64_t cells = marks->populations ? MIN(marks->populations[mark], UINT64_MAX - *bin) : 1;
        *bin = is_shaded ? *bin + cells : *bin ? MIN(*bin, tone) : tone;
    }
    return NDLIFE_OK;
}

/* Free the counts, whatever this returns. */
static ndlife_status fill_histogram(struct histogram *histogram, const struct frame_content *content) {
    ndlife_context *context = histogram->scene->context;
    size_t bins = (size_t)histogram->view->scales[0].bins * (size_t)histogram->view->scales[1].bins;
    histogram->counts = memory_new(context, bins, sizeof *histogram->counts);
    if (!histogram->counts) return NDLIFE_OUT_OF_MEMORY;
    TRY(marks_visit(content, histogram->scene, count_cells, histogram));
    for (size_t bin = 0; bin < bins; bin++) histogram->peak = MAX(histogram->peak, histogram->counts[bin]);
    return NDLIFE_OK;
}

ndlife_status flat_view_measure(const struct flat_view *view, struct scene *scene,
                                const struct frame_content *content) {
    struct histogram histogram = {view, scene, NULL, scene->peak};
    ndlife_status status = fill_histogram(&histogram, content);
    memory_free(scene->context, histogram.counts);
    scene->peak = histogram.peak;
    return status;
}

/* ---- Drawing ---- */

static int grid_line(const struct scene *scene, int side) {
    return scene->has_lattice && side >= 6 * scene->line ? scene->line : 0;
}

void draw_lattice(const struct scene *scene, struct canvas *canvas, struct area panel, int side) {
    int line = grid_line(scene, side);
    for (int x = side; line && x < panel.width; x += side)
        canvas_fill(canvas, (struct area){panel.left + x - line, panel.top, line, panel.height},
                    canvas_grey(canvas, GRID_GREY));
    for (int y = side; line && y < panel.height; y += side)
        canvas_fill(canvas, (struct area){panel.left, panel.top + y - line, panel.width, line},
                    canvas_grey(canvas, GRID_GREY));
}

void draw_cell(const struct scene *scene, struct canvas *canvas, struct area cell, struct colour colour) {
    int line = scene->is_shaded || scene->is_binned ? 0 : grid_line(scene, MIN(cell.width, cell.height));
    canvas_fill(canvas, (struct area){cell.left, cell.top, cell.width - line, cell.height - line}, colour);
}

/* The square root keeps low densities distinguishable beside high ones. */
static struct colour shade_of(const struct canvas *canvas, double count, uint64_t peak) {
    return theme_ramp(canvas->theme, (float)sqrt(count / (double)peak));
}

static void draw_axes(const struct flat_view *view, const struct scene *scene, struct canvas *canvas,
                      struct area panel) {
    double em = scene->em, bottom = panel.top + panel.height;
    int line = scene->line, tick = (int)(TICK * em) + line;
    canvas_outline(canvas, panel, line, canvas_grey(canvas, FRAME_GREY));
    for (int i = 0; i < view->ticks[0].count; i++) {
        int x = panel.left + (int)(view->ticks[0].positions[i] * view->sides[0] - line / 2.0);
        canvas_fill(canvas, (struct area){x, (int)bottom, line, tick}, canvas_grey(canvas, FRAME_GREY));
        text_draw(canvas, label_of_coordinate(view->ticks[0].coordinates[i]).text,
                  (struct point){x + line / 2.0, bottom + 1.2 * em}, CENTRED, em, canvas_grey(canvas, LABEL_GREY));
    }
    text_draw(canvas, axis_name(scene->axes[0]).text, (struct point){panel.left + panel.width / 2.0, bottom + 2.5 * em},
              CENTRED, 1.1 * em, canvas_grey(canvas, FOREGROUND));
    if (scene->shown == 1) return;
    for (int i = 0; i < view->ticks[1].count; i++) {
        int y = panel.top + (int)(view->ticks[1].positions[i] * view->sides[1] - line / 2.0);
        canvas_fill(canvas, (struct area){panel.left - tick, y, tick, line}, canvas_grey(canvas, FRAME_GREY));
        text_draw(canvas, label_of_coordinate(view->ticks[1].coordinates[i]).text,
                  (struct point){panel.left - 2 * TICK * em, y + line / 2.0}, FROM_RIGHT, em,
                  canvas_grey(canvas, LABEL_GREY));
    }
    struct point name = {panel.left - view->panel.left + 0.5 * em, panel.top + panel.height / 2.0};
    text_draw(canvas, axis_name(scene->axes[1]).text, name, CENTRED, 1.1 * em, canvas_grey(canvas, FOREGROUND));
}

static void draw_legend(const struct scene *scene, struct canvas *canvas, struct area panel, uint64_t peak) {
    const char *title = scene->is_binned ? "cells in a block" : "cells in a column";
    double em = scene->em, title_width = text_width(title, em) + em;
    struct area bar = {.top = panel.top + panel.height + (int)((BELOW_PANEL + 0.9) * em),
                       .width = (int)(peak > 1 ? fmin(14 * em, canvas->width / 3.0) : 0.8 * em),
                       .height = (int)(0.8 * em)};
    double middle = fmin(panel.left + panel.width / 2.0, canvas->width - (bar.width + title_width) / 2 - em);
    bar.left = (int)fmax(middle + (title_width - bar.width) / 2, title_width);
    text_draw(canvas, title, (struct point){bar.left - em, bar.top + bar.height / 2.0}, FROM_RIGHT, em,
              canvas_grey(canvas, LABEL_GREY));
    double span = sqrt((double)peak) - 1;
    for (int x = 0; x < bar.width; x++)
        canvas_fill(canvas, (struct area){bar.left + x, bar.top, 1, bar.height},
                    shade_of(canvas, pow(1 + span * x / (bar.width - 1), 2), peak));
    uint64_t counts[] = {1, peak, (uint64_t)round(pow(1 + span / 2, 2))};
    bool has_middle = text_width(label_of_count(peak).text, em) + em < bar.width / 2.0 || peak < 1000;
    for (uint64_t i = 0; i < MIN(peak, has_middle ? 3U : 2U); i++) {
        double part = peak > 1 ? (sqrt((double)counts[i]) - 1) / span : 0.5;
        text_draw(canvas, label_of_count(counts[i]).text,
                  (struct point){bar.left + part * bar.width, bar.top + 1.7 * em}, CENTRED, em,
                  canvas_grey(canvas, LABEL_GREY));
    }
}

static void draw_histogram(const struct histogram *histogram, struct canvas *canvas, struct area panel) {
    const struct flat_view *view = histogram->view;
    const struct scene *scene = histogram->scene;
    const int *sides = view->sides;
    const uint64_t *count = histogram->counts;
    if (!scene->is_binned && sides[0] == sides[1]) draw_lattice(scene, canvas, panel, sides[0]);
    for (int y = panel.top; y < panel.top + panel.height; y += sides[1])
        for (int x = panel.left; x < panel.left + panel.width; x += sides[0], count++)
            if (*count)
                draw_cell(scene, canvas, (struct area){x, y, sides[0], sides[1]},
                          scene->is_shaded
                              ? shade_of(canvas, (double)*count, histogram->peak)
                              : theme_ramp(canvas->theme, hue_of_tone(scene, canvas->theme, (unsigned)*count)));
    if (scene->em <= 0) return;
    draw_axes(view, scene, canvas, panel);
    if (scene->is_shaded && histogram->peak) draw_legend(scene, canvas, panel, histogram->peak);
}

ndlife_status flat_view_draw(const struct flat_view *view, const struct scene *scene,
                             const struct frame_content *content, struct canvas *canvas, int left, int top) {
    struct histogram histogram = {view, scene, NULL, scene->peak};
    ndlife_status status = fill_histogram(&histogram, content);
    struct area panel = {left + view->panel.left, top, view->panel.width, view->panel.height};
    if (!status) draw_histogram(&histogram, canvas, panel);
    memory_free(scene->context, histogram.counts);
    return status;
}
