/* The camera, the box and its labels. The cubes themselves are in depth_buffer.c and lighting.c. */
#include "render/cube_view.h"

#include <math.h>
#include <string.h>

#define TICK 0.4 /* ems */

double cube_view_extent(const struct cube_view *view, const double direction[3]) {
    double extent = 0;
    for (unsigned axis = 0; axis < 3; axis++) extent += fabs(direction[axis]) * view->scales[axis].bins;
    return extent;
}

double cube_view_wall(const struct cube_view *view, unsigned axis) {
    return view->near[axis] < 0 ? view->scales[axis].bins : 0;
}

static struct point project(const struct cube_view *view, struct point origin, const double position[3]) {
    return (struct point){origin.x + view->side * dot(view->right, position),
                          origin.y + view->side * dot(view->down, position)};
}

/* ---- Planning ---- */

static void set_camera(struct cube_view *view, double azimuth, double elevation) {
    double turn = azimuth * M_PI / 180, tilt = elevation * M_PI / 180;
    const double right[] = {cos(turn), sin(turn), 0};
    const double down[] = {sin(turn) * sin(tilt), -cos(turn) * sin(tilt), -cos(tilt)};
    const double near[] = {sin(turn) * cos(tilt), -cos(turn) * cos(tilt), sin(tilt)};
    memcpy(view->right, right, sizeof right);
    memcpy(view->down, down, sizeof down);
    memcpy(view->near, near, sizeof near);
}

/* A box that turns sweeps out a cylinder. */
static double swept_extent(const struct cube_view *view, const struct scene *scene, const double direction[3]) {
    if (!scene->turns) return cube_view_extent(view, direction);
    return hypot(direction[0], direction[1]) * hypot(view->scales[0].bins, view->scales[1].bins) +
           fabs(direction[2]) * view->scales[2].bins;
}

/* The depth is bounded too, or a long box seen end on could have any number of bins. */
static double side_within(const struct cube_view *view, const struct scene *scene, int width, int height) {
    double side = fmin(width / swept_extent(view, scene, view->right), height / swept_extent(view, scene, view->down));
    return fmin(side, 2 * MAX(width, height) / swept_extent(view, scene, view->near));
}

static void centre_box(struct cube_view *view) {
    double centre[] = {view->scales[0].bins / 2.0, view->scales[1].bins / 2.0, view->scales[2].bins / 2.0};
    struct point offset = project(view, (struct point){0, 0}, centre);
    view->origin = (struct point){view->outline.width / 2.0 - offset.x, view->outline.height / 2.0 - offset.y};
}

static void fit_box(struct cube_view *view, struct scene *scene, int width, int height) {
    struct scale *scales = view->scales;
    for (unsigned axis = 0; axis < 3; axis++) scales[axis] = scene_scale(scene, axis);
    if (side_within(view, scene, width, height) < 1 || scene->grain > 1) {
        struct scale longest = scales[0];
        for (unsigned axis = 1; axis < 3; axis++)
            if (scales[axis].max_offset > longest.max_offset) longest = scales[axis];
        int marker_side = scene_marker_side(scene), bins = 2 * MAX(width, height);
        do scene_bin(scene, scales, scale_step_for(&longest, bins), bins);
        while (side_within(view, scene, width, height) < marker_side && --bins > 1);
        scene_note_bins(scene, scales);
    }
    view->side = fmin(side_within(view, scene, width, height), 1.5 * scene->largest_cell);
    view->outline.width = (int)ceil(view->side * swept_extent(view, scene, view->right) - 1e-6);
    view->outline.height = (int)ceil(view->side * swept_extent(view, scene, view->down) - 1e-6);
    centre_box(view);
}

/* The horizontal axes run along the floor's front edges, and the vertical one along the leftmost edge. */
static void place_ruler(struct cube_view *view, unsigned axis, double em) {
    struct ruler *ruler = &view->rulers[axis];
    double from_centre[3];
    for (unsigned other = 0; other < 3; other++) {
        double bins = view->scales[other].bins, wall = cube_view_wall(view, other);
        ruler->start[other] = other == axis ? 0
                              : axis == 2   ? (view->right[other] < 0) * bins
                              : other == 2  ? wall
                                            : bins - wall;
        from_centre[other] = ruler->start[other] - bins / 2;
    }
    double across = view->right[axis], down = view->down[axis], length = hypot(across, down);
    double ems = view->side * view->scales[axis].bins / em;
    ruler->ticks.count = 0;
    if (length < 0.1) return;
    double side = copysign(1 / length, dot(view->right, from_centre) * down - dot(view->down, from_centre) * across);
    ruler->outwards = (struct point){side * down, -side * across};
    ruler->ticks = scale_ticks(&view->scales[axis], across * ems, down * ems);
}

/* The middle of a text of this width, set at `distance` from the position `along` on the ruler. Both are in ems. */
static struct point beside_ruler(const struct cube_view *view, unsigned axis, struct point origin, double along,
                                 double distance, double width, double em) {
    const struct ruler *ruler = &view->rulers[axis];
    double position[] = {ruler->start[0], ruler->start[1], ruler->start[2]};
    position[axis] = along;
    struct point at = project(view, origin, position), out = ruler->outwards;
    return (struct point){at.x + em * (out.x * distance + fmax(-1, fmin(1, 3 * out.x)) * width / 2),
                          at.y + em * out.y * (distance + (width > 0) * 0.5)};
}

struct placed_label {
    struct label label;
    struct point middle;
};

/* The label of a tick, or after the last of those, the axis's name. */
static struct placed_label ruler_label(const struct cube_view *view, unsigned axis, int tick, struct point origin,
                                       double em) {
    const struct ruler *ruler = &view->rulers[axis];
    struct placed_label placed = {0};
    double along = view->scales[axis].bins / 2.0, distance = 2 * TICK;
    if (tick < ruler->ticks.count) {
        placed.label = label_of_coordinate(ruler->ticks.coordinates[tick]);
        along = ruler->ticks.positions[tick];
    } else {
        label_add(&placed.label, "%s", axis_name(view->scales[axis].axis).text);
        distance += fabs(ruler->outwards.x) * ruler->ticks.widest + fabs(ruler->outwards.y) + 0.6;
    }
    placed.middle = beside_ruler(view, axis, origin, along, distance, text_width(placed.label.text, 1), em);
    return placed;
}

/* Grows the margins (left, right, top, bottom) to hold the labels. False if they were wide enough. */
static bool widen_margins(struct cube_view *view, const struct scene *scene, int margins[4]) {
    bool grew = false;
    for (unsigned axis = 0; axis < 3 && scene->em > 0; axis++) {
        place_ruler(view, axis, scene->em);
        int count = view->rulers[axis].ticks.count;
        for (int tick = 0; count && tick <= count; tick++) {
            struct placed_label placed = ruler_label(view, axis, tick, view->origin, scene->em);
            double half = text_width(placed.label.text, scene->em) / 2, x = placed.middle.x, y = placed.middle.y;
            double needs[] = {half - x, x + half - view->outline.width, scene->em / 2 - y,
                              y + scene->em / 2 - view->outline.height};
            for (unsigned i = 0; i < 4; i++) {
                int margin = (int)fmin(needs[i], (i < 2 ? scene->viewport.width : scene->viewport.height) / 3.0);
                grew |= margin > margins[i];
                margins[i] = MAX(margins[i], margin);
            }
        }
    }
    return grew;
}

/* Rulers would jump from edge to edge as the box turns, so the caption gives the ranges, and the grid is fixed. */
static void plan_turntable(struct cube_view *view, struct scene *scene) {
    fit_box(view, scene, scene->viewport.width, scene->viewport.height);
    for (unsigned axis = 0; axis < 3 && scene->em > 0; axis++) {
        const struct scale *scale = &view->scales[axis];
        view->rulers[axis].ticks = scale_ticks(scale, 0, view->side * scale->bins / scene->em / 2);
        scene_note_range(scene, axis, "");
    }
}

void cube_view_plan(struct cube_view *view, struct scene *scene) {
    const struct scene unplanned = *scene;
    int margins[4] = {0};
    *view = (struct cube_view){0};
    set_camera(view, scene->azimuth, scene->elevation);
    if (scene->turns) plan_turntable(view, scene);
    for (bool grew = !scene->turns; grew; grew = widen_margins(view, scene, margins)) {
        *scene = unplanned;
        fit_box(view, scene, scene->viewport.width - margins[0] - margins[1],
                scene->viewport.height - margins[2] - margins[3]);
    }
    view->outline.left = margins[0];
    view->outline.top = margins[2];
    scene->width = view->outline.width + margins[0] + margins[1];
    scene->height = view->outline.height + margins[2] + margins[3];
}

void cube_view_turn(struct cube_view *view, const struct scene *scene, double azimuth) {
    set_camera(view, azimuth, scene->elevation);
    centre_box(view);
}

/* ---- Drawing ---- */

/* Draws a line on the far wall of axes[0], along axes[1], at this position on axes[2]. */
static void draw_on_wall(const struct cube_view *view, const struct scene *scene, struct canvas *canvas,
                         struct point origin, const unsigned axes[3], double position, struct colour colour) {
    double from[3], to[3];
    from[axes[0]] = to[axes[0]] = cube_view_wall(view, axes[0]);
    from[axes[1]] = 0;
    to[axes[1]] = view->scales[axes[1]].bins;
    from[axes[2]] = to[axes[2]] = position;
    canvas_line(canvas, project(view, origin, from), project(view, origin, to), scene->line, colour);
}

static void draw_walls(const struct cube_view *view, const struct scene *scene, struct canvas *canvas,
                       struct point origin) {
    static const unsigned orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const struct ticks *ticks = &view->rulers[orders[i][2]].ticks;
        for (int tick = 0; tick < ticks->count; tick++)
            draw_on_wall(view, scene, canvas, origin, orders[i], ticks->positions[tick],
                         canvas_grey(canvas, GRID_GREY));
    }
    for (size_t i = 0; i < 2 * COUNT_OF(orders); i++) {
        const unsigned *axes = orders[i / 2];
        draw_on_wall(view, scene, canvas, origin, axes, i % 2 ? view->scales[axes[2]].bins : 0,
                     canvas_grey(canvas, EDGE_GREY));
    }
}

static void draw_ruler(const struct cube_view *view, const struct scene *scene, struct canvas *canvas,
                       struct point origin, unsigned axis) {
    const struct ticks *ticks = &view->rulers[axis].ticks;
    double em = scene->em;
    for (int tick = 0; ticks->count && tick <= ticks->count; tick++) {
        struct placed_label placed = ruler_label(view, axis, tick, origin, em);
        bool is_name = tick == ticks->count;
        text_draw(canvas, placed.label.text, placed.middle, CENTRED, is_name ? 1.1 * em : em,
                  canvas_grey(canvas, is_name ? FOREGROUND : LABEL_GREY));
        if (is_name) break;
        canvas_line(canvas, beside_ruler(view, axis, origin, ticks->positions[tick], 0, 0, em),
                    beside_ruler(view, axis, origin, ticks->positions[tick], TICK, 0, em), scene->line,
                    canvas_grey(canvas, FRAME_GREY));
    }
}

/* Beside the middle of the floor's edge that starts at the lowest corner. */
static void draw_turning_name(const struct cube_view *view, const struct scene *scene, struct canvas *canvas,
                              struct point origin, unsigned axis) {
    double position[] = {0, 0, cube_view_wall(view, 2)};
    position[axis] = view->scales[axis].bins / 2.0;
    struct point at = project(view, origin, position);
    at.x -= 0.9 * scene->em * view->right[!axis];
    at.y -= 0.9 * scene->em * view->down[!axis] / fmax(fabs(view->near[2]), 0.1);
    text_draw(canvas, axis_name(view->scales[axis].axis).text, at, CENTRED, scene->em, canvas_grey(canvas, LABEL_GREY));
}

void cube_view_draw_box(const struct cube_view *view, const struct scene *scene, struct canvas *canvas, int left,
                        int top) {
    if (scene->em <= 0) return;
    struct point origin = {left + view->outline.left + view->origin.x, top + view->outline.top + view->origin.y};
    draw_walls(view, scene, canvas, origin);
    for (unsigned axis = 0; axis < 2 && scene->turns; axis++) draw_turning_name(view, scene, canvas, origin, axis);
    for (unsigned axis = 0; axis < 3 && !scene->turns; axis++) draw_ruler(view, scene, canvas, origin, axis);
}
