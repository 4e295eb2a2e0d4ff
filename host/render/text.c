#include "render/text.h"

#include "base/context.h"
#include "render/font.h"

#include <math.h>

#define DIGIT_HEIGHT 0.73

static const struct glyph *take_glyph(const char **text) {
    unsigned lead = (unsigned char)*(*text)++, code = lead < 0x80 ? lead : lead < 0xe0 ? lead & 0x1f : lead & 0x0f;
    for (; lead >= 0x80 && (**text & 0xc0) == 0x80; ++*text) code = code << 6 | (**text & 0x3f);
    for (const struct glyph *glyph = font_glyphs; glyph->code; glyph++)
        if (glyph->code == code) return glyph;
    return &font_glyphs['?' - ' '];
}

double text_width(const char *text, double em) {
    double width = 0;
    while (*text) width += take_glyph(&text)->advance;
    return width * em / FONT_EM;
}

struct label text_within(const char *text, double em, double width) {
    struct label label = {""};
    bool is_cut = text_width(text, em) > width;
    const char *end = text;
    width -= is_cut ? text_width("…", em) : -1;
    for (const char *next = text; *next && (width -= take_glyph(&next)->advance * em / FONT_EM) >= 0;) end = next;
    label_add(&label, "%.*s%s", (int)(end - text), text, is_cut ? "…" : "");
    return label;
}

/* The mean coverage of a square of the glyph. */
static double coverage_of(const struct glyph *glyph, struct point centre, double side) {
    double left = centre.x - side / 2, top = centre.y - side / 2, sum = 0;
    for (int y = (int)MAX(top, 0); y < MIN(top + side, glyph->height); y++)
        for (int x = (int)MAX(left, 0); x < MIN(left + side, glyph->width); x++)
            sum += (unsigned char)glyph->coverage[y * glyph->width + x] * (MIN(x + 1, left + side) - MAX(x, left)) *
                   (MIN(y + 1, top + side) - MAX(y, top));
    return sum / (255 * side * side);
}

/* When a glyph is enlarged, its contrast is raised to keep the edges sharp. */
static void draw_glyph(struct canvas *canvas, const struct glyph *glyph, struct point origin, double zoom,
                       struct colour colour) {
    double left = origin.x + glyph->left * zoom, top = origin.y - glyph->top * zoom;
    for (int y = (int)floor(top); y < top + glyph->height * zoom; y++) {
        for (int x = (int)floor(left); x < left + glyph->width * zoom; x++) {
            struct point centre = {(x + 0.5 - left) / zoom, (y + 0.5 - top) / zoom};
            double coverage = coverage_of(glyph, centre, fmax(1 / zoom, 1));
            canvas_blend(canvas, x, y, colour, (float)(0.5 + (coverage - 0.5) * fmax(zoom, 1)));
        }
    }
}

void text_draw(struct canvas *canvas, const char *text, struct point at, double anchor, double em,
               struct colour colour) {
    struct point origin = {round(at.x - anchor * text_width(text, em)), round(at.y + DIGIT_HEIGHT * em / 2)};
    while (*text) {
        const struct glyph *glyph = take_glyph(&text);
        draw_glyph(canvas, glyph, origin, em / FONT_EM, colour);
        origin.x += glyph->advance * em / FONT_EM;
    }
}
