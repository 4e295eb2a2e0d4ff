/* Run by the build: bake_font FONT OUT writes the C file that defines what render/font.h declares. */
#include "render/font.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <stdbool.h>
#include <stdio.h>

/* Latin-1, the dashes, the ellipsis and the minus sign. */
static const struct {
    unsigned first, last;
} ranges[] = {{0x20, 0x7e}, {0xa0, 0xff}, {0x2013, 0x2014}, {0x2026, 0x2026}, {0x2212, 0x2212}};

static bool write_glyph(FILE *out, FT_Face face, unsigned code) {
    if (FT_Load_Char(face, code, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP)) return false;
    FT_GlyphSlot glyph = face->glyph;
    const FT_Bitmap *bitmap = &glyph->bitmap;
    fprintf(out, "{%u, %ld / 64.0F, %d, %d, %u, %u, \"", code, glyph->advance.x, glyph->bitmap_left, glyph->bitmap_top,
            bitmap->width, bitmap->rows);
    for (long y = 0; y < bitmap->rows; y++)
        for (long x = 0; x < bitmap->width; x++) fprintf(out, "\\%o", bitmap->buffer[y * bitmap->pitch + x]);
    fputs("\"},\n", out);
    return true;
}

static bool write_font(FILE *out, FT_Face face) {
    fputs("#include \"render/font.h\"\nconst struct glyph font_glyphs[] = {\n", out);
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        for (unsigned code = ranges[i].first; code <= ranges[i].last; code++)
            if (!write_glyph(out, face, code)) return false;
    return fputs("{0}};\n", out) >= 0;
}

int main(int argc, char **argv) {
    FT_Library library = NULL;
    FT_Face face;
    bool is_read = argc == 3 && !FT_Init_FreeType(&library) && !FT_New_Face(library, argv[1], 0, &face) &&
                   !FT_Set_Pixel_Sizes(face, 0, FONT_EM);
    FILE *out = is_read ? fopen(argv[2], "w") : NULL;
    bool is_written = out && write_font(out, face);
    if (out && fclose(out)) is_written = false;
    FT_Done_FreeType(library);
    if (!is_written) fprintf(stderr, "bake_font: cannot %s\n", is_read ? "write the glyphs" : "read the font");
    return !is_written;
}
