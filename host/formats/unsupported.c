/* Files that are only recognised, so that they are refused by name and never misread as something else. */
#include "formats/format.h"
#include "io/gzip.h"

ndlife_status refuse_foreign_file(struct source *source) {
    static const struct {
        const char *magic, *advice;
    } kinds[] = {
        {GZIP_MAGIC, "gzip inside gzip; unpack it once with gunzip"},
        {"PK\x03\x04", "a zip archive, such as .npz or .xlsx; unpack it, or save the sheet as CSV"},
        {"\xd0\xcf\x11\xe0", "an Office document; save the sheet as CSV"},
        {"\3757zXZ", "xz data; unpack it first, or pipe it in from xzcat"},
        {"\x28\xb5\x2f\xfd", "zstd data; unpack it first, or pipe it in from zstdcat"},
        {"BZh9", "bzip2 data; unpack it first, or pipe it in from bzcat"},
        {"\x89PNG", "a PNG picture, not a pattern"},
        {"GIF89a", "a GIF picture, not a pattern"},
        {"VOX \x96", "a MagicaVoxel file, which ndlife only writes"},
        {"VOX \xc8", "a MagicaVoxel file, which ndlife only writes"},
        {"<?xml", "an XML file, such as .vti or .svg, not a pattern"},
        {"<!DOCTYPE html", "a web page, not a pattern; open it in a browser"},
        {"ply\n", "a PLY file, which ndlife only writes"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_starts(source_magic(source), kinds[i].magic))
            return REFUSE_AT(source, 0, "this is %s", kinds[i].advice);
    return NDLIFE_OK;
}
