#include "formats/format.h"

#include <stdio.h>
#include <string.h>

/* In order of detection. Text that no format claims is taken for a coordinate list. */
static const struct format *const formats[] = {
    &gzip_format, &snapshot_format, &npy_format, &life105_format, &life106_format, &macrocell_format,
    &rle3_format, &txt_format,      &csv_format, &rle_format,     &drawing_format,
};

enum use { READING, WRITING };

static bool is_usable(const struct format *format, enum use use) {
    return use == READING ? format->read != NULL : format->write != NULL;
}

struct name_list {
    char text[160];
};

static struct name_list usable_names(enum use use) {
    struct name_list list = {""};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        size_t used = strlen(list.text);
        if (is_usable(formats[i], use))
            snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? ", " : "", formats[i]->name);
    }
    return list;
}

/* By its name or one of its extensions. */
static bool find_called(const char *name, const struct format **format) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!span_is_among(span_of(name), formats[i]->name) && !span_is_among(span_of(name), formats[i]->extensions))
            continue;
        *format = formats[i];
        return true;
    }
    return false;
}

static ndlife_status find_named(ndlife_context *context, const char *name, enum use use, const struct format **format) {
    if (find_called(name, format)) return NDLIFE_OK;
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
    *format = &txt_format;
    return NDLIFE_OK;
}

ndlife_status format_for_input(struct source *source, const char *name, const struct format **format) {
    TRY(name ? find_named(source->context, name, READING, format) : detect(source, format));
    if (is_usable(*format, READING)) return NDLIFE_OK;
    return REFUSE_AT(source, 1, "%s files cannot be read; the formats that can are %s", (*format)->title,
                     usable_names(READING).text);
}

static const char *extension_of(const char *path) {
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path, *dot = strrchr(base, '.');
    return dot && dot != base ? dot + 1 : NULL;
}

ndlife_status format_for_output(ndlife_context *context, const char *path, const char *name,
                                const struct format **format) {
    *format = &txt_format;
    if (name) TRY(find_named(context, name, WRITING, format));
    const char *extension = extension_of(path);
    if (extension && !find_called(extension, format) && !name)
        return FAIL(context, NDLIFE_BAD_INPUT, "%s: unknown extension '.%s'; use one of %s, or name the format", path,
                    extension, usable_names(WRITING).text);
    if (is_usable(*format, WRITING)) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT, "%s: %s files cannot be written; the formats that can are %s", path,
                (*format)->title, usable_names(WRITING).text);
}
