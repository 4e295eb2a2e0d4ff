/* A whole run as an animation, in one call. */
#include "files/output.h"
#include "util/frame_spacing.h"

struct run {
    ndlife_output *output;
    uint64_t generations, every;
    const int64_t *min, *max;
};

typedef ndlife_status frame_fn(ndlife_output *output, ndlife_world *world, const int64_t *min, const int64_t *max);

static ndlife_status step_through(const struct run *run, ndlife_world *world, frame_fn *give, frame_fn *give_last) {
    for (uint64_t left = run->generations, interval; left; left -= interval) {
        interval = MIN(left, run->every);
        TRY(give(run->output, world, run->min, run->max));
        TRY(ndlife_world_prepare(world, left));
        TRY(ndlife_world_step(world, interval));
    }
    return give_last(run->output, world, run->min, run->max);
}

static ndlife_status rehearse(const struct run *run, ndlife_world *world) {
    ndlife_world *copy = NULL;
    ndlife_status status = ndlife_world_copy(world, &copy);
    if (!status) status = step_through(run, copy, ndlife_output_rehearse, ndlife_output_rehearse);
    ndlife_world_free(copy);
    return status;
}

ndlife_status ndlife_output_animate(ndlife_output *output, ndlife_world *world, uint64_t generations, uint64_t every,
                                    const int64_t *min, const int64_t *max) {
    struct run run = {output, generations, every ? every : default_frame_spacing(generations), min, max};
    uint64_t first = ndlife_world_generation(world);
    TRY(output_check_takes_frames(output));
    if (generations > UINT64_MAX - first)
        return FAIL(output->context, NDLIFE_OUT_OF_RANGE, "the generation would pass 2^64 - 1");
    if (run.every < least_frame_spacing(generations))
        return FAIL(output->context, NDLIFE_BAD_INPUT,
                    "a frame every %" PRIu64 " of %" PRIu64 " generations is too many; use every %" PRIu64
                    " or more, for at most %d after the first",
                    run.every, generations, least_frame_spacing(generations), MOST_FRAMES);
    TRY(ndlife_output_check(output, world, first + generations, min, max));
    while (generations && ndlife_output_next_rehearsal(output, min, max)) TRY(rehearse(&run, world));
    return step_through(&run, world, ndlife_output_add_frame, ndlife_output_write);
}
