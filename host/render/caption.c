#include "render/caption.h"

#include "render/colouring.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In ems. */
#define TITLE_SIZE 1.2
#define USUAL_WIDTH 32
#define COUNT_WIDTH 6
#define KEY_BAR_WIDTH 5
#define KEY_GAP 0.4
#define LINE_PITCH 1.6

int caption_height(const struct style *style, double em) {
    if (style->has_caption && !style->caption.text[0]) return 0;
    bool has_key = style->colouring.kind == BY_DISTANCE || style->colouring.kind == BY_AXIS;
    return (int)((3.8 + has_key * LINE_PITCH) * em);
}

/* The font shrinks by up to a quarter before a line is cut short. */
static double em_to_fit(const char *text, double em, double width) {
    return fmax(0.75 * em, fmin(em, floor(width / text_width(text, 1))));
}

/* "S4,5,6,7" becomes "S4-7", which reads back as the same rule. A grid's sides stay as they are. */
static struct label with_ranges(const char *rule) {
    struct label label = {""};
    while (*rule && strlen(label.text) < sizeof label.text / 2) {
        const char *end = rule + (*rule == ':' ? strlen(rule) : MAX(1, strspn(rule, "0123456789")));
        label_add(&label, "%.*s", (int)(end - rule), rule);
        unsigned long long first = strtoull(rule, NULL, 10), last = first;
        const char *run_end = end;
        for (char *next;
             isdigit((unsigned char)*rule) && *run_end == ',' && strtoull(run_end + 1, &next, 10) == last + 1; last++)
            run_end = next;
        if (last > first + 1) label_add(&label, "-%llu", last);
        rule = last > first + 1 ? run_end : end;
    }
    if (*rule) label_add(&label, "…");
    return label;
}

/* A long rule is cut short, so that the numbers fit. */
static struct label title_of(const struct frame_content *content, double em, double width) {
    struct label numbers = {""};
    bool is_narrow = width < 24 * em;
    label_add(&numbers, " · %s %s · %s %s", is_narrow ? "gen" : "generation", label_of_count(content->generation).text,
              is_narrow ? "pop" : "population", label_of_decimal(content->population).text);
    em *= 0.75;
    struct label title =
        text_within(with_ranges(content->rule).text, em, fmax(width - text_width(numbers.text, em), 5 * em));
    label_add(&title, "%s", numbers.text);
    return title;
}

static void note_window(struct label *note, const struct scene *scene, const struct box *window) {
    const char *lead = " · window ";
    for (unsigned axis = 0; axis < scene->dims; axis++) {
        int64_t min = window->min[axis], max = window->max[axis];
        if (min == INT64_MIN && max == INT64_MAX) continue;
        unsigned first = axis;
        while (first >= LETTERED_AXES && axis + 1 < scene->dims && window->min[axis + 1] == min &&
               window->max[axis + 1] == max)
            axis++;
        label_add(note, "%s%s", lead, axis_name(first).text);
        if (axis > first) label_add(note, "…%s", axis_name(axis).text);
        label_add(note, "=%s", min > INT64_MIN ? label_of_coordinate(min).text : "");
        if (min != max) label_add(note, "…%s", max < INT64_MAX ? label_of_coordinate(max).text : "");
        lead = ", ";
    }
}

/* The second line, which is the same in every frame. */
static struct label note_of(const struct scene *scene, const struct box *window) {
    struct label note = {""};
    label_add(&note, "%uD%s", scene->dims, scene->view == VIEW_SLICES ? " in slices" : "");
    unsigned hidden = scene->axis_count - scene->shown;
    for (unsigned i = 0; hidden <= 4 && i < hidden; i++)
        label_add(&note, "%s %s", i ? "," : ", projected along", axis_name(scene->axes[scene->shown + i]).text);
    if (hidden > 4) label_add(&note, ", projected along %u axes", hidden);
    label_add(&note, "%s", scene->note.text);
    note_window(&note, scene, window);
    return note;
}

int caption_width(const struct style *style, const struct scene *scene, const struct box *window) {
    if (!caption_height(style, scene->em)) return 0;
    double ems = fmax(USUAL_WIDTH, text_width(note_of(scene, window).text, 1) + COUNT_WIDTH);
    return (int)fmin(ems * scene->em, scene->viewport.width);
}

static void draw_line(struct canvas *canvas, const struct scene *scene, const char *text, double ems_down, double size,
                      struct colour colour) {
    double margin = scene->viewport.left, width = canvas->width - 2 * margin;
    double em = em_to_fit(text, size * scene->em, width);
    text_draw(canvas, text_within(text, em, width + 1).text, (struct point){margin, margin + ems_down * scene->em},
              FROM_LEFT, em, colour);
}

/* A third line, for colours that show a distance or a coordinate: its least value, the ramp, and its greatest. */
static void draw_key(struct canvas *canvas, const struct scene *scene, double ems_down) {
    unsigned axis = scene->colouring.axis;
    struct label low = {""}, high = {""};
    if (scene->colouring.kind == BY_AXIS) {
        label_add(&low, "%s  %s", axis_name(axis).text, label_of_coordinate(scene->extent.min[axis]).text);
        high = label_of_coordinate(scene->extent.max[axis]);
    } else {
        label_add(&low, "distance  %.3g", fmin(scene->nearest, scene->farthest));
        label_add(&high, "%.3g", scene->farthest);
    }
    double em = scene->em, margin = scene->viewport.left, middle = margin + ems_down * em;
    struct area bar = {(int)(margin + text_width(low.text, em) + KEY_GAP * em), (int)(middle - 0.35 * em),
                       (int)(KEY_BAR_WIDTH * em), (int)(0.8 * em)};
    for (int x = 0; x < bar.width; x++) {
        float hue = theme_hue_of_level(canvas->theme, x / (bar.width - 1.0));
        canvas_fill(canvas, (struct area){bar.left + x, bar.top, 1, bar.height},
                    theme_ramp(canvas->theme, scene->view == VIEW_CUBES ? CUBE_RAMP * hue : hue));
    }
    struct colour grey = canvas_grey(canvas, LABEL_GREY);
    text_draw(canvas, low.text, (struct point){margin, middle}, FROM_LEFT, em, grey);
    text_draw(canvas, high.text, (struct point){bar.left + bar.width + KEY_GAP * em, middle}, FROM_LEFT, em, grey);
}

static void note_states(struct label *note, const struct scene *scene, const struct theme *theme) {
    if (!scene->dying_states || scene->is_shaded || colouring_is_by_position(scene)) return;
    label_add(note, " · live %s, dying ", theme->live_name);
    if (scene->dying_states > 1) label_add(note, "%s to ", theme->dying_name);
    label_add(note, "%s", theme->last_name);
}

void caption_draw(struct canvas *canvas, const struct style *style, const struct scene *scene,
                  const struct frame_content *content) {
    if (!caption_height(style, scene->em)) return;
    double width = canvas->width - 2.0 * scene->viewport.left;
    struct label title = style->has_caption ? style->caption : title_of(content, TITLE_SIZE * scene->em, width);
    draw_line(canvas, scene, title.text, 0.5, TITLE_SIZE, canvas_grey(canvas, FOREGROUND));
    struct label note = note_of(scene, content->window), shown = label_of_count(content->summary->population);
    bool is_counted = content->summary->population < UINT64_MAX;
    if (is_counted && strcmp(shown.text, label_of_decimal(content->population).text) != 0)
        label_add(&note, " · %s shown", shown.text);
    if (!strcmp(content->population, "0")) label_add(&note, " · extinct");
    note_states(&note, scene, canvas->theme);
    draw_line(canvas, scene, note.text, 2.1, 1, canvas_grey(canvas, LABEL_GREY));
    if (colouring_is_by_position(scene)) draw_key(canvas, scene, 2.1 + LINE_PITCH);
}
