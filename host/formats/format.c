#include "formats/format.h"

#include "io/path.h"
#include "util/label.h"

#include <string.h>

/* In the order in which the help and messages list them. */
static const struct format *const formats[] = {
    &txt_format,        &csv_format,
    &rle_format,        &rle3_format,
    &drawing_format,    &slices_format,
    &life106_format,    &life105_format,
    &macrocell_format,  &mcell_format,
    &apgcode_format,    &npy_format,
    &npy_grid_format,   &npy_coordinates_format,
    &npy_states_format, &snapshot_format,
    &ply_format,        &obj_format,
    &vox_format,        &vti_format,
    &png_format,        &gif_format,
    &html_format,
};

static bool is_usable(const struct format *format, ndlife_format_use use) {
    return use == NDLIFE_READING ? format->read != NULL : format->write != NULL;
}

const char *ndlife_format_name(ndlife_format_use use, size_t index) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (is_usable(formats[i], use) && !index--) return formats[i]->name;
    return NULL;
}

static struct label usable_names(ndlife_format_use use) {
    struct label list = {""};
    for (size_t i = 0; ndlife_format_name(use, i); i++)
        label_add(&list, "%s%s", i ? ", " : "", ndlife_format_name(use, i));
    return list;
}

/* By its name or one of its extensions. */
static bool find_called(struct span name, const struct format **format) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!span_is_among(name, formats[i]->name) && !span_is_among(name, formats[i]->extensions)) continue;
        *format = formats[i];
        return true;
    }
    return false;
}

/* Takes "rle" from the end of "a.rle". A name's first character is never the dot before an extension. */
static struct span take_extension(struct span *name) {
    const char *dot = memrchr(name->at, '.', span_length(*name));
    if (!dot || dot == name->at) return span_of("");
    struct span extension = {dot + 1, name->end};
    name->end = dot;
    return extension;
}

static bool take_gzip_extension(struct span *name) {
    struct span rest = *name;
    if (!span_is_among(take_extension(&rest), "gz")) return false;
    *name = rest;
    return true;
}

static ndlife_status find_named(ndlife_context *context, const char *name, ndlife_format_use use,
                                const struct format **format, bool *gzipped) {
    struct span plain = span_of(name);
    *gzipped = take_gzip_extension(&plain);
    if (find_called(plain, format)) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT, "unknown format '%s'; use one of %s", name, usable_names(use).text);
}

static ndlife_status detect(struct source *source, const struct format **format) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *format = formats[i];
        if (formats[i]->magic && span_starts(source_magic(source), formats[i]->magic)) return NDLIFE_OK;
    }
    struct span head;
    TRY(source_peek(source, &head));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *format = formats[i];
        if (formats[i]->detect && formats[i]->detect(head)) return NDLIFE_OK;
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *format = formats[i];
        if (formats[i]->guess && formats[i]->guess(head)) return NDLIFE_OK;
    }
    *format = &txt_format;
    return NDLIFE_OK;
}

ndlife_status format_for_input(struct source *source, const char *name, const struct format **format) {
    bool gzipped; /* unused: the source detects gzip from the content */
    TRY(refuse_foreign_file(source));
    TRY(name ? find_named(source->context, name, NDLIFE_READING, format, &gzipped) : detect(source, format));
    if (is_usable(*format, NDLIFE_READING)) return NDLIFE_OK;
    return REFUSE_AT(source, 1, "%s files cannot be read; the formats that can are %s", (*format)->title,
                     usable_names(NDLIFE_READING).text);
}

bool path_is_gzipped(const char *path) {
    struct span base = span_of(path_base(path));
    return take_gzip_extension(&base);
}

/* "rle" for "a.rle" and for "a.rle.gz". */
static struct span format_extension(const char *path) {
    struct span base = span_of(path_base(path));
    take_gzip_extension(&base);
    return take_extension(&base);
}

bool ndlife_path_names_format(const char *path) {
    const struct format *format;
    return find_called(format_extension(path), &format);
}

/* Scripts may have given these to other files before ndlife knew them, so a format that is named wins over them. */
#define WEAK_EXTENSIONS "vox obj vti mcl apgcode html htm"

ndlife_status format_for_output(ndlife_context *context, const char *path, const char *name,
                                const struct format **format, bool *gzipped) {
    *format = &txt_format;
    *gzipped = false;
    if (name) TRY(find_named(context, name, NDLIFE_WRITING, format, gzipped));
    const struct format *named = *format;
    struct span extension = format_extension(path);
    bool is_overruled = name && span_is_among(extension, WEAK_EXTENSIONS);
    bool is_known = !is_overruled && find_called(extension, format), ends_in_gz = path_is_gzipped(path);
    if (is_known && span_is_among(extension, named->extensions)) *format = named; /* some share an extension */
    if (name && is_known && (*format != named || (*gzipped && !ends_in_gz)))
        context_warn(context, "%s: the format '%s' has no effect, since the extension .%s decides", path, name,
                     excerpt_of(extension).text);
    if (is_known || ends_in_gz) *gzipped = ends_in_gz;
    if (!is_known && !span_is_empty(extension) && !name)
        return FAIL(context, NDLIFE_BAD_INPUT, "%s: unknown extension '.%s'; use one of %s, or name the format", path,
                    excerpt_of(extension).text, usable_names(NDLIFE_WRITING).text);
    if (is_usable(*format, NDLIFE_WRITING)) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT, "%s: %s files cannot be written; the formats that can are %s", path,
                (*format)->title, usable_names(NDLIFE_WRITING).text);
}
