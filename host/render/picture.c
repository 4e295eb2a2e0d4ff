#include "render/picture.h"

#include "base/memory.h"
#include "render/caption.h"
#include "render/relief.h"

#include <math.h>
#include <string.h>

#define PAGE_MARGIN 1.3 /* ems */
enum { DEFAULT_SIDE = 960, DEFAULT_LARGEST_CELL = 56, LEAST_LABELLED_SIDE = 200, LEAST_SLICED_CELL = 3 };

void picture_start(struct picture *picture, ndlife_context *context, unsigned dims) {
    *picture = (struct picture){.style = {.azimuth = 35, .elevation = 25, .frames_a_second = 10},
                                .survey = (struct summary){.bounds = empty_box},
                                .scene = {.context = context, .dims = dims}};
}

void picture_free(struct picture *picture) {
    memory_free(picture->scene.context, picture->canvas.pixels);
    picture->canvas.pixels = NULL;
}

static unsigned least_axes(enum view view) {
    return view == VIEW_CUBES ? 3 : view == VIEW_SLICES ? 2 : 1;
}

ndlife_status picture_check(const struct picture *picture, const struct style *style) {
    ndlife_context *context = picture->scene.context;
    unsigned dims = picture->scene.dims, count = style->axis_count;
    for (unsigned i = 0; i < count; i++) {
        unsigned axis = style->axes[i];
        if (axis >= dims)
            return FAIL(context, NDLIFE_BAD_INPUT, "a %uD world has no axis %s", dims, axis_name(axis).text);
        if (axis == style->axes[(i + 1) % count] && count > 1)
            return FAIL(context, NDLIFE_BAD_INPUT, "the axis %s is chosen twice", axis_name(axis).text);
    }
    if (dims < least_axes(style->view))
        return FAIL(context, NDLIFE_BAD_INPUT, "a %uD world has too few axes to draw as %s", dims,
                    style->view == VIEW_CUBES ? "cubes" : "slices");
    if (style->view == VIEW_FLAT && count == 3)
        return FAIL(context, NDLIFE_BAD_INPUT, "a flat view shows one axis or two, not three");
    return NDLIFE_OK;
}

/* ---- Planning ---- */

/* The window's ends where it has them, else those of the cells. */
static void aim_camera(struct scene *scene, const struct box *window, const struct summary *survey) {
    scene->population = survey->population;
    for (unsigned axis = 0; axis < scene->dims; axis++) {
        int64_t min = window->min[axis], max = window->max[axis];
        scene->is_framed[axis] = min > INT64_MIN && max < INT64_MAX;
        int64_t anchor = min > INT64_MIN ? min : max < INT64_MAX ? max : 0;
        if (min == INT64_MIN) min = survey->population ? survey->bounds.min[axis] : anchor;
        if (max == INT64_MAX) max = survey->population ? survey->bounds.max[axis] : anchor;
        scene->camera.min[axis] = min;
        scene->camera.max[axis] = MAX(min, max);
    }
}

static void add_axis(struct scene *scene, unsigned axis) {
    for (unsigned i = 0; i < scene->axis_count; i++)
        if (scene->axes[i] == axis) return;
    scene->axes[scene->axis_count++] = axis;
}

/* An axis that the window pins to one value drops out, unless the view cannot do without it. */
static void order_axes(struct scene *scene, const struct style *style, const struct box *window) {
    scene->axis_count = 0;
    for (unsigned i = 0; i < style->axis_count; i++) add_axis(scene, style->axes[i]);
    for (unsigned axis = 0; axis < scene->dims; axis++)
        if (window->min[axis] != window->max[axis]) add_axis(scene, axis);
    for (unsigned axis = 0; scene->axis_count < least_axes(style->view); axis++) add_axis(scene, axis);
}

static void make_room(struct scene *scene, const struct style *style) {
    int width = style->width ? (int)style->width : DEFAULT_SIDE, height = style->width ? (int)style->height : width;
    bool is_bare = style->is_bare || MIN(width, height) < LEAST_LABELLED_SIDE;
    double em = fmax(10, round(fmin(sqrt((double)width * height), 1.6 * MIN(width, height)) / 64));
    scene->em = is_bare ? 0 : em;
    scene->line = (int)fmax(1, round(em / 16));
    scene->largest_cell = style->width ? MAX(width, height) : DEFAULT_LARGEST_CELL;
    int margin = (int)(PAGE_MARGIN * scene->em), above = margin + caption_height(style, scene->em);
    scene->room = (struct area){margin, above, width - 2 * margin, height - above - margin};
}

static bool is_all_framed(const struct scene *scene) {
    for (unsigned axis = 0; axis < scene->dims; axis++)
        if (!scene->is_framed[axis]) return false;
    return true;
}

static enum view plan_view(struct picture *picture) {
    const struct style *style = &picture->style;
    struct scene *scene = &picture->scene;
    unsigned count = style->axis_count ? style->axis_count : scene->axis_count;
    bool is_auto = style->view == VIEW_AUTO, is_void = !scene->population && !is_all_framed(scene);
    if (is_auto && count > 3 && !is_void && sheet_plan(&picture->sheet, scene, LEAST_SLICED_CELL)) return VIEW_SLICES;
    if (style->view == VIEW_SLICES && sheet_plan(&picture->sheet, scene, 1)) return VIEW_SLICES;
    if (style->view == VIEW_CUBES || (is_auto && count == 3)) {
        scene->shown = 3;
        space_plan(&picture->space, scene);
        return VIEW_CUBES;
    }
    scene->shown = MIN(count, 2);
    plane_plan(&picture->plane, scene);
    return VIEW_FLAT;
}

static void plan(struct picture *picture, const struct box *window) {
    const struct style *style = &picture->style;
    struct scene *scene = &picture->scene;
    *scene = (struct scene){
        .context = scene->context, .dims = scene->dims, .azimuth = style->azimuth, .elevation = style->elevation};
    aim_camera(scene, window, &picture->survey);
    order_axes(scene, style, window);
    make_room(scene, style);
    picture->view = plan_view(picture);

    /* With no size given, the picture shrinks to its drawing, but leaves the caption its room. */
    struct area room = scene->room;
    int width = style->width ? room.width : MAX(scene->width, caption_width(picture, window));
    int height = style->width ? room.height : scene->height;
    picture->left = room.left + (width - scene->width) / 2;
    picture->top = room.top + (height - scene->height) / 2;
    picture->canvas.width = width + 2 * room.left;
    picture->canvas.height = room.top + height + room.left;
}

static struct picture_cost planned_cost(const struct picture *picture) {
    struct picture_cost cost = {(size_t)picture->canvas.width * (size_t)picture->canvas.height, 0};
    if (picture->view == VIEW_CUBES) cost.drawing_bytes = relief_least_bytes(&picture->space);
    if (picture->view == VIEW_FLAT)
        cost.drawing_bytes =
            (size_t)picture->plane.scales[0].bins * (size_t)picture->plane.scales[1].bins * sizeof(uint64_t);
    return cost;
}

struct picture_cost picture_least_cost(const struct picture *picture, const struct box *window) {
    struct picture trial = *picture;
    trial.survey = (struct summary){.bounds = empty_box};
    plan(&trial, window);
    /* A window on every axis fixes the layout, unless cells are binned: the bins' size depends on the population. */
    if (is_all_framed(&trial.scene) && !trial.scene.is_binned) return planned_cost(&trial);
    return (struct picture_cost){.pixels = (size_t)picture->style.width * picture->style.height};
}

/* ---- Rehearsing and drawing ---- */

bool picture_next_rehearsal(struct picture *picture, const struct box *window) {
    if (picture->stage < MEASURING) plan(picture, window);
    const struct scene *scene = &picture->scene;
    bool window_is_enough = is_all_framed(scene) && !scene->is_binned && !scene->is_shaded;
    if (picture->stage == UNREHEARSED && !window_is_enough)
        picture->stage = SURVEYING;
    else
        picture->stage = picture->stage == SURVEYING && scene->is_shaded ? MEASURING : PLANNED;
    return picture->stage != PLANNED;
}

static void survey(struct picture *picture, const struct summary *frame) {
    uint64_t largest = MAX(picture->survey.population, frame->population);
    picture->survey.population += frame->population;
    box_unite(&picture->survey.bounds, picture->scene.dims, &frame->bounds);
    picture->survey.population = largest;
}

ndlife_status picture_rehearse(struct picture *picture, const struct subject *subject) {
    if (picture->stage == MEASURING) return plane_measure(&picture->plane, &picture->scene, subject->cursor);
    if (picture->stage == SURVEYING) survey(picture, subject->summary);
    return NDLIFE_OK;
}

static ndlife_status prepare_canvas(struct picture *picture) {
    struct canvas *canvas = &picture->canvas;
    ndlife_context *context = picture->scene.context;
    if (!canvas->pixels && picture->style.view == VIEW_SLICES && picture->view != VIEW_SLICES)
        context_warn(context,
                     "the slices do not fit the picture, so it shows their sum; try a window or a larger size");
    if (!canvas->pixels)
        canvas->pixels = memory_new(context, (size_t)canvas->width * (size_t)canvas->height, sizeof *canvas->pixels);
    if (!canvas->pixels) return NDLIFE_OUT_OF_MEMORY;
    canvas_fill(canvas, (struct area){0, 0, canvas->width, canvas->height}, PAPER);
    return NDLIFE_OK;
}

ndlife_status picture_draw(struct picture *picture, const struct subject *subject) {
    const struct scene *scene = &picture->scene;
    struct canvas *canvas = &picture->canvas;
    if (picture->stage < MEASURING) {
        survey(picture, subject->summary);
        plan(picture, subject->window);
    }
    picture->stage = PLANNED;
    TRY(prepare_canvas(picture));
    caption_draw(picture, subject);
    switch (picture->view) {
    case VIEW_CUBES: return space_draw(&picture->space, scene, subject->cursor, canvas, picture->left, picture->top);
    case VIEW_SLICES: return sheet_draw(&picture->sheet, scene, subject->cursor, canvas, picture->left, picture->top);
    default: return plane_draw(&picture->plane, scene, subject->cursor, canvas, picture->left, picture->top);
    }
}
