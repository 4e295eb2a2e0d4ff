#include "apps/cli/records/outputs.h"

#include "apps/cli/options/start.h"
#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/signals.h"
#include "util/label.h"
#include "util/macros.h"

#include <limits.h>
#include <string.h>

static const int64_t *window_min(const struct outputs *outputs) {
    return outputs->options->window.axes ? outputs->options->window.min : NULL;
}

static const int64_t *window_max(const struct outputs *outputs) {
    return outputs->options->window.axes ? outputs->options->window.max : NULL;
}

static unsigned saturated(uint64_t value) {
    return (unsigned)MIN(value, UINT_MAX);
}

ndlife_status style_picture(ndlife_output *output, const struct options *options) {
    const struct soup_size *size = &options->size;
    if (size->axes)
        TRY(ndlife_output_set_size(output, saturated(size->sides[0]), saturated(size->sides[size->axes - 1])));
    if (options->view) TRY(ndlife_output_set_view(output, options->view));
    if (options->angle.given) TRY(ndlife_output_set_angle(output, options->angle.azimuth, options->angle.elevation));
    if (options->colour) TRY(ndlife_output_set_colour(output, options->colour));
    if (ndlife_output_takes_frames(output))
        TRY(ndlife_output_set_turntable(output, saturated(options->turntable.value)));
    TRY(ndlife_output_set_dark(output, options->dark));
    TRY(ndlife_output_set_axes(output, options->axes.axes, options->axes.count));
    TRY(ndlife_output_set_caption(output, options->caption));
    TRY(ndlife_output_set_bare(output, options->bare));
    return ndlife_output_set_frame_rate(output, options->fps);
}

/* The extension names no format, or the format is a variant of the one that it names, as npy-grid is of .npy. */
static bool needs_format(const char *path, const char *format) {
    struct label extension = {""};
    label_add(&extension, ".%.*s", (int)strcspn(format, "-"), format);
    const char *slash = strrchr(path, '/');
    return !ndlife_path_names_format(path) || (strchr(format, '-') && strcasestr(slash ? slash : path, extension.text));
}

/* --format applies to the outputs that need it. If none does, all get it, so that the library warns where it differs
 * from the extension. */
static const char *format_for(const struct options *options, const char *path) {
    if (!options->format || needs_format(path, options->format)) return options->format;
    for (size_t i = 0; i < options->outputs.count; i++)
        if (needs_format(options->outputs.paths[i], options->format)) return NULL;
    return options->format;
}

static void warn_of_unused_options(const struct outputs *outputs, bool has_picture, bool has_animation) {
    const struct options *options = outputs->options;
    const char *unused = options->outputs.count ? NULL : options_first_given(options, OUTPUT_OPTIONS | WINDOW_OPTIONS);
    if (unused) complain("warning: --%s has no effect without -o", unused);
    unused = has_picture ? NULL : options_first_given(options, PICTURE_OPTIONS);
    if (unused) complain("warning: --%s has no effect without a .png, .gif or .html output", unused);
    if (has_picture && !has_animation && options->turntable.given)
        complain("warning: --turntable has no effect without a .gif or numbered .png frames");
    if (options->every.given && !options->traces.count && !outputs->take_frames)
        complain("warning: --every has no effect without --trace, a .gif, a .html or numbered frames");
}

ndlife_status outputs_open(struct outputs *outputs, const ndlife_world *start, uint64_t last_generation) {
    ndlife_context *context = outputs->context;
    const struct options *options = outputs->options;
    unsigned dims = ndlife_world_dims(start);
    TRY(check_window("window", &options->window, start));
    bool has_picture = false, has_animation = false;
    for (size_t i = 0; i < options->outputs.count; i++) {
        ndlife_output **output = &outputs->files[i];
        const char *path = options->outputs.paths[i];
        TRY_LIBRARY(context, ndlife_output_open(context, path, format_for(options, path), dims, output));
        has_picture |= ndlife_output_is_picture(*output);
        has_animation |= ndlife_output_is_picture(*output) && ndlife_output_takes_frames(*output);
        outputs->take_frames |= ndlife_output_takes_frames(*output);
        if (ndlife_output_is_picture(*output)) TRY_LIBRARY(context, style_picture(*output, options));
        TRY_LIBRARY(context,
                    ndlife_output_check(*output, start, last_generation, window_min(outputs), window_max(outputs)));
    }
    warn_of_unused_options(outputs, has_picture, has_animation);
    return NDLIFE_OK;
}

void outputs_remove_temporaries(struct outputs *outputs) {
    for (size_t i = 0; i < outputs->options->outputs.count; i++) ndlife_output_remove_temporaries(outputs->files[i]);
}

static void free_output(struct outputs *outputs, size_t index) {
    signals_hold();
    ndlife_output_free(outputs->files[index]);
    outputs->files[index] = NULL;
    signals_release();
}

void outputs_free(struct outputs *outputs) {
    for (size_t i = 0; i < outputs->options->outputs.count; i++) free_output(outputs, i);
}

/* If a pipe's reader exits early, as head does, the other outputs are still written. */
static ndlife_status give_world(struct outputs *outputs, ndlife_world *world, output_fn *give, bool only_animations) {
    for (size_t i = 0; i < outputs->options->outputs.count; i++) {
        ndlife_output *output = outputs->files[i];
        if (!output || (only_animations && !ndlife_output_takes_frames(output))) continue;
        ndlife_status status = give(output, world, window_min(outputs), window_max(outputs));
        if (status != NDLIFE_PIPE_CLOSED) {
            TRY_LIBRARY(outputs->context, status);
            continue;
        }
        outputs->pipe_closed = true;
        free_output(outputs, i);
    }
    return NDLIFE_OK;
}

ndlife_status outputs_give_frame(struct outputs *outputs, ndlife_world *world, output_fn *give) {
    return give_world(outputs, world, give, true);
}

ndlife_status outputs_write(struct outputs *outputs, ndlife_world *world) {
    return give_world(outputs, world, ndlife_output_write, false);
}

bool outputs_begin_prepass(struct outputs *outputs) {
    bool is_needed = false;
    for (size_t i = 0; i < outputs->options->outputs.count; i++)
        if (outputs->files[i])
            is_needed |= ndlife_output_next_rehearsal(outputs->files[i], window_min(outputs), window_max(outputs));
    return is_needed;
}

/* Signals are held, so that one cannot leave some files replaced and others not. */
ndlife_status outputs_commit(struct outputs *outputs) {
    ndlife_status status = NDLIFE_OK;
    signals_hold();
    for (size_t i = 0; i < outputs->options->outputs.count && !status; i++)
        if (outputs->files[i]) status = ndlife_output_commit(outputs->files[i]);
    signals_release();
    TRY_LIBRARY(outputs->context, status);
    return outputs->pipe_closed ? NDLIFE_PIPE_CLOSED : NDLIFE_OK;
}
