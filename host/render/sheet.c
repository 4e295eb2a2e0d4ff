#include "render/sheet.h"

#include "base/memory.h"
#include "render/picture.h"

/* In pixels. */
enum { USUAL_SIDE = 216, LEAST_SIDE = 144, MARGIN = 16, HEADING_HEIGHT = 60, TITLE_EM = 20, NOTE_EM = 14 };
enum { LEAST_COLUMNS = 3, USUAL_COLUMNS = 6, USUAL_CARDS = 48 };
/* In parts of a card's side. */
#define CARD_EM 0.056
#define LABELS_HEIGHT 0.27
#define PADDING 0.03
#define LARGEST_CELL 0.1

static int card_height(const struct sheet *sheet) {
    return sheet->side + (sheet->style.is_bare ? 0 : (int)(LABELS_HEIGHT * sheet->side));
}

static bool has_heading(const struct style *style) {
    return !style->is_bare && !(style->has_caption && !*style->caption.text);
}

static void fit_size_to_cards(struct sheet *sheet, size_t wanted) {
    sheet->cards = MIN(wanted, USUAL_CARDS);
    int rows = DIVIDE_UP((int)sheet->cards, USUAL_COLUMNS);
    sheet->columns = MAX(LEAST_COLUMNS, DIVIDE_UP((int)sheet->cards, MAX(rows, 1)));
    sheet->side = USUAL_SIDE;
    sheet->canvas.width = 2 * MARGIN + sheet->columns * sheet->side;
    sheet->canvas.height = sheet->top + rows * card_height(sheet) + MARGIN;
}

/* The largest cards that all fit, or else as many of the smallest as do. */
static void fit_cards_to_size(struct sheet *sheet, size_t wanted) {
    sheet->canvas.width = (int)sheet->style.width;
    sheet->canvas.height = (int)sheet->style.height;
    int width = MAX(sheet->canvas.width - 2 * MARGIN, 0), height = MAX(sheet->canvas.height - sheet->top - MARGIN, 0);
    for (sheet->side = MAX(width, LEAST_SIDE);; sheet->side--) {
        sheet->columns = width / sheet->side;
        sheet->cards = MIN(wanted, (size_t)sheet->columns * (size_t)(height / card_height(sheet)));
        if (sheet->cards == wanted || sheet->side == LEAST_SIDE) break;
    }
    sheet->left += (width - sheet->columns * sheet->side) / 2;
}

ndlife_status sheet_start(struct sheet *sheet, ndlife_context *context, unsigned dims, const struct style *style,
                          size_t wanted) {
    *sheet = (struct sheet){.context = context,
                            .dims = dims,
                            .style = *style,
                            .left = MARGIN,
                            .top = MARGIN + (has_heading(style) ? HEADING_HEIGHT : 0),
                            .canvas.theme = style->is_dark ? &dark_theme : &light_theme};
    (style->width ? fit_cards_to_size : fit_size_to_cards)(sheet, wanted);
    if (wanted && !sheet->cards)
        return FAIL(context, NDLIFE_BAD_INPUT, "a sheet of %u x %u pixels has no room for a picture", style->width,
                    style->height);
    struct canvas *canvas = &sheet->canvas;
    canvas->pixels = memory_new(context, (size_t)canvas->width * (size_t)canvas->height, sizeof *canvas->pixels);
    if (!canvas->pixels) return NDLIFE_OUT_OF_MEMORY;
    canvas_fill(canvas, (struct area){0, 0, canvas->width, canvas->height}, canvas_grey(canvas, BACKGROUND));
    return NDLIFE_OK;
}

void sheet_free(struct sheet *sheet) {
    memory_free(sheet->context, sheet->canvas.pixels);
}

void sheet_draw_heading(struct sheet *sheet, const char *title, const char *note) {
    struct canvas *canvas = &sheet->canvas;
    if (!has_heading(&sheet->style)) return;
    if (sheet->style.has_caption) {
        title = sheet->style.caption.text;
        note = "";
    }
    double left = sheet->left + PADDING * sheet->side, width = canvas->width - 2 * left;
    text_draw(canvas, text_within(title, TITLE_EM, width).text, (struct point){left, MARGIN + 0.7 * TITLE_EM},
              FROM_LEFT, TITLE_EM, canvas_grey(canvas, FOREGROUND));
    text_draw(canvas, text_within(note, NOTE_EM, width).text, (struct point){left, MARGIN + 2 * TITLE_EM}, FROM_LEFT,
              NOTE_EM, canvas_grey(canvas, LABEL_GREY));
}

static ndlife_status draw_picture(struct sheet *sheet, const struct frame_content *content, struct area area) {
    struct picture picture;
    picture_start(&picture, sheet->context, sheet->dims);
    picture.style = sheet->style;
    picture.style.width = (unsigned)area.width;
    picture.style.height = (unsigned)area.height;
    picture.style.largest_cell = (unsigned)(LARGEST_CELL * sheet->side);
    picture.style.keeps_lattice = !sheet->style.is_bare;
    picture.style.is_bare = true;
    ndlife_status status = picture_draw(&picture, content);
    for (int y = 0; !status && y < area.height; y++)
        memcpy(canvas_at(&sheet->canvas, area.left, area.top + y), canvas_at(&picture.canvas, 0, y),
               (size_t)area.width * sizeof(struct colour));
    picture_free(&picture);
    return status;
}

/* A long label shrinks a little before it is cut. */
static void draw_label(struct canvas *canvas, const char *text, struct point at, double width, double em,
                       float contrast) {
    em *= fmax(0.8, fmin(1, 0.99 * width / (text_width(text, em) + 1)));
    text_draw(canvas, text_within(text, em, width).text, at, CENTRED, em, canvas_grey(canvas, contrast));
}

ndlife_status sheet_draw_card(struct sheet *sheet, const struct frame_content *content,
                              const struct card_labels *labels) {
    struct canvas *canvas = &sheet->canvas;
    int place = (int)sheet->drawn++, padding = (int)(PADDING * sheet->side), inner = sheet->side - 4 * padding;
    struct area card = {sheet->left + place % sheet->columns * sheet->side + padding,
                        sheet->top + place / sheet->columns * card_height(sheet) + padding, sheet->side - 2 * padding,
                        card_height(sheet) - 2 * padding};
    TRY(draw_picture(sheet, content, (struct area){card.left + padding, card.top + padding, inner, inner}));
    if (sheet->style.is_bare) return NDLIFE_OK;
    canvas_outline(canvas, card, 1, canvas_grey(canvas, GRID_GREY));
    double em = CARD_EM * sheet->side;
    struct point at = {card.left + card.width / 2.0, card.top + card.width + 0.6 * em};
    draw_label(canvas, labels->title.text, at, inner, 1.15 * em, FOREGROUND);
    for (size_t i = 0; i < COUNT_OF(labels->lines); i++) {
        at.y += 1.45 * em;
        draw_label(canvas, labels->lines[i].text, at, inner, em, LABEL_GREY);
    }
    return NDLIFE_OK;
}
