#include "formats/page/page.h"

#include "rule/map.h"

#include <string.h>

extern const char viewer_page[]; /* from cmake/viewer.cmake; empty without three.js */

ndlife_status page_check(ndlife_context *context) {
    if (*viewer_page) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT,
                "this build has no viewer; install three.js (on Debian, libjs-three), and configure and build again");
}

static void write_base64(struct stream *stream, const char *bytes, size_t size) {
    for (size_t start = 0; start < size; start += 3) {
        size_t length = MIN(size - start, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < length; i++) bits |= (uint32_t)(uint8_t)bytes[start + i] << (16 - 8 * i);
        char *out = stream_reserve(stream, 4);
        for (size_t i = 0; i <= length; i++) *out++ = MAP_DIGITS[bits >> (18 - 6 * i) & 63];
        stream_advance(stream, out); /* browsers need no padding */
    }
}

/* In thousandths, since %g would follow the caller's locale. */
static void write_number(struct stream *stream, const char *name, double number) {
    stream_print(stream, ",\"%s\":%.0fe-3", name, 1000 * number);
}

static void write_flag(struct stream *stream, const char *name, bool is_set) {
    stream_print(stream, ",\"%s\":%s", name, is_set ? "true" : "false");
}

/* The caption is in base64, so that no text of the user's can end the element. */
void page_write(struct stream *stream, const struct style *style, uint64_t stride) {
    stream_text(stream, viewer_page);
    stream_print(stream, "<script type=\"application/json\" id=\"settings\">{\"stride\":%" PRIu64 ",\"axes\":[",
                 stride);
    for (unsigned i = 0; i < style->axis_count; i++) stream_print(stream, i ? ",%u" : "%u", style->axes[i]);
    stream_text(stream, "],\"colour\":");
    if (style->colouring.kind == BY_AXIS)
        stream_print(stream, "%u", style->colouring.axis);
    else
        stream_text(
            stream,
            (const char *[]){
                [BY_DEFAULT] = "\"auto\"", [BY_STATE] = "\"state\"", [BY_DISTANCE] = "\"distance\""}[style->colouring
                                                                                                         .kind]);
    write_number(stream, "azimuth", style->azimuth);
    write_number(stream, "elevation", style->elevation);
    write_number(stream, "speed", style->frames_a_second);
    write_number(stream, "turns", style->turntable ? style->frames_a_second / style->turntable : 0);
    write_flag(stream, "flat", style->view == VIEW_FLAT || style->view == VIEW_SLICES);
    write_flag(stream, "dark", style->is_dark);
    write_flag(stream, "bare", style->is_bare);
    stream_text(stream, ",\"caption\":\"");
    write_base64(stream, style->caption.text, strlen(style->caption.text));
    stream_text(stream, "\"}</script>\n");
}

void page_add_view(struct stream *stream, const char *view, size_t size) {
    stream_text(stream, "<script type=\"text/plain\" class=\"view\">");
    write_base64(stream, view, size);
    stream_text(stream, "</script>\n");
}
