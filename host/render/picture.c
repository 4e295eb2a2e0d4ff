#include "render/picture.h"

#include "base/memory.h"
#include "render/caption.h"
#include "render/clusters.h"
#include "render/colouring.h"
#include "render/depth_buffer.h"
#include "render/lighting.h"

#include <math.h>
#include <string.h>

#define PAGE_MARGIN 1.3 /* ems */
enum { DEFAULT_SIDE = 960, DEFAULT_LARGEST_CELL = 56, LEAST_LABELLED_SIDE = 200, LEAST_SLICED_CELL = 3 };

void picture_start(struct picture *picture, ndlife_context *context, unsigned dims) {
    *picture = (struct picture){.style = {.azimuth = 35, .elevation = 25, .frames_a_second = 10},
                                .all_frames = (struct summary){.bounds = empty_box},
                                .scene = {.context = context, .dims = dims}};
}

void picture_free(struct picture *picture) {
    memory_free(picture->scene.context, picture->canvas.pixels);
    picture->canvas.pixels = NULL;
}

static enum view view_asked(const struct style *style) {
    return style->turntable ? VIEW_CUBES : style->view;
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
    if (style->colouring.kind == BY_AXIS && style->colouring.axis >= dims)
        return FAIL(context, NDLIFE_BAD_INPUT, "a %uD world has no axis %s to colour by", dims,
                    axis_name(style->colouring.axis).text);
    if (style->turntable && dims < 3)
        return FAIL(context, NDLIFE_BAD_INPUT, "a turntable shows cubes, and a %uD world has too few axes for them",
                    dims);
    if (style->turntable && (style->view == VIEW_FLAT || style->view == VIEW_SLICES || count == 1 || count == 2))
        return FAIL(context, NDLIFE_BAD_INPUT, "a turntable shows three axes as cubes, so it cannot have another view");
    if (dims < least_axes(style->view))
        return FAIL(context, NDLIFE_BAD_INPUT, "a %uD world has too few axes to draw as %s", dims,
                    style->view == VIEW_CUBES ? "cubes" : "slices");
    if (style->view == VIEW_FLAT && count == 3)
        return FAIL(context, NDLIFE_BAD_INPUT, "a flat view shows one axis or two, not three");
    return NDLIFE_OK;
}

/* ---- Planning ---- */

/* A grid's axis is shown whole, unless it is long and the cells fill little of it. */
static void narrow_to_grid(const struct picture *picture, unsigned axis, int64_t *min, int64_t *max) {
    enum { SHORT_SIDE = 128, LEAST_FILLED_PART = 8 };
    const struct summary *cells = &picture->all_frames;
    int64_t side = picture->grid.sides[axis];
    if (!side) return;
    int64_t span = cells->population ? cells->bounds.max[axis] - cells->bounds.min[axis] + 1 : 0;
    if (side > SHORT_SIDE && span < side / LEAST_FILLED_PART) return;
    if (*min == INT64_MIN) *min = -(side / 2);
    if (*max == INT64_MAX) *max = (side - 1) / 2;
}

/* The window's ends where it has them, else those of the grid, else those of the cells. */
static void set_extent(struct picture *picture, const struct box *window) {
    struct scene *scene = &picture->scene;
    const struct summary *all_frames = &picture->all_frames;
    scene->population = all_frames->population;
    scene->markers = picture->markers ? picture->markers : scene->population;
    for (unsigned axis = 0; axis < scene->dims; axis++) {
        int64_t min = window->min[axis], max = window->max[axis];
        narrow_to_grid(picture, axis, &min, &max);
        scene->is_windowed[axis] = min > INT64_MIN && max < INT64_MAX;
        int64_t anchor = min > INT64_MIN ? min : max < INT64_MAX ? max : 0;
        if (min == INT64_MIN) min = all_frames->population ? all_frames->bounds.min[axis] : anchor;
        if (max == INT64_MAX) max = all_frames->population ? all_frames->bounds.max[axis] : anchor;
        scene->extent.min[axis] = min;
        scene->extent.max[axis] = MAX(min, max);
    }
}

static void add_axis(struct scene *scene, unsigned axis) {
    for (unsigned i = 0; i < scene->axis_count; i++)
        if (scene->axes[i] == axis) return;
    scene->axes[scene->axis_count++] = axis;
}

/* An axis on which the window has only one value is left out, unless the view needs it. */
static void order_axes(struct scene *scene, const struct style *style, const struct box *window) {
    scene->axis_count = 0;
    for (unsigned i = 0; i < style->axis_count; i++) add_axis(scene, style->axes[i]);
    for (unsigned axis = 0; axis < scene->dims; axis++)
        if (window->min[axis] != window->max[axis]) add_axis(scene, axis);
    for (unsigned axis = 0; scene->axis_count < least_axes(view_asked(style)); axis++) add_axis(scene, axis);
}

static void set_viewport(struct scene *scene, const struct style *style) {
    int width = style->width ? (int)style->width : DEFAULT_SIDE, height = style->width ? (int)style->height : width;
    bool is_bare = style->is_bare || MIN(width, height) < LEAST_LABELLED_SIDE;
    double em = fmax(10, round(fmin(sqrt((double)width * height), 1.6 * MIN(width, height)) / 64));
    scene->em = is_bare ? 0 : em;
    scene->has_lattice = !is_bare || style->keeps_lattice;
    scene->line = (int)fmax(1, round(em / 16));
    scene->largest_cell = style->width ? MAX(width, height) : DEFAULT_LARGEST_CELL;
    if (style->largest_cell) scene->largest_cell = (int)style->largest_cell;
    int margin = style->keeps_lattice ? scene->line : (int)(PAGE_MARGIN * scene->em);
    int above = margin + caption_height(style, scene->em);
    scene->viewport = (struct area){margin, above, width - 2 * margin, height - above - margin};
}

static bool is_all_windowed(const struct scene *scene) {
    for (unsigned axis = 0; axis < scene->dims; axis++)
        if (!scene->is_windowed[axis]) return false;
    return true;
}

static enum view plan_view(struct picture *picture) {
    const struct style *style = &picture->style;
    struct scene *scene = &picture->scene;
    unsigned count = style->axis_count ? style->axis_count : scene->axis_count;
    bool is_auto = view_asked(style) == VIEW_AUTO, is_blank = !scene->population && !is_all_windowed(scene);
    if (is_auto && count > 3 && !is_blank && slice_view_plan(&picture->slices, scene, LEAST_SLICED_CELL))
        return VIEW_SLICES;
    if (style->view == VIEW_SLICES && slice_view_plan(&picture->slices, scene, 1)) return VIEW_SLICES;
    if (view_asked(style) == VIEW_CUBES || (is_auto && count == 3)) {
        scene->shown = 3;
        cube_view_plan(&picture->cubes, scene);
        return VIEW_CUBES;
    }
    scene->shown = MIN(count, 2);
    flat_view_plan(&picture->flat, scene);
    return VIEW_FLAT;
}

static void plan(struct picture *picture, const struct box *window) {
    const struct style *style = &picture->style;
    struct scene *scene = &picture->scene;
    *scene = (struct scene){.context = scene->context,
                            .dims = scene->dims,
                            .azimuth = style->azimuth,
                            .elevation = style->elevation,
                            .turns = style->turntable,
                            .colouring = style->colouring,
                            .grain = UINT64_C(1) << picture->cube_level,
                            .nearest = INFINITY};
    set_extent(picture, window);
    order_axes(scene, style, window);
    set_viewport(scene, style);
    picture->scene.view = plan_view(picture);

    /* With no size given, the picture shrinks to its drawing, but stays wide enough for the caption. */
    struct area viewport = scene->viewport;
    int width = style->width ? viewport.width : MAX(scene->width, caption_width(style, scene, window));
    int height = style->width ? viewport.height : scene->height;
    picture->left = viewport.left + (width - scene->width) / 2;
    picture->top = viewport.top + (height - scene->height) / 2;
    picture->canvas.theme = style->is_dark ? &dark_theme : &light_theme;
    picture->canvas.width = width + 2 * viewport.left;
    picture->canvas.height = viewport.top + height + viewport.left;
}

static struct picture_cost planned_cost(const struct picture *picture) {
    struct picture_cost cost = {(size_t)picture->canvas.width * (size_t)picture->canvas.height, 0};
    if (picture->scene.view == VIEW_CUBES) cost.drawing_bytes = depth_buffer_least_bytes(&picture->cubes);
    if (picture->scene.view == VIEW_FLAT)
        cost.drawing_bytes =
            (size_t)picture->flat.scales[0].bins * (size_t)picture->flat.scales[1].bins * sizeof(uint64_t);
    return cost;
}

struct picture_cost picture_least_cost(const struct picture *picture, const struct box *window) {
    struct picture trial = *picture;
    trial.all_frames = (struct summary){.bounds = empty_box};
    plan(&trial, window);
    /* A window on every axis fixes the layout, unless cells are binned: the bins' size depends on the population. */
    if (is_all_windowed(&trial.scene) && !trial.scene.is_binned) return planned_cost(&trial);
    return (struct picture_cost){.pixels = (size_t)picture->style.width * picture->style.height};
}

/* ---- Pre-passes and drawing ---- */

bool picture_next_prepass(struct picture *picture, const struct box *window) {
    if (picture->pass < SHADING_PASS) plan(picture, window);
    const struct scene *scene = &picture->scene;
    bool needs_range = scene->is_shaded || scene->colouring.kind == BY_DISTANCE;
    bool window_is_enough = is_all_windowed(scene) && !scene->is_binned && !needs_range;
    if (picture->pass == NOT_STARTED && !window_is_enough)
        picture->pass = BOUNDS_PASS;
    else
        picture->pass = picture->pass == BOUNDS_PASS && needs_range ? SHADING_PASS : PLANNED;
    return picture->pass != PLANNED;
}

static const struct scale *binned_scales(const struct picture *picture) {
    return picture->scene.view == VIEW_CUBES ? picture->cubes.scales : picture->flat.scales;
}

static ndlife_status count_markers(struct picture *picture, const struct frame_content *content) {
    uint64_t markers;
    TRY(clusters_count(&picture->scene, binned_scales(picture), content, &markers));
    picture->markers = MAX(picture->markers, markers);
    return NDLIFE_OK;
}

/* Markers are counted in the layout that the frames so far would get, so that they need no pre-pass of their own. */
static ndlife_status include_frame(struct picture *picture, const struct frame_content *content) {
    const struct summary *frame = content->summary;
    picture->cube_level = MAX(picture->cube_level, content->cube_level);
    picture->grid = content->parsed_rule->grid;
    picture->all_frames.population = MAX(picture->all_frames.population, frame->population);
    box_unite(&picture->all_frames.bounds, picture->scene.dims, &frame->bounds);
    plan(picture, content->window);
    if (!picture->scene.is_binned) return NDLIFE_OK;
    if (clusters_are_possible(&picture->scene, binned_scales(picture), frame->population))
        return count_markers(picture, content);
    picture->markers = MAX(picture->markers, frame->population);
    return NDLIFE_OK;
}

static ndlife_status measure_range(struct picture *picture, const struct frame_content *content) {
    struct scene *scene = &picture->scene;
    return scene->is_shaded ? flat_view_measure(&picture->flat, scene, content) : colouring_measure(scene, content);
}

ndlife_status picture_prepass(struct picture *picture, const struct frame_content *content) {
    if (picture->pass == SHADING_PASS) return measure_range(picture, content);
    return picture->pass == BOUNDS_PASS ? include_frame(picture, content) : NDLIFE_OK;
}

static ndlife_status prepare_canvas(struct picture *picture) {
    struct canvas *canvas = &picture->canvas;
    ndlife_context *context = picture->scene.context;
    if (!canvas->pixels && picture->style.view == VIEW_SLICES && picture->scene.view != VIEW_SLICES)
        context_warn(context,
                     "the slices do not fit the picture, so it shows their sum; try a window or a larger size");
    if (!canvas->pixels)
        canvas->pixels = memory_new(context, (size_t)canvas->width * (size_t)canvas->height, sizeof *canvas->pixels);
    if (!canvas->pixels) return NDLIFE_OUT_OF_MEMORY;
    canvas_fill(canvas, (struct area){0, 0, canvas->width, canvas->height}, canvas_grey(canvas, BACKGROUND));
    return NDLIFE_OK;
}

static ndlife_status draw_view(struct picture *picture, const struct frame_content *content) {
    const struct scene *scene = &picture->scene;
    struct canvas *canvas = &picture->canvas;
    caption_draw(canvas, &picture->style, scene, content);
    switch (scene->view) {
    case VIEW_CUBES:
        cube_view_draw_box(&picture->cubes, scene, canvas, picture->left, picture->top);
        return draw_lit_cubes(&picture->cubes, scene, content, canvas, picture->left, picture->top);
    case VIEW_SLICES: return slice_view_draw(&picture->slices, scene, content, canvas, picture->left, picture->top);
    default: return flat_view_draw(&picture->flat, scene, content, canvas, picture->left, picture->top);
    }
}

ndlife_status picture_draw(struct picture *picture, const struct frame_content *content) {
    struct scene *scene = &picture->scene;
    if (picture->pass < SHADING_PASS) {
        TRY(include_frame(picture, content));
        plan(picture, content->window);
        if (scene->colouring.kind == BY_DISTANCE) TRY(measure_range(picture, content));
    }
    picture->pass = PLANNED;
    scene->dying_states = content->parsed_rule->dying_states;
    unsigned turntable = picture->style.turntable;
    if (turntable)
        cube_view_turn(&picture->cubes, scene,
                       scene->azimuth + 360.0 * (double)(picture->frames % turntable) / turntable);
    picture->frames++;
    TRY(prepare_canvas(picture));
    return draw_view(picture, content);
}

bool picture_is_mid_turn(const struct picture *picture) {
    return picture->frames < picture->style.turntable;
}
