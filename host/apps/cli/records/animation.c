#include "apps/cli/records/animation.h"

#include "apps/cli/terminal/console.h"
#include "util/frame_spacing.h"
#include "util/macros.h"

#include <inttypes.h>

ndlife_status animation_plan(struct animation *animation, ndlife_world *start, uint64_t generations) {
    const struct outputs *outputs = animation->outputs;
    const struct options *options = outputs->options;
    if (!outputs->take_frames) return NDLIFE_OK;
    animation->first = ndlife_world_generation(start);
    animation->generations = generations;
    animation->every = options->every.given ? options->every.value : default_frame_spacing(generations);
    if (animation->every < least_frame_spacing(generations))
        return REFUSE("a frame every %" PRIu64 " of %" PRIu64 " generations is too many; use --every %" PRIu64
                      " or more, for at most %d after the first",
                      animation->every, generations, least_frame_spacing(generations), MOST_FRAMES);
    return options->resume ? explain(outputs->context, ndlife_world_copy(start, &animation->start)) : NDLIFE_OK;
}

void animation_free(struct animation *animation) {
    ndlife_world_free(animation->start);
    animation->start = NULL;
}

uint64_t animation_next_frame(const struct animation *animation, const ndlife_world *world) {
    if (!animation->every) return UINT64_MAX;
    return animation->every - (ndlife_world_generation(world) - animation->first) % animation->every;
}

ndlife_status animation_record(struct animation *animation, ndlife_world *world) {
    bool is_due = animation_next_frame(animation, world) == animation->every;
    return is_due ? outputs_give_frame(animation->outputs, world, ndlife_output_add_frame) : NDLIFE_OK;
}

/* Steps a world from the run's start, and gives the outputs each frame but the last. */
static ndlife_status step_through_frames(struct animation *animation, ndlife_world *world, uint64_t generations,
                                         output_fn *give) {
    ndlife_context *context = animation->outputs->context;
    ndlife_status status = NDLIFE_OK;
    progress_begin(context, animation->first, generations);
    for (uint64_t left = generations, interval; left && !status; left -= interval) {
        interval = MIN(left, animation->every);
        status = outputs_give_frame(animation->outputs, world, give);
        if (!status) status = explain(context, ndlife_world_prepare(world, left));
        if (!status) status = explain(context, ndlife_world_step(world, interval));
    }
    progress_end(context);
    return status;
}

static ndlife_status run_prepass(struct animation *animation, ndlife_world *start) {
    ndlife_world *copy = NULL;
    ndlife_status status = explain(animation->outputs->context, ndlife_world_copy(start, &copy));
    if (!status) status = step_through_frames(animation, copy, animation->generations, ndlife_output_rehearse);
    if (!status) status = outputs_give_frame(animation->outputs, copy, ndlife_output_rehearse);
    ndlife_world_free(copy);
    if (status == NDLIFE_OUT_OF_MEMORY)
        complain(
            "that was a pre-pass on a copy, to fit the view to every frame; a small --window on every axis needs none");
    return status;
}

/* A run that was stopped kept no frames, so a resumed run has to draw them again. */
ndlife_status animation_prepare(struct animation *animation, ndlife_world *world) {
    if (!animation->generations) return NDLIFE_OK;
    uint64_t missed = ndlife_world_generation(world) - animation->first;
    if (missed) complain("warning: going back to generation %" PRIu64 " to draw the earlier frames", animation->first);
    while (outputs_begin_prepass(animation->outputs)) TRY(run_prepass(animation, missed ? animation->start : world));
    if (missed) TRY(step_through_frames(animation, animation->start, missed, ndlife_output_add_frame));
    animation_free(animation);
    return NDLIFE_OK;
}
