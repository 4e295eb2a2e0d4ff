/* The camera, the box and its labels. The cubes themselves are in depth_buffer.c and lighting.c. */
#include "render/cube_view.h"

#include <math.h>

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

static void set_camera(struct cube_view *view, const struct scene *scene) {
    double turn = scene->azimuth * M_PI / 180, tilt = scene->elevation * M_PI / 180;
    *view = (struct cube_view){.right = {cos(turn), sin(turn), 0},
                               .down = {sin(turn) * sin(tilt), -cos(turn) * sin(tilt), -cos(tilt)},
                               .near = {sin(turn) * cos(tilt), -cos(turn) * cos(tilt), sin(tilt)}};
}

/* The depth is bounded too, or a long box seen end on could have any number of bins. */
static double side_within(const struct cube_view *view, int width, int height) {
    double side = fmin(width / cube_view_extent(view, view->right), height / cube_view_extent(view, view->down));
    return fmin(side, 2 * MAX(width, height) / cube_view_extent(view, view->near));
}

static void fit_box(struct cube_view *view, struct scene *scene, int width, int height) {
    struct scale *scales = view->scales;
    for (unsigned axis = 0; axis < 3; axis++) scales[axis] = scene_scale(scene, axis);
    if (side_within(view, width, height) < 1) {
        struct scale longest = scales[0];
        for (unsigned axis = 1; axis < 3; axis++)
            if (scales[axis].max_offset > longest.max_offset) longest = scales[axis];
        int marker_side = scene_marker_side(scene), bins = 2 * MAX(width, height);
        do scene_bin(scene, scales, scale_step_for(&longest, bins), bins);
        while (side_within(view, width, height) < marker_side && --bins > 1);
        scene_note_bins(scene, scales);
    }
    view->side = fmin(side_within(view, width, height), 1.5 * scene->largest_cell);
    view->outline.width = (int)ceil(view->side * cube_view_extent(view, view->right) - 1e-6);
    view->outline.height = (int)ceil(view->side * cube_view_extent(view, view->down) - 1e-6);
    double centre[] = {scales[0].bins / 2.0, scales[1].bins / 2.0, scales[2].bins / 2.0};
    struct point offset = project(view, (struct point){0, 0}, centre);
    view->origin = (struct point){view->outline.width / 2.0 - offset.x, view->outline.height / 2.0 - offset.y};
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

void cube_view_plan(struct cube_view *view, struct scene *scene) {
    const struct scene unplanned = *scene;
    int margins[4] = {0};
    set_camera(view, scene);
    do {
        *scene = unplanned;
        fit_box(view, scene, scene->viewport.width - margins[0] - margins[1],
                scene->viewport.height - margins[2] - margins[3]);
    } while (widen_margins(view, scene, margins));
    view->outline.left = margins[0];
    view->outline.top = margins[2];
    scene->width = view->outline.width + margins[0] + margins[1];
    scene->height = view->outline.height + margins[2] + margins[3];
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
            draw_on_wall(view, scene, canvas, origin, orders[i], ticks->positions[tick], GRID_GREY);
    }
    for (size_t i = 0; i < 2 * COUNT_OF(orders); i++) {
        const unsigned *axes = orders[i / 2];
        draw_on_wall(view, scene, canvas, origin, axes, i % 2 ? view->scales[axes[2]].bins : 0, colour_grey(0.28F));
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
                  is_name ? FOREGROUND : LABEL_GREY);
        if (is_name) break;
        canvas_line(canvas, beside_ruler(view, axis, origin, ticks->positions[tick], 0, 0, em),
                    beside_ruler(view, axis, origin, ticks->positions[tick], TICK, 0, em), scene->line, FRAME_GREY);
    }
}

void cube_view_draw_box(const struct cube_view *view, const struct scene *scene, struct canvas *canvas, int left,
                        int top) {
    if (scene->em <= 0) return;
    struct point origin = {left + view->outline.left + view->origin.x, top + view->outline.top + view->origin.y};
    draw_walls(view, scene, canvas, origin);
    for (unsigned axis = 0; axis < 3; axis++) draw_ruler(view, scene, canvas, origin, axis);
}
