#include "render/slice_view.h"

#include "render/colouring.h"
#include "render/flat_view.h"
#include "render/marks.h"

#include <math.h>

#define HEADING_SPACE 1.7       /* ems */
#define NARROW_FONT 0.85        /* the size of a heading that is a bare number */
enum { LEAST_PADDED_CELL = 8 }; /* slices with smaller cells get no margin */

static struct label heading_of(const struct scale *scale, int bin, bool is_named) {
    struct label label = {""};
    if (is_named) label_add(&label, "%s=", axis_name(scale->axis).text);
    label_add(&label, "%s", label_of_coordinate(scale->first + bin).text);
    return label;
}

/* Includes some padding. */
static int heading_width(const struct scale *scale, bool is_named, double em) {
    em *= is_named ? 1 : NARROW_FONT;
    return (int)((is_named ? 0.6 : 0.4) * em + fmax(text_width(heading_of(scale, 0, is_named).text, em),
                                                    text_width(heading_of(scale, scale->bins - 1, is_named).text, em)));
}

/* ---- Planning ---- */

/* A single level wraps into rows of nearly equal length. */
static void wrap_level(struct slice_view *view, struct scene *scene) {
    struct level *level = &view->levels[0];
    int count = level->scale.bins, gap = level->pitch - level->length;
    level->pitch = MAX(level->pitch, heading_width(&level->scale, true, scene->em));
    int columns = MAX(1, (scene->viewport.width + gap) / level->pitch), rows = DIVIDE_UP(count, columns);
    view->columns = DIVIDE_UP(count, rows);
    view->row_pitch = scene->height + gap;
    view->left = (level->pitch - level->length - gap) / 2;
    scene->width = view->columns * level->pitch - gap;
    scene->height = (int)MIN((int64_t)rows * view->row_pitch - gap, INT32_MAX);
}

static bool fits_at(struct slice_view *view, struct scene *scene, int side) {
    int64_t lengths[] = {(int64_t)side * view->scales[0].bins, (int64_t)side * view->scales[1].bins};
    int labels[2] = {0}, gap = MAX(2 * scene->line + 2, (int)MIN(lengths[0] / 8, (int64_t)scene->em));
    if (scene->has_lattice && scene->em <= 0) gap = MAX(gap, side * 2 / 3); /* nothing else tells the slices apart */
    view->side = side;
    for (unsigned i = 0;; i++) {
        if (lengths[0] > scene->viewport.width || lengths[1] > scene->viewport.height) return false;
        if (i == view->level_count) break;
        struct level *level = &view->levels[i];
        int spacing = gap * (1 + 2 * (int)(i / 2));
        level->length = (int)lengths[i % 2];
        level->pitch = level->length + spacing;
        level->label_space = i % 2 ? heading_width(&level->scale, true, scene->em) + (int)(0.4 * scene->em)
                                   : (int)(HEADING_SPACE * scene->em);
        labels[!(i % 2)] += level->label_space;
        if (view->level_count > 1) lengths[i % 2] = (int64_t)level->pitch * level->scale.bins - spacing;
    }
    view->left = labels[0];
    view->top = labels[1];
    scene->width = (int)lengths[0] + labels[0];
    scene->height = (int)lengths[1] + labels[1];
    if (view->level_count == 1) wrap_level(view, scene);
    return scene->width <= scene->viewport.width && scene->height <= scene->viewport.height;
}

static bool fits(struct slice_view *view, struct scene *scene, int least_side, bool has_margins) {
    for (unsigned i = 0; i < 2; i++) {
        view->scales[i] = scene_scale(scene, i);
        if (!has_margins) scale_set(&view->scales[i], 1, 0);
    }
    for (int side = MIN(scene->largest_cell, scene->viewport.width); side >= least_side; side--)
        if (fits_at(view, scene, side)) return true;
    return false;
}

bool slice_view_plan(struct slice_view *view, struct scene *scene, int least_side) {
    *view = (struct slice_view){.columns = INT32_MAX};
    if (scene->grain > 1) return false;
    for (unsigned i = 2; i < scene->axis_count; i++) {
        struct scale scale = scene_scale(scene, i);
        scale_set(&scale, 1, 0);
        if (!scale.max_offset) continue;
        if (view->level_count == MOST_LEVELS || scale.bins > UINT16_MAX) return false;
        view->levels[view->level_count++].scale = scale;
    }
    if (!fits(view, scene, LEAST_PADDED_CELL, true) && !fits(view, scene, least_side, false)) return false;
    scene->shown = scene->axis_count;
    scene_note_range(scene, 0, " across");
    scene_note_range(scene, 1, " down");
    for (unsigned i = 2; i < scene->axis_count; i++) {
        struct scale scale = scene_scale(scene, i);
        if (!scale.max_offset) label_add(&scene->note, " · %s", heading_of(&scale, 0, true).text);
    }
    return true;
}

/* ---- Drawing ---- */

struct slice_painter {
    const struct slice_view *view;
    const struct scene *scene;
    struct canvas *canvas;
    int corner[2]; /* of the first slice */
};

/* Moves `at` from the level's first slice to the one with this bin. */
static void move_along(const struct slice_view *view, unsigned level, int bin, int at[2]) {
    at[level % 2] += bin % view->columns * view->levels[level].pitch;
    at[1] += bin / view->columns * view->row_pitch;
}

/* Where headings would touch, only some are written. */
static bool is_heading_written(const struct level *level, int bin, int length) {
    int stride = DIVIDE_UP(length, level->pitch), bins = level->scale.bins;
    if (stride >= bins) return bin == bins / 2;
    bool would_overhang = MIN(bin, bins - 1 - bin) < stride / 2;
    return (level->scale.first + bin) % stride == 0 && !would_overhang;
}

/* A heading that covers several slices has a line along them. Narrow columns name their axis once, on the left. */
static void draw_heading(const struct slice_painter *painter, unsigned index, int bin, const int at[2]) {
    const struct level *level = &painter->view->levels[index];
    double em = painter->scene->em;
    int line = painter->scene->line, away = (int)(0.4 * em);
    for (unsigned inner = index % 2; inner < index; inner += 2) away += painter->view->levels[inner].label_space;
    bool is_row = index % 2, is_named = is_row || heading_width(&level->scale, true, em) <= level->pitch;
    struct area rule = is_row ? (struct area){at[0] - away, at[1], line, level->length}
                              : (struct area){at[0], at[1] - away, level->length, line};
    struct point position = is_row ? (struct point){rule.left - 0.3 * em, rule.top + rule.height / 2.0}
                                   : (struct point){rule.left + rule.width / 2.0, rule.top - 0.55 * em};
    struct colour colour = canvas_grey(painter->canvas, index >= 2 ? FOREGROUND : LABEL_GREY);
    if (index >= 2) canvas_fill(painter->canvas, rule, canvas_grey(painter->canvas, FRAME_GREY));
    if (!is_named && at[0] == painter->corner[0]) {
        struct label name = {""};
        label_add(&name, "%s=", axis_name(level->scale.axis).text);
        text_draw(painter->canvas, name.text, (struct point){at[0] - 0.7 * em, position.y}, FROM_RIGHT, em, colour);
    }
    if (is_heading_written(level, bin, is_row ? (int)(1.2 * em) : heading_width(&level->scale, is_named, em)))
        text_draw(painter->canvas, heading_of(&level->scale, bin, is_named).text, position,
                  is_row ? FROM_RIGHT : CENTRED, is_named ? em : NARROW_FONT * em, colour);
}

/* Draws the empty slices of the innermost `levels` levels, with headings for those at the top or the left. */
static void draw_slices(const struct slice_painter *painter, unsigned levels, const int corner[2]) {
    const struct slice_view *view = painter->view;
    if (!levels) {
        struct area panel = {corner[0], corner[1], view->side * view->scales[0].bins,
                             view->side * view->scales[1].bins};
        draw_lattice(painter->scene, painter->canvas, panel, view->side);
        canvas_outline(painter->canvas, panel, painter->scene->line, canvas_grey(painter->canvas, EDGE_GREY));
        return;
    }
    unsigned index = levels - 1, other = !(index % 2);
    for (int bin = 0; bin < view->levels[index].scale.bins; bin++) {
        int at[] = {corner[0], corner[1]};
        move_along(view, index, bin, at);
        if (painter->scene->em > 0 && corner[other] == painter->corner[other]) draw_heading(painter, index, bin, at);
        draw_slices(painter, index, at);
    }
}

static ndlife_status draw_cells(void *user, const struct marks *marks) {
    const struct slice_painter *painter = user;
    const struct slice_view *view = painter->view;
    unsigned dims = painter->scene->dims;
    for (size_t mark = 0; mark < marks->count; mark++) {
        const int64_t *cell = marks->positions + mark * dims;
        if (!box_holds(&painter->scene->extent, dims, cell)) continue;
        int at[2];
        for (unsigned i = 0; i < 2; i++) at[i] = painter->corner[i] + view->side * scale_bin(&view->scales[i], cell);
        for (unsigned i = 0; i < view->level_count; i++)
            move_along(view, i, scale_bin(&view->levels[i].scale, cell), at);
        const struct theme *theme = painter->canvas->theme;
        unsigned tone = colouring_tone(painter->scene, cell, marks->states[mark]);
        draw_cell(painter->scene, painter->canvas, (struct area){at[0], at[1], view->side, view->side},
                  theme_ramp(theme, hue_of_tone(painter->scene, theme, tone)));
    }
    return NDLIFE_OK;
}

ndlife_status slice_view_draw(const struct slice_view *view, const struct scene *scene,
                              const struct frame_content *content, struct canvas *canvas, int left, int top) {
    struct slice_painter painter = {view, scene, canvas, {left + view->left, top + view->top}};
    draw_slices(&painter, view->level_count, painter.corner);
    return marks_visit(content, scene, draw_cells, &painter);
}
