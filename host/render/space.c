/* The camera, the box and its labels. The cubes themselves are in relief.c and lighting.c. */
#include "render/space.h"

#include "render/relief.h"

#include <math.h>

#define TICK 0.4 /* ems */

double space_extent(const struct space *space, const double direction[3]) {
    double extent = 0;
    for (unsigned axis = 0; axis < 3; axis++) extent += fabs(direction[axis]) * space->scales[axis].bins;
    return extent;
}

double space_wall(const struct space *space, unsigned axis) {
    return space->near[axis] < 0 ? space->scales[axis].bins : 0;
}

static struct point project(const struct space *space, struct point origin, const double place[3]) {
    return (struct point){origin.x + space->side * dot(space->right, place),
                          origin.y + space->side * dot(space->down, place)};
}

/* ---- Planning ---- */

static void aim(struct space *space, const struct scene *scene) {
    double turn = scene->azimuth * M_PI / 180, tilt = scene->elevation * M_PI / 180;
    *space = (struct space){.right = {cos(turn), sin(turn), 0},
                            .down = {sin(turn) * sin(tilt), -cos(turn) * sin(tilt), -cos(tilt)},
                            .near = {sin(turn) * cos(tilt), -cos(turn) * cos(tilt), sin(tilt)}};
}

/* The depth is bounded too, or a long box seen end on could have any number of bins. */
static double side_within(const struct space *space, int width, int height) {
    double side = fmin(width / space_extent(space, space->right), height / space_extent(space, space->down));
    return fmin(side, 2 * MAX(width, height) / space_extent(space, space->near));
}

static void fit_box(struct space *space, struct scene *scene, int width, int height) {
    struct scale *scales = space->scales;
    for (unsigned axis = 0; axis < 3; axis++) scales[axis] = scene_scale(scene, axis);
    if (side_within(space, width, height) < 1) {
        struct scale longest = scales[0];
        for (unsigned axis = 1; axis < 3; axis++)
            if (scales[axis].reach > longest.reach) longest = scales[axis];
        int mark = scene_mark(scene), bins = 2 * MAX(width, height);
        do scene_bin(scene, scales, scale_step_for(&longest, bins), bins);
        while (side_within(space, width, height) < mark && --bins > 1);
        scene_note_bins(scene, scales);
    }
    space->side = fmin(side_within(space, width, height), 1.5 * scene->largest_cell);
    space->outline.width = (int)ceil(space->side * space_extent(space, space->right) - 1e-6);
    space->outline.height = (int)ceil(space->side * space_extent(space, space->down) - 1e-6);
    double centre[] = {scales[0].bins / 2.0, scales[1].bins / 2.0, scales[2].bins / 2.0};
    struct point offset = project(space, (struct point){0, 0}, centre);
    space->origin = (struct point){space->outline.width / 2.0 - offset.x, space->outline.height / 2.0 - offset.y};
}

/* The level axes run along the floor's front edges, and the upright one along the leftmost edge. */
static void place_ruler(struct space *space, unsigned axis, double em) {
    struct ruler *ruler = &space->rulers[axis];
    double from_centre[3];
    for (unsigned other = 0; other < 3; other++) {
        double bins = space->scales[other].bins, wall = space_wall(space, other);
        ruler->start[other] = other == axis ? 0
                              : axis == 2   ? (space->right[other] < 0) * bins
                              : other == 2  ? wall
                                            : bins - wall;
        from_centre[other] = ruler->start[other] - bins / 2;
    }
    double across = space->right[axis], down = space->down[axis], length = hypot(across, down);
    double ems = space->side * space->scales[axis].bins / em;
    ruler->ticks.count = 0;
    if (length < 0.1) return;
    double side = copysign(1 / length, dot(space->right, from_centre) * down - dot(space->down, from_centre) * across);
    ruler->outwards = (struct point){side * down, -side * across};
    ruler->ticks = scale_ticks(&space->scales[axis], across * ems, down * ems);
}

/* The middle of a text, so many ems wide, that keeps a distance from a place on the ruler. */
static struct point beside_ruler(const struct space *space, unsigned axis, struct point origin, double along,
                                 double distance, double width, double em) {
    const struct ruler *ruler = &space->rulers[axis];
    double place[] = {ruler->start[0], ruler->start[1], ruler->start[2]};
    place[axis] = along;
    struct point at = project(space, origin, place), out = ruler->outwards;
    return (struct point){at.x + em * (out.x * distance + fmax(-1, fmin(1, 3 * out.x)) * width / 2),
                          at.y + em * out.y * (distance + (width > 0) * 0.5)};
}

struct placed_label {
    struct label label;
    struct point middle;
};

/* The label of a tick, or after the last of those, the axis's name. */
static struct placed_label ruler_label(const struct space *space, unsigned axis, int tick, struct point origin,
                                       double em) {
    const struct ruler *ruler = &space->rulers[axis];
    struct placed_label placed = {0};
    double along = space->scales[axis].bins / 2.0, distance = 2 * TICK;
    if (tick < ruler->ticks.count) {
        placed.label = label_of_coordinate(ruler->ticks.coordinates[tick]);
        along = ruler->ticks.places[tick];
    } else {
        label_add(&placed.label, "%s", axis_name(space->scales[axis].axis).text);
        distance += fabs(ruler->outwards.x) * ruler->ticks.widest + fabs(ruler->outwards.y) + 0.6;
    }
    placed.middle = beside_ruler(space, axis, origin, along, distance, text_width(placed.label.text, 1), em);
    return placed;
}

/* Grows the margins, in the order left, right, top, bottom, to hold the labels. False if they did already. */
static bool widen_margins(struct space *space, const struct scene *scene, int margins[4]) {
    bool grew = false;
    for (unsigned axis = 0; axis < 3 && scene->em > 0; axis++) {
        place_ruler(space, axis, scene->em);
        int count = space->rulers[axis].ticks.count;
        for (int tick = 0; count && tick <= count; tick++) {
            struct placed_label placed = ruler_label(space, axis, tick, space->origin, scene->em);
            double half = text_width(placed.label.text, scene->em) / 2, x = placed.middle.x, y = placed.middle.y;
            double needs[] = {half - x, x + half - space->outline.width, scene->em / 2 - y,
                              y + scene->em / 2 - space->outline.height};
            for (unsigned i = 0; i < 4; i++) {
                int margin = (int)fmin(needs[i], (i < 2 ? scene->room.width : scene->room.height) / 3.0);
                grew |= margin > margins[i];
                margins[i] = MAX(margins[i], margin);
            }
        }
    }
    return grew;
}

void space_plan(struct space *space, struct scene *scene) {
    const struct scene unplanned = *scene;
    int margins[4] = {0};
    aim(space, scene);
    do {
        *scene = unplanned;
        fit_box(space, scene, scene->room.width - margins[0] - margins[1],
                scene->room.height - margins[2] - margins[3]);
    } while (widen_margins(space, scene, margins));
    space->outline.left = margins[0];
    space->outline.top = margins[2];
    scene->width = space->outline.width + margins[0] + margins[1];
    scene->height = space->outline.height + margins[2] + margins[3];
}

/* ---- Drawing ---- */

/* On the far wall of one axis, along a second, at a place on the third. */
static void draw_on_wall(const struct space *space, const struct scene *scene, struct canvas *canvas,
                         struct point origin, const unsigned axes[3], double place, struct colour colour) {
    double from[3], to[3];
    from[axes[0]] = to[axes[0]] = space_wall(space, axes[0]);
    from[axes[1]] = 0;
    to[axes[1]] = space->scales[axes[1]].bins;
    from[axes[2]] = to[axes[2]] = place;
    canvas_line(canvas, project(space, origin, from), project(space, origin, to), scene->line, colour);
}

static void draw_walls(const struct space *space, const struct scene *scene, struct canvas *canvas,
                       struct point origin) {
    static const unsigned orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const struct ticks *ticks = &space->rulers[orders[i][2]].ticks;
        for (int tick = 0; tick < ticks->count; tick++)
            draw_on_wall(space, scene, canvas, origin, orders[i], ticks->places[tick], GRID_GREY);
    }
    for (size_t i = 0; i < 2 * COUNT_OF(orders); i++) {
        const unsigned *axes = orders[i / 2];
        draw_on_wall(space, scene, canvas, origin, axes, i % 2 ? space->scales[axes[2]].bins : 0, colour_grey(0.28F));
    }
}

static void draw_ruler(const struct space *space, const struct scene *scene, struct canvas *canvas, struct point origin,
                       unsigned axis) {
    const struct ticks *ticks = &space->rulers[axis].ticks;
    double em = scene->em;
    for (int tick = 0; ticks->count && tick <= ticks->count; tick++) {
        struct placed_label placed = ruler_label(space, axis, tick, origin, em);
        bool is_name = tick == ticks->count;
        text_draw(canvas, placed.label.text, placed.middle, CENTRED, is_name ? 1.1 * em : em,
                  is_name ? INK : LABEL_GREY);
        if (is_name) break;
        canvas_line(canvas, beside_ruler(space, axis, origin, ticks->places[tick], 0, 0, em),
                    beside_ruler(space, axis, origin, ticks->places[tick], TICK, 0, em), scene->line, FRAME_GREY);
    }
}

ndlife_status space_draw(const struct space *space, const struct scene *scene, ndlife_cursor *cursor,
                         struct canvas *canvas, int left, int top) {
    left += space->outline.left;
    top += space->outline.top;
    struct point origin = {left + space->origin.x, top + space->origin.y};
    if (scene->em > 0) {
        draw_walls(space, scene, canvas, origin);
        for (unsigned axis = 0; axis < 3; axis++) draw_ruler(space, scene, canvas, origin, axis);
    }
    struct relief relief;
    ndlife_status status = relief_build(&relief, space, scene, cursor);
    if (!status) status = relief_light(&relief, canvas, left, top);
    relief_free(&relief);
    return status;
}
