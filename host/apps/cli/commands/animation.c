#include "apps/cli/commands/animation.h"

#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/signals.h"

#include <inttypes.h>
#include <limits.h>

enum { USUAL_MOST_FRAMES = 120, MOST_FRAMES = 10000 };

static const int64_t *window_min(const struct film *film) {
    return film->options->window.axes ? film->options->window.min : NULL;
}

static const int64_t *window_max(const struct film *film) {
    return film->options->window.axes ? film->options->window.max : NULL;
}

/* ---- Opening ---- */

static unsigned saturated(uint64_t value) {
    return value < UINT_MAX ? (unsigned)value : UINT_MAX;
}

static ndlife_status style_picture(ndlife_output *output, const struct options *options) {
    const struct soup_size *size = &options->size;
    if (size->axes)
        TRY(ndlife_output_set_size(output, saturated(size->sides[0]), saturated(size->sides[size->axes - 1])));
    if (options->view) TRY(ndlife_output_set_view(output, options->view));
    if (options->angle.given) TRY(ndlife_output_set_angle(output, options->angle.azimuth, options->angle.elevation));
    TRY(ndlife_output_set_axes(output, options->axes.axes, options->axes.count));
    TRY(ndlife_output_set_caption(output, options->caption));
    TRY(ndlife_output_set_bare(output, options->bare));
    return ndlife_output_set_frame_rate(output, options->fps);
}

/* 1, 2, 5, 10, 20... */
static uint64_t round_spacing(uint64_t generations) {
    uint64_t every = 1;
    for (unsigned turn = 0; generations / every > USUAL_MOST_FRAMES; turn++)
        every = turn % 3 == 1 ? every / 2 * 5 : every * 2;
    return every;
}

static ndlife_status space_frames(struct film *film, ndlife_world *start) {
    const struct options *options = film->options;
    film->every = options->every.given ? options->every.value : round_spacing(film->generations);
    if (film->generations && (film->generations - 1) / film->every >= MOST_FRAMES)
        return REFUSE("a frame every %" PRIu64 " of %" PRIu64 " generations is too many; use --every %" PRIu64
                      " or more, for at most %d after the first",
                      film->every, film->generations, (film->generations - 1) / MOST_FRAMES + 1, MOST_FRAMES);
    return options->resume ? explain(film->context, ndlife_world_copy(start, &film->start)) : NDLIFE_OK;
}

/* Outputs whose extension says nothing take --format. If there is none, all get it, so that the library warns. */
static const char *format_for(const struct options *options, const char *path) {
    if (!ndlife_path_names_format(path)) return options->format;
    for (size_t i = 0; i < options->outputs.count; i++)
        if (!ndlife_path_names_format(options->outputs.paths[i])) return NULL;
    return options->format;
}

ndlife_status film_open(struct film *film, ndlife_world *start, uint64_t generations) {
    const struct options *options = film->options;
    unsigned dims = ndlife_world_dims(start);
    film->first = ndlife_world_generation(start);
    film->generations = generations;
    if (options->window.axes > dims)
        return REFUSE("--window names the axis %s, which a %uD world lacks", axis_label(options->window.axes - 1).text,
                      dims);
    bool has_picture = false, has_frames = false;
    for (size_t i = 0; i < options->outputs.count; i++) {
        ndlife_output **output = &film->outputs[i];
        const char *path = options->outputs.paths[i];
        TRY_LIBRARY(film->context, ndlife_output_open(film->context, path, format_for(options, path), dims, output));
        has_picture |= ndlife_output_is_picture(*output);
        has_frames |= ndlife_output_takes_frames(*output);
        if (ndlife_output_is_picture(*output)) TRY_LIBRARY(film->context, style_picture(*output, options));
        TRY_LIBRARY(film->context,
                    ndlife_output_check(*output, start, film->first + generations, window_min(film), window_max(film)));
    }
    const char *idle = options->outputs.count ? NULL : options_first_given(options, OUTPUT_OPTIONS);
    if (idle) complain("warning: --%s has no effect without -o", idle);
    idle = has_picture ? NULL : options_first_given(options, PICTURE_OPTIONS);
    if (idle) complain("warning: --%s has no effect without a .png or .gif output", idle);
    if (options->every.given && !options->traces.count && !has_frames)
        complain("warning: --every has no effect without --trace, a .gif or numbered frames");
    return has_frames ? space_frames(film, start) : NDLIFE_OK;
}

void film_remove_temporaries(struct film *film) {
    for (size_t i = 0; i < film->options->outputs.count; i++) ndlife_output_remove_temporaries(film->outputs[i]);
}

static void free_output(struct film *film, size_t index) {
    signals_hold();
    ndlife_output_free(film->outputs[index]);
    film->outputs[index] = NULL;
    signals_release();
}

void film_free(struct film *film) {
    for (size_t i = 0; i < film->options->outputs.count; i++) free_output(film, i);
    ndlife_world_free(film->start);
    film->start = NULL;
}

/* ---- Frames ---- */

typedef ndlife_status output_fn(ndlife_output *output, ndlife_world *world, const int64_t *min, const int64_t *max);

/* A reader that leaves early, as head does, costs the run none of its other outputs. */
static ndlife_status show_world(struct film *film, ndlife_world *world, output_fn *show, bool only_animations) {
    for (size_t i = 0; i < film->options->outputs.count; i++) {
        ndlife_output *output = film->outputs[i];
        if (!output || (only_animations && !ndlife_output_takes_frames(output))) continue;
        ndlife_status status = show(output, world, window_min(film), window_max(film));
        if (status != NDLIFE_PIPE_CLOSED) {
            TRY_LIBRARY(film->context, status);
            continue;
        }
        film->pipe_closed = true;
        free_output(film, i);
    }
    return NDLIFE_OK;
}

uint64_t film_next_frame(const struct film *film, const ndlife_world *world) {
    return film->every ? film->every - (ndlife_world_generation(world) - film->first) % film->every : UINT64_MAX;
}

ndlife_status film_record(struct film *film, ndlife_world *world) {
    bool is_due = film_next_frame(film, world) == film->every;
    return is_due ? show_world(film, world, ndlife_output_add_frame, true) : NDLIFE_OK;
}

ndlife_status film_finish(struct film *film, ndlife_world *world) {
    return show_world(film, world, ndlife_output_write, false);
}

/* No signal may leave some of the files replaced and others not. */
ndlife_status film_commit(struct film *film) {
    ndlife_status status = NDLIFE_OK;
    signals_hold();
    for (size_t i = 0; i < film->options->outputs.count && !status; i++)
        if (film->outputs[i]) status = ndlife_output_commit(film->outputs[i]);
    signals_release();
    TRY_LIBRARY(film->context, status);
    return film->pipe_closed ? NDLIFE_PIPE_CLOSED : NDLIFE_OK;
}

/* ---- Running ahead, and catching up ---- */

/* Steps a world from the run's start, and shows it at each frame before the end. */
static ndlife_status play(struct film *film, ndlife_world *world, uint64_t generations, output_fn *show) {
    ndlife_status status = NDLIFE_OK;
    progress_begin(film->context, film->first, generations);
    for (uint64_t left = generations, stretch; left && !status; left -= stretch) {
        stretch = left < film->every ? left : film->every;
        status = show_world(film, world, show, true);
        if (!status) status = explain(film->context, ndlife_world_prepare(world, left));
        if (!status) status = explain(film->context, ndlife_world_step(world, stretch));
    }
    progress_end(film->context);
    return status;
}

static bool needs_rehearsal(const struct film *film) {
    bool needs = false;
    for (size_t i = 0; i < film->options->outputs.count; i++)
        if (film->outputs[i])
            needs |= ndlife_output_next_rehearsal(film->outputs[i], window_min(film), window_max(film));
    return needs;
}

static ndlife_status rehearse(struct film *film, ndlife_world *start) {
    ndlife_world *copy = NULL;
    ndlife_status status = explain(film->context, ndlife_world_copy(start, &copy));
    if (!status) status = play(film, copy, film->generations, ndlife_output_rehearse);
    if (!status) status = show_world(film, copy, ndlife_output_rehearse, true);
    ndlife_world_free(copy);
    if (status == NDLIFE_OUT_OF_MEMORY)
        complain("that was a rehearsal on a copy, to steady the camera; a small --window on every axis needs none");
    return status;
}

/* A resumed run draws what an unbroken one would, since a run that was stopped kept no frames. */
ndlife_status film_prepare(struct film *film, ndlife_world *world) {
    if (!film->every || !film->generations) return NDLIFE_OK;
    uint64_t missed = ndlife_world_generation(world) - film->first;
    if (missed) complain("warning: going back to generation %" PRIu64 " to draw the earlier frames", film->first);
    while (needs_rehearsal(film)) TRY(rehearse(film, missed ? film->start : world));
    if (missed) TRY(play(film, film->start, missed, ndlife_output_add_frame));
    ndlife_world_free(film->start);
    film->start = NULL;
    return NDLIFE_OK;
}
