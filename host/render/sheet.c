#include "render/sheet.h"

#include "render/plane.h"

#include <math.h>

#define HEADING_ROOM 1.7        /* ems */
#define NARROW_TYPE 0.85        /* the size of a heading that is a bare number */
enum { LEAST_PADDED_CELL = 8 }; /* smaller cells need the pixels of a margin for themselves */

static struct label heading_of(const struct scale *scale, int bin, bool is_named) {
    struct label label = {""};
    if (is_named) label_add(&label, "%s=", axis_name(scale->axis).text);
    label_add(&label, "%s", label_of_coordinate(scale->first + bin).text);
    return label;
}

/* With a little space. */
static int heading_width(const struct scale *scale, bool is_named, double em) {
    em *= is_named ? 1 : NARROW_TYPE;
    return (int)((is_named ? 0.6 : 0.4) * em + fmax(text_width(heading_of(scale, 0, is_named).text, em),
                                                    text_width(heading_of(scale, scale->bins - 1, is_named).text, em)));
}

/* ---- Planning ---- */

/* A lone level fills rows like words on a page, and the rows are then evened out. */
static void wrap_level(struct sheet *sheet, struct scene *scene) {
    struct level *level = &sheet->levels[0];
    int count = level->scale.bins, gap = level->pitch - level->length;
    level->pitch = MAX(level->pitch, heading_width(&level->scale, true, scene->em));
    int columns = MAX(1, (scene->room.width + gap) / level->pitch), rows = DIVIDE_UP(count, columns);
    sheet->columns = DIVIDE_UP(count, rows);
    sheet->row_pitch = scene->height + gap;
    sheet->left = (level->pitch - level->length - gap) / 2;
    scene->width = sheet->columns * level->pitch - gap;
    scene->height = (int)MIN((int64_t)rows * sheet->row_pitch - gap, INT32_MAX);
}

static bool fits_at(struct sheet *sheet, struct scene *scene, int side) {
    int64_t lengths[] = {(int64_t)side * sheet->scales[0].bins, (int64_t)side * sheet->scales[1].bins};
    int labels[2] = {0}, gap = MAX(2 * scene->line + 2, (int)MIN(lengths[0] / 8, (int64_t)scene->em));
    sheet->side = side;
    for (unsigned i = 0;; i++) {
        if (lengths[0] > scene->room.width || lengths[1] > scene->room.height) return false;
        if (i == sheet->level_count) break;
        struct level *level = &sheet->levels[i];
        int spacing = gap * (1 + 2 * (int)(i / 2));
        level->length = (int)lengths[i % 2];
        level->pitch = level->length + spacing;
        level->label_room = i % 2 ? heading_width(&level->scale, true, scene->em) + (int)(0.4 * scene->em)
                                  : (int)(HEADING_ROOM * scene->em);
        labels[!(i % 2)] += level->label_room;
        if (sheet->level_count > 1) lengths[i % 2] = (int64_t)level->pitch * level->scale.bins - spacing;
    }
    sheet->left = labels[0];
    sheet->top = labels[1];
    scene->width = (int)lengths[0] + labels[0];
    scene->height = (int)lengths[1] + labels[1];
    if (sheet->level_count == 1) wrap_level(sheet, scene);
    return scene->width <= scene->room.width && scene->height <= scene->room.height;
}

static bool fits(struct sheet *sheet, struct scene *scene, int least_side, bool has_margins) {
    for (unsigned i = 0; i < 2; i++) {
        sheet->scales[i] = scene_scale(scene, i);
        if (!has_margins) scale_set(&sheet->scales[i], 1, 0);
    }
    for (int side = MIN(scene->largest_cell, scene->room.width); side >= least_side; side--)
        if (fits_at(sheet, scene, side)) return true;
    return false;
}

static void note_range(struct scene *scene, const struct scale *scale, const char *direction) {
    label_add(&scene->note, " · %s=%s…%s %s", axis_name(scale->axis).text, label_of_coordinate(scale->first).text,
              label_of_coordinate(scene->camera.max[scale->axis]).text, direction);
}

bool sheet_plan(struct sheet *sheet, struct scene *scene, int least_side) {
    *sheet = (struct sheet){.columns = INT32_MAX};
    for (unsigned i = 2; i < scene->axis_count; i++) {
        struct scale scale = scene_scale(scene, i);
        scale_set(&scale, 1, 0);
        if (!scale.reach) continue;
        if (sheet->level_count == MOST_LEVELS || scale.bins > UINT16_MAX) return false;
        sheet->levels[sheet->level_count++].scale = scale;
    }
    if (!fits(sheet, scene, LEAST_PADDED_CELL, true) && !fits(sheet, scene, least_side, false)) return false;
    scene->shown = scene->axis_count;
    note_range(scene, &sheet->scales[0], "across");
    note_range(scene, &sheet->scales[1], "down");
    for (unsigned i = 2; i < scene->axis_count; i++) {
        struct scale scale = scene_scale(scene, i);
        if (!scale.reach) label_add(&scene->note, " · %s", heading_of(&scale, 0, true).text);
    }
    return true;
}

/* ---- Drawing ---- */

struct pen {
    const struct sheet *sheet;
    const struct scene *scene;
    struct canvas *canvas;
    int corner[2]; /* of the first slice */
};

/* From a level's first value to another. */
static void move_along(const struct sheet *sheet, unsigned level, int bin, int at[2]) {
    at[level % 2] += bin % sheet->columns * sheet->levels[level].pitch;
    at[1] += bin / sheet->columns * sheet->row_pitch;
}

/* Where headings would touch, only some are written. */
static bool is_heading_written(const struct level *level, int bin, int room) {
    int stride = DIVIDE_UP(room, level->pitch), bins = level->scale.bins;
    if (stride >= bins) return bin == bins / 2;
    bool would_overhang = MIN(bin, bins - 1 - bin) < stride / 2;
    return (level->scale.first + bin) % stride == 0 && !would_overhang;
}

/* A heading of several slices has a rule along them. Narrow columns name their axis once, on the left. */
static void draw_heading(const struct pen *pen, unsigned index, int bin, const int at[2]) {
    const struct level *level = &pen->sheet->levels[index];
    double em = pen->scene->em;
    int line = pen->scene->line, away = (int)(0.4 * em);
    for (unsigned inner = index % 2; inner < index; inner += 2) away += pen->sheet->levels[inner].label_room;
    bool is_row = index % 2, is_named = is_row || heading_width(&level->scale, true, em) <= level->pitch;
    struct area rule = is_row ? (struct area){at[0] - away, at[1], line, level->length}
                              : (struct area){at[0], at[1] - away, level->length, line};
    struct point place = is_row ? (struct point){rule.left - 0.3 * em, rule.top + rule.height / 2.0}
                                : (struct point){rule.left + rule.width / 2.0, rule.top - 0.55 * em};
    struct colour colour = index >= 2 ? INK : LABEL_GREY;
    if (index >= 2) canvas_fill(pen->canvas, rule, FRAME_GREY);
    if (!is_named && at[0] == pen->corner[0]) {
        struct label name = {""};
        label_add(&name, "%s=", axis_name(level->scale.axis).text);
        text_draw(pen->canvas, name.text, (struct point){at[0] - 0.7 * em, place.y}, FROM_RIGHT, em, colour);
    }
    if (is_heading_written(level, bin, is_row ? (int)(1.2 * em) : heading_width(&level->scale, is_named, em)))
        text_draw(pen->canvas, heading_of(&level->scale, bin, is_named).text, place, is_row ? FROM_RIGHT : CENTRED,
                  is_named ? em : NARROW_TYPE * em, colour);
}

/* The empty slices under so many levels, and their headings where they lie along the top or the left. */
static void draw_slices(const struct pen *pen, unsigned levels, const int corner[2]) {
    const struct sheet *sheet = pen->sheet;
    if (!levels) {
        struct area panel = {corner[0], corner[1], sheet->side * sheet->scales[0].bins,
                             sheet->side * sheet->scales[1].bins};
        draw_lattice(pen->scene, pen->canvas, panel, sheet->side);
        canvas_outline(pen->canvas, panel, pen->scene->line, colour_grey(0.28F));
        return;
    }
    unsigned index = levels - 1, other = !(index % 2);
    for (int bin = 0; bin < sheet->levels[index].scale.bins; bin++) {
        int at[] = {corner[0], corner[1]};
        move_along(sheet, index, bin, at);
        if (pen->scene->em > 0 && corner[other] == pen->corner[other]) draw_heading(pen, index, bin, at);
        draw_slices(pen, index, at);
    }
}

static ndlife_status draw_cells(void *user, const int64_t *cells, size_t count) {
    const struct pen *pen = user;
    const struct sheet *sheet = pen->sheet;
    unsigned dims = pen->scene->dims;
    for (const int64_t *cell = cells; cell < cells + count * dims; cell += dims) {
        if (!box_holds(&pen->scene->camera, dims, cell)) continue;
        int at[2];
        for (unsigned i = 0; i < 2; i++) at[i] = pen->corner[i] + sheet->side * scale_bin(&sheet->scales[i], cell);
        for (unsigned i = 0; i < sheet->level_count; i++)
            move_along(sheet, i, scale_bin(&sheet->levels[i].scale, cell), at);
        draw_cell(pen->scene, pen->canvas, (struct area){at[0], at[1], sheet->side, sheet->side}, colour_ramp(1));
    }
    return NDLIFE_OK;
}

ndlife_status sheet_draw(const struct sheet *sheet, const struct scene *scene, ndlife_cursor *cursor,
                         struct canvas *canvas, int left, int top) {
    struct pen pen = {sheet, scene, canvas, {left + sheet->left, top + sheet->top}};
    draw_slices(&pen, sheet->level_count, pen.corner);
    return cursor_drain(cursor, draw_cells, &pen);
}
