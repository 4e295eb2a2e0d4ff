/* Formats that are only recognised, so that they are refused by name and never misread as another. */
#include "formats/format.h"

static struct span first_line(struct span head) {
    struct span line;
    do line = span_trim(span_take_until(&head, '\n'));
    while (!span_is_empty(head) && (span_is_empty(line) || is_code_fence(line)));
    return line;
}

static bool opens_life(struct span head, const char *version) {
    struct span line = first_line(head);
    return span_is_among(span_take_word(&line), "#Life") && span_starts(span_trim(line), version);
}

/* Old collections leave out the first line, but their blocks of dots and stars still have offsets. */
static bool has_placed_block(struct span head) {
    for (bool placed = false; !span_is_empty(head);) {
        struct span line = span_trim(span_take_until(&head, '\n'));
        if (span_is_empty(line)) continue;
        if (*line.at != '#') return placed && span_has_only(line, ".*");
        placed |= span_starts(line, "#P ");
    }
    return false;
}

static bool detect_life105(struct span head) {
    return opens_life(head, "1.05") || has_placed_block(head);
}

static bool detect_life106(struct span head) {
    return opens_life(head, "1.06");
}

static bool detect_macrocell(struct span head) {
    return span_starts(first_line(head), "[M2]");
}

/* "3D glider" is the title of a coordinate list. */
static bool detect_rle3(struct span head) {
    struct span line = first_line(head);
    if (!span_is_among(span_take_word(&line), "3D")) return false;
    if (!span_is_empty(line)) return span_has_any(span_take_word(&line), "=");
    return span_has_any(head, "=");
}

const struct format life105_format = {
    .name = "life105", .title = "Life 1.05", .extensions = "", .detect = detect_life105};
const struct format life106_format = {
    .name = "life106", .title = "Life 1.06", .extensions = "lif life", .detect = detect_life106};
const struct format macrocell_format = {
    .name = "mc", .title = "macrocell", .extensions = "mc", .detect = detect_macrocell};
const struct format rle3_format = {.name = "rle3", .title = "RLE3", .extensions = "rle3", .detect = detect_rle3};
const struct format npy_format = {.name = "npy", .title = "NumPy .npy", .extensions = "npy", .magic = "\x93NUMPY"};
const struct format gzip_format = {.name = "gz", .title = "gzip", .extensions = "gz", .magic = "\x1f\x8b"};
