/* The public functions that choose how a picture looks. */
#include "files/output.h"
#include "util/frame_spacing.h"

#include <math.h>
#include <string.h>

enum { LEAST_SIDE = 16, MOST_SIDE = 8192, MOST_CAPTION_BYTES = 400 };

static ndlife_status restyle(ndlife_output *output, const struct style *style) {
    if (output->state != OPEN || output->picture.pass != NOT_STARTED)
        return FAIL(output->context, NDLIFE_BAD_INPUT, "%s: a picture's look is set before it is rehearsed or drawn",
                    output->destination.name);
    TRY(picture_check(&output->picture, style));
    output->picture.style = *style;
    return NDLIFE_OK;
}

ndlife_status ndlife_output_set_size(ndlife_output *output, unsigned width, unsigned height) {
    if (MIN(width, height) < LEAST_SIDE || MAX(width, height) > MOST_SIDE)
        return FAIL(output->context, NDLIFE_BAD_INPUT, "each side of a picture must be from %d to %d pixels",
                    LEAST_SIDE, MOST_SIDE);
    struct style style = output->picture.style;
    style.width = width;
    style.height = height;
    return restyle(output, &style);
}

ndlife_status ndlife_output_set_view(ndlife_output *output, const char *view) {
    static const char *const names[] = {
        [VIEW_AUTO] = "auto", [VIEW_FLAT] = "flat", [VIEW_CUBES] = "cubes", [VIEW_SLICES] = "slices"};
    struct style style = output->picture.style;
    for (style.view = 0; style.view < COUNT_OF(names); style.view++)
        if (!strcmp(view, names[style.view])) return restyle(output, &style);
    return FAIL(output->context, NDLIFE_BAD_INPUT, "unknown view '%s'; use auto, flat, cubes or slices", view);
}

ndlife_status ndlife_output_set_axes(ndlife_output *output, const unsigned *axes, unsigned count) {
    struct style style = output->picture.style;
    if (count > COUNT_OF(style.axes))
        return FAIL(output->context, NDLIFE_BAD_INPUT, "a picture shows at most three axes, not %u", count);
    for (style.axis_count = 0; style.axis_count < count; style.axis_count++)
        style.axes[style.axis_count] = axes[style.axis_count];
    return restyle(output, &style);
}

ndlife_status ndlife_output_set_angle(ndlife_output *output, double azimuth, double elevation) {
    if (!isfinite(azimuth) || !(fabs(elevation) <= 90))
        return FAIL(output->context, NDLIFE_BAD_INPUT,
                    "an angle needs a finite azimuth, and an elevation from -90 to 90 degrees");
    struct style style = output->picture.style;
    style.azimuth = fmod(azimuth, 360);
    style.elevation = elevation;
    return restyle(output, &style);
}

ndlife_status ndlife_output_set_turntable(ndlife_output *output, unsigned frames) {
    if (frames > MOST_FRAMES)
        return FAIL(output->context, NDLIFE_BAD_INPUT, "a turntable has at most %d frames", MOST_FRAMES);
    if (frames && output->format->is_picture) TRY(output_check_takes_frames(output));
    struct style style = output->picture.style;
    style.turntable = frames;
    return restyle(output, &style);
}

ndlife_status ndlife_output_set_colour(ndlife_output *output, const char *by) {
    static const char *const names[] = {[BY_DEFAULT] = "auto", [BY_STATE] = "state", [BY_DISTANCE] = "distance"};
    struct style style = output->picture.style;
    struct colouring *colouring = &style.colouring;
    for (*colouring = (struct colouring){0}; colouring->kind < COUNT_OF(names); colouring->kind++)
        if (!strcmp(by, names[colouring->kind])) return restyle(output, &style);
    for (colouring->kind = BY_AXIS; colouring->axis < NDLIFE_MAX_DIMS; colouring->axis++) {
        struct label numbered = {""};
        label_add(&numbered, "x%u", colouring->axis);
        if (!strcmp(by, axis_name(colouring->axis).text) || !strcmp(by, numbered.text)) return restyle(output, &style);
    }
    return FAIL(output->context, NDLIFE_BAD_INPUT,
                "cannot colour by '%s'; use auto, state, distance, or an axis: x, y, z, w, x4...", by);
}

ndlife_status ndlife_output_set_dark(ndlife_output *output, bool is_dark) {
    struct style style = output->picture.style;
    style.is_dark = is_dark;
    return restyle(output, &style);
}

ndlife_status ndlife_output_set_caption(ndlife_output *output, const char *caption) {
    if (caption && strlen(caption) > MOST_CAPTION_BYTES)
        return FAIL(output->context, NDLIFE_BAD_INPUT, "a caption holds at most %d bytes", MOST_CAPTION_BYTES);
    struct style style = output->picture.style;
    style.has_caption = caption;
    style.caption = (struct label){""};
    if (caption) label_add(&style.caption, "%s", caption);
    return restyle(output, &style);
}

ndlife_status ndlife_output_set_bare(ndlife_output *output, bool is_bare) {
    struct style style = output->picture.style;
    style.is_bare = is_bare;
    return restyle(output, &style);
}

/* Browsers slow down anything faster. */
ndlife_status ndlife_output_set_frame_rate(ndlife_output *output, double frames_a_second) {
    if (!(frames_a_second >= 0.01 && frames_a_second <= 50))
        return FAIL(output->context, NDLIFE_BAD_INPUT, "an animation plays from 0.01 to 50 frames a second, not %g",
                    frames_a_second);
    struct style style = output->picture.style;
    style.frames_a_second = frames_a_second;
    return restyle(output, &style);
}
