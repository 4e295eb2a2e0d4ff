#include "render/plane.h"

#include "base/memory.h"

#include <math.h>

/* In ems. */
#define TICK 0.35
#define NAME_ROOM 1.7
#define BELOW_PANEL 3.2
#define LEGEND_ROOM 3.3
#define STRIP_HEIGHT 3

/* ---- Planning ---- */

static void fit_panel(struct plane *plane, struct scene *scene, const int room[2]) {
    struct scale *scales = plane->scales;
    int side = MIN(scene->largest_cell, room[1]);
    for (unsigned i = 0; i < 2 && i < scene->shown; i++) {
        scales[i] = scene_scale(scene, i);
        side = MIN(side, room[i] / scales[i].bins);
    }
    if (!side) {
        side = scene_mark(scene);
        uint64_t step = 1;
        int bins[2];
        for (unsigned i = 0; i < 2; i++) {
            bins[i] = room[i] / side;
            if (scene->em > 0) bins[i] -= 2 * (1 + bins[i] / MARGIN_PART);
            if (i < scene->shown) step = MAX(step, scale_step_for(&scales[i], bins[i]));
        }
        scene_bin(scene, scales, step, MIN(bins[0], bins[1]));
        scene_note_bins(scene, scales);
    }
    int thinnest = scene->em > 0 ? (int)(STRIP_HEIGHT * scene->em) : MIN(room[0], room[1]) / 16;
    if (scene->shown == 1) scales[1] = (struct scale){.axis = scales[0].axis, .bins = 1};
    for (unsigned i = 0; i < 2; i++) {
        bool stretches = i >= scene->shown || scales[i].step < scales[!i].step;
        plane->sides[i] = stretches ? MAX(side, thinnest / scales[i].bins) : side;
    }
    plane->panel.width = scales[0].bins * plane->sides[0];
    plane->panel.height = scales[1].bins * plane->sides[1];
}

static bool sums_cells(const struct scene *scene) {
    bool sums = scene->is_binned;
    for (unsigned i = scene->shown; i < scene->axis_count; i++)
        sums |= scene->camera.min[scene->axes[i]] < scene->camera.max[scene->axes[i]];
    return sums;
}

/* The room for labels and the scale depend on each other, so margins grow until both agree. */
void plane_plan(struct plane *plane, struct scene *scene) {
    const struct scene unplanned = *scene;
    double em = scene->em;
    for (int left = 0, right = 0, below = 0;;) {
        *scene = unplanned;
        *plane = (struct plane){.panel.left = left};
        fit_panel(plane, scene, (int[]){scene->room.width - left - right, scene->room.height - below});
        scene->is_shaded = sums_cells(scene);
        scene->width = left + plane->panel.width + right;
        scene->height = plane->panel.height + below;
        if (em <= 0) return;
        plane->ticks[0] = scale_ticks(&plane->scales[0], plane->panel.width / em, 0);
        if (scene->shown == 2) plane->ticks[1] = scale_ticks(&plane->scales[1], 0, plane->panel.height / em);
        double overhang = plane->ticks[0].widest / 2, most = scene->room.width / 3.0;
        double beside = scene->shown == 2 ? NAME_ROOM + plane->ticks[1].widest + 2 * TICK : overhang;
        int needs_left = (int)fmin(beside * em, most), needs_right = (int)fmin((overhang - 0.5) * em, most);
        int needs_below = (int)((BELOW_PANEL + scene->is_shaded * LEGEND_ROOM) * em);
        if (needs_left <= left && needs_right <= right && needs_below <= below) return;
        left = MAX(left, needs_left);
        right = MAX(right, needs_right);
        below = MAX(below, needs_below);
    }
}

/* ---- Counting ---- */

struct tally {
    const struct plane *plane;
    const struct scene *scene;
    uint64_t *counts, peak;
};

static ndlife_status count_cells(void *user, const int64_t *cells, size_t count) {
    const struct tally *tally = user;
    const struct scale across = tally->plane->scales[0], down = tally->plane->scales[1];
    unsigned dims = tally->scene->dims;
    bool is_strip = tally->scene->shown == 1;
    for (const int64_t *cell = cells; cell < cells + count * dims; cell += dims) {
        int x = scale_bin(&across, cell), y = is_strip ? 0 : scale_bin(&down, cell);
        if (x >= 0 && y >= 0) tally->counts[y * across.bins + x]++;
    }
    return NDLIFE_OK;
}

/* Free the counts, whatever this returns. */
static ndlife_status take_tally(struct tally *tally, ndlife_cursor *cursor) {
    ndlife_context *context = tally->scene->context;
    size_t bins = (size_t)tally->plane->scales[0].bins * (size_t)tally->plane->scales[1].bins;
    tally->counts = memory_new(context, bins, sizeof *tally->counts);
    if (!tally->counts) return NDLIFE_OUT_OF_MEMORY;
    TRY(cursor_drain(cursor, count_cells, tally));
    for (size_t bin = 0; bin < bins; bin++) tally->peak = MAX(tally->peak, tally->counts[bin]);
    return NDLIFE_OK;
}

ndlife_status plane_measure(const struct plane *plane, struct scene *scene, ndlife_cursor *cursor) {
    struct tally tally = {plane, scene, NULL, scene->peak};
    ndlife_status status = take_tally(&tally, cursor);
    memory_free(scene->context, tally.counts);
    scene->peak = tally.peak;
    return status;
}

/* ---- Drawing ---- */

static int grid_line(const struct scene *scene, int side) {
    return scene->em > 0 && side >= 6 * scene->line ? scene->line : 0;
}

void draw_lattice(const struct scene *scene, struct canvas *canvas, struct area panel, int side) {
    int line = grid_line(scene, side);
    for (int x = side; line && x < panel.width; x += side)
        canvas_fill(canvas, (struct area){panel.left + x - line, panel.top, line, panel.height}, GRID_GREY);
    for (int y = side; line && y < panel.height; y += side)
        canvas_fill(canvas, (struct area){panel.left, panel.top + y - line, panel.width, line}, GRID_GREY);
}

void draw_cell(const struct scene *scene, struct canvas *canvas, struct area cell, struct colour colour) {
    int line = scene->is_shaded ? 0 : grid_line(scene, MIN(cell.width, cell.height));
    canvas_fill(canvas, (struct area){cell.left, cell.top, cell.width - line, cell.height - line}, colour);
}

/* By the square root, which keeps sparse regions apart beside a dense core. */
static struct colour shade_of(double count, uint64_t peak) {
    return colour_ramp((float)sqrt(count / (double)peak));
}

static void draw_axes(const struct plane *plane, const struct scene *scene, struct canvas *canvas, struct area panel) {
    double em = scene->em, bottom = panel.top + panel.height;
    int line = scene->line, tick = (int)(TICK * em) + line;
    canvas_outline(canvas, panel, line, FRAME_GREY);
    for (int i = 0; i < plane->ticks[0].count; i++) {
        int x = panel.left + (int)(plane->ticks[0].places[i] * plane->sides[0] - line / 2.0);
        canvas_fill(canvas, (struct area){x, (int)bottom, line, tick}, FRAME_GREY);
        text_draw(canvas, label_of_coordinate(plane->ticks[0].coordinates[i]).text,
                  (struct point){x + line / 2.0, bottom + 1.2 * em}, CENTRED, em, LABEL_GREY);
    }
    text_draw(canvas, axis_name(scene->axes[0]).text, (struct point){panel.left + panel.width / 2.0, bottom + 2.5 * em},
              CENTRED, 1.1 * em, INK);
    if (scene->shown == 1) return;
    for (int i = 0; i < plane->ticks[1].count; i++) {
        int y = panel.top + (int)(plane->ticks[1].places[i] * plane->sides[1] - line / 2.0);
        canvas_fill(canvas, (struct area){panel.left - tick, y, tick, line}, FRAME_GREY);
        text_draw(canvas, label_of_coordinate(plane->ticks[1].coordinates[i]).text,
                  (struct point){panel.left - 2 * TICK * em, y + line / 2.0}, FROM_RIGHT, em, LABEL_GREY);
    }
    struct point name = {panel.left - plane->panel.left + 0.5 * em, panel.top + panel.height / 2.0};
    text_draw(canvas, axis_name(scene->axes[1]).text, name, CENTRED, 1.1 * em, INK);
}

static void draw_legend(const struct scene *scene, struct canvas *canvas, struct area panel, uint64_t peak) {
    const char *title = scene->is_binned ? "cells in a block" : "cells in a column";
    double em = scene->em, title_width = text_width(title, em) + em;
    struct area bar = {.top = panel.top + panel.height + (int)((BELOW_PANEL + 0.9) * em),
                       .width = (int)(peak > 1 ? fmin(14 * em, canvas->width / 3.0) : 0.8 * em),
                       .height = (int)(0.8 * em)};
    double middle = fmin(panel.left + panel.width / 2.0, canvas->width - (bar.width + title_width) / 2 - em);
    bar.left = (int)fmax(middle + (title_width - bar.width) / 2, title_width);
    text_draw(canvas, title, (struct point){bar.left - em, bar.top + bar.height / 2.0}, FROM_RIGHT, em, LABEL_GREY);
    double span = sqrt((double)peak) - 1;
    for (int x = 0; x < bar.width; x++)
        canvas_fill(canvas, (struct area){bar.left + x, bar.top, 1, bar.height},
                    shade_of(pow(1 + span * x / (bar.width - 1), 2), peak));
    uint64_t counts[] = {1, peak, (uint64_t)round(pow(1 + span / 2, 2))};
    for (uint64_t i = 0; i < MIN(peak, COUNT_OF(counts)); i++) {
        double part = peak > 1 ? (sqrt((double)counts[i]) - 1) / span : 0.5;
        text_draw(canvas, label_of_count(counts[i]).text,
                  (struct point){bar.left + part * bar.width, bar.top + 1.7 * em}, CENTRED, em, LABEL_GREY);
    }
}

static void draw_tally(const struct tally *tally, struct canvas *canvas, struct area panel) {
    const struct plane *plane = tally->plane;
    const struct scene *scene = tally->scene;
    const int *sides = plane->sides;
    const uint64_t *count = tally->counts;
    if (!scene->is_binned && sides[0] == sides[1]) draw_lattice(scene, canvas, panel, sides[0]);
    for (int y = panel.top; y < panel.top + panel.height; y += sides[1])
        for (int x = panel.left; x < panel.left + panel.width; x += sides[0], count++)
            if (*count)
                draw_cell(scene, canvas, (struct area){x, y, sides[0], sides[1]},
                          shade_of((double)*count, tally->peak));
    if (scene->em <= 0) return;
    draw_axes(plane, scene, canvas, panel);
    if (scene->is_shaded && tally->peak) draw_legend(scene, canvas, panel, tally->peak);
}

ndlife_status plane_draw(const struct plane *plane, const struct scene *scene, ndlife_cursor *cursor,
                         struct canvas *canvas, int left, int top) {
    struct tally tally = {plane, scene, NULL, scene->peak};
    ndlife_status status = take_tally(&tally, cursor);
    struct area panel = {left + plane->panel.left, top, plane->panel.width, plane->panel.height};
    if (!status) draw_tally(&tally, canvas, panel);
    memory_free(scene->context, tally.counts);
    return status;
}
